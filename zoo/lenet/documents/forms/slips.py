"""Helps to detect writing that has slipped by a whole field, as when a form was misfed or a box skipped.

Each number then sits neatly in its neighbour's box. Only two signs show it: a number where the column or the
row of fields would go on, and an empty field further back.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lenet.images.page import Box

# From middle to middle, in a box's widths along a row and its heights down a column. Fields that lie further
# apart make no row or column.
WIDEST_PITCH = 4
ACROSS, DOWN = 0, 1  # as axes


class Overflow(NamedTuple):
    """The place where one more field would stand, past the end of a column or a row of fields."""

    box: Box
    field_indices: list[int]  # of that column or row, from the nearest field to the furthest

    def fields_in_doubt(self, is_empty: list[bool]) -> list[int]:
        """The indices of the fields that a number here puts in doubt: all before the furthest empty one.

        `is_empty` has an entry for each field of the form. Without an empty field, nothing has slipped.
        """
        empty_places = [place for place, index in enumerate(self.field_indices) if is_empty[index]]
        furthest_empty = max(empty_places, default=0)
        return self.field_indices[:furthest_empty]


def _overflows_along(boxes: list[Box], axis: int, way: int) -> Iterator[Overflow]:
    """Yields the overflow at one end of each row, or of each column.

    `axis` is ACROSS for rows, and DOWN for columns. `way` picks the end: 1 for the right or the bottom, and
    -1 for the left or the top.
    """
    starts, ends = np.array(boxes)[:, :2], np.array(boxes)[:, 2:]  # each [fields, 2 axes]
    middles, sizes = (starts + ends) / 2, ends - starts
    other_axis = 1 - axis
    for last, middle in enumerate(middles):  # Each field is tried as the last of a column or a row.
        is_in_line = (starts[:, other_axis] < middle[other_axis]) & (middle[other_axis] < ends[:, other_axis])
        distances = way * (middle[axis] - middles[:, axis])
        behind = np.flatnonzero(is_in_line & (distances > 0)).tolist()
        if not behind:
            continue
        behind.sort(key=distances.__getitem__)  # the nearest first
        pitch = distances[behind[0]]  # from the middle of the nearest field behind it
        if pitch > WIDEST_PITCH * sizes[last, axis]:
            continue
        step = np.zeros(2, int)
        step[axis] = way * pitch
        next_middle = middle + step
        has_a_next_field = ((starts < next_middle) & (next_middle < ends)).all(1).any()
        if not has_a_next_field:
            left, top, right, bottom = (np.tile(step, 2) + boxes[last]).tolist()
            yield Overflow((left, top, right, bottom), [last, *behind])


def overflows_of(boxes: list[Box]) -> list[Overflow]:
    """The place past each end of every column and row that these fields make."""
    overflows: list[Overflow] = []
    for axis in (ACROSS, DOWN):
        for way in (1, -1):
            overflows += _overflows_along(boxes, axis, way)
    return overflows
