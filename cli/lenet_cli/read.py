"""`lenet read`."""

from typing import Annotated

from typer import Option

import lenet
from lenet.models.names import DEFAULT_READER
from lenet_cli import options
from lenet_cli.answers import output_form, print_items
from lenet_cli.console import FAILURE, mute_native_libraries
from lenet_cli.inputs import gather, images_at

EPILOG = options.EXIT_STATUSES
PLACE = ("line", "left", "top", "right", "bottom")


def run(
    inputs: options.Inputs,
    model: options.ModelOption = DEFAULT_READER,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
    max_error: options.MaxError = None,
    margin: options.Margin = None,
    no_reject: options.NoReject = False,
    grammar: options.Grammar = None,
    pattern: options.Pattern = None,
    ignore_marks: options.IgnoreMarks = False,
    show: Annotated[
        str | None, Option(metavar="PNG", help="draw the lines, the cuts and the winning path")
    ] = None,
    threads: options.Threads = None,
) -> int:
    """Read the whole numbers or cheque amounts in each image, or say why not."""
    form, rule = output_form(as_json, as_csv), options.reject_rule(max_error, margin, no_reject)
    reader = lenet.Reader(
        model, grammar=grammar, pattern=pattern, ignore_marks=ignore_marks, threads=threads, **rule
    )
    mute_native_libraries()
    paths, failed = gather(inputs)
    images = images_at(paths)
    readings = reader.show(images, show) if show and paths else reader.read_many(images)
    status = print_items(
        readings, len(paths), form, PLACE, lambda reading: (reading.line, *(reading.box or [None] * 4))
    )
    return FAILURE if failed else status
