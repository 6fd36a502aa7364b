"""Finds a table's rows, from its level rules and from the levels of its writing.

A band is the writing between two neighbouring rules. It is one row in a fully ruled table, and else several.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lenet.documents.geometry import FEWEST_FOR_A_PATTERN
from lenet.documents.tables.borders import DOUBLE_CELL, Border, drawn_borders, strip_at, with_faded_borders
from lenet.documents.tables.grids.levels import levels_of, rows_by_level
from lenet.documents.tables.region import Region
from lenet.documents.tables.strokes import is_struck
from lenet.documents.writing.pieces import Piece, boxes_of, hull_of, text_lines
from lenet.documents.writing.rules import Rules
from lenet.documents.writing.script import IsNumber

ColumnOf = Mapping[Piece, int]  # the column of each of a table's pieces


class Rows(NamedTuple):
    borders: list[Border]  # each row's top border, followed by the last row's bottom
    pieces: list[list[Piece]]  # each row's writing


def _strikes_out_a_row(border: Border, column_of: ColumnOf, height: float) -> bool:
    """Whether the rule runs through the writing of most columns, and of two at least."""
    if not border.rules:
        return False
    near = [piece for piece in column_of if abs(piece.y - border.place) < height]
    struck = sum(is_struck(piece, border.rules) for piece in near)
    return struck > 1 and struck > len(set(column_of.values())) / 2


def _band_borders(region: Region, column_of: ColumnOf, level: Rules, height: float) -> list[Border]:
    """The borders that the table's level rules give, from its top to its bottom."""
    pieces = list(column_of)
    top, *inner, bottom = drawn_borders(level, region.xs, region.ys, height, [piece.y for piece in pieces])
    inner = [border for border in inner if not _strikes_out_a_row(border, column_of, height)]
    tops_and_bottoms = boxes_of(pieces)[:, 1::2]
    return with_faded_borders([top, *inner, bottom], level, region.xs, tops_and_bottoms)


def _in_columns(pieces: list[Piece], column_of: ColumnOf) -> list[list[Piece]]:
    """The pieces of each column that has any, from the left."""
    columns = defaultdict(list)
    for piece in pieces:
        columns[column_of[piece]].append(piece)
    return [columns[index] for index in sorted(columns)]


def _count_stacked(columns: list[list[Piece]]) -> int:
    """How many of the columns hold more than one line of writing."""
    return sum(len(text_lines(column)) > 1 for column in columns)


# As a share of a band's columns with numbers. In fewer, stacked numbers are corrections or crowded cells.
STACKED_NUMBERS = 0.4
# In heights of the writing. Numbers whose levels differ by more do not even touch one line.
STAGGER = 1.3


def _holds_rows_of_numbers(columns: list[list[Piece]], is_tall: bool, is_number: IsNumber) -> bool:
    """Whether a band's numbers stand under one another, or at different levels as in a ledger."""
    numbers = [list(filter(is_number, column)) for column in columns]
    numbers = [column for column in numbers if column]
    if _count_stacked(columns) > 1 and _count_stacked(numbers) > STACKED_NUMBERS * len(numbers):
        return True
    if not is_tall:
        return False
    firsts = [line[0] for line in text_lines([number for column in numbers for number in column])]
    return any(lower.y - upper.y > STAGGER * upper.height for upper, lower in pairwise(firsts))


def _has_numbers_under_words(columns: list[list[Piece]], is_number: IsNumber) -> bool:
    """Whether a band is a header and the first row, as it is where only every second row is shaded."""
    with_numbers = [text_lines(column) for column in columns if any(map(is_number, column))]
    headed = sum(not any(map(is_number, lines[0])) for lines in with_numbers)
    return headed > STACKED_NUMBERS * len(with_numbers)


@dataclass(frozen=True)
class _Band:
    top: Border
    pieces: list[Piece]
    columns: list[list[Piece]]  # the same pieces
    has_numbers: bool
    has_several_rows: bool  # of numbers

    @property
    def is_mostly_stacked(self) -> bool:
        """Whether most of its columns hold several lines, be they words or numbers."""
        count = len(self.columns)
        return count >= FEWEST_FOR_A_PATTERN and _count_stacked(self.columns) > count / 2


def _bands_between(
    borders: list[Border], column_of: ColumnOf, is_framed: bool, is_number: IsNumber
) -> list[_Band]:
    """The writing between each two neighbouring borders, and whether it is several rows."""
    contents: list[list[Piece]] = [[] for _ in borders[1:]]
    for piece in column_of:
        contents[strip_at(borders, piece.y)].append(piece)
    heights = np.diff([border.place for border in borders])
    are_tall = heights > DOUBLE_CELL * np.median(heights)

    bands = []
    for top, pieces, is_tall in zip(borders[:-1], contents, are_tall, strict=True):
        columns = _in_columns(pieces, column_of)
        has_several_rows = _holds_rows_of_numbers(columns, is_tall, is_number)
        if not is_framed and _has_numbers_under_words(columns, is_number):
            has_several_rows = True
        bands.append(_Band(top, pieces, columns, any(map(is_number, pieces)), has_several_rows))
    return bands


def _is_ruled_row_by_row(bands: list[_Band]) -> bool:
    """Whether most bands with numbers hold a single row of them."""
    with_numbers = [band for band in bands if band.has_numbers]
    with_several = sum(band.has_several_rows for band in with_numbers)
    if len(bands) < FEWEST_FOR_A_PATTERN:
        return False  # Two bands are just a header and a body.
    return with_several < max(len(with_numbers), 1) / 2


def _border_between(upper: list[Piece], lower: list[Piece]) -> Border:
    _, _, _, upper_bottom = hull_of(upper)
    _, lower_top, _, _ = hull_of(lower)
    return Border((upper_bottom + lower_top) / 2)


def rows_of(region: Region, column_of: ColumnOf, level: Rules, height: float, is_number: IsNumber) -> Rows:
    """A table's rows. Where its rules part the rows, words that wrap between two of them stay in one."""
    band_borders = _band_borders(region, column_of, level, height)
    bands = _bands_between(band_borders, column_of, region.is_framed, is_number)
    is_ruled = _is_ruled_row_by_row(bands)
    levels = levels_of(_in_columns(list(column_of), column_of))

    rows = Rows([], [])
    for band in bands:
        if not band.pieces and not region.is_framed:
            continue
        rows.borders.append(band.top)
        trusts_rules = is_ruled or (region.is_framed and not band.is_mostly_stacked)
        if trusts_rules and not band.has_several_rows:
            rows.pieces.append(band.pieces)
        else:
            own_rows = rows_by_level(band.pieces, levels, height)
            rows.pieces.extend(own_rows)
            rows.borders.extend(_border_between(upper, lower) for upper, lower in pairwise(own_rows))
    rows.borders.append(band_borders[-1])
    return rows
