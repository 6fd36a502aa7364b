"""`lenet export`."""

import re
from typing import Annotated

from typer import Option

import lenet
from lenet.text import for_terminal
from lenet_cli import options
from lenet_cli.console import mute_native_libraries


def _parse_size(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (sides := re.fullmatch("([0-9]{1,9})[xX]([0-9]{1,9})", text)):
        raise lenet.UsageError(f"--size takes a height and a width, such as 480x640, not '{text}'")
    return int(sides[1]), int(sides[2])


def run(
    model: options.Model,
    output: Annotated[
        str, Option("-o", "--output", metavar="FILE", help="the .onnx or .tflite file to write")
    ],
    image_input: Annotated[
        bool, Option("--image-input", help="add the front end and the reject rule")
    ] = False,
    size: Annotated[
        str | None, Option(metavar="HxW", help="with --image-input, fix the image's height and width")
    ] = None,
    grammar: options.Grammar = None,
    pattern: options.Pattern = None,
    ignore_marks: options.IgnoreMarks = False,
    max_error: options.MaxError = None,
    margin: options.Margin = None,
    no_reject: options.NoReject = False,
    int8: Annotated[bool, Option("--int8", help="quantise the network: smaller, but often slower")] = False,
    functions: Annotated[
        bool, Option("--functions", help="keep subsampling and RBF as named functions")
    ] = False,
    batch: Annotated[int | None, Option(metavar="N", help="fix the batch size")] = None,
) -> None:
    """Write a model as one ONNX or LiteRT file."""
    is_switched_on = image_input or no_reject or int8 or functions or ignore_marks
    has_a_value = any(value is not None for value in (size, grammar, pattern, max_error, margin, batch))
    if not output.lower().endswith(".tflite"):
        written = lenet.export_onnx(
            model,
            output,
            image_input=image_input,
            int8=int8,
            functions=functions,
            batch=batch,
            size=_parse_size(size),
            grammar=grammar,
            pattern=pattern,
            ignore_marks=ignore_marks,
            **options.reject_rule(max_error, margin, no_reject),
        )
    elif is_switched_on or has_a_value:
        raise lenet.UsageError(
            "a .tflite file holds the network alone and takes no other flag; digits-tiny is always int8"
        )
    else:
        mute_native_libraries()
        written = lenet.export_litert(model, output)
    print(for_terminal(str(written)))
