"""What is known about a number before it is read."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from lenet.errors import UsageError

_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?(e[-+]?[0-9]{1,3})?")
_SEPARATORS = re.compile(r"(?<=[0-9])[-./ ](?=[0-9])")


def value_of(reading: str) -> Decimal | None:
    """The number that a reading stands for. None for a date, a code, or a mark with two meanings."""
    return Decimal(reading.replace(",", ".")) if _PLAIN_NUMBER.fullmatch(reading) else None


def _decimals_of(answer: str) -> int:
    mantissa = answer.partition("e")[0]
    return len(mantissa.partition(".")[2])


@cache
def check_named(name: str) -> Callable[[str], bool]:
    """The function by which python-stdnum tests that kind of check digit."""
    is_module_name = re.fullmatch(r"[a-z][a-z0-9_]*(\.[a-z][a-z0-9_]*)?", name)
    with suppress(ImportError, AttributeError):
        if is_module_name:
            check: Callable[[str], bool] = import_module(f"stdnum.{name}").is_valid
            return check
    raise UsageError(
        f"check_digit: python-stdnum has no check '{name}'; it has luhn, verhoeff, damm, ean and others"
    )


def _passes_check(name: str, answer: str) -> bool:
    """Whether its check digit is right, with or without separators. Checks such as luhn take none."""
    check = check_named(name)
    return check(answer) or check(_SEPARATORS.sub("", answer))


class Range(NamedTuple):
    """Both ends are included."""

    low: Decimal
    high: Decimal

    def in_words(self) -> str:
        """What a number within it is. An open end goes unsaid."""
        if self.low.is_finite() and self.high.is_finite():
            return f"from {self.low:f} to {self.high:f}"
        if self.low.is_finite():
            return f"{self.low:f} or more"
        if self.high.is_finite():
            return f"{self.high:f} or less"
        return "a number"


@dataclass(frozen=True)
class Roster:
    """The numbers that may stand somewhere, each with its other cells."""

    entries: Mapping[str, tuple[str, ...]]
    headers: tuple[str, ...] = ()  # of those other cells

    def entry_for(self, label: str | None) -> dict[str, str] | None:
        """A number's other cells by header. An unlisted one gets empty cells, so that columns stay put."""
        cells = self.entries.get(label or "", [""] * len(self.headers))
        return dict(zip(self.headers, cells, strict=True)) or None


@dataclass(frozen=True)
class Facts:
    range: Range | None = None
    decimals: int | None = None
    roster: Roster | None = None
    check_digit: str | None = None
    ignore_words: bool = False
    keys: Mapping[str, Any] = field(default_factory=dict)  # all that the user said, the grammar too

    def __bool__(self) -> bool:
        """Whether any fact can favour one reading over another."""
        return any(fact is not None for fact in (self.range, self.decimals, self.roster, self.check_digit))

    def broken_by(self, answer: str) -> str | None:
        """The first fact that the answer breaks, in words for people. None if it keeps them all."""
        value = value_of(answer)
        if self.decimals is not None and (value is None or _decimals_of(answer) != self.decimals):
            noun = "decimal" if self.decimals == 1 else "decimals"
            return f"it should have {self.decimals or 'no'} {noun}"
        if self.range and (value is None or not self.range.low <= value <= self.range.high):
            return f"it is not {self.range.in_words()}"
        if self.check_digit and not _passes_check(self.check_digit, answer):
            return f"its {self.check_digit} check digit is wrong"
        if self.roster and answer not in self.roster.entries:
            return "it is not on the list"
        return None
