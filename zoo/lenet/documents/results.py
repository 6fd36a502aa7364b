"""What `table` says about a cell and `form` about a field, and the sheets that they make."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, chain, groupby, tee
from typing import Self, TypeVar

from lenet.documents.totals import Parts
from lenet.images.page import Box
from lenet.inference.outcome import Label, Outcome, Row
from lenet.reading.result import Reading, with_names

UNREAD = "?"
NO_NUMBER = "no-number"  # as a person said, in a review
PAGE_REASONS = ("no-table", "not-this-form")
LONG_COLUMNS = ("source", "page", "table", "row", "column", "label", "best", "confidence", "reject", "words")
Item = TypeVar("Item", bound=Reading)


class Doubt(str):
    """In a row, what stands for an item that needs a person."""

    item: Reading


def _shown(item: "Boxed") -> str:
    if item.label or item.reject in ("blank", NO_NUMBER):
        return Label(item.label) if item.label else ""
    if problem_of(item) or not item.needs_a_person:
        return item.words or UNREAD
    doubt = Doubt(item.words or UNREAD)
    doubt.item = item
    return doubt


def problem_of(item: Outcome) -> str | None:
    """Why its whole page gave nothing."""
    return item.error or (item.reject if item.reject in PAGE_REASONS else None)


def _pages(items: Iterable[Item]) -> Iterator[list[Item]]:
    """By `line`, since a file may be given twice."""
    items, again = tee(items)
    numbered = zip(accumulate(item.line == 0 for item in again), items, strict=True)
    return ([item for _, item in page] for _, page in groupby(numbered, lambda each: each[0]))


@dataclass(frozen=True)
class Boxed(Reading):
    """What a table's cell and a form's field share."""

    words: str | None = field(default=None, kw_only=True)
    region: Box | None = field(default=None, kw_only=True)  # the whole cell or field
    sums: tuple[Parts, ...] = field(default=(), kw_only=True)  # those that it is the total of


@dataclass(frozen=True)
class Cell(Boxed):
    """The fields are the keys of `lenet table --json`. Without a table, the last three are None.

    A number `outside` its table has no row or column.
    """

    table: int | None = None
    row: int | None = None
    column: int | None = None

    @property
    def needs_a_person(self) -> bool:
        return self.reject not in (None, "blank", "text", NO_NUMBER)

    @classmethod
    def rows(cls, items: Iterable[Self]) -> Iterator[Row]:
        for number, (first, grid) in enumerate(grids_of(items)):
            if number:
                yield []
            yield from grid or [[f"{first.source}, page {first.page + 1}: {problem_of(first)}"]]

    @classmethod
    def long_rows(cls, items: Iterable[Self]) -> Iterator[Row]:
        """What `--csv --long` prints. A page that gave nothing has one row, with its problem as `reject`."""
        first = next(pages := _pages(items), [])
        names = list(dict.fromkeys(name for cell in first for name in cell.entry or ()))
        yield with_names(list(LONG_COLUMNS), names)
        for cell in chain(first, chain.from_iterable(pages)):
            if cell.reject != "blank":
                places = [
                    None if each is None else each + 1
                    for each in (cell.page, cell.table, cell.row, cell.column)
                ]
                answers = [each and Label(each) for each in (cell.label, cell.best)]
                yield [
                    cell.source,
                    *places,
                    *answers,
                    cell.confidence,
                    cell.error or cell.reject,
                    cell.words,
                    *((cell.entry or {}).get(name) for name in names),
                ]


def _row_of(cells: list[Cell]) -> Row:
    return [*map(_shown, cells), *(text for cell in cells for text in (cell.entry or {}).values())]


def grids_of(cells: Iterable[Cell]) -> Iterator[tuple[Cell, list[Row]]]:
    """Each table's first cell, and its rows. A page without a table has no rows."""
    for page in _pages(cells):
        for number, alike in groupby(page, lambda cell: cell.table):
            table = list(alike)
            # The numbers outside it make a last row.
            rows = () if number is None or problem_of(table[0]) else groupby(table, lambda cell: cell.row)
            grid = [_row_of(list(row)) for _, row in rows]
            yield table[0], [row + [""] * (max(map(len, grid)) - len(row)) for row in grid]


@dataclass(frozen=True)
class Field(Boxed):
    """The fields are the keys of `lenet form --json`."""

    field: str = ""

    @property
    def needs_a_person(self) -> bool:
        return self.reject not in (None, "text", NO_NUMBER)

    @classmethod
    def rows(cls, items: Iterable[Self]) -> Iterator[Row]:
        header: Row = []
        for page in _pages(items):
            beside = [pair for item in page for pair in (item.entry or {}).items()]
            names = with_names(["source", "page"], (item.field for item in page))
            if header != (header := with_names(names, [*(name for name, _ in beside), "problem"])):
                yield header
            cells = [*map(_shown, page), *(text for _, text in beside)]
            yield [page[0].source, page[0].page + 1, *cells, problem_of(page[0])]
