"""Writes tables or forms as an Excel workbook, with a summary of what is left to check."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from lenet.documents.results import Cell, Doubt, Field, grids_of, problem_of
from lenet.documents.wording import REASONS, Tally, reason_for
from lenet.errors import LenetError
from lenet.files import require_replaceable_file, write_atomically
from lenet.inference.outcome import Label, Row
from lenet.reading.result import Reading
from lenet.text import for_terminal

MAX_CELLS = 1_000_000  # They wait in memory, and a sheet has no more rows.
# A spreadsheet keeps 15 digits, and would drop a leading zero or a plus.
_SAFE_NUMBER = re.compile(r"(?!-0[.0]*$)-?(0|[1-9][0-9]*)(?:\.([0-9]+))?")
MOST_DIGITS, LONGEST_TITLE, LONGEST_CAPTION = 15, 31, 100
WIDTH_OF_A_CHARACTER, WIDEST_COLUMN = 1.1, 255  # in the widths of a digit
DOUBT, SUMMARY_TITLE, UNREAD_TITLE = "#ffe8a3", "summary", "not read"
MOST_HEADER_ROWS = 3


class _Book:
    def __init__(self) -> None:
        self._book, self._cells = xlsxwriter.Workbook(content := BytesIO(), {"in_memory": True}), 0
        self._content, add_format = content, self._book.add_format
        self._text, self._doubt = add_format({"num_format": "@"}), add_format({"bg_color": DOUBT})
        self._decimals = [add_format({"num_format": f"{0:.{places}f}"}) for places in range(MOST_DIGITS)]
        self.doubts: list[Row] = []

    def _write(self, sheet: Any, row: int, column: int, value: Any) -> None:
        number = isinstance(value, Label | int) and _SAFE_NUMBER.fullmatch(str(value))
        if number and sum(map(str.isdigit, number[0])) <= MOST_DIGITS:
            sheet.write_number(row, column, float(value), self._decimals[len(number[2] or "")])
        elif isinstance(value, Doubt):
            # The guess stays out of the cell, where a formula or a glance could take it for an answer.
            item, reason = value.item, for_terminal(reason_for(value.item))
            sheet.write_string(row, column, for_terminal(value), self._doubt)
            sheet.write_comment(row, column, f"Best guess: {item.best or 'none'}\n{reason}.", {"x_scale": 2})
            place = [sheet.name, xl_rowcol_to_cell(row, column), item.source, item.page + 1]
            self.doubts.append([*place, item.best and f"{item.best}?", reason])
        elif value:
            sheet.write_string(row, column, for_terminal(value), self._text)

    def add(self, title: str, rows: Iterable[Row], frozen: int = 1, caption: str = "") -> Any:
        sheet, lengths = self._book.add_worksheet(title), Counter[int]()
        for row, values in enumerate(rows):
            self._cells += len(values) * (title != SUMMARY_TITLE)
            if self._cells > MAX_CELLS:
                raise LenetError(f"a workbook takes at most {MAX_CELLS:,} cells; use --csv or --pages")
            for column, value in enumerate(values):
                self._write(sheet, row, column, value)
                lengths[column] = max(lengths[column], len(str(value or "")))
        # Not `autofit`, which measures a number without its format, and leaves no room for another font.
        for column, length in lengths.items():
            sheet.set_column(column, column, min(WIDTH_OF_A_CHARACTER * length + 2, WIDEST_COLUMN))
        if frozen:
            sheet.freeze_panes(frozen, 0)
        if caption := for_terminal(caption)[-LONGEST_CAPTION:]:  # In no cell, so that the grid stays whole.
            sheet.set_header("&L" + caption.replace("&", "&&"))
            sheet.insert_textbox(0, len(lengths) + 1, caption, {"width": 360, "height": 60})
        return sheet

    def close(self) -> bytes:
        self._book.close()
        return self._content.getvalue()


def _header_rows(grid: list[Row]) -> int:
    """The first, and any after it that hold no number."""
    more = grid[1 : min(MOST_HEADER_ROWS, len(grid) - 1)]
    return 1 + next(
        (at for at, row in enumerate(more) if any(isinstance(each, Label | Doubt) for each in row)), len(more)
    )


def _add_tables(book: _Book, cells: Iterable[Cell]) -> tuple[list[Row], list[Row]]:
    """Returns where each sheet came from, and what was not read."""
    origins, unread = list[Row](), list[Row]()
    for cell, grid in grids_of(cells):
        if not grid:
            unread.append([cell.source, cell.page + 1, problem_of(cell)])
            continue
        name, page = re.sub(r"[^\w .-]", "_", Path(cell.source or "").stem), f" p{cell.page + 1}"
        title = f"{len(origins) + 1} {name}"[: LONGEST_TITLE - len(page)] + page
        book.add(title, grid, _header_rows(grid), f"{cell.source}, page {cell.page + 1}")
        origins.append([title, cell.source, cell.page + 1])
    return origins, unread


def workbook_of(items: Iterable[Any]) -> tuple[bytes, Tally]:
    book, tally = _Book(), Tally()

    def counted(item: Any) -> Any:
        tally.add(item)
        return item

    first = next(remaining := map(counted, items))
    origins, unread = list[Row](), list[Row]()
    if isinstance(first, Field):
        book.add("forms", Field.rows(chain([first], remaining)))
    else:
        origins, unread = _add_tables(book, chain([first], remaining))
    summary: list[Row] = [list(row) for row in tally.rows()]
    summary += [[None, count, REASONS.get(reason, reason)] for reason, count in tally.to_check.most_common()]
    summary.append(summary.pop(2))
    for header, rows in (
        (["sheet", "source", "page"], origins),
        (["sheet", "cell", "source", "page", "best guess", "reason"], book.doubts),
    ):
        summary += [[], header, *rows] if rows else []
    book.add(SUMMARY_TITLE, summary, frozen=0)
    if unread:
        book.add(UNREAD_TITLE, [["source", "page", "problem"], *unread]).set_tab_color(DOUBT)
    return book.close(), tally


def write_workbook(items: Iterable[Cell] | Iterable[Field], path: Path) -> Tally | None:
    """A sheet for each table, or one for all forms. If no page gives anything, `path` stays as it is."""
    require_replaceable_file(path)
    remaining: Iterator[Reading] = iter(items)
    first: list[Reading] = []
    for item in remaining:
        first.append(item)
        if not problem_of(item):
            content, tally = workbook_of(chain(first, remaining))
            write_atomically(path, content)
            return tally
    if reasons := {item.reject for item in first if item.reject}:  # An error has had its own message.
        logging.getLogger("lenet").warning(f"nothing was read ({reasons.pop()}), so {path} was not written")
    return None
