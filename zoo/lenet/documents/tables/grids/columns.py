"""Finds a table's columns, from its walls and its gutters.

A wall is an upright rule between two columns. A gutter is a strip of white space between two.
"""

from itertools import pairwise

import numpy as np

from lenet.documents.geometry import (
    FEWEST_FOR_A_PATTERN,
    TOUCHING,
    Span,
    gap_between,
    share_a_column,
    width_of,
)
from lenet.documents.ink import runs_of
from lenet.documents.tables.borders import DOUBLE_CELL, Border, in_order, strip_at
from lenet.documents.writing.pieces import Piece, boxes_of
from lenet.documents.writing.script import IsNumber
from lenet.images.page import Numbers
from lenet.reading.finding.votes import TRIMMED

# Against the pieces in the fullest column on its emptier side. A few merged cells may run across a gutter.
CROSSING_SHARE = 0.25


def _clearest_gaps(boxes: Numbers) -> list[Span]:
    """The stretches of x that the fewest boxes cross, with a column on each side. The widest comes first.

    The boxes' edges cut the x axis into stretches. Each array below has an entry for each stretch.
    """
    lefts, _, rights, _ = boxes.T
    edges = np.sort(np.concatenate([lefts, rights]))
    middles = (edges[1:] + edges[:-1]) / 2
    crossing = ((lefts < middles[:, None]) & (middles[:, None] < rights)).sum(1)
    fullest_before = np.maximum.accumulate(crossing)
    fullest_after = np.maximum.accumulate(crossing[::-1])[::-1]
    emptier_side = np.minimum(fullest_before, fullest_after)
    shares = np.where(emptier_side > 0, crossing / emptier_side.clip(1), 1)
    if shares.min() > CROSSING_SHARE:
        return []
    gaps = [(float(edges[first]), float(edges[last])) for first, last in runs_of(shares == shares.min())]
    return sorted(gaps, key=width_of, reverse=True)


def _count_side_by_side(before: Numbers, after: Numbers) -> int:
    """How many of the boxes `before` a gap have one of those `after` it at their level."""
    _, tops, _, bottoms = before.T
    _, after_tops, _, after_bottoms = after.T
    ys = (after_tops + after_bottoms) / 2
    is_level = (tops[:, None] < ys) & (ys < bottoms[:, None])  # [before, after]
    return int(is_level.any(1).sum())


def _gutters(boxes: Numbers, least_width: float = 0, least_rows: float = 0) -> list[float]:
    """The x of each gutter among the boxes. It takes the clearest, and then searches each side of that.

    A gutter must be `least_width` wide, and `least_rows` rows must have writing on both of its sides.
    """
    if len(boxes) <= 1:
        return []
    lefts, tops, rights, bottoms = boxes.T
    for start, end in _clearest_gaps(boxes):
        x, width = (start + end) / 2, end - start
        before, after = boxes[rights <= x], boxes[lefts >= x]
        # One word that sticks out of a full column, a space away, is no column.
        is_one_word = min(len(before), len(after)) == 1 and len(boxes) > FEWEST_FOR_A_PATTERN
        is_a_space = is_one_word and width < (bottoms - tops).min()
        if width >= least_width and _count_side_by_side(before, after) >= least_rows and not is_a_space:
            on_the_left = _gutters(before, least_width, least_rows)
            on_the_right = _gutters(after, least_width, least_rows)
            return [*on_the_left, x, *on_the_right]
    return []


def _cores_of(pieces: list[Piece], crowded: set[Piece]) -> Numbers:
    """Their boxes. A crowded piece from the finder loses its padding, which may overlap its neighbour."""
    insets = [TRIMMED * piece.height if piece in crowded and not piece.is_text else 0 for piece in pieces]
    return boxes_of(pieces) + np.outer(insets, (1, 0, -1, 0))  # left, top, right, bottom


def _crowded_numbers(rows: list[list[Piece]], is_number: IsNumber) -> set[Piece]:
    """The numbers that all but touch the next."""
    pairs = (pair for row in rows for pair in pairwise(row) if gap_between(*pair) < TOUCHING)
    return {piece for pair in pairs if all(map(is_number, pair)) for piece in pair}


def _with_headers_over_their_numbers(
    borders: list[Border], header: list[Piece], body: list[Piece]
) -> list[Border]:
    """Drops each gutter that has only a header on its left and only numbers on its right.

    That is one column, whose header is set flush left and whose numbers are set flush right.
    """
    borders = list(borders)
    for index in reversed(range(1, len(borders) - 1)):
        start, gutter, end = borders[index - 1 : index + 2]
        has_only_a_header = _has_a_piece(header, start, gutter) and not _has_a_piece(body, start, gutter)
        has_only_numbers = _has_a_piece(body, gutter, end) and not _has_a_piece(header, gutter, end)
        if not gutter.rules and has_only_a_header and has_only_numbers:
            del borders[index]
    return borders


def _has_a_piece(pieces: list[Piece], start: Border, end: Border) -> bool:
    return any(start.place < piece.x < end.place for piece in pieces)


def _stands_over_nothing(header: Piece, body: list[Piece]) -> bool:
    return not any(share_a_column(header, piece) for piece in body)


# In heights of the writing. Between two walls a narrower gutter is the space between two words of a cell.
WALLED_GUTTER = 0.7
# Between two walls, a gap in a single row is a space in that one cell.
FEWEST_PARTED_ROWS = 2


def columns_of(
    walls: list[Border], header: list[Piece], rows: list[list[Piece]], height: float, is_number: IsNumber
) -> list[Border]:
    """The borders of all columns: the walls, and the gutters between them.

    `rows` are the lines of writing that hold numbers. A header of years is the first of those, and `header`
    is then empty.
    """
    pieces = [piece for row in rows for piece in row]
    # An empty column shows only by its header.
    pieces += [piece for piece in header if _stands_over_nothing(piece, pieces)]

    widths = np.diff([wall.place for wall in walls])
    is_walled_table = len(widths) >= FEWEST_FOR_A_PATTERN
    crowded = _crowded_numbers(rows, is_number)
    gutters: list[float] = []
    for start, end in pairwise(walls):
        between = [piece for piece in pieces if start.place < piece.x < end.place]
        is_usual_width = end.place - start.place < DOUBLE_CELL * np.median(widths)
        if is_walled_table and start.rules and end.rules and is_usual_width:
            # The walls say that this is one column, so it takes more to show that it is two.
            least_rows = max(len(rows) / 2, FEWEST_PARTED_ROWS)
            gutters += _gutters(boxes_of(between), WALLED_GUTTER * height, least_rows)
        else:
            gutters += _gutters(_cores_of(between, crowded))
    borders = in_order([*walls, *map(Border, gutters)])

    if rows and not header:
        header, *rows = rows
    return _with_headers_over_their_numbers(borders, header, [piece for row in rows for piece in row])


def column_of(piece: Piece, borders: list[Border]) -> int:
    """The column that holds the piece's middle or, if it runs across gutters, the one in which it starts."""
    column = strip_at(borders, piece.x)
    while column and not borders[column].rules and piece.left + piece.height < borders[column].place:
        column -= 1
    return column
