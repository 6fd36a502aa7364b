"""Finds the boxes, combs and writing lines of a form, as a start for its template."""

from typing import NamedTuple

import cv2
import numpy as np

from lenet.documents.ink import Pixels, bar
from lenet.images.page import Box, around

# As shares of the page's shorter side.
SHORTEST_WALL, TALLEST_BOX, SHORTEST_LINE, LINE_ROOM = 0.018, 0.2, 0.08, 0.045
FILLS_ITS_BOX, MOST_PRINT = 0.8, 0.015  # shares of a box's area
COMB_ASPECT, FEWEST_COMB_CELLS = 1.2, 3  # A wider cell is a field of its own.


class Proposal(NamedTuple):
    box: Box
    cells: int = 1
    name: str = ""


def _boxes_of(mask: Pixels) -> list[tuple[Box, float]]:
    """Of each blot, with the share of it that the blot fills."""
    statistics = cv2.connectedComponentsWithStats(mask, connectivity=4)[2][1:].tolist()
    return [
        ((x, y, x + width, y + height), area / (width * height)) for x, y, width, height, area in statistics
    ]


def _is_next_in_comb(last: Box, box: Box) -> bool:
    left, top, right, bottom = box
    height, width = bottom - top, right - left
    is_alike = np.allclose((last[1], last[3], last[2] - last[0]), (top, bottom, width), atol=height / 4)
    return bool(is_alike and 0 <= left - last[2] < 0.4 * height and width < COMB_ASPECT * height)


def _with_combs(boxes: list[Box]) -> list[Proposal]:
    rows: list[list[Box]] = []
    for box in sorted(boxes):
        if row := next((each for each in rows if _is_next_in_comb(each[-1], box)), None):
            row.append(box)
        else:
            rows.append([box])
    combs = [Proposal(around(row), len(row)) for row in rows if len(row) >= FEWEST_COMB_CELLS]
    return combs + [Proposal(box) for row in rows if len(row) < FEWEST_COMB_CELLS for box in row]


def proposals_on(grey: Pixels) -> list[Proposal]:
    """In reading order. A box with print in it is a caption, unless all have some, as on a filled form."""
    side = min(grey.shape)
    wall, window = max(SHORTEST_WALL * side, 8), 2 * (side // 40) + 3
    ink = cv2.adaptiveThreshold(grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, window, 12)
    thick = cv2.dilate(ink, bar(2, 2))  # A scan's rules lean a little.
    level, upright = (cv2.morphologyEx(thick, cv2.MORPH_OPEN, each) for each in (bar(1, wall), bar(wall, 1)))
    rules = cv2.morphologyEx(cv2.bitwise_or(level, upright), cv2.MORPH_CLOSE, bar(3, 3))
    printed = ink * (1 - rules)
    holes = [
        (left, top, right, bottom)
        for (left, top, right, bottom), filled in _boxes_of(1 - rules)
        if filled > FILLS_ITS_BOX
        and wall < bottom - top < TALLEST_BOX * side
        and wall * 0.7 < right - left < grey.shape[1]
    ]
    found = _with_combs(holes)
    taken = np.zeros_like(ink)
    for left, top, right, bottom in holes:
        taken[max(top - round(wall), 0) : bottom + round(wall), left:right] = 1
    for (left, top, right, bottom), _ in _boxes_of(
        cv2.morphologyEx(level, cv2.MORPH_OPEN, bar(1, SHORTEST_LINE * side))
    ):
        if bottom - top < wall < top and taken[top:bottom, left:right].mean() < 0.3:
            found.append(Proposal((left, max(top - round(LINE_ROOM * side), 0), right, bottom)))
    empty = [
        each
        for each in found
        if printed[each.box[1] : each.box[3], each.box[0] : each.box[2]].mean() < MOST_PRINT
    ]
    return sorted(empty or found, key=lambda each: (round(each.box[3] / (2 * wall)), each.box[0]))
