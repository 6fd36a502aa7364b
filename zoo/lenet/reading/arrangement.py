"""How things lie on a page: whether two boxes overlap, and the order in which a person reads them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

SAME_ROW = 0.6  # in line heights; writing that stands less far below a row's highest is a part of that row


class Position(NamedTuple):
    """Where a line of writing stands, in a page's pixels."""

    left: float
    level: float  # the y of its middle or of its baseline
    height: float


def reading_order(positions: Sequence[Position]) -> list[int]:
    """The indices of the positions: row by row from the top, and from the left within a row."""
    from_the_top = sorted(range(len(positions)), key=lambda index: positions[index].level)
    row_and_left = {}
    row_level = -math.inf
    for index in from_the_top:
        left, level, height = positions[index]
        if level - row_level > SAME_ROW * height:
            row_level = level
        row_and_left[index] = row_level, left
    return sorted(from_the_top, key=row_and_left.__getitem__)


def overlap(box: Sequence[float], other: Sequence[float]) -> bool:
    """Whether two boxes share any area."""
    left, top, right, bottom = box
    other_left, other_top, other_right, other_bottom = other
    return left < other_right and other_left < right and top < other_bottom and other_top < bottom
