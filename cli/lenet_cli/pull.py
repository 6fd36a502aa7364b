"""`lenet pull`."""

from typing import Annotated

from typer import Option

import lenet
from lenet.text import for_terminal
from lenet_cli import options


def run(
    model: options.Model,
    output: Annotated[
        str | None,
        Option(
            "-o",
            "--output",
            metavar="FOLDER",
            help="a new folder, or a model to replace; by default the model's name",
        ),
    ] = None,
) -> None:
    """Copy or download a model into a folder, and check every hash."""
    print(for_terminal(str(lenet.pull(model, output))))
