"""A field with a box for each digit."""

from itertools import pairwise

import cv2
import numpy as np

from lenet.documents.forms.printing import INKED
from lenet.documents.ink import Pixels, bar, runs_of, window_of
from lenet.images.page import Box
from lenet.reading.read_line import ReadLine

ROOM, SHORTEST_TOOTH, RULE_LENGTH = 0.2, 0.12, 0.6  # in the heights of the field


def comb_cells(dark: Pixels, box: Box) -> list[tuple[float, float]]:
    """The left and right of each place for a digit, from the form's own image. Empty if it is no comb."""
    height = box[3] - box[1]
    rows, columns = window_of((box[0], box[1] - ROOM * height, box[2], box[3] + ROOM * height))
    inked = (dark[rows, columns] > INKED).view(np.uint8)
    level = inked * cv2.morphologyEx(
        cv2.dilate(inked, bar(3, 1)), cv2.MORPH_OPEN, bar(1, RULE_LENGTH * height)
    )
    upright = cv2.morphologyEx(inked, cv2.MORPH_OPEN, bar(max(SHORTEST_TOOTH * height, 7), 1))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(upright)
    is_tooth = np.isin(np.arange(count), labels[level > 0]) & (stats[:, 2] < height / 6)
    xs = runs_of((is_tooth[labels.astype(int)] & (upright > 0)).any(0)).mean(1)
    edges = [0, *xs[(xs > height / 3) & (xs < inked.shape[1] - height / 3)], inked.shape[1]]
    usual = np.median(np.diff(edges))
    cells = [(left, right) for left, right in pairwise(edges) if 0.7 < (right - left) / usual < 1.4]
    if len(cells) < 2 or usual > 1.5 * height:
        return []
    return [
        (box[0] + left, box[0] + right) for left, right in cells if level[:, round((left + right) / 2)].any()
    ]


def has_a_gap(line: ReadLine, cells: list[tuple[float, float]]) -> bool:
    """Whether a place between its first and its last character is empty."""
    xs = line.strip.left + np.array([each.centre for each in line.interpretation.seen]) / line.strip.across
    return any(
        xs[0] < left and right < xs[-1] and not ((left < xs) & (xs < right)).any() for left, right in cells
    )
