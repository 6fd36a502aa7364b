"""A table's template: what each column holds, and which cells add up."""

import os
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec

from lenet.documents.geometry import Place
from lenet.documents.sums import Sum, parse_sum
from lenet.documents.templates import NotationKeys, NumberKeys, blaming, checked, template_text
from lenet.errors import UsageError
from lenet.reading.decoding.notation import Notation
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.expected import Expected, grammar_for

MAX_COLUMNS = 1000


class _ColumnKeys(NumberKeys, kw_only=True):
    repeat: Annotated[int, msgspec.Meta(ge=1, le=MAX_COLUMNS)] = 1
    summed: bool = True


class _Keys(NotationKeys, kw_only=True):
    columns: dict[str, Any]
    header_rows: Annotated[int, msgspec.Meta(ge=0)] = 0
    total_row: bool = False
    sums: tuple[str, ...] = ()


@dataclass(frozen=True)
class Column:
    name: str
    grammar: Transducer
    total_grammar: Transducer | None  # None if the total row leaves it out


@dataclass(frozen=True)
class TableTemplate:
    columns: list[Column]
    header_rows: int
    total_row: bool
    row_sums: list[Sum[int]]
    notation: Notation

    def grammar_at(self, row: int, column: int, rows: int) -> Transducer | None:
        """The grammar of a cell in a table of so many rows. None where the template says nothing."""
        if row < self.header_rows:
            return None
        own = self.columns[column]
        return own.total_grammar if self.total_row and row == rows - 1 else own.grammar

    def _sums_along(self, row: int, rows: int) -> list[Sum[Place]]:
        """The stated sums in one row, where the template covers all their cells."""
        sums = []
        for stated in self.row_sums:
            if all(self.grammar_at(row, column, rows) for _, column in stated.terms):
                parts = tuple((sign, (row, column)) for sign, column in stated.parts)
                sums.append(Sum((row, stated.total), parts, stated.wording))
        return sums

    def _sums_down(self, rows: int) -> list[Sum[Place]]:
        """The sum of each column that the total row adds up."""
        last_row = rows - 1
        body = range(self.header_rows, last_row)
        if not self.total_row or not body:
            return []
        sums = []
        for index, column in enumerate(self.columns):
            if column.total_grammar:
                parts = tuple((1, (row, index)) for row in body)
                sums.append(Sum((last_row, index), parts, "its column"))
        return sums

    def sums_for(self, rows: int) -> list[Sum[Place]]:
        """The sums along each row and down each column, in a table of so many rows."""
        along = [stated for row in range(rows) for stated in self._sums_along(row, rows)]
        return along + self._sums_down(rows)


def _columns_of(name: str, given: Any, labels: Collection[str], home: Path) -> list[Column]:
    """The column that a template's entry states, as many times as its `repeat` says."""
    with blaming(f"column '{name}'"):
        keys = checked(given, _ColumnKeys)
        grammar = grammar_for(keys.expected, labels, "decimal", home)
    # A total is written as its parts are, but it is larger and on no list.
    written = Expected(
        grammar=keys.grammar,
        decimals=keys.decimals,
        ignore_words=keys.ignore_words,
        decimal_mark=keys.decimal_mark,
        brackets=keys.brackets,
    )
    total_grammar = grammar_for(written, labels, "decimal") if keys.summed else None
    return [Column(name, grammar, total_grammar)] * keys.repeat


def _by_place(stated: Sum[str], names: list[str]) -> Sum[int]:
    if names.count(stated.total) > 1:
        raise UsageError(f"sums: '{stated.total}' is repeated, so it cannot be a total")
    parts = tuple((sign, at) for sign, name in stated.parts for at, each in enumerate(names) if each == name)
    wording = stated.wording if len(parts) == len(stated.parts) else "its row"
    return Sum(names.index(stated.total), parts, wording)


def load_table_template(path: str | os.PathLike[str], labels: Collection[str]) -> TableTemplate:
    with blaming(f"the template {os.fspath(path)}"):
        given = tomllib.loads(template_text(path))
        if "fields" in given:
            raise UsageError("it has fields, so it is for `lenet form`; a table's has [columns.NAME]")
        keys = checked(given, _Keys)
        columns: list[Column] = []
        for name, column in keys.columns.items():
            columns += _columns_of(name, column, labels, Path(path).parent)
            if len(columns) > MAX_COLUMNS:
                break
        if not 1 <= len(columns) <= MAX_COLUMNS:
            raise UsageError(f"it needs from 1 to {MAX_COLUMNS:,} columns, each under [columns.NAME]")
        names = [column.name for column in columns]
        sums = [_by_place(parse_sum(text, keys.columns), names) for text in keys.sums]
        return TableTemplate(columns, keys.header_rows, keys.total_row, sums, keys.notation)
