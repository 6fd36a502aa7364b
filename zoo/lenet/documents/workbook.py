"""Lays tables or forms out as an Excel workbook, with a summary of what is left to check."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from lenet.documents.results import Cell, Doubt, Field, grids_of, problem_of
from lenet.documents.wording import REASONS, Tally, reason_for
from lenet.errors import LenetError
from lenet.inference.outcome import Label, Row
from lenet.text import for_terminal

MAX_CELLS = 1_000_000  # They wait in memory, and a sheet has no more rows.
# A label that a spreadsheet can hold as a number. Any other is written as text, since a spreadsheet would
# drop a leading zero, a plus or the sign of -0, and holds no exponent much beyond 300.
_SAFE_NUMBER = re.compile(
    r"(?!-0[.0]*$)(?P<mantissa>-?(0|[1-9][0-9]*)(\.(?P<decimals>[0-9]+))?)"
    r"(?P<exponent>e[-+]?[0-2]?[0-9]{1,2})?"
)
MOST_DIGITS = 15  # A spreadsheet keeps no more.
LONGEST_TITLE = 31  # of a sheet, in UTF-16 units: Excel's limit
LONGEST_CAPTION = 100  # characters, which keeps a page header within Excel's 255 UTF-16 units
WIDTH_OF_A_CHARACTER, COLUMN_PADDING, WIDEST_COLUMN = 1.1, 2, 255  # in the widths of a digit
MOST_HEADER_ROWS = 3  # More frozen rows would fill a small window.
YELLOW, RED = "#ffe8a3", "#ffb3b3"


def _number_format_code(value: Any) -> str | None:
    """The Excel format, such as `0.00`, that shows a number as it was written. None if it must be text."""
    if not isinstance(value, Label | int):
        return None
    number = _SAFE_NUMBER.fullmatch(str(value))
    if not number or sum(map(str.isdigit, number["mantissa"])) > MOST_DIGITS:
        return None
    decimals = len(number["decimals"] or "")
    zeros = f"{0:.{decimals}f}"
    return f"{zeros}E+00" if number["exponent"] else zeros


class _Sheets:
    """Writes rows to sheets: numbers as numbers, text as text, and doubts in yellow."""

    def __init__(self) -> None:
        self._content = BytesIO()
        self._book = xlsxwriter.Workbook(self._content, {"in_memory": True})
        self._text = self._book.add_format({"num_format": "@"})
        self._doubt = self._book.add_format({"bg_color": YELLOW})
        self._number_format = cache(lambda code: self._book.add_format({"num_format": code}))
        self._first_column_after: dict[Any, int] = {}  # for each sheet, where its text boxes go
        self.doubts: list[Row] = []  # a row of the summary for each doubt that was written

    def _write_doubt(self, sheet: Any, row: int, column: int, doubt: Doubt) -> None:
        """Writes a yellow cell with the best guess in its comment, and notes it for the summary.

        The guess stays out of the cell itself, where a formula or a glance could take it for an answer.
        """
        item = doubt.item
        reason = for_terminal(reason_for(item))
        sheet.write_string(row, column, for_terminal(doubt), self._doubt)
        sheet.write_comment(row, column, f"Best guess: {item.best or 'none'}\n{reason}.", {"x_scale": 2})
        guess = f"{item.best}?" if item.best else None
        self.doubts.append(
            [sheet.name, xl_rowcol_to_cell(row, column), item.source, item.page + 1, guess, reason]
        )

    def _write(self, sheet: Any, row: int, column: int, value: Any) -> None:
        if format_code := _number_format_code(value):
            sheet.write_number(row, column, float(value), self._number_format(format_code))
        elif isinstance(value, Doubt):
            self._write_doubt(sheet, row, column, value)
        elif value:
            sheet.write_string(row, column, for_terminal(value), self._text)

    def add(self, title: str, rows: Iterable[Row], frozen_rows: int = 1) -> Any:
        """Adds a sheet with these rows, and returns it. The first `frozen_rows` do not scroll."""
        sheet = self._book.add_worksheet(title)
        longest = Counter[int]()  # for each column, the length of its longest text
        for row, values in enumerate(rows):
            for column, value in enumerate(values):
                self._write(sheet, row, column, value)
                longest[column] = max(longest[column], len(str(value or "")))
        # Not `autofit`, which measures a number without its format, and leaves no room for another font.
        for column, length in longest.items():
            width = min(WIDTH_OF_A_CHARACTER * length + COLUMN_PADDING, WIDEST_COLUMN)
            sheet.set_column(column, column, width)
        if frozen_rows:
            sheet.freeze_panes(frozen_rows, 0)
        self._first_column_after[sheet] = len(longest) + 1
        return sheet

    def add_caption(self, sheet: Any, caption: str) -> None:
        """Puts a caption in a text box and in the printed page's header, which leaves the grid whole."""
        caption = for_terminal(caption)[-LONGEST_CAPTION:]
        sheet.insert_textbox(0, self._first_column_after[sheet], caption, {"width": 360, "height": 60})
        sheet.set_header("&L")  # aligned to the left
        sheet.header += caption.replace("&", "&&")  # `set_header` would take the &G in R&&G for a picture.

    def warn_on_first_sheet(self, warning: str) -> None:
        sheet = self._book.worksheets()[0]
        row_below_caption = 4
        look = {"width": 360, "height": 60, "fill": {"color": RED}}
        sheet.insert_textbox(row_below_caption, self._first_column_after[sheet], warning, look)

    def close(self) -> bytes:
        self._book.close()
        return self._content.getvalue()


