"""`lenet classify`."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator

import lenet
from lenet.classifying.result import Result
from lenet.models.names import DEFAULT_MODEL
from lenet_cli.answers import print_items
from lenet_cli.console import FAILURE, complain, mute_native_libraries
from lenet_cli.inputs import STANDARD_INPUT, gather, images_at
from lenet_cli.options import add_images, check_format, reject_rule

MOST_SUSPECTS = 3  # Each is decoded again, which a large folder should not pay for.


def _noting_rejections(results: Iterable[Result], suspects: list[str]) -> Iterator[Result]:
    for result in results:
        if result.reject in ("not-a-character", "ambiguous") and len(suspects) < MOST_SUSPECTS:
            suspects.append(result.source or STANDARD_INPUT)
        yield result


def _point_to_read(suspects: list[str]) -> None:
    # A pipe cannot be opened twice.
    suspects = [path for path in suspects if path == STANDARD_INPUT or os.path.isfile(path)]
    if not suspects:
        return
    for reading in lenet.Reader(ignore_marks=True, margin=0).read_many(images_at(suspects)):
        if len(reading.label or "") > 1:
            complain(f"{reading.source or STANDARD_INPUT} looks like several characters; try `lenet read`")
            return


def add_arguments(parser: ArgumentParser) -> None:
    add_images(parser, DEFAULT_MODEL, "image")
    parser.add_argument("--only", metavar="LABELS", help="choose among these only, such as 1-9 or 0,1")
    parser.add_argument("--show", metavar="PNG", help="draw the input, what the network saw and the scores")


def run(given: Namespace) -> int:
    """Read the digit in each image, or say why not."""
    check_format(given)
    classifier = lenet.Classifier(given.model, only=given.only, **reject_rule(given))
    mute_native_libraries()
    paths, failed = gather(given.inputs)
    images = images_at(paths)
    results = (
        classifier.show(images, given.show) if given.show and paths else classifier.classify_many(images)
    )
    suspects: list[str] = []
    status = print_items(_noting_rejections(results, suspects), len(paths), given)
    _point_to_read(suspects)
    return FAILURE if failed else status
