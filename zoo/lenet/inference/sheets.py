"""Writes rows of results as CSV, and reads the CSV that people and spreadsheets save."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

from lenet.errors import DataError
from lenet.inference.outcome import Label, Row
from lenet.text import for_spreadsheet

NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")
MAX_BYTES = 64_000_000
DELIMITERS = ",;\t"
OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook (.xlsx, .ods) or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook (.xls)",
    b"%PDF-": "a PDF",
}


class CsvRow(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def _guarded(cell: object) -> object:
    """A signed number is no formula, and a guard before it would make it text."""
    is_number = isinstance(cell, Label) and NUMBER.fullmatch(cell)
    return for_spreadsheet(cell) if isinstance(cell, str) and not is_number else cell


def write_csv(rows: Iterable[Row], file: TextIO) -> None:
    csv.writer(file, lineterminator="\n").writerows(list(map(_guarded, row)) for row in rows)


def text_of(table: Path) -> str:
    try:
        with table.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise DataError(f"{table} is larger than the limit of {MAX_BYTES // 10**6} MB for a table")
        for start, kind in OTHER_FORMATS.items():
            if content.startswith(start):
                raise DataError(f"{table} is {kind}, and no text table; save its rows as CSV UTF-8")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise DataError(f"cannot read {table}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise DataError(f"{table}, line {line}: this is not UTF-8 text; save it as CSV UTF-8") from error


def rows_of(text: str, delimiter: str, table: Path) -> Iterator[CsvRow]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # `classify --csv` guards a formula's first sign with an apostrophe, as spreadsheets do.
            cells = [re.sub(r"^'(?=[-=+@])", "", cell.strip()) for cell in cells]
            if any(cells):
                yield CsvRow(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(f"{table}, line {line}: {error}; is a quotation mark left open?") from error
