"""`lenet pull`."""

from argparse import ArgumentParser, Namespace

import lenet
from lenet.text import for_terminal
from lenet_cli.options import MODEL_HELP


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FOLDER",
        help="a new folder, or a model to replace; by default the model's name",
    )


def run(given: Namespace) -> None:
    """Copy or download a model into a folder, and check every hash."""
    print(for_terminal(str(lenet.pull(given.model, given.output))))
