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

    line: int = 0
    box: Box | None = None
    characters: tuple[Character, ...] = ()  # of `best`
    page: int = 0
    turn: int = 0  # the degrees, anticlockwise, that bring the writing upright

    @classmethod
    def rows(cls, items: Iterable[Self]) -> Iterator[Row]:
        yield [*COLUMNS, "line", "left", "top", "right", "bottom", "page"]
        yield from ([*item._row(), item.line, *(item.box or [None] * 4), item.page + 1] for item in items)
