"""Reads a table of image paths and labels, as people and spreadsheets save it."""

import os
from pathlib import Path
from typing import NamedTuple

from lenet.errors import DataError
from lenet.images.formats import SUFFIXES
from lenet.inference.sheets import DELIMITERS, CsvRow, rows_of, text_of

SAMPLED_ROWS = 100
# Headers that name the label column, the surest first. They matter only in a table of more than two columns.
LABEL_HEADERS = (
    {"label", "labels"},
    {"class", "digit", "character", "char", "target", "truth", "category", "text", "value"},
)


class Entry(NamedTuple):
    path: str
    label: str
    line: int


def _resolve(cell: str, home: Path) -> str:
    as_written = os.path.join(home, cell)
    if "\\" not in cell or os.path.exists(as_written):
        return as_written
    return os.path.join(home, cell.replace("\\", "/"))


def _likeness(cell: str, home: Path) -> int:
    """How surely a cell names an image: 2 if the file is there, and 1 if it only has an image's suffix."""
    return 2 if os.path.isfile(_resolve(cell, home)) else cell.lower().endswith(SUFFIXES)


def _sample(text: str, delimiter: str, table: Path) -> list[CsvRow]:
    lines = text.lstrip().splitlines(keepends=True)[:SAMPLED_ROWS]
    return [row for row in rows_of("".join(lines), delimiter, table) if len(row.cells) > 1]


def _home(text: str, table: Path) -> Path:
    """Where its paths start: at the table or, if no file is found from there, where a command wrote it from.

    In `classify scans/ --csv > scans/out.csv` that is a folder above the table, or else the current one.
    """
    cells = {
        cell for each in DELIMITERS for row in _sample(text, each, table) for cell in row.cells[:SAMPLED_ROWS]
    }
    inner = Path(os.path.abspath(table.parent))

    def holds_them(home: Path, within: Path | None = None) -> bool:
        paths = filter(os.path.isfile, (_resolve(cell, home) for cell in cells if not os.path.isabs(cell)))
        return any(within is None or within in Path(os.path.abspath(path)).parents for path in paths)

    if holds_them(table.parent):
        return table.parent
    above = next((folder for folder in inner.parents if holds_them(folder, inner)), None)
    return above or (Path() if holds_them(Path()) else table.parent)


def _layout(text: str, table: Path, home: Path) -> tuple[str, int]:
    """The delimiter and the column under which the first rows hold the most image paths."""
    found = {}
    for delimiter in DELIMITERS:
        rows = _sample(text, delimiter, table)
        for column in range(min(max((len(row.cells) for row in rows), default=0), SAMPLED_ROWS)):
            found[delimiter, column] = sum(_likeness(row.cell(column), home) for row in rows)
    best = max(found, key=found.__getitem__, default=None)
    if best is None or not found[best]:
        raise DataError(
            f"{table} lists no images: each row needs a file's path and a label, "
            "parted by a comma, a semicolon or a tab"
        )
    return best


def _label_column(header: CsvRow | None, rows: list[CsvRow], path_column: int, table: Path) -> int:
    names = [cell.lower() for cell in header.cells] if header else []
    for known in LABEL_HEADERS:
        named = [column for column, name in enumerate(names) if name in known and column != path_column]
        if len(named) == 1:
            return named[0]
    filled: dict[int, int] = {}  # The first line on which each other column has a value.
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell and column != path_column:
                filled.setdefault(column, row.line)
    if names[:1] == [""] and len(filled) > 1:  # The row numbers that pandas and R write.
        filled.pop(0, None)
    if not filled:
        raise DataError(f"{table}, line {rows[0].line}: the table has paths but no labels")
    if len(filled) > 1:
        raise DataError(
            f"{table}, line {sorted(filled.values())[1]}: columns "
            f"{' and '.join(str(column + 1) for column in sorted(filled)[:2])} could each be the label; "
            "give the table a header that names one column `label`"
        )
    return next(iter(filled))


def read_table(table: Path, of_numbers: bool = False) -> list[Entry]:
    text = text_of(table)
    home = _home(text, table)
    delimiter, path_column = _layout(text, table, home)
    rows = list(rows_of(text, delimiter, table))
    first = next(at for at, row in enumerate(rows) if _likeness(row.cell(path_column), home))
    above, rows = [row for row in rows[:first] if sum(map(bool, row.cells)) > 1], rows[first:]
    header = above[-1] if above else None
    label_column = _label_column(header, rows, path_column, table)
    labels = {row.cell(label_column) for row in rows}
    for row in above:
        if row.cell(label_column) in labels - {""} and row.cells not in (each.cells for each in rows):
            raise DataError(
                f"{table}, line {row.line}: '{row.cell(path_column)}' has a label but is no image file"
            )

    entries = []
    for row in rows:
        path, label = row.cell(path_column), row.cell(label_column)
        if header and row.cells == header.cells:  # Two tables, joined.
            continue
        if not path or not label:
            raise DataError(f"{table}, line {row.line}: the {'label' if path else 'path'} is empty")
        if "\n" in path + label:
            raise DataError(f"{table}, line {row.line}: a quotation mark is left open")
        if of_numbers and header and delimiter == "," and any(row.cells[len(header.cells) :]):
            raise DataError(
                f"{table}, line {row.line}: there are more cells than the header names; "
                "put a label that holds a comma in quotation marks"
            )
        entries.append(Entry(_resolve(path, home), label, row.line))
    return entries
