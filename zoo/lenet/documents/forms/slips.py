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
        """Those that a number here puts in doubt: all of them before the furthest empty one."""
        empty_places = [place for place, field in enumerate(self.fields) if is_empty[field]]
        return self.fields[: max(empty_places, default=0)]


def _overflows_along(boxes: list[Box], axis: int, way: int) -> Iterator[Overflow]:
    """The overflows on one side: `way` is 1 for the right or the bottom, and -1 for the left or the top."""
    starts, ends = np.array(boxes)[:, :2], np.array(boxes)[:, 2:]
    middles, other_axis = (starts + ends) / 2, 1 - axis
    for last in range(len(boxes)):
        is_in_line = (starts[:, other_axis] < middles[last, other_axis]) & (
            middles[last, other_axis] < ends[:, other_axis]
        )
        distances = way * (middles[last, axis] - middles[:, axis])
        behind = sorted(np.flatnonzero(is_in_line & (distances > 0)).tolist(), key=distances.__getitem__)
        if not behind or distances[behind[0]] > WIDEST_PITCH * (ends - starts)[last, axis]:
            continue
        step = np.zeros(2, int)
        step[axis] = way * distances[behind[0]]
        has_a_next_field = ((starts < middles[last] + step) & (middles[last] + step < ends)).all(1).any()
        if not has_a_next_field:
            left, top, right, bottom = (np.tile(step, 2) + boxes[last]).tolist()
            yield Overflow((left, top, right, bottom), [last, *behind])


def overflows_of(boxes: list[Box]) -> list[Overflow]:
    return [each for axis in (ACROSS, DOWN) for way in (1, -1) for each in _overflows_along(boxes, axis, way)]
