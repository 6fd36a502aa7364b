"""Reads the tables that users give us, such as rosters and labels: CSV as people save it, or a workbook."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lenet.errors import DataError
from lenet.files import read_bounded
from lenet.text import decoded

if TYPE_CHECKING:
    from _csv import Reader

MAX_BYTES = 64_000_000
MAX_UNPACKED_BYTES = 10 * MAX_BYTES  # A workbook's XML is about ten times as long as the same rows in CSV.
SAMPLED_ROWS = 100  # The first rows tell how a table is laid out.
DELIMITERS = "\t;,"  # Where two fit equally well the earlier wins, so 12,5;Ada has a decimal comma.
SPREADSHEET_DIGITS = 15  # A spreadsheet keeps no more of a number.
ZIP_START = b"PK\x03\x04"
OTHER_FORMATS = {b"\xd0\xcf\x11\xe0": "an old or encrypted Excel workbook", b"%PDF-": "a PDF"}
# Marks that nobody sees: of byte order in joined files, of direction in pasted text, and of a DOS file's end.
UNSEEN = "\ufeff\u200b\u200e\u200f\u202a\u202c\u202d\x1a"
ADVICE = "save its rows as .xlsx or as CSV UTF-8"

# How surely a cell is a key, which is what the table lists, such as a number or an image. 0 if it is none.
KeyScore = Callable[[str], int]


class TableRow(NamedTuple):
    line: int  # on which it starts, from 1
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class UserTable:
    rows: list[TableRow]  # without the empty ones
    delimiter: str | None = None  # None for a workbook


def read_user_table(path: Path, key_score: KeyScore) -> UserTable:
    """The rows of a file. The keys tell which delimiter it has, or which sheet is meant."""
    content = read_bounded(path, MAX_BYTES)
    for start, kind in OTHER_FORMATS.items():
        if content.startswith(start):
            raise DataError(f"{path} is {kind}; {ADVICE}")
    if content.startswith(ZIP_START):
        return UserTable(_rows_of_workbook(content, path, key_score))
    lines = [line.lstrip(UNSEEN) for line in io.StringIO(text_of(content, path), newline="")]
    delimiter = _delimiter_of(lines[:SAMPLED_ROWS], key_score)
    return UserTable(list(_rows_of_text(lines, delimiter, path)), delimiter)


def text_of(content: bytes, path: Path) -> str:
    """Decodes a user's text file, or raises a DataError that names it."""
    try:
        return decoded(content)
    except UnicodeDecodeError as error:
        raise DataError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8") from error


def _total_score(rows: Iterable[list[str]], key_score: KeyScore) -> int:
    return sum(max(map(key_score, cells[:SAMPLED_ROWS]), default=0) for cells in rows)


def _delimiter_of(sample: list[str], key_score: KeyScore) -> str:
    """The one that parts the most keys from other cells."""
    lines = [line.strip() for line in sample if line.strip()]
    has_only_numbers = all(re.fullmatch("[0-9,]+", line) for line in lines[1:])
    if len(lines) > 1 and "," not in lines[0] and has_only_numbers:
        return DELIMITERS[0]  # It has one column, and its commas belong to the numbers.

    def score(delimiter: str) -> int:
        # Line by line, so that a quotation mark that is left open hides no others.
        short_lines = (line[: csv.field_size_limit()] for line in lines)
        rows = (_tidied(next(_csv_reader([line], delimiter))) for line in short_lines)
        return _total_score((cells for cells in rows if len(cells) > 1), key_score)

    return max(DELIMITERS, key=score)


def _csv_reader(lines: list[str], delimiter: str, strict: bool = False) -> "Reader":
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _tidied(cells: Iterable[str]) -> list[str]:
    """Without space around them, and without the apostrophe by which `--csv` guards a formula's sign."""
    return [re.sub(r"^'(?=[-=+@])", "", cell.strip().strip(UNSEEN).strip()) for cell in cells]


def _rows_of_text(lines: list[str], delimiter: str, path: Path) -> Iterator[TableRow]:
    reader = _csv_reader(lines, delimiter)
    lines_done = 0
    try:
        for cells in reader:
            own_lines = lines[lines_done : reader.line_num]
            if len(own_lines) > 1:
                # Only strict parsing tells a cell with a line break from an open quote that swallows rows.
                next(_csv_reader(own_lines, delimiter, strict=True))
            if any(cells := _tidied(cells)):
                yield TableRow(lines_done + 1, cells)
            lines_done = reader.line_num
    except csv.Error as error:
        raise DataError(f"{path}, line {lines_done + 1}: a quotation mark is left open") from error


def _as_shown(value: object, number_format: str | None) -> str:
    """A workbook's cell as text, with the zeros that a format such as 0000 or 0.00 adds."""
    if value is None:
        return ""
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    number = Decimal(f"{value:.{SPREADSHEET_DIGITS}g}")
    if number.adjusted() >= SPREADSHEET_DIGITS:
        return f"{number:E}"  # Its last digits are lost, and this spelling says so.
    zeros = re.fullmatch(r"[#,]*(?P<whole>0+)(\.(?P<decimals>0+))?", number_format or "")
    if not zeros:
        return f"{number:f}"
    decimals = len(zeros["decimals"] or "")
    whole, point, fraction = f"{abs(number):.{decimals}f}".partition(".")
    sign = "-" if number < 0 else ""
    return sign + whole.zfill(len(zeros["whole"])) + point + fraction


def _visible_sheets(content: bytes) -> Iterator[tuple[str, list[TableRow]]]:
    """The title and the rows of each."""
    import openpyxl

    for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
            texts = (_tidied(_as_shown(cell.value, cell.number_format) for cell in row) for row in sheet.rows)
            yield sheet.title, [TableRow(line, cells) for line, cells in enumerate(texts, 1) if any(cells)]


def _rows_of_workbook(content: bytes, path: Path, key_score: KeyScore) -> list[TableRow]:
    """Those of its one sheet that has keys."""
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist) > MAX_UNPACKED_BYTES:
            raise DataError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB")
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions.
            sheets = dict(_visible_sheets(content))
    except DataError:
        raise
    except Exception as error:  # A damaged part raises nearly any type.
        raise DataError(f"{path} is a zip archive, an .ods file or a damaged .xlsx; {ADVICE}") from error
    titles = [
        title
        for title, rows in sheets.items()
        if _total_score((row.cells for row in rows[:SAMPLED_ROWS]), key_score)
    ]
    if len(titles) > 1:
        raise DataError(
            f"{path}: the sheets '{titles[0]}' and '{titles[1]}' could each be meant; "
            "hide the others, or save the right one as CSV"
        )
    return sheets[titles[0]] if titles else []
