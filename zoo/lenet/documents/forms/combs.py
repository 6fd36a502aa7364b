"""Finds the cells of a comb: a field that has a cell for each digit.

The cells are marked off by *teeth*, which are short upright strokes on a level rule.
"""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from lenet.documents.forms.printing import FAINTEST_PRINT
from lenet.documents.ink import Pixels, bar, runs_of, window_of
from lenet.images.page import Box
from lenet.reading.found import AnyLine, corners_on_page

# In the field's heights.
ROOM = 0.2  # above and below the box, as a user may draw it just within the comb
SHORTEST_RULE = 0.6  # longer than a character's level strokes
SHORTEST_TOOTH = 0.12  # A shorter upright stroke is a speck.
WIDEST_TOOTH = 1 / 6  # A wider one is bold print.
WALL_REACH = 1 / 3  # An upright stroke this near to the box's end is its wall.
WIDEST_CELL = 1.5  # A wider cell is for a whole number.

SHORTEST_TOOTH_PIXELS = 7  # more than a level rule is thick
# As shares of the median cell's width. Other spaces are for a point or a dash.
NARROWEST_SHARE, WIDEST_SHARE = 0.7, 1.4


class CombCell(NamedTuple):
    left: float
    right: float


def _level_rules(inked: Pixels, height: int) -> Pixels:
    """The mask of the ink that belongs to level rules, in a field of that height."""
    thickened = cv2.dilate(inked, bar(3, 1))  # A rule may lean a little.
    return inked * cv2.morphologyEx(thickened, cv2.MORPH_OPEN, bar(1, SHORTEST_RULE * height))


def _xs_of_teeth(inked: Pixels, rules: Pixels, height: int) -> Pixels:
    """The x of each thin upright stroke that touches a level rule."""
    shortest = max(SHORTEST_TOOTH * height, SHORTEST_TOOTH_PIXELS)
    upright = cv2.morphologyEx(inked, cv2.MORPH_OPEN, bar(shortest, 1))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(upright)
    touches_a_rule = np.isin(np.arange(count), labels[rules > 0])
    is_tooth = touches_a_rule & (stats[:, cv2.CC_STAT_WIDTH] < WIDEST_TOOTH * height)
    teeth = is_tooth[labels.astype(int)] & (upright > 0)
    return runs_of(teeth.any(0)).mean(1)


def comb_cells(dark: Pixels, box: Box) -> list[CombCell]:
    """The cells of a field, from the darkness of the form's own image. Empty if it is no comb."""
    left, top, right, bottom = box
    height = bottom - top
    near = dark[window_of((left, top - ROOM * height, right, bottom + ROOM * height))]
    inked = (near > FAINTEST_PRINT).view(np.uint8)
    width = near.shape[1]
    rules = _level_rules(inked, height)
    inner_teeth = [x for x in _xs_of_teeth(inked, rules, height) if min(x, width - x) > WALL_REACH * height]
    edges = [0, *inner_teeth, width]
    median_width = np.median(np.diff(edges))
    cells = [
        (start, end)
        for start, end in pairwise(edges)
        if NARROWEST_SHARE < (end - start) / median_width < WIDEST_SHARE
    ]
    if len(cells) <= 1 or median_width > WIDEST_CELL * height:
        return []
    ruled = [(start, end) for start, end in cells if rules[:, round((start + end) / 2)].any()]
    return [CombCell(left + start, left + end) for start, end in ruled]


def skips_a_cell(line: AnyLine, cells: list[CombCell]) -> bool:
    """Whether a cell between the line's first and last character is empty."""
    corner_xs, _ = corners_on_page(line, line.interpretation.seen)
    xs = corner_xs.mean(1)  # of each character
    for cell in cells:
        is_between = xs[0] < cell.left and cell.right < xs[-1]
        is_filled = ((cell.left < xs) & (xs < cell.right)).any()
        if is_between and not is_filled:
            return True
    return False
