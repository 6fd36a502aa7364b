"""Fits a grid of rows and columns to the writing in a table's region. A border never cuts a number."""

from dataclasses import dataclass

import numpy as np

from lenet.documents.geometry import FEWEST_FOR_A_PATTERN, TOUCHING, Place
from lenet.documents.tables.borders import (
    CROSSED_STRIP,
    SMALLEST_CELL,
    WELL_DRAWN,
    Border,
    drawn_borders,
    strip_at,
    strips_between,
    with_faded_borders,
)
from lenet.documents.tables.entries.lines import numbers_that_would_join
from lenet.documents.tables.entries.settling import entries_among
from lenet.documents.tables.grids.cells import cells_of
from lenet.documents.tables.grids.columns import column_of, columns_of
from lenet.documents.tables.grids.rows import rows_of
from lenet.documents.tables.region import Region
from lenet.documents.writing.pieces import Piece, boxes_of, text_lines, usual_height
from lenet.documents.writing.rules import Rules
from lenet.documents.writing.script import Script
from lenet.documents.writing.survey import Survey


@dataclass(frozen=True)
class Grid:
    columns: list[Border]  # one more than there are columns
    rows: list[Border]
    cells: dict[Place, list[Piece]]  # only those with writing
    disputed: list[Piece]  # Each may be a part of another cell's number, so its cell cannot be accepted.

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows) - 1, len(self.columns) - 1

    @property
    def region(self) -> Region:
        left, right = self.columns[0].place, self.columns[-1].place
        top, bottom = self.rows[0].place, self.rows[-1].place
        return Region(left, top, right, bottom, is_framed=False)

    def box_of(self, row: int, column: int) -> tuple[float, float, float, float]:
        left, right = self.columns[column].place, self.columns[column + 1].place
        top, bottom = self.rows[row].place, self.rows[row + 1].place
        return left, top, right, bottom

    def pieces_by_column(self) -> list[list[Piece]]:
        columns: list[list[Piece]] = [[] for _ in self.columns[1:]]
        for (_, column), pieces in self.cells.items():
            columns[column] += pieces
        return columns

    @property
    def pieces(self) -> list[Piece]:
        return [piece for cell in self.cells.values() for piece in cell]

    def _sure_pieces(self, row: int, column: int) -> list[Piece]:
        return [piece for piece in self.cells.get((row, column), ()) if piece.is_sure]

    def places_of(self, mark: Piece) -> list[Place]:
        """The cells to which a doubtful mark may belong.

        One that touches a number belongs to it, though a wall runs between. One in the gutter between two
        numbers may be the minus of either.
        """
        row, column = strip_at(self.rows, mark.y), strip_at(self.columns, mark.x)
        for near in (column, column - 1, column + 1):
            if any(_touches(mark, piece) for piece in self._sure_pieces(row, near)):
                return [(row, near)]
        own, following = self._sure_pieces(row, column), self._sure_pieces(row, column + 1)
        is_between = bool(own and following) and all(piece.x < mark.x for piece in own)
        if is_between and not self.columns[column + 1].rules:
            return [(row, column), (row, column + 1)]
        return [(row, column)]


def _touches(mark: Piece, piece: Piece) -> bool:
    gap = max(piece.left - mark.right, mark.left - piece.right)
    return gap < TOUCHING * piece.height and abs(piece.y - mark.y) < piece.height / 2


def _walls_of(region: Region, pieces: list[Piece], upright: Rules, height: float) -> list[Border]:
    """The upright rules between the table's columns, and a border at each of its sides."""
    walls = drawn_borders(upright, region.ys, region.xs, height, [piece.x for piece in pieces])
    lefts_and_rights = boxes_of(pieces)[:, ::2]
    return with_faded_borders(walls, upright, region.ys, lefts_and_rights)


