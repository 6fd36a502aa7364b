"""`lenet train`."""

from argparse import ArgumentParser, Namespace

import lenet
from lenet.text import for_terminal
from lenet_cli.options import DATA_HELP


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "After an interruption, the same command resumes. It needs the extra `train`."
    parser.add_argument(
        "recipe", metavar="RECIPE", help="a model's name (see `lenet list`), finetune or locator"
    )
    parser.add_argument(
        "--from", dest="base", metavar="MODEL", help="the model to fine-tune; by default digits"
    )
    parser.add_argument("--data", help=f"the images to fine-tune on: {DATA_HELP}")
    parser.add_argument(
        "-o", "--output", metavar="FOLDER", help="the folder to write; by default runs/RECIPE"
    )
    parser.add_argument("--epochs", type=int, help="replace the recipe's number of epochs, as for a trial")
    parser.add_argument("--seed", type=int, help="replace the recipe's seed")


def run(given: Namespace) -> None:
    """Train a model from scratch or fine-tune one, and write its folder."""
    folder = lenet.train(
        given.recipe, given.output, epochs=given.epochs, seed=given.seed, base=given.base, data=given.data
    )
    print(for_terminal(str(folder)))
