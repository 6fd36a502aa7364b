"""What `table` says about a cell and `form` about a field, and the sheets that they make."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby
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
    """What stands for an item in a row: its label, nothing if it is empty, or else its words or a `?`.

    If a person should check it, the text is a `Doubt`, which lets a workbook mark it.
    """
    if item.label:
        return Label(item.label)
    if item.reject in ("blank", NO_NUMBER):
        return ""
    if problem_of(item) or not item.needs_a_person:
        return item.words or UNREAD
    doubt = Doubt(item.words or UNREAD)
    doubt.item = item
    return doubt


def problem_of(item: Outcome) -> str | None:
    """Why its whole page gave nothing."""
    return item.error or (item.reject if item.reject in PAGE_REASONS else None)


def _pages(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Groups the items by page. A new page starts wherever `line` is 0.

    The source and the page's number would not do, since one file may be given twice in a row.
    """
    page: list[Item] = []
    for item in items:
        if page and item.line == 0:
            yield page
            page = []
        page.append(item)
    if page:
        yield page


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
        pages = _pages(items)
        first = next(pages, [])
        names = list(dict.fromkeys(name for cell in first for name in cell.entry or ()))
        yield with_names(list(LONG_COLUMNS), names)
        for cell in chain(first, chain.from_iterable(pages)):
            if cell.reject != "blank":
                yield [*cell._long_row(), *((cell.entry or {}).get(name) for name in names)]

    def _long_row(self) -> Row:
        from_one = [None if at is None else at + 1 for at in (self.page, self.table, self.row, self.column)]
        answers = [answer and Label(answer) for answer in (self.label, self.best)]
        return [self.source, *from_one, *answers, self.confidence, self.error or self.reject, self.words]


def _row_of(cells: list[Cell]) -> Row:
    """What stands for each cell, followed by the columns that their entries in a list bring along."""
    return [*map(_shown, cells), *(text for cell in cells for text in (cell.entry or {}).values())]


def grids_of(cells: Iterable[Cell]) -> Iterator[tuple[Cell, list[Row]]]:
    """Each table's first cell, and its rows. A page without a table has no rows."""
    for page in _pages(cells):
        for number, alike in groupby(page, lambda cell: cell.table):
            table = list(alike)
            if number is None or problem_of(table[0]):
                yield table[0], []
                continue
            # The numbers outside it have no row, and so make a last one.
            rows = [_row_of(list(row)) for _, row in groupby(table, lambda cell: cell.row)]
            width = max(map(len, rows))
            yield table[0], [row + [""] * (width - len(row)) for row in rows]


@dataclass(frozen=True)
class Field(Boxed):
    """The fields are the keys of `lenet form --json`. A number `outside` all fields has an empty `field`."""

    field: str = ""

    @property
    def needs_a_person(self) -> bool:
        return self.reject not in (None, "text", NO_NUMBER)

    @classmethod
    def rows(cls, items: Iterable[Self]) -> Iterator[Row]:
        """A row for each page, under a header that comes again whenever the fields change."""
        last_header: Row = []
        for page in _pages(items):
            fields = [item for item in page if item.field]
            beside = [pair for item in fields for pair in (item.entry or {}).items()]
            header = with_names(["source", "page"], (item.field for item in fields))
            header = with_names(header, [*(name for name, _ in beside), "problem"])
            if header != last_header:
                yield header
            last_header = header
            cells = [*map(_shown, fields), *(text for _, text in beside)]
            # A number in no field has no column, so the row can only say that there is one.
            outside = next((item.reject for item in page if not item.field and item.needs_a_person), None)
            yield [page[0].source, page[0].page + 1, *cells, problem_of(page[0]) or outside]
