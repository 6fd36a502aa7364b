"""`lenet classify`."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Annotated

from typer import Option

import lenet
from lenet.classifying.classifier import Classifier, classify_with_each, draw_with_each
from lenet.classifying.result import Result
from lenet.models.names import DEFAULT_MODEL, distinct_names
from lenet.text import for_terminal
from lenet_cli import options
from lenet_cli.answers import print_plain, write_items, writer_of
from lenet_cli.console import FAILURE, complain, mute_native_libraries
from lenet_cli.inputs import STANDARD_INPUT, gather, images_at
from lenet_cli.several import Models

EPILOG = options.EXIT_STATUSES

MOST_SUSPECTS = 3  # Each is decoded again, which a large folder should not pay for.


def _noting_rejections(results: Iterable[Result], suspects: list[str]) -> Iterator[Result]:
    for result in results:
        path, is_doubtful = result.source or STANDARD_INPUT, result.reject in ("not-a-character", "ambiguous")
        if is_doubtful and path not in suspects and len(suspects) < MOST_SUSPECTS:
            suspects.append(path)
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


def _print_side_by_side(results: Iterable[Result], names: list[str]) -> None:
    width = max(map(len, names))
    for result, name in zip(results, cycle(names)):
        if not result.error:
            print(for_terminal(f"{result.source}, {name + ':':{width + 1}} {result.describe()}"))


def _results(
    classifiers: list[Classifier], paths: list[str], show: str | None, layers: str | None
) -> Iterable[Result]:
    """Writes the pictures that are asked for on the way."""
    if not paths or not (show or layers):
        return classify_with_each(classifiers, images_at(paths))
    if show and layers and os.path.realpath(show) == os.path.realpath(layers):
        raise lenet.UsageError("--show and --layers each need a file of their own")
    if show and layers and any(os.path.exists(path) and Path(path).is_fifo() for path in paths):
        raise lenet.UsageError("a pipe serves only one of --show and --layers; give a file, or -")
    if layers:
        from lenet.api.layers import show_layers  # Imports onnx, which is slow.

        results = show_layers(classifiers, images_at(paths), Path(layers))
    if show:
        from lenet.classifying.picture import draw_result

        results = draw_with_each(classifiers, images_at(paths), Path(show), draw_result)
    return results


def run(
    inputs: options.Inputs,
    models: Models = None,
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
    layers: Annotated[
        str | None, Option(metavar="PNG", help="draw what each layer makes of the image")
    ] = None,
    threads: options.Threads = None,
) -> int:
    """Read the digit in each image, or say why not. The default model is `digits`."""
    models, rule = models or [DEFAULT_MODEL], options.reject_rule(max_error, margin, no_reject)
    classifiers = [Classifier(model, only=only, threads=threads, **rule) for model in models]
    names = distinct_names([classifier.name for classifier in classifiers], models)
    plain = partial(_print_side_by_side, names=names) if len(models) > 1 else print_plain
    write = writer_of(Result, as_json, as_csv, plain)
    mute_native_libraries()
    paths, failed = gather(inputs)
    suspects: list[str] = []
    results = _noting_rejections(_results(classifiers, paths, show, layers), suspects)
    status = write_items(results, len(paths), write, len(models))
    _point_to_read(suspects)
    return FAILURE if failed else status
