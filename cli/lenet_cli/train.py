"""`lenet train`."""

import re
from typing import Annotated

from typer import Argument, Option

import lenet
from lenet.text import for_terminal
from lenet_cli import options
from lenet_cli.options import DATA_HELP, model_names

EPILOG = "After an interruption, the same command resumes. It needs the extra `train`."


def _parse_argument(text: str) -> tuple[str, int]:
    if not (parts := re.fullmatch(r"(\w+)=([0-9]{1,9})", text)):
        raise lenet.UsageError(f"--set takes a name and a whole number, such as c1=12, not '{text}'")
    return parts[1], int(parts[2])


def run(
    recipe: Annotated[
        str,
        Argument(
            metavar="RECIPE",
            help="a model's name (see `lenet list`), finetune, or an architecture with --data",
            autocompletion=model_names,
        ),
    ],
    base: Annotated[
        str | None, Option("--from", metavar="MODEL", help="the model to fine-tune; by default digits")
    ] = None,
    data: Annotated[
        str | None, Option("--data", metavar="DATA", help=f"the images to learn from: {DATA_HELP}")
    ] = None,
    unlabelled: Annotated[
        str | None,
        Option(metavar="FOLDER", help="crops without labels, from whose surest readings a reader learns too"),
    ] = None,
    output: Annotated[
        str | None,
        Option("-o", "--output", metavar="FOLDER", help="the folder to write; by default runs/RECIPE"),
    ] = None,
    grammar: options.Grammar = None,
    pattern: options.Pattern = None,
    ignore_marks: options.IgnoreMarks = False,
    epochs: Annotated[
        int | None, Option(metavar="N", help="replace the recipe's number of epochs, as for a trial")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="replace the recipe's seed")] = None,
    threads: Annotated[int | None, Option(metavar="N", help="train on N threads; by default one")] = None,
    device: Annotated[
        str | None, Option(metavar="NAME", help="train on this PyTorch device, such as cuda")
    ] = None,
    learning_rate: Annotated[
        float | None, Option("--lr", metavar="RATE", help="replace the recipe's peak learning rate")
    ] = None,
    batch_size: Annotated[int | None, Option(metavar="N", help="replace the recipe's batch size")] = None,
    arguments: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=N", help="set an argument of the architecture, such as c1=12"),
    ] = None,
) -> None:
    """Train a model from scratch or fine-tune one, and write its folder."""
    folder = lenet.train(
        recipe,
        output,
        epochs=epochs,
        seed=seed,
        base=base,
        data=data,
        unlabelled=unlabelled,
        grammar=grammar,
        pattern=pattern,
        ignore_marks=ignore_marks,
        threads=threads,
        device=device,
        learning_rate=learning_rate,
        batch_size=batch_size,
        arguments=dict(map(_parse_argument, arguments or ())),
    )
    print(for_terminal(str(folder)))
