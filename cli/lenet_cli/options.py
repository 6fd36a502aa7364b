"""Arguments that several commands share."""

from typing import Annotated, Any

from typer import Argument, Option

from lenet import UsageError
from lenet.models.names import ALIASES, shipped_models

MODEL_HELP = "a model's name (see `lenet list`), its folder, an exported .onnx file or hf://owner/repo"
DATA_HELP = (
    "a folder with a subfolder per label, a table of paths and labels, "
    "or one of mnist, usps, emnist-letters, fashion-mnist, cifar10 and norb"
)
EXIT_STATUSES = "Exit status: 0 all accepted, 1 unreadable input, 2 wrong usage, 3 a rejection."
SURELY_A_PERCENTAGE = 0.5  # Nobody asks for an error rate this high, so it lacks its sign.


def model_names(incomplete: str) -> list[str]:
    return [name for name in sorted({*ALIASES, *shipped_models()}) if name.startswith(incomplete)]


# Paths are strings throughout, because a Path would drop the "./" or the closing "/" that the user typed.
Inputs = Annotated[list[str], Argument(metavar="INPUT...", help="a file, a folder, or - for standard input")]
Model = Annotated[str, Argument(metavar="MODEL", help=MODEL_HELP, autocompletion=model_names)]
ModelOption = Annotated[
    str, Option("-m", "--model", metavar="MODEL", help=MODEL_HELP, autocompletion=model_names)
]
Json = Annotated[bool, Option("--json", help="print a line of JSON for each item")]
Csv = Annotated[bool, Option("--csv", help="print CSV")]
Workbook = Annotated[str | None, Option("-o", "--output", metavar="FILE.xlsx", help="write a workbook")]
Pages = Annotated[str | None, Option(metavar="RANGES", help="only these pages of each file, such as 1-3,7")]
Port = Annotated[int, Option(metavar="N", help="0 takes a free one")]
Threads = Annotated[
    int | None, Option(metavar="N", help="use at most N threads; by default one for each core")
]

MaxError = Annotated[
    str | None,
    Option(
        metavar="RATE",
        help="keep the error among answers this low, such as 2%; `lenet info` gives a model's lowest",
    ),
]
Margin = Annotated[float | None, Option(metavar="X", help="reject an answer that leads by less than X")]
NoReject = Annotated[bool, Option("--no-reject", help="give the best answer, however doubtful")]

Grammar = Annotated[
    str | None,
    Option(metavar="NAME", help="for whole numbers: digits, which is the default, zip, amount or decimal"),
]
Pattern = Annotated[
    str | None, Option(metavar="REGEX", help="what a number must match, in place of a grammar")
]
IgnoreMarks = Annotated[
    bool, Option("--ignore-marks", help="drop a number's points, commas, dashes and other marks")
]
Range = Annotated[
    tuple[str, str] | None, Option("--range", metavar="LOW HIGH", help="a number lies from LOW to HIGH")
]
Decimals = Annotated[int | None, Option(metavar="N", help="a number has N digits after its point")]
OneOf = Annotated[str | None, Option(metavar="FILE", help="a number is in this list, a CSV or .xlsx file")]
CheckDigit = Annotated[str | None, Option(metavar="NAME", help="a number passes this check, such as luhn")]
DecimalMark = Annotated[
    str | None, Option(metavar="point|comma", help="the decimal mark; the other one parts thousands")
]
Brackets = Annotated[str | None, Option(metavar="minus|ignore", help="whether (436) is -436 or 436")]
IgnoreWords = Annotated[bool, Option("--ignore-words", help="a number may stand beside a word")]
NoWords = Annotated[bool, Option("--no-words", help="do not read the words, which is faster")]


def expected_among(arguments: dict[str, Any]) -> dict[str, Any]:
    """A command's grammar and known facts, as the library's keyword arguments."""
    from lenet.reading.expected import Expected

    return {key: value for key, value in arguments.items() if key in Expected.__annotations__}


def reject_rule(max_error: str | None, margin: float | None, no_reject: bool) -> dict[str, Any]:
    """As the library's keyword arguments."""
    return {"max_error": _parse_rate(max_error), "margin": margin, "reject": not no_reject}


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
    if rate >= SURELY_A_PERCENTAGE:
        raise UsageError(f"--max-error {text} is unclear; for a percentage write {text}%")
    return rate
