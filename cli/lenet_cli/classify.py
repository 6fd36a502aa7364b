"""`lenet classify`."""

import csv
import json
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

import lenet
from lenet.inference.result import Result
from lenet.names import DEFAULT_MODEL
from lenet.text import for_spreadsheet, for_terminal
from lenet_cli.console import FAILURE, REJECTED, complain, mute_native_libraries
from lenet_cli.options import MODEL_HELP, Margin, MaxError, NoReject, parse_rate

STANDARD_INPUT = "-"
CSV_COLUMNS = ("source", "model", "label", "best", "confidence", "margin", "reject", "error")


def _gather(inputs: list[str]) -> tuple[list[str], bool]:
    """Every file to classify, and whether a folder was empty or could not be searched."""
    from lenet.data.folders import images_under

    if inputs.count(STANDARD_INPUT) > 1:
        raise lenet.UsageError("standard input can be read only once")
    if STANDARD_INPUT in inputs and sys.stdin is None:
        raise lenet.UsageError("standard input is closed")
    paths: list[str] = []
    problems: list[str] = []
    for name in inputs:
        if name == STANDARD_INPUT or not os.path.isdir(name):
            paths.append(name)
            continue
        before = len(paths), len(problems)
        paths += images_under(name, lambda error: problems.append(f"{error.filename}: {error.strerror}"))
        if (len(paths), len(problems)) == before:
            problems.append(f"{name}: no image found in this folder")
    for problem in problems:
        complain(problem)
    return paths, bool(problems)


def _print_text(result: Result) -> None:
    if not result.error:
        print(for_terminal(f"{result.source}: {result.describe()}"))


def _print_json(result: Result) -> None:
    print(json.dumps(vars(result)))


def _start_csv() -> Callable[[Result], None]:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(CSV_COLUMNS)

    def print_row(result: Result) -> None:
        cells = (getattr(result, column) for column in CSV_COLUMNS)
        writer.writerow(for_spreadsheet(cell) if isinstance(cell, str) else cell for cell in cells)

    return print_row


def _with_progress(results: Iterable[Result], total: int) -> Iterable[Result]:
    # Results that scroll by on the terminal show progress already.
    if total < 2 or not sys.stderr.isatty() or sys.stdout.isatty():
        return results
    from tqdm import tqdm

    return tqdm(results, total=total, unit="image", delay=0.5)


def run(
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")
    ],
    model: Annotated[str, typer.Option("--model", "-m", metavar="MODEL", help=MODEL_HELP)] = DEFAULT_MODEL,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each image.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    max_error: MaxError = None,
    margin: Margin = None,
    no_reject: NoReject = False,
    only: Annotated[
        str | None, typer.Option(metavar="LABELS", help="Choose among these only, such as 1-9 or 0,1.")
    ] = None,
    show: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Draw the input, what the network saw and the scores.")
    ] = None,
) -> None:
    """Read the digit in each image, or say why not.

    Exit status: 0 all accepted, 1 an input could not be read, 2 wrong usage, 3 something was rejected.
    """
    if as_json and as_csv:
        raise lenet.UsageError("give only one of --json and --csv")
    classifier = lenet.Classifier(
        model, max_error=parse_rate(max_error), margin=margin, reject=not no_reject, only=only
    )
    mute_native_libraries()
    paths, failed = _gather(inputs)
    images = (sys.stdin.buffer.read() if path == STANDARD_INPUT else path for path in paths)
    results = classifier.show(images, show) if show and paths else classifier.classify_many(images)

    print_result = _start_csv() if as_csv else _print_json if as_json else _print_text
    rejected = False
    for result in _with_progress(results, len(paths)):
        if result.source is None:
            result = replace(result, source=STANDARD_INPUT)
        if result.error:
            complain(f"{result.source}: {result.error}")
        print_result(result)
        failed, rejected = failed or bool(result.error), rejected or bool(result.reject)
    raise typer.Exit(FAILURE if failed else REJECTED if rejected else 0)
