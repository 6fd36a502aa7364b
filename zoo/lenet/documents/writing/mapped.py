"""The pieces of writing in the finder's maps of a page."""

import cv2
import numpy as np

from lenet.documents.writing.pieces import HIGHEST_ODDS, Piece, boxes_of
from lenet.images.page import Numbers
from lenet.reading.finding.votes import BELOW, CELL, IS_LIGHT, PIECE, RIM, SIZE, TRIMMED, USUAL_HEIGHT
from lenet.reading.line import Plane

# The finder sees writing best within this many octaves of its usual height. Beyond, a piece's odds fall.
OWN_OCTAVE, OFF_SIZE_COST = 0.45, 4
SMALLEST_WRITING = 0.15  # in square line heights; a lone 1 fills a little more
SAME_WRITING = 0.35  # of the smaller one's box, where two sizes of the page show the same writing
LEAST_WEIGHT = 1e-3  # of a cell in its piece's means, so that a barely seen piece has a weight to divide by
SLOPE_DAMPING = 0.5  # in a piece's heights. One whose cells spread less than this shows little of its slope.


def pieces_in(maps: Plane, pitch: float) -> list[Piece]:
    """A piece for each connected patch of the finder's piece map.

    Each cell of the maps votes for its line's height and middle, and a piece takes their weighted mean.
    One pixel that the finder saw covers `pitch` of the page's.
    """
    heights = USUAL_HEIGHT * np.exp(maps[SIZE].clip(-1, 1))
    middles = (np.arange(maps.shape[1])[:, None] + 0.5) * CELL - RIM + maps[BELOW] * heights
    inside = maps[PIECE] > 0
    starts_another_line = inside[1:] & (np.diff(middles, axis=0) > heights[1:] / 2)
    inside[:-1] &= ~starts_another_line
    _, labels, stats, _ = cv2.connectedComponentsWithStats(inside.view(np.uint8), connectivity=4)
    first_columns, _, widths, _, areas = stats[1:].T  # Label 0 is the paper.
    rows, columns = np.nonzero(inside)
    own = labels[rows, columns] - 1  # the index of each cell's piece
    odds = maps[PIECE, rows, columns]
    weights = np.tanh(odds / 2) + LEAST_WEIGHT

    def mean(values: Numbers) -> Numbers:
        """For each piece, the weighted mean of its cells' values."""
        return np.asarray(np.bincount(own, weights * values) / np.bincount(own, weights))

    xs, ys = (columns + 0.5) * CELL - RIM, middles[rows, columns]
    x, y, height = mean(xs), mean(ys), mean(heights[rows, columns])
    across, down = xs - x[own], ys - y[own]
    slope = mean(across * down) / (mean(across**2) + (SLOPE_DAMPING * height) ** 2)
    left = first_columns * CELL - RIM - TRIMMED * height
    right = left + widths * CELL + 2 * TRIMMED * height
    middle = y + slope * ((left + right) / 2 - x)
    is_light = mean(maps[IS_LIGHT, rows, columns]) > 0

    fullness = (areas * (CELL / height) ** 2 / SMALLEST_WRITING).clip(0, 1)
    octaves_off = (abs(np.log2(height / USUAL_HEIGHT)) - OWN_OCTAVE).clip(0)
    sureness = mean(odds.clip(0, HIGHEST_ODDS)) * fullness / (1 + OFF_SIZE_COST * octaves_off**2)
    fields = pitch * left, pitch * right, pitch * middle, pitch * height, slope, is_light, sureness
    return list(map(Piece, *(field.tolist() for field in fields)))


def distinct(pieces: list[Piece]) -> list[Piece]:
    """Where several sizes of the page show the same writing, keep the surest piece."""
    pieces = sorted(pieces, key=lambda piece: -piece.odds)
    boxes = boxes_of(pieces)
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(1)
    is_kept = np.ones(len(pieces), bool)
    for place, box in enumerate(boxes):
        if is_kept[place]:
            later = np.s_[place + 1 :]
            sides = np.minimum(boxes[later, 2:], box[2:]) - np.maximum(boxes[later, :2], box[:2])
            shared_areas = sides.clip(0).prod(1)
            is_kept[later] &= shared_areas < SAME_WRITING * np.minimum(areas[later], areas[place])
    return [piece for piece, keeps in zip(pieces, is_kept, strict=True) if keeps]
