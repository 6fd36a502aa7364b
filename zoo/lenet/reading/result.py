"""What `read` says about one line of writing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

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

    source: str | None  # the path as given; None for an image in memory
    model: str
    label: str | None = None  # None when rejected or unreadable
    best: str | None = None  # the best string that fits the grammar, even when rejected
    confidence: float | None = None
    margin: float | None = None
    reject: str | None = None
    error: str | None = None
    line: int = 0
    box: Box | None = None
    characters: tuple[Character, ...] = ()  # of `best`
    page: int = 0
    turn: int = 0  # the degrees, anticlockwise, that bring the writing upright

    @classmethod
    def rows(cls, items: Iterable[Self]) -> Iterator[Row]:
        yield [*COLUMNS, "line", "left", "top", "right", "bottom", "page"]
        yield from ([*item._row(), item.line, *(item.box or [None] * 4), item.page] for item in items)
