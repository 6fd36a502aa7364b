"""Writes rows of results as CSV."""

import csv
import re
from collections.abc import Iterable
from typing import TextIO

from lenet.inference.outcome import Label, Row
from lenet.text import for_spreadsheet

NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?")


def _guarded(cell: object) -> object:
    """A signed number is no formula, and a guard before it would make it text."""
    is_number = isinstance(cell, Label) and NUMBER.fullmatch(cell)
    return for_spreadsheet(cell) if isinstance(cell, str) and not is_number else cell


def write_csv(rows: Iterable[Row], file: TextIO) -> None:
    csv.writer(file, lineterminator="\n").writerows(list(map(_guarded, row)) for row in rows)
