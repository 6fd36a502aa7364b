"""Reads a table of image paths and labels, as people and spreadsheets save it."""

import os
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lenet.errors import DataError
from lenet.images.formats import SUFFIXES
from lenet.inference.user_tables import SAMPLED_ROWS, TableRow, read_user_table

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


def _homes(table: Path) -> list[Path]:
    """Where its paths may start: at the table, or where a command wrote it from.

    In `classify scans/ --csv > scans/out.csv` that is a folder above the table, or else the current one.
    """
    return [table.parent, *Path(os.path.abspath(table.parent)).parents, Path()]


def _image_score(cell: str, homes: list[Path]) -> int:
    """How surely a cell names an image: 2 if the file is there, and 1 if it only has an image's suffix."""
    if any(os.path.isfile(_resolve(cell, home)) for home in homes):
        return 2
    return int(cell.lower().endswith(SUFFIXES))


def _home(sample: list[TableRow], table: Path) -> Path:
    """The first of its possible homes from which a file is found."""
    cells = {cell for row in sample for cell in row.cells[:SAMPLED_ROWS] if not os.path.isabs(cell)}
    own_folder = Path(os.path.abspath(table.parent))
    for home in _homes(table):
        paths = (Path(os.path.abspath(_resolve(cell, home))) for cell in cells)
        if home in own_folder.parents:  # From above, only files in the table's own folder count.
            paths = (path for path in paths if own_folder in path.parents)
        if any(map(os.path.isfile, paths)):
            return home
    return table.parent


def _path_column(sample: list[TableRow], home: Path, table: Path) -> int:
    """The column that names the most images."""
    scores = Counter[int]()
    for row in sample:
        for column, cell in enumerate(row.cells[:SAMPLED_ROWS] if len(row.cells) > 1 else ()):
            scores[column] += _image_score(cell, [home])
    if not scores.total():
        raise DataError(
            f"{table} lists no images: each row needs a file's path and a label, "
            "parted by a comma, a semicolon or a tab"
        )
    return max(sorted(scores), key=scores.__getitem__)


def _label_column(header: TableRow | None, rows: list[TableRow], path_column: int, table: Path) -> int:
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
    given = read_user_table(table, partial(_image_score, homes=_homes(table)))
    rows = given.rows
    home = _home(rows[:SAMPLED_ROWS], table)
    path_column = _path_column(rows[:SAMPLED_ROWS], home, table)
    first = next(at for at, row in enumerate(rows) if _image_score(row.cell(path_column), [home]))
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
            raise DataError(f"{table}, line {row.line}: a path or a label holds a line break")
        if of_numbers and header and given.delimiter == "," and any(row.cells[len(header.cells) :]):
            raise DataError(
                f"{table}, line {row.line}: there are more cells than the header names; "
                "put a label that holds a comma in quotation marks"
            )
        entries.append(Entry(_resolve(path, home), label, row.line))
    return entries
