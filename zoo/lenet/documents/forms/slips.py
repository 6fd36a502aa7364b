"""Writing that has slipped by a whole field, as when a form was fed askew or its writer skipped a box.

Each number then sits neatly in its neighbour's box. Only two signs show it: a number where the column or the
row of fields would go on, and an empty field further back.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lenet.images.page import Box

WIDEST_PITCH = 4  # in the sizes of a box. Fields that lie further apart make no column or row.
ACROSS, DOWN = 0, 1  # as axes


class Overflow(NamedTuple):
    """The place just past the end of a column or a row of fields."""

    box: Box
    fields: list[int]  # the numbers of those fields, from that end

    def slipped_fields(self, is_empty: list[bool]) -> list[int]:
        """The fields that a number here puts in doubt: all from here back to the furthest empty one."""
        empty_places = [place for place, field in enumerate(self.fields) if is_empty[field]]
        return self.fields[: max(empty_places, default=0)]


def _overflows_along(boxes: list[Box], axis: int, way: int) -> Iterator[Overflow]:
    """For each row or column of fields, the box where one more field would stand past its end.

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
        behind.sort(key=distances.__getitem__)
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
