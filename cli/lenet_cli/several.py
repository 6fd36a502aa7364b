"""The option -m of the commands that compare several models."""

from typing import Annotated

from typer import Option

from lenet_cli.options import MODEL_HELP, model_names

Models = Annotated[
    list[str] | None,
    Option(
        "-m",
        "--model",
        metavar="MODEL",
        help=f"{MODEL_HELP}; repeat it to compare several",
        autocompletion=model_names,
    ),
]
