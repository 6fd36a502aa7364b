"""`lenet train`."""

from pathlib import Path
from typing import Annotated

import typer

import lenet
from lenet.text import for_terminal


def run(
    recipe: Annotated[
        str, typer.Argument(metavar="RECIPE", help="A model's name (see `lenet list`), or locator.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FOLDER", help="A new folder. The default is runs/RECIPE."),
    ] = None,
    epochs: Annotated[
        int | None, typer.Option(help="Replace the recipe's number of epochs, as for a trial.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Replace the recipe's seed.")] = None,
) -> None:
    """Train a model from scratch, and write its folder.

    After an interruption, the same command resumes. Needs the extra `train`.
    """
    print(for_terminal(str(lenet.train(recipe, output, epochs=epochs, seed=seed))))
