"""`lenet export`."""

from pathlib import Path
from typing import Annotated

import typer

import lenet
from lenet.text import for_terminal
from lenet_cli.options import Margin, MaxError, ModelArgument, NoReject, parse_rate


def run(
    model: ModelArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The .onnx file to write.")],
    image_input: Annotated[
        bool,
        typer.Option(
            "--image-input", help="Include the front end and the reject rule, to take any RGBA image."
        ),
    ] = False,
    max_error: MaxError = None,
    margin: Margin = None,
    no_reject: NoReject = False,
) -> None:
    """Write a model as one ONNX file."""
    written = lenet.export_onnx(
        model,
        output,
        image_input=image_input,
        max_error=parse_rate(max_error),
        margin=margin,
        reject=not no_reject,
    )
    print(for_terminal(str(written)))