def _header_and_rows(pieces: list[Piece], script: Script) -> tuple[list[Piece], list[list[Piece]]]:
    """The fullest line over the first number, and the lines that hold numbers."""
    # The edge of a shaded cell may pass for a piece, but spells nothing.
    lines = text_lines([piece for piece in pieces if script.is_prose(piece) or script.spelling(piece)])
    rows = [line for line in lines if any(map(script.is_number, line))]
    if not rows:
        return [], []
    above = [line for line in lines if line[0].y < rows[0][0].y]
    return max(above, key=len, default=[]), rows


def _strips_to_keep(borders: list[Border], crossing: list[Border], written: set[int]) -> list[int]:
    """The indices of the rows, or of the columns, that are part of the table and no margin.

    Those with writing are given as `written`. An empty one is kept if it is about as large as the others,
    and the `crossing` borders (for a row, the walls) are drawn through it as through them.
    """
    strips = strips_between(borders)
    drawn_shares = np.array([np.mean([border.drawn(*strip) for border in crossing]) for strip in strips])
    sizes = np.array([end - start for start, end in strips])
    is_ruled_alike = drawn_shares >= CROSSED_STRIP * drawn_shares.max()
    is_large_enough = sizes > SMALLEST_CELL * np.median(sizes)
    looks_like_cells = is_ruled_alike & is_large_enough
    return [index for index in range(len(strips)) if index in written or looks_like_cells[index]]


def _without_margins(grid: Grid) -> Grid | None:
    """The grid without its empty margins, or None if nothing is left."""
    if not grid.shape[0]:
        return None
    rows = _strips_to_keep(grid.rows, grid.columns, {row for row, _ in grid.cells})
    columns = _strips_to_keep(grid.columns, grid.rows, {column for _, column in grid.cells})
    if not (rows and columns):
        return None
    return Grid(
        [grid.columns[index] for index in (*columns, columns[-1] + 1)],
        [grid.rows[index] for index in (*rows, rows[-1] + 1)],
        {(rows.index(row), columns.index(column)): pieces for (row, column), pieces in grid.cells.items()},
        grid.disputed,
    )


# As a share of a grid's pieces. Prose or a logo can line up too, but has fewer numbers.
LEAST_NUMBER_SHARE = 0.15
# Fewer ruled cells, with at most one number, are the boxes of a form or a letterhead.
FEWEST_RULED_CELLS = 4


def _is_a_table(grid: Grid, script: Script) -> bool:
    """Whether the grid has enough numbers, or enough rules, to be more than chance."""
    pieces = grid.pieces
    numbers = sum(map(script.is_number, pieces))
    rows, columns = grid.shape
    has_enough_numbers = numbers >= max(FEWEST_FOR_A_PATTERN, LEAST_NUMBER_SHARE * len(pieces))
    if rows > 1 and columns > 1 and has_enough_numbers:
        return True
    walls_drawn = np.mean([border.drawn(*grid.region.ys) for border in grid.columns])
    floors_drawn = np.mean([border.drawn(*grid.region.xs) for border in grid.rows])
    is_ruled = bool(walls_drawn > WELL_DRAWN and floors_drawn > WELL_DRAWN)
    return is_ruled and (rows * columns >= FEWEST_RULED_CELLS or numbers > 1)


def fit_grid(region: Region, survey: Survey, script: Script) -> Grid | None:
    """The grid of the table in that region, or None if there proves to be no table."""
    pieces = [piece for piece in survey.pieces if piece.is_sure and region.holds(piece)]
    height = usual_height(pieces, usual_height(survey.pieces))

    walls = _walls_of(region, pieces, survey.upright, height)
    pieces, disputed = entries_among(pieces, walls, script)
    header, rows_with_numbers = _header_and_rows(pieces, script)
    columns = columns_of(walls, header, rows_with_numbers, height, script.is_number)
    column_indices = {piece: column_of(piece, columns) for piece in pieces}
    rows = rows_of(region, column_indices, survey.level, height, script.is_number)
    cells = cells_of(rows, columns, column_indices, survey.level)
    for cell in cells.values():
        disputed += numbers_that_would_join(cell, script)

    grid = _without_margins(Grid(columns, rows.borders, cells, disputed))
    return grid if grid and _is_a_table(grid, script) else None
