"""Arguments that several commands share."""

from typing import Annotated

import typer

from lenet import UsageError

MODEL_HELP = "A model's name (see `lenet list`), its folder, or an exported .onnx file."

ModelArgument = Annotated[str, typer.Argument(metavar="MODEL", help=MODEL_HELP)]
MaxError = Annotated[
    str | None,
    typer.Option(
        metavar="RATE", help="Reject enough that at most this share of answers is wrong, such as 1%."
    ),
]
Margin = Annotated[
    float | None, typer.Option(metavar="X", help="Reject when the two best scores are closer than X.")
]
NoReject = Annotated[bool, typer.Option("--no-reject", help="Answer for every image, even a blank one.")]


def parse_rate(text: str | None) -> float | None:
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
