"""What `read` says about one line of writing."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from itertools import chain, islice
from typing import Any, Self

from lenet.images.page import Box
from lenet.inference.outcome import COLUMNS, Outcome, Row


@dataclass(frozen=True)
class Character:
    label: str
    box: Box
    confidence: float


@dataclass(frozen=True)
class Reading(Outcome):
    """The fields are the keys of `lenet read --json`. A box is left, top, right and bottom."""

    line: int = 0
    box: Box | None = None
    characters: tuple[Character, ...] = ()  # of `best`
    page: int = 0
    turn: int = 0  # the degrees, anticlockwise, that bring the writing upright
    _: KW_ONLY
    others: tuple[str, ...] = ()  # the likely readings after `best`
    note: str | None = None  # the fact or the sum that `best` breaks, or the flag that it waits for
    entry: dict[str, str] | None = field(default=None, hash=False)  # its other cells in the roster
    expects: dict[str, Any] | None = field(default=None, hash=False)  # its grammar and its facts
    fingerprint: str | None = field(default=None, compare=False)  # of its file
    read_from: str = "pixels"  # or "text", for a PDF's own

    def describe(self) -> str:
        """The verdict in words for people, with the note or the roster's other cells."""
        beside = self.note or ", ".join(filter(None, (self.entry or {}).values()))
        guess = f" ({self.best})" if self.note and self.reject != "ambiguous" else ""
        return super().describe() + guess + (f": {beside}" if beside else "")

    @classmethod
    def rows(cls, items: Iterable[Self]) -> Iterator[Row]:
        header: Row = [*COLUMNS, "line", "left", "top", "right", "bottom", "page"]
        items = iter(items)
        first = list(islice(items, 1))  # Its roster names the last columns.
        yield with_names(header, (name for item in first for name in item.entry or ()))
        for item in chain(first, items):
            box = item.box or (None, None, None, None)
            roster_cells = (item.entry or {}).values()
            yield [*item._row(), item.line, *box, item.page + 1, *roster_cells]


def with_names(header: Row, names: Iterable[str]) -> Row:
    """The header with these columns added. A name that is taken gets a `_` after it."""
    header = list(header)
    for name in names:
        while name in header:
            name += "_"
        header.append(name)
    return header
