"""`lenet eval`."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

import lenet
from lenet.text import for_terminal
from lenet_cli.console import complain, mute_native_libraries, print_table
from lenet_cli.options import DATA_HELP, MODEL_HELP, add_grammar, add_reject_rule, grammar, reject_rule


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("--data", help=f"{DATA_HELP}; by default the model's own test set")
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    parser.add_argument(
        "--report", metavar="FOLDER", help="write FOLDER/index.html, with plots and the worst errors"
    )
    add_reject_rule(parser)
    add_grammar(parser)


def run(given: Namespace) -> None:
    """Measure a model on labelled images."""
    from lenet.evaluation import wording
    from lenet.web.report import page as report

    mute_native_libraries()
    result = lenet.evaluate(
        given.model, given.data, report=given.report, **reject_rule(given), **grammar(given)
    )
    if given.json:
        print(json.dumps(asdict(result)))
    else:
        print(for_terminal(f"{result.model} on {result.data}"), *wording.headlines(result), "", sep="\n")
        print_table(wording.class_table(result), "<>>>>>")
        print()
        print_table(wording.trade_off_table(result), ">>>>")
    if given.report is not None:
        complain(f"wrote {Path(given.report, report.PAGE)}")
