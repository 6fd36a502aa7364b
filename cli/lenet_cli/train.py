"""`lenet train`."""

from argparse import ArgumentParser, Namespace

import lenet
from lenet.text import for_terminal


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "After an interruption, the same command resumes. It needs the extra `train`."
    parser.add_argument("recipe", metavar="RECIPE", help="a model's name (see `lenet list`), or locator")
    parser.add_argument("-o", "--output", metavar="FOLDER", help="a new folder; by default runs/RECIPE")
    parser.add_argument("--epochs", type=int, help="replace the recipe's number of epochs, as for a trial")
    parser.add_argument("--seed", type=int, help="replace the recipe's seed")


def run(given: Namespace) -> None:
    """Train a model from scratch, and write its folder."""
    print(for_terminal(str(lenet.train(given.recipe, given.output, epochs=given.epochs, seed=given.seed))))
