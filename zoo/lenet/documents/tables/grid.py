"""Fits a grid to a table's writing. A border never cuts a number."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lenet.documents.tables.columns import Border, columns_of, drawn_borders, with_faded_ones
from lenet.documents.tables.neighbours import TOUCHING, by_walls
from lenet.documents.tables.nets import CROSSED
from lenet.documents.tables.regions import Region
from lenet.documents.tables.rows import rows_of
from lenet.documents.writing.pieces import Piece, boxes_of, text_lines, usual_height
from lenet.documents.writing.script import Script
from lenet.documents.writing.survey import Survey

Place = tuple[int, int]  # a row and a column
NARROW = 0.65  # of the usual row or column
MISSING, FIRM = 0.15, 0.6  # the shares of a border that are drawn: beside a merged cell, and overall
NEAT, FEWEST_NEAT_CELLS = 0.7, 4  # the share of its borders that a plain table has drawn, and its cells
FEWEST_NUMBERS, LEAST_NUMBER_SHARE = 3, 0.15  # of the cells' pieces; prose or a logo can line up too


@dataclass(frozen=True)
class Grid:
    columns: list[Border]
    rows: list[Border]
    cells: dict[Place, list[Piece]]  # those with writing
    disputed: list[Piece]  # that may be a part of the neighbouring cell's number

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows) - 1, len(self.columns) - 1

    @property
    def region(self) -> Region:
        return Region(
            self.columns[0].place,
            self.rows[0].place,
            self.columns[-1].place,
            self.rows[-1].place,
            is_framed=False,
        )

    def box_of(self, row: int, column: int) -> tuple[float, float, float, float]:
        return (
            self.columns[column].place,
            self.rows[row].place,
            self.columns[column + 1].place,
            self.rows[row + 1].place,
        )

    def places_of(self, piece: Piece) -> list[Place]:
        """For doubtful ink. If it goes on from a number, it belongs there, though a wall runs between.

        In the white space between two numbers it may be the minus of either.
        """
        row, column = _index(self.rows, piece.y), _index(self.columns, piece.x)
        for at in (column, column - 1, column + 1):
            for other in (each for each in self.cells.get((row, at), ()) if each.is_sure):
                gap = max(other.left - piece.right, piece.left - other.right)
                if gap < TOUCHING * other.height and abs(other.y - piece.y) < other.height / 2:
                    return [(row, at)]
        own, after = (
            [each for each in self.cells.get((row, at), ()) if each.is_sure] for at in (column, column + 1)
        )
        is_between = (
            bool(own and after)
            and all(each.x < piece.x for each in own)
            and not self.columns[column + 1].rules
        )
        return [(row, column), (row, column + 1)][: 1 + is_between]

    @property
    def drawn(self) -> float:
        """The share of its walls or of its level rules, whichever is less."""
        ways = (self.columns, self.rows), (self.rows, self.columns)
        return min(
            float(np.mean([each.drawn(ends[0].place, ends[-1].place) for each in own])) for own, ends in ways
        )


def _index(borders: list[Border], place: float) -> int:
    return sum(each.place < place for each in borders[1:-1])


def _without_margins(borders: list[Border], crossing: list[Border], written: set[int]) -> list[int]:
    """The strips that count. An empty one must be ruled like the others, and not far narrower."""
    strips = [(first.place, last.place) for first, last in pairwise(borders)]
    shares = np.array([np.mean([each.drawn(*strip) for each in crossing]) for strip in strips])
    sizes = np.diff(strips)[:, 0]
    is_plain = (shares >= CROSSED * shares.max(initial=0)) & (sizes > NARROW * np.median(sizes))
    return [at for at in range(len(strips)) if at in written or is_plain[at]]


def _first_covered(
    borders: list[Border],
    crossing: list[Border],
    cell: tuple[int, int],
    span: tuple[float, float],
    is_long: bool,
) -> int:
    """Of a merged cell. `cell` is the index between `borders`, then between the `crossing` ones."""
    (at, other), middle = cell, sum(span) / 2
    side = np.linspace(crossing[other].place, crossing[other + 1].place, 7)[[1, -2]]

    def is_open(border: Border) -> bool:
        return border.drawn(*side) < MISSING and border.drawn(crossing[0].place, crossing[-1].place) > FIRM

    first = last = at
    while first > 0 and is_open(borders[first]):
        first -= 1
    while last < len(borders) - 2 and is_open(borders[last + 1]):
        last += 1
    whole, own = ((borders[a].place + borders[b + 1].place) / 2 for a, b in ((first, last), (at, at)))
    # A faded wall looks the same, but then the writing still keeps to its own cell.
    is_merged = abs(middle - whole) <= abs(middle - own) or span[0] < borders[at].place
    return first if is_merged and (at - first != last - at or is_long) else at


def fit_grid(region: Region, survey: Survey, script: Script) -> Grid | None:
    """None if it has too little support to be a table."""
    pieces = [each for each in survey.pieces if each.is_sure and region.holds(each)]
    height = usual_height(pieces, usual_height(survey.pieces))
    along, sides = (region.top, region.bottom), (region.left, region.right)
    walls = drawn_borders(survey.upright, along, sides, height, [each.x for each in pieces])
    walls = with_faded_ones(walls, survey.upright, along, boxes_of(pieces)[:, ::2])
    pieces, disputed = by_walls(pieces, walls, script)
    every_line = text_lines(pieces)
    lines = [line for line in every_line if any(map(script.is_number, line))]
    above = [line for line in every_line if lines and line[0].y < lines[0][0].y]
    columns = columns_of(walls, max(above, key=len, default=[]), lines, height)

    def column_of(piece: Piece) -> int:
        """Writing across white space starts a merged cell."""
        at = _index(columns, piece.x)
        while at and not columns[at].rules and piece.left + piece.height < columns[at].place:
            at -= 1
        return at

    places = {each: column_of(each) for each in pieces}
    rows, foot = rows_of(region, places, survey.level, height, script.is_number)
    borders, cells = [border for border, _ in rows] + [foot], defaultdict[Place, list[Piece]](list)
    taken = {(row, places[each]) for row, (_, own) in enumerate(rows) for each in own}
    for row, (_, own) in enumerate(rows):
        for piece in own:
            is_long = piece.length > 1.2 * piece.height
            first = (
                _first_covered(borders, columns, (row, places[piece]), piece.box[1::2], is_long),
                _first_covered(columns, borders, (places[piece], row), piece.box[::2], is_long),
            )
            cells[(row, places[piece]) if first in taken else first].append(piece)
    down = _without_margins(borders, columns, {row for row, _ in cells}) if rows else []
    across = _without_margins(columns, borders, {column for _, column in cells})
    if not (down and across):
        return None
    grid = Grid(
        [columns[at] for at in (*across, across[-1] + 1)],
        [borders[at] for at in (*down, down[-1] + 1)],
        {(down.index(row), across.index(column)): own for (row, column), own in cells.items()},
        disputed,
    )
    numbers = sum(map(script.is_number, pieces))
    has_numbers = numbers >= max(FEWEST_NUMBERS, LEAST_NUMBER_SHARE * len(pieces)) and min(grid.shape) > 1
    is_neat = grid.drawn > NEAT and (np.prod(grid.shape) >= FEWEST_NEAT_CELLS or numbers > 1)
    return grid if has_numbers or is_neat else None
