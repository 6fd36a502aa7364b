"""Fits a grid to a table's writing. A border never cuts a number."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lenet.documents.tables.columns import Border, columns_of, drawn_borders, with_faded_ones
from lenet.documents.tables.regions import Region
from lenet.documents.tables.rows import rows_of
from lenet.documents.writing.pieces import Piece, boxes_of, text_lines, usual_height
from lenet.documents.writing.script import Script
from lenet.documents.writing.survey import Survey

Place = tuple[int, int]  # a row and a column
AT_A_WALL, OVERHANG, TWO_DIGITS = 0.4, 0.3, 1.7  # in a piece's heights
MISSING, FIRM = 0.15, 0.6  # the shares of a border that are drawn: beside a merged cell, and overall
NEAT, FEWEST_NEAT_CELLS = 0.7, 4  # the share of its borders that a plain table has drawn, and its cells
FEWEST_NUMBERS, LEAST_NUMBER_SHARE = 3, 0.15  # of the cells' pieces; prose or a logo can line up too


@dataclass(frozen=True)
class Grid:
    columns: list[Border]
    rows: list[Border]
    cells: dict[Place, list[Piece]]  # those with writing

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows) - 1, len(self.columns) - 1

    def box_of(self, row: int, column: int) -> tuple[float, float, float, float]:
        return (
            self.columns[column].place,
            self.rows[row].place,
            self.columns[column + 1].place,
            self.rows[row + 1].place,
        )

    def place_of(self, piece: Piece) -> Place:
        return _index(self.rows, piece.y), _index(self.columns, piece.x)

    @property
    def drawn(self) -> float:
        """The share of its walls or of its level rules, whichever is less."""
        ways = (self.columns, self.rows), (self.rows, self.columns)
        return min(
            float(np.mean([each.drawn(ends[0].place, ends[-1].place) for each in own])) for own, ends in ways
        )


def _index(borders: list[Border], place: float) -> int:
    return sum(each.place < place for each in borders[1:-1])


def _apart(piece: Piece, walls: list[Border], script: Script) -> list[Piece]:
    """The finder may join close neighbours. A number that only runs over its wall stays whole."""
    inset = OVERHANG * piece.height
    crossed = [at for at, wall in enumerate(walls) if piece.left + inset < wall.place < piece.right - inset]
    if not crossed and not script.is_number(piece):
        return [piece]
    gaps, cuts = script.gaps_in(piece), set[float]()
    for at in crossed if gaps else ():
        x, is_broken = min(gaps, key=lambda gap: abs(gap[0] - walls[at].place))
        middles = [(first.place + last.place) / 2 for first, last in pairwise(walls[max(at - 1, 0) : at + 2])]
        fills_both = len(middles) == 2 and piece.left < middles[0] and middles[1] < piece.right
        is_drawn = walls[at].drawn(piece.y - piece.height / 2, piece.y + piece.height / 2) > 0.5
        is_roomy = min(x - piece.left, piece.right - x) > TWO_DIGITS * piece.height
        is_parted = (fills_both and (is_drawn or is_broken)) or (is_broken and is_roomy)
        if abs(x - walls[at].place) < AT_A_WALL * piece.height and is_parted:
            cuts.add(walls[at].place)
    cuts |= {
        x
        for x, is_broken in gaps
        if is_broken and all(abs(x - walls[at].place) > piece.height for at in crossed)
    }
    return script.parted(piece, sorted(cuts)) if cuts else [piece]


def _first_covered(
    borders: list[Border], crossing: list[Border], cell: tuple[int, int], span: tuple[float, float]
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
    return first if is_merged and (whole != own or last - first > 1) else at


def fit_grid(region: Region, survey: Survey, script: Script) -> Grid | None:
    """None if it has too little support to be a table."""
    pieces = [each for each in survey.pieces if each.is_sure and region.holds(each)]
    height = usual_height(pieces, usual_height(survey.pieces))
    along, across = (region.top, region.bottom), (region.left, region.right)
    walls = drawn_borders(survey.upright, along, across, height, [each.x for each in pieces])
    walls = with_faded_ones(walls, survey.upright, along, boxes_of(pieces)[:, ::2])
    pieces = [part for piece in pieces for part in _apart(piece, walls, script)]
    lines = [line for line in text_lines(pieces) if any(map(script.is_number, line))]
    columns = columns_of(walls, [each for line in lines for each in line], len(lines), height)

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
            first = (
                _first_covered(borders, columns, (row, places[piece]), piece.box[1::2]),
                _first_covered(columns, borders, (places[piece], row), piece.box[::2]),
            )
            cells[(row, places[piece]) if first in taken else first].append(piece)
    grid = Grid(columns, borders, dict(cells))
    numbers = sum(map(script.is_number, pieces))
    has_numbers = numbers >= max(FEWEST_NUMBERS, LEAST_NUMBER_SHARE * len(pieces)) and min(grid.shape) > 1
    is_neat = bool(rows) and grid.drawn > NEAT and np.prod(grid.shape) >= FEWEST_NEAT_CELLS
    return grid if has_numbers or is_neat else None
