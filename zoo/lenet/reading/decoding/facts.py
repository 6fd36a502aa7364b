"""What is known about a number before it is read."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from importlib import import_module
from typing import Any

from lenet.errors import UsageError

_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?")


def value_of(reading: str) -> Decimal | None:
    """None for a date, a code, or a reading with a mark of two meanings."""
    return Decimal(reading.replace(",", ".")) if _PLAIN_NUMBER.fullmatch(reading) else None


@cache
def check_named(name: str) -> Callable[[str], bool]:
    try:
        if not re.fullmatch(r"[a-z][a-z0-9_]*(\.[a-z][a-z0-9_]*)?", name):
            raise ImportError
        check: Callable[[str], bool] = import_module(f"stdnum.{name}").is_valid
    except (ImportError, AttributeError):
        raise UsageError(
            f"check_digit: python-stdnum has no check '{name}'; it has luhn, verhoeff, damm, ean and others"
        ) from None
    return check


@dataclass(frozen=True)
class Roster:
    """The numbers that may stand somewhere, each with its other cells."""

    entries: Mapping[str, tuple[str, ...]]
    headers: tuple[str, ...] = ()  # of those other cells

    def entry_for(self, label: str | None) -> dict[str, str] | None:
        """It has every header even for a stranger, so that a spreadsheet's columns are always the same."""
        cells = self.entries.get(label or "", [""] * len(self.headers))
        return dict(zip(self.headers, cells, strict=True)) or None


@dataclass(frozen=True)
class Facts:
    range: tuple[Decimal, Decimal] | None = None
    decimals: int | None = None
    roster: Roster | None = None
    check_digit: str | None = None
    ignore_words: bool = False
    keys: Mapping[str, Any] = field(default_factory=dict)  # all that the user said, the grammar too

    def __bool__(self) -> bool:
        return any(each is not None for each in (self.range, self.decimals, self.roster, self.check_digit))

    def broken_by(self, answer: str) -> str | None:
        """In words for people."""
        value = value_of(answer)
        if self.decimals is not None and (value is None or len(answer.partition(".")[2]) != self.decimals):
            return f"it should have {self.decimals or 'no'} decimal{'s' * (self.decimals != 1)}"
        if self.range and (value is None or not self.range[0] <= value <= self.range[1]):
            return f"it is not from {self.range[0]:f} to {self.range[1]:f}"
        if self.check_digit and not check_named(self.check_digit)(answer):
            return f"its {self.check_digit} check digit is wrong"
        if self.roster and answer not in self.roster.entries:
            return "it is not on the list"
        return None
