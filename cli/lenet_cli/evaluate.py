"""`lenet eval`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

import lenet
from lenet.text import for_terminal
from lenet_cli import options
from lenet_cli.console import complain, mute_native_libraries, print_table
from lenet_cli.options import DATA_HELP


def run(
    model: options.Model,
    data: Annotated[
        str | None, Option("--data", metavar="DATA", help=f"{DATA_HELP}; by default the model's own test set")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="print one line of JSON")] = False,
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
    """Measure a model on labelled images."""
    from lenet.evaluation import wording
    from lenet.web.report import page

    mute_native_libraries()
    result = lenet.evaluate(
        model,
        data,
        report=report,
        **options.reject_rule(max_error, margin, no_reject),
        grammar=grammar,
        pattern=pattern,
        ignore_marks=ignore_marks,
        threads=threads,
    )
    if as_json:
        print(json.dumps(asdict(result)))
    else:
        print(for_terminal(f"{result.model} on {result.data}"), *wording.headlines(result), "", sep="\n")
        print_table(wording.class_table(result), "<>>>>>")
        print()
        print_table(wording.trade_off_table(result), ">>>>")
    if report is not None:
        complain(f"wrote {Path(report, page.PAGE)}")
