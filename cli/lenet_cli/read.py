"""`lenet read`."""

from argparse import ArgumentParser, Namespace

import lenet
from lenet.models.names import DEFAULT_READER
from lenet_cli.answers import print_items
from lenet_cli.console import FAILURE, mute_native_libraries
from lenet_cli.inputs import gather, images_at
from lenet_cli.options import add_grammar, add_images, check_format, grammar, reject_rule

PLACE = ("line", "left", "top", "right", "bottom")


def add_arguments(parser: ArgumentParser) -> None:
    add_images(parser, DEFAULT_READER, "line of writing")
    add_grammar(parser)
    parser.add_argument("--show", metavar="PNG", help="draw the lines, the cuts and the winning path")


def run(given: Namespace) -> int:
    """Read the whole numbers or cheque amounts in each image, or say why not."""
    check_format(given)
    reader = lenet.Reader(given.model, **grammar(given), **reject_rule(given))
    mute_native_libraries()
    paths, failed = gather(given.inputs)
    images = images_at(paths)
    readings = reader.show(images, given.show) if given.show and paths else reader.read_many(images)
    status = print_items(
        readings, len(paths), given, PLACE, lambda reading: (reading.line, *(reading.box or [None] * 4))
    )
    return FAILURE if failed else status
