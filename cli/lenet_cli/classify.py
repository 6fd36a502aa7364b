"""`lenet classify`."""

import os
from collections.abc import Iterable, Iterator
from typing import Annotated

from typer import Option

import lenet
from lenet.classifying.result import Result
from lenet.models.names import DEFAULT_MODEL
from lenet_cli import options
from lenet_cli.answers import write_items, writer_of
from lenet_cli.console import FAILURE, complain, mute_native_libraries
from lenet_cli.inputs import STANDARD_INPUT, gather, images_at

EPILOG = options.EXIT_STATUSES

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
    reader = lenet.Reader(grammar="decimal", ignore_marks=True, margin=0, threads=1)  # It keeps a minus.
    for reading in reader.read_many(images_at(suspects)):
        if len(reading.label or "") > 1:
            complain(f"{reading.source or STANDARD_INPUT} looks like several characters; try `lenet read`")
            return


def run(
    inputs: options.Inputs,
    model: options.ModelOption = DEFAULT_MODEL,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
    max_error: options.MaxError = None,
    margin: options.Margin = None,
    no_reject: options.NoReject = False,
    only: Annotated[
        str | None, Option(metavar="LABELS", help="choose among these only, such as 1-9 or 0,1")
    ] = None,
    show: Annotated[
        str | None, Option(metavar="PNG", help="draw the input, what the network saw and the scores")
    ] = None,
    threads: options.Threads = None,
) -> int:
    """Read the digit in each image, or say why not."""
    write = writer_of(Result, as_json, as_csv)
    classifier = lenet.Classifier(
        model, only=only, threads=threads, **options.reject_rule(max_error, margin, no_reject)
    )
    mute_native_libraries()
    paths, failed = gather(inputs)
    images = images_at(paths)
    results = classifier.show(images, show) if show and paths else classifier.classify_many(images)
    suspects: list[str] = []
    status = write_items(_noting_rejections(results, suspects), len(paths), write)
    _point_to_read(suspects)
    return FAILURE if failed else status
