"""`lenet classify`."""

import csv
import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from dataclasses import replace

import lenet
from lenet.inference.result import Result
from lenet.names import DEFAULT_MODEL
from lenet.text import for_spreadsheet, for_terminal
from lenet_cli.console import FAILURE, REJECTED, complain, mute_native_libraries
from lenet_cli.options import MODEL_HELP, add_reject_rule, reject_rule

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


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 all accepted, 1 unreadable input, 2 wrong usage, 3 a rejection."
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="a file, a folder, or - for standard input"
    )
    parser.add_argument("-m", "--model", default=DEFAULT_MODEL, help=f"{MODEL_HELP}; by default %(default)s")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each image")
    parser.add_argument("--csv", action="store_true", help="print CSV")
    add_reject_rule(parser)
    parser.add_argument("--only", metavar="LABELS", help="choose among these only, such as 1-9 or 0,1")
    parser.add_argument("--show", metavar="PNG", help="draw the input, what the network saw and the scores")


def run(given: Namespace) -> int:
    """Read the digit in each image, or say why not."""
    if given.json and given.csv:
        raise lenet.UsageError("give only one of --json and --csv")
    classifier = lenet.Classifier(given.model, only=given.only, **reject_rule(given))
    mute_native_libraries()
    paths, failed = _gather(given.inputs)
    images = (sys.stdin.buffer.read() if path == STANDARD_INPUT else path for path in paths)
    results = (
        classifier.show(images, given.show) if given.show and paths else classifier.classify_many(images)
    )

    print_result = _start_csv() if given.csv else _print_json if given.json else _print_text
    rejected = False
    for result in _with_progress(results, len(paths)):
        if result.source is None:
            result = replace(result, source=STANDARD_INPUT)
        if result.error:
            complain(f"{result.source}: {result.error}")
        print_result(result)
        failed, rejected = failed or bool(result.error), rejected or bool(result.reject)
    return FAILURE if failed else REJECTED if rejected else 0
