"""What `table` says about a cell and `form` about a field, and the sheets that they make."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby, tee
from typing import Self, TypeVar

from lenet.inference.outcome import Label, Outcome, Row
from lenet.reading.result import Reading

UNREAD = "?"
NO_NUMBER = "no-number"  # as a person said, in a review
PAGE_REASONS = ("no-table", "not-this-form")
Item = TypeVar("Item", bound=Reading)


def _shown(item: Reading) -> str:
    return Label(item.label) if item.label else "" if item.reject in ("blank", NO_NUMBER) else UNREAD


def problem_of(item: Outcome) -> str | None:
    """Why its whole page gave nothing."""
    return item.error or (item.reject if item.reject in PAGE_REASONS else None)


def _pages(items: Iterable[Item]) -> Iterator[list[Item]]:
    """By `line`, since a file may be given twice."""
    items, again = tee(items)
    numbered = zip(accumulate(item.line == 0 for item in again), items, strict=True)
    return ([item for _, item in page] for _, page in groupby(numbered, lambda each: each[0]))


@dataclass(frozen=True)
class Cell(Reading):
    """The fields are the keys of `lenet table --json`. The last three are None where there is no table."""

    table: int | None = None
    row: int | None = None
    column: int | None = None

    @property
    def needs_a_person(self) -> bool:
        return self.reject not in (None, "blank", "text")

    @classmethod
    def rows(cls, items: Iterable[Self]) -> Iterator[Row]:
        for number, (first, grid) in enumerate(grids_of(items)):
            if number:
                yield []
            yield from grid or [[f"{first.source}, page {first.page + 1}: {problem_of(first)}"]]


def grids_of(cells: Iterable[Cell]) -> Iterator[tuple[Cell, list[Row]]]:
    """Each table's first cell, and its rows. A page without a table has no rows."""
    for page in _pages(cells):
        for number, alike in groupby(page, lambda cell: cell.table):
            table = list(alike)
            rows = () if number is None else groupby(table, lambda cell: cell.row)
            yield table[0], [list(map(_shown, row)) for _, row in rows]


@dataclass(frozen=True)
class Field(Reading):
    """The fields are the keys of `lenet form --json`."""

    field: str = ""

    @classmethod
    def rows(cls, items: Iterable[Self]) -> Iterator[Row]:
        header: Row = []
        for page in _pages(items):
            names = [item.field for item in page]
            if header != (header := ["source", "page", *names, "problem" + "_" * ("problem" in names)]):
                yield header
            yield [page[0].source, page[0].page + 1, *map(_shown, page), problem_of(page[0])]
