"""Writes tables or forms as an Excel workbook."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any

import xlsxwriter

from lenet.documents.results import UNREAD, Cell, Field, grids_of, problem_of
from lenet.errors import LenetError
from lenet.files import require_replaceable_file, write_atomically
from lenet.inference.outcome import Label, Row
from lenet.reading.result import Reading
from lenet.text import for_terminal

MAX_CELLS = 1_000_000  # They wait in memory, and a sheet has no more rows.
# A spreadsheet keeps 15 digits, and would drop a leading zero or a plus.
_SAFE_NUMBER = re.compile(r"(?!-0[.0]*$)-?(0|[1-9][0-9]*)(?:\.([0-9]+))?")
MOST_DIGITS, LONGEST_TITLE = 15, 31
WIDTH_OF_A_CHARACTER, WIDEST_COLUMN = 1.1, 255  # in the widths of a digit
DOUBT, UNREAD_TITLE = "#ffe8a3", "not read"


def _sheets(items: Iterator[Any]) -> Iterator[tuple[str, Iterable[Row]]]:
    if (first := next(items, None)) is None:
        return
    if isinstance(first, Field):
        yield "forms", Field.rows(chain([first], items))
        return
    tables, unread = 0, list[Row]()
    for cell, grid in grids_of(chain([first], items)):
        if grid:
            tables += 1
            name, page = re.sub(r"[^\w .-]", "_", Path(cell.source or "").stem), f" p{cell.page + 1}"
            yield f"{tables} {name}"[: LONGEST_TITLE - len(page)] + page, grid
        else:
            unread.append([cell.source, cell.page + 1, problem_of(cell)])
    if unread:
        yield UNREAD_TITLE, [["source", "page", "problem"], *unread]


def _workbook(items: Iterator[Reading]) -> bytes:
    book, cells = xlsxwriter.Workbook(content := BytesIO(), {"in_memory": True}), 0
    text, doubt = book.add_format({"num_format": "@"}), book.add_format({"bg_color": DOUBT})
    decimals = [book.add_format({"num_format": f"{0:.{places}f}"}) for places in range(MOST_DIGITS)]
    for title, rows in _sheets(items):
        sheet, lengths = book.add_worksheet(title), Counter[int]()
        for row, values in enumerate(rows):
            if (cells := cells + len(values)) > MAX_CELLS:
                raise LenetError(f"a workbook takes at most {MAX_CELLS:,} cells; use --csv or --pages")
            for column, value in enumerate(values):
                number = isinstance(value, Label | int) and _SAFE_NUMBER.fullmatch(str(value))
                if number and sum(map(str.isdigit, number[0])) <= MOST_DIGITS:
                    sheet.write_number(row, column, float(value), decimals[len(number[2] or "")])
                elif value:
                    sheet.write_string(row, column, for_terminal(value), doubt if value == UNREAD else text)
                lengths[column] = max(lengths[column], len(str(value or "")))
        # Not `autofit`, which measures a number without its format, and leaves no room for another font.
        for column, length in lengths.items():
            sheet.set_column(column, column, min(WIDTH_OF_A_CHARACTER * length + 2, WIDEST_COLUMN))
        if title == UNREAD_TITLE:
            sheet.set_tab_color(DOUBT)
    book.close()
    return content.getvalue()


def write_workbook(items: Iterable[Cell] | Iterable[Field], path: Path) -> None:
    """A sheet for each table, or one for all forms. If no page gives anything, `path` stays as it is."""
    require_replaceable_file(path)
    remaining: Iterator[Reading] = iter(items)
    first: list[Reading] = []
    for item in remaining:
        first.append(item)
        if not problem_of(item):
            return write_atomically(path, _workbook(chain(first, remaining)))
    if reasons := {item.reject for item in first if item.reject}:  # An error has had its own message.
        logging.getLogger("lenet").warning(f"nothing was read ({reasons.pop()}), so {path} was not written")
