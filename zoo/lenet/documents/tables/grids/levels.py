"""Sorts writing into rows by its levels alone, for tables that have no rule between their rows."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from lenet.documents.geometry import FEWEST_FOR_A_PATTERN
from lenet.documents.writing.pieces import Piece

Levels = Mapping[Piece, float]  # each piece's y, as it would be if its column were not shifted

# In heights of the writing. The middles of two rows are at least so far apart, or their writing would touch.
ROWS_APART = 0.8
# A column is compared with so many on its left. One alone may be sparse, and a far one sags otherwise.
COLUMNS_COMPARED = 4


def _shift_of(column: list[Piece], known_levels: list[float]) -> float:
    """How far the column's pieces usually lie under the nearest of the known levels."""
    if not known_levels:
        return 0
    offsets = np.array([piece.y for piece in column])[:, None] - np.array(known_levels)
    nearest = offsets[np.arange(len(column)), abs(offsets).argmin(1)]
    height = np.median([piece.height for piece in column])
    in_a_known_row = nearest[abs(nearest) < ROWS_APART * height]
    if len(in_a_known_row) < FEWEST_FOR_A_PATTERN:
        return 0  # The column's shift cannot be told from one piece that is out of line.
    return float(np.median(in_a_known_row))


def levels_of(columns: list[list[Piece]]) -> Levels:
    """The y of each piece, once its column is shifted up or down to agree with the columns on its left.

    A page may sag, and a hand wander.
    """
    levels: dict[Piece, float] = {}
    for index, column in enumerate(columns):
        compared = columns[:index][-COLUMNS_COMPARED:]
        known_levels = [levels[piece] for other in compared for piece in other]
        shift = _shift_of(column, known_levels)
        levels.update({piece: piece.y - shift for piece in column})
    return levels


# In heights of the smaller piece. Neighbours in one row may touch too, but their levels differ by less.
STACKED = 0.4


def _are_stacked(one: Piece, other: Piece) -> bool:
    overlap = min(one.right, other.right) - max(one.left, other.left)
    return overlap > 0 and abs(one.y - other.y) > STACKED * min(one.height, other.height)


def _mean_level(row: list[Piece], levels: Levels) -> float:
    return sum(levels[piece] for piece in row) / len(row)


def _mean_height(row: list[Piece]) -> float:
    return sum(piece.height for piece in row) / len(row)


def _distance(upper: list[Piece], lower: list[Piece], levels: Levels, height: float) -> float:
    """How far apart two partial rows are, in heights. It is infinite if they cannot be one row."""
    drop = _mean_level(lower, levels) - _mean_level(upper, levels)
    distance = drop / max(height, _mean_height(upper), _mean_height(lower))
    if distance > ROWS_APART or any(_are_stacked(one, other) for one in upper for other in lower):
        return np.inf
    return distance


# In heights of the writing. Pieces so nearly level are in one row beyond doubt, which saves comparing them.
ONE_LEVEL = 0.15


def rows_by_level(pieces: list[Piece], levels: Levels, height: float) -> list[list[Piece]]:
    """The pieces in rows, from the top. The closest levels are joined first, until none can be."""
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=levels.__getitem__):
        if rows and levels[piece] - levels[rows[-1][0]] < ONE_LEVEL * height:
            rows[-1].append(piece)
        else:
            rows.append([piece])

    # Entry n is the distance from row n to the next.
    distances = [_distance(upper, lower, levels, height) for upper, lower in pairwise(rows)]
    while distances and min(distances) < np.inf:
        closest = int(np.argmin(distances))
        rows[closest] += rows.pop(closest + 1)
        del distances[closest]
        for changed in (closest - 1, closest):
            if 0 <= changed < len(distances):
                distances[changed] = _distance(rows[changed], rows[changed + 1], levels, height)
    return rows
