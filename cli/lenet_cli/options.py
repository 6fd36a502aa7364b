"""Arguments that several commands share."""

from argparse import ArgumentParser, Namespace
from typing import Any

from lenet import UsageError

MODEL_HELP = "a model's name (see `lenet list`), its folder, an exported .onnx file or hf://owner/repo"
DATA_HELP = "a folder with a subfolder per label, a table of paths and labels, mnist, usps or emnist-letters"


def add_reject_rule(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--max-error", metavar="RATE", help="keep the error among answers this low, such as 1%%"
    )
    parser.add_argument(
        "--margin", type=float, metavar="X", help="reject an answer that leads by less than X"
    )
    parser.add_argument("--no-reject", action="store_true", help="give the best answer, however doubtful")


def add_images(parser: ArgumentParser, default_model: str, item: str) -> None:
    parser.epilog = "Exit status: 0 all accepted, 1 unreadable input, 2 wrong usage, 3 a rejection."
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="a file, a folder, or - for standard input"
    )
    parser.add_argument("-m", "--model", default=default_model, help=f"{MODEL_HELP}; by default %(default)s")
    parser.add_argument("--json", action="store_true", help=f"print a line of JSON for each {item}")
    parser.add_argument("--csv", action="store_true", help="print CSV")
    add_reject_rule(parser)


def check_format(given: Namespace) -> None:
    if given.json and given.csv:
        raise UsageError("give only one of --json and --csv")


def add_grammar(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("whole numbers")
    group.add_argument("--grammar", metavar="NAME", help="digits, which is the default, zip or amount")
    group.add_argument("--pattern", metavar="REGEX", help="what a line must match, in place of a grammar")
    group.add_argument(
        "--ignore-marks", action="store_true", help="drop points, commas, dashes and other marks"
    )


def grammar(given: Namespace) -> dict[str, Any]:
    """As the library's keyword arguments."""
    return {"grammar": given.grammar, "pattern": given.pattern, "ignore_marks": given.ignore_marks}


def reject_rule(given: Namespace) -> dict[str, Any]:
    """As the library's keyword arguments."""
    return {"max_error": _parse_rate(given.max_error), "margin": given.margin, "reject": not given.no_reject}


def _parse_rate(text: str | None) -> float | None:
    """From "0.5%" or "0.005"."""
    if text is None:
        return None
    try:
        rate = float(text.removesuffix("%"))
    except ValueError:
        raise UsageError(f"--max-error takes a rate such as 0.5% or 0.005, not '{text}'") from None
    if text.endswith("%"):
        return round(rate / 100, 12)
    if rate >= 0.5:  # Surely a percentage without its sign.
        raise UsageError(f"--max-error {text} is unclear; for a percentage write {text}%")
    return rate
