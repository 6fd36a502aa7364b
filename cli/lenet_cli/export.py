"""`lenet export`."""

import re
from argparse import ArgumentParser, Namespace

import lenet
from lenet.text import for_terminal
from lenet_cli.options import MODEL_HELP, add_reject_rule, reject_rule


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the .onnx file to write")
    parser.add_argument(
        "--image-input",
        action="store_true",
        help="add the front end and the reject rule",
    )
    parser.add_argument("--size", metavar="HxW", help="with --image-input, fix the image's height and width")
    add_reject_rule(parser)
    parser.add_argument("--int8", action="store_true", help="quantise the network to 8-bit integers")
    parser.add_argument(
        "--functions", action="store_true", help="keep subsampling and RBF as named functions"
    )
    parser.add_argument("--batch", type=int, metavar="N", help="fix the batch size")


def _parse_size(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (sides := re.fullmatch("([0-9]{1,9})[xX]([0-9]{1,9})", text)):
        raise lenet.UsageError(f"--size takes a height and a width, such as 480x640, not '{text}'")
    return int(sides[1]), int(sides[2])


def run(given: Namespace) -> None:
    """Write a model as one ONNX file."""
    written = lenet.export_onnx(
        given.model,
        given.output,
        image_input=given.image_input,
        int8=given.int8,
        functions=given.functions,
        batch=given.batch,
        size=_parse_size(given.size),
        **reject_rule(given),
    )
    print(for_terminal(str(written)))