def _header_rows(grid: list[Row]) -> int:
    """How many rows to freeze: the first, and those after it that hold no number, but never all."""
    most = max(min(MOST_HEADER_ROWS, len(grid) - 1), 1)
    for count in range(1, most):
        if any(isinstance(value, Label | Doubt) for value in grid[count]):
            return count
    return most


def _title_of(number: int, cell: Cell) -> str:
    """A sheet's title, such as `3 report p2` for the third table, which is on page 2 of report.pdf."""
    name = re.sub(r"[^\w .-]", "_", Path(cell.source or "").stem)
    page = f" p{cell.page + 1}"
    most_bytes = 2 * (LONGEST_TITLE - len(page))  # A UTF-16 unit has two.
    start = f"{number} {name}".encode("utf-16-le")[:most_bytes]
    return start.decode("utf-16-le", errors="ignore") + page  # The cut may halve a character.


class Workbook:
    """A workbook with a sheet for each table, or one for all forms.

    The constructor writes the items one by one, and keeps none. `close` then gives the file's content.
    """

    def __init__(self, items: Iterable[Any]) -> None:
        self.tally = Tally()
        self.has_anything = False  # whether any page gave a table or a form
        self.reason: str | None = (
            None  # the last `reject` of any item. If no page gave anything, it tells why.
        )
        self._sheets = _Sheets()
        self._origins: list[Row] = []  # the title, source and page of each table's sheet
        self._unread: list[Row] = []  # the pages that gave no table
        counted = self._counted(items)
        first = next(counted, None)
        if isinstance(first, Field):
            self._sheets.add("forms", Field.rows(chain([first], counted)))
        elif first is not None:
            self._add_tables(chain([first], counted))

    def _counted(self, items: Iterable[Any]) -> Iterator[Any]:
        """Yields the items, and meanwhile updates `tally`, `has_anything` and `reason`."""
        for count, item in enumerate(items, 1):
            if count > MAX_CELLS:
                raise LenetError(f"a workbook takes at most {MAX_CELLS:,} cells; use --csv or --pages")
            self.tally.add(item)
            self.has_anything |= not problem_of(item)
            self.reason = item.reject or self.reason
            yield item

    def _add_tables(self, cells: Iterable[Cell]) -> None:
        for cell, grid in grids_of(cells):
            if not grid:
                self._unread.append([cell.source, cell.page + 1, problem_of(cell)])
                continue
            title = _title_of(len(self._origins) + 1, cell)
            sheet = self._sheets.add(title, grid, _header_rows(grid))
            self._sheets.add_caption(sheet, f"{cell.source}, page {cell.page + 1}")
            self._origins.append([title, cell.source, cell.page + 1])

    def _summary(self) -> list[Row]:
        accepted, to_check, not_read = map(list, self.tally.rows())
        commonest_first = self.tally.to_check.most_common()
        by_reason = [[None, count, REASONS.get(reject, reject)] for reject, count in commonest_first]
        rows: list[Row] = [accepted, to_check, *by_reason, not_read]
        if self._origins:
            rows += [[], ["sheet", "source", "page"], *self._origins]
        if self._sheets.doubts:
            rows += [[], ["sheet", "cell", "source", "page", "best guess", "reason"], *self._sheets.doubts]
        return rows

    def close(self, stop_notice: Sequence[str] = ()) -> bytes:
        """Adds the summary, and returns the file's content.

        If the run was stopped early, `stop_notice` has the lines that say where, and how to go on.
        """
        self._sheets.add("summary", self._summary(), frozen_rows=0)
        if self._unread:
            sheet = self._sheets.add("not read", [["source", "page", "problem"], *self._unread])
            sheet.set_tab_color(YELLOW)
        if stop_notice:
            sheet = self._sheets.add("stopped", [[line] for line in stop_notice], frozen_rows=0)
            sheet.set_tab_color(RED)
            self._sheets.warn_on_first_sheet("This workbook is not complete. See its last sheet, 'stopped'.")
        return self._sheets.close()


def workbook_of(items: Iterable[Any]) -> tuple[bytes, Tally]:
    workbook = Workbook(items)
    return workbook.close(), workbook.tally
