"""Writes tables or forms as an Excel workbook."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any

import xlsxwriter

from lenet.documents.results import UNREAD, Cell, Field, grids_of
from lenet.errors import LenetError
from lenet.files import atomic_writer
from lenet.inference.outcome import Label, Row
from lenet.text import for_terminal

MAX_CELLS = 1_000_000  # They wait in memory, and a sheet has no more rows.
# A spreadsheet keeps 15 digits, and would drop a leading zero or a plus.
_SAFE_NUMBER = re.compile(r"(?!-0[.0]*$)-?(0|[1-9][0-9]*)(?:\.([0-9]+))?")
MOST_DIGITS, LONGEST_TITLE = 15, 31
DOUBT = "#ffe8a3"


def _sheets(items: Iterator[Any]) -> Iterator[tuple[str, Iterable[Row]]]:
    if (first := next(items, None)) is None:
        return
    if isinstance(first, Field):
        yield "forms", Field.rows(chain([first], items))
        return
    for number, (cell, grid) in enumerate((each for each in grids_of(chain([first], items)) if each[1]), 1):
        name, page = re.sub(r"[^\w .-]", "_", Path(cell.source or "").stem), f" p{cell.page + 1}"
        yield f"{number} {name}"[: LONGEST_TITLE - len(page)] + page, grid


def write_workbook(items: Iterable[Cell] | Iterable[Field], path: Path) -> None:
    """A sheet for each table, or one for all forms."""
    with atomic_writer(path) as file:
        book, cells = xlsxwriter.Workbook(content := BytesIO(), {"in_memory": True}), 0
        text, doubt = book.add_format({"num_format": "@"}), book.add_format({"bg_color": DOUBT})
        decimals = [book.add_format({"num_format": f"{0:.{places}f}"}) for places in range(MOST_DIGITS)]
        for title, rows in _sheets(iter(items)):
            sheet = book.add_worksheet(title)
            for row, values in enumerate(rows):
                if (cells := cells + len(values)) > MAX_CELLS:
                    raise LenetError(f"a workbook takes at most {MAX_CELLS:,} cells; use --csv or --pages")
                for column, value in enumerate(values):
                    number = isinstance(value, Label | int) and _SAFE_NUMBER.fullmatch(str(value))
                    if number and sum(map(str.isdigit, number[0])) <= MOST_DIGITS:
                        sheet.write_number(row, column, float(value), decimals[len(number[2] or "")])
                    elif value:
                        sheet.write_string(
                            row, column, for_terminal(value), doubt if value == UNREAD else text
                        )
            sheet.autofit()
        book.close()
        file.write(content.getvalue())
