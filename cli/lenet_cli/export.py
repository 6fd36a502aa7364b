"""`lenet export`."""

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
    add_reject_rule(parser)


def run(given: Namespace) -> None:
    """Write a model as one ONNX file."""
    written = lenet.export_onnx(
        given.model, given.output, image_input=given.image_input, **reject_rule(given)
    )
    print(for_terminal(str(written)))
