"""`lenet eval`."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lenet
from lenet.inference.outcome import Row
from lenet.models.names import distinct_names
from lenet.text import for_terminal
from lenet_cli import options
from lenet_cli.answers import print_csv, require_one_format
from lenet_cli.console import complain, mute_native_libraries, print_table
from lenet_cli.options import DATA_HELP, model_names
from lenet_cli.several import Models

CSV_KEYS = ("model", "data", "images", "characters", "wrong", "error", "margin", "accepted", "wrong_accepted")


def _rows(results: list["lenet.Evaluation"]) -> Iterator[Row]:
    yield [*CSV_KEYS, "error_low", "error_high"]
    for result in results:
        yield [*(getattr(result, key) for key in CSV_KEYS), *result.error_interval]


def _print_one(result: "lenet.Evaluation") -> None:
    from lenet.evaluation import wording

    print(for_terminal(f"{result.model} on {result.data}"), *wording.headlines(result), "", sep="\n")
    print_table(wording.class_table(result), "<>>>>>")
    print()
    print_table(wording.trade_off_table(result), ">>>>")


def _print_several(results: list["lenet.Evaluation"], models: list[str]) -> None:
    from lenet.evaluation import wording

    names = distinct_names([result.model for result in results], models)
    print(
        for_terminal(f"{len(results)} models on {results[0].data}, {results[0].images:,} images"), end="\n\n"
    )
    print_table(wording.comparison_table(results, names), "<>>>>>")
    print("\nWrong answers by label:")
    print_table(wording.class_comparison_table(results, names), "<>" + ">" * len(results))


def run(
    model: Annotated[
        str | None, Argument(metavar="MODEL", help="the same as a first -m", autocompletion=model_names)
    ] = None,
    further_models: Models = None,
    data: Annotated[
        str | None, Option("--data", metavar="DATA", help=f"{DATA_HELP}; by default the model's own test set")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="print a line of JSON for each model")] = False,
    as_csv: Annotated[bool, Option("--csv", help="print a row of CSV for each model")] = False,
    report: Annotated[
        str | None, Option(metavar="FOLDER", help="write FOLDER/index.html, with plots and the worst errors")
    ] = None,
    max_error: options.MaxError = None,
    margin: options.Margin = None,
    no_reject: options.NoReject = False,
    grammar: options.Grammar = None,
    pattern: options.Pattern = None,
    ignore_marks: options.IgnoreMarks = False,
    threads: options.Threads = None,
) -> None:
    """Measure a model on labelled images, or compare several."""
    from lenet.web.report import page

    models = [name for name in (model, *(further_models or ())) if name is not None]
    if not models:
        raise lenet.UsageError("give a MODEL, or several with -m; see lenet eval --help")
    require_one_format(as_json, as_csv)
    mute_native_libraries()
    results = lenet.compare(
        models,
        data,
        report=report,
        **options.reject_rule(max_error, margin, no_reject),
        grammar=grammar,
        pattern=pattern,
        ignore_marks=ignore_marks,
        threads=threads,
    )
    if as_json:
        for result in results:
            print(json.dumps(asdict(result)))
    elif as_csv:
        print_csv(_rows(results))
    elif len(results) > 1:
        _print_several(results, models)
    else:
        _print_one(results[0])
    if report is not None:
        complain(f"wrote {Path(report, page.PAGE)}")
