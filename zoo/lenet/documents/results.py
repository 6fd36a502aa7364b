"""The results of `table` and `form`: an item for each cell or field, and their rows for CSV or a workbook."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import Self, TypeVar

from lenet.documents.totals import Parts
from lenet.images.page import Box
from lenet.inference.outcome import Label, Outcome, Row
from lenet.reading.result import Reading, with_names

UNREAD = "?"  # stands in a row for an item that has neither a label nor words
NO_NUMBER = "no-number"  # the `reject` of an item in which a person, during a review, found no number
PAGE_REASONS = ("no-table", "not-this-form")  # the values of `reject` that concern a whole page
LONG_COLUMNS = ("source", "page", "table", "row", "column", "label", "best", "confidence", "reject", "words")
Item = TypeVar("Item", bound=Reading)


class Doubt(str):
    """The text in a row for an item that a person should check. It carries that item along."""

    item: Reading


def _text_for(item: "Boxed") -> str:
    """An item's text in a row: its label, nothing if it is empty, or else its words or a `?`.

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
    """The error or reason for which the item's whole page gave nothing. None if the page was read."""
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

    words: str | None = field(default=None, kw_only=True)  # the text in it, if it holds more than a number
    region: Box | None = field(default=None, kw_only=True)  # the box of the whole cell or field
    sums: tuple[Parts, ...] = field(default=(), kw_only=True)  # the sums that it is the total of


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
        """The rows of each table, with an empty one between tables. A failed page's row says why."""
        for index, (first, grid) in enumerate(grids_of(items)):
            if index > 0:
                yield []
            if grid:
                yield from grid
            else:
                yield [f"{first.source}, page {first.page + 1}: {problem_of(first)}"]

    @classmethod
    def long_rows(cls, items: Iterable[Self]) -> Iterator[Row]:
        """A header and a row for each cell that is not blank, as `--csv --long` prints them.

        A page that gave nothing has one row, with its problem as `reject`.
        """
        pages = _pages(items)
        first_page = next(pages, [])
        roster_columns = list(dict.fromkeys(name for cell in first_page for name in cell.entry or ()))
        yield with_names(list(LONG_COLUMNS), roster_columns)
        for cell in chain(first_page, chain.from_iterable(pages)):
            if cell.reject != "blank":
                entry = cell.entry or {}
                yield [*cell._long_row(), *(entry.get(name) for name in roster_columns)]

    def _long_row(self) -> Row:
        """The cell's value for each of LONG_COLUMNS."""
        indices = (self.page, self.table, self.row, self.column)
        from_one = [None if index is None else index + 1 for index in indices]
        answers = [answer and Label(answer) for answer in (self.label, self.best)]
        return [self.source, *from_one, *answers, self.confidence, self.error or self.reject, self.words]


def _row_of(cells: list[Cell]) -> Row:
    """The text of each cell, followed by the other columns of each cell's entry in a roster."""
    from_rosters = [text for cell in cells for text in (cell.entry or {}).values()]
    return [*map(_text_for, cells), *from_rosters]


def grids_of(cells: Iterable[Cell]) -> Iterator[tuple[Cell, list[Row]]]:
    """Yields each table's first cell, which tells its source and page, and its rows, all of one length.

    For a page or a table that gave nothing, the list of rows is empty.
    """
    for page in _pages(cells):
        for table_index, its_cells in groupby(page, lambda cell: cell.table):
            table = list(its_cells)
            if table_index is None or problem_of(table[0]):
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
            from_rosters = [(name, text) for item in fields for name, text in (item.entry or {}).items()]
            header = with_names(["source", "page"], (item.field for item in fields))
            header = with_names(header, [*(name for name, _ in from_rosters), "problem"])
            if header != last_header:
                yield header
            last_header = header
            cells = [*map(_text_for, fields), *(text for _, text in from_rosters)]
            # A number in no field has no column, so the row can only say that there is one.
            outside = next((item.reject for item in page if not item.field and item.needs_a_person), None)
            yield [page[0].source, page[0].page + 1, *cells, problem_of(page[0]) or outside]
