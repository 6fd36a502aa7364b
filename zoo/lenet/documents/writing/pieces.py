"""The pieces of writing in a finder's maps. A piece is one number or phrase, from end to end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from lenet.images.page import Numbers
from lenet.reading.finding.votes import BELOW, CELL, IS_LIGHT, PIECE, RIM, SIZE, TRIMMED, USUAL_HEIGHT
from lenet.reading.line import Plane

SURE, SUREST = 1.2, 5.0  # as mean log-odds
SHARED = 0.35  # of the smaller one's box, if two levels saw the same writing
OWN_OCTAVE, OFF_SIZE_COST = 0.45, 4  # A level is best within this log2 of its size; log-odds for each more.


@dataclass(frozen=True, eq=False)
class Piece:
    left: float
    right: float
    y: float  # of its middle
    height: float
    slope: float = 0
    is_light: bool = False
    odds: float = 0  # that it is writing at all

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def length(self) -> float:
        return self.right - self.left

    @property
    def is_sure(self) -> bool:
        return self.odds > SURE

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.left, self.y - self.height / 2, self.right, self.y + self.height / 2

    def moved(self, across: float, down: float) -> "Piece":
        return replace(self, left=self.left + across, right=self.right + across, y=self.y + down)


def boxes_of(pieces: Sequence[Piece]) -> Numbers:
    return np.array([each.box for each in pieces]).reshape(-1, 4)


def hull_of(pieces: Sequence[Piece]) -> Numbers:
    boxes = boxes_of(pieces)
    return np.concatenate([boxes[:, :2].min(0), boxes[:, 2:].max(0)])


def usual_height(pieces: Sequence[Piece], default: float = USUAL_HEIGHT) -> float:
    heights = np.array([each.height for each in pieces if each.is_sure] or [default])
    return float(np.quantile(heights, 0.5, weights=heights, method="inverted_cdf"))


def pieces_in(maps: Plane, pitch: float) -> list[Piece]:
    """`pitch` is how many of the page's pixels one of the level's covers."""
    heights = USUAL_HEIGHT * np.exp(maps[SIZE].clip(-1, 1))
    middles = (np.arange(maps.shape[1])[:, None] + 0.5) * CELL - RIM + maps[BELOW] * heights
    inside = maps[PIECE] > 0
    inside[:-1] &= ~(inside[1:] & (np.diff(middles, axis=0) > heights[1:] / 2))  # Two lines that touch.
    _, labels, stats, _ = cv2.connectedComponentsWithStats(inside.view(np.uint8), connectivity=4)
    rows, columns = np.nonzero(inside)
    own, odds = labels[rows, columns] - 1, maps[PIECE, rows, columns]
    weights = np.tanh(odds / 2) + 1e-3

    def mean(values: Numbers) -> Numbers:
        return np.asarray(np.bincount(own, weights * values) / np.bincount(own, weights))

    xs, ys = (columns + 0.5) * CELL - RIM, middles[rows, columns]
    x, y, height = mean(xs), mean(ys), mean(heights[rows, columns])
    slope = mean((xs - x[own]) * (ys - y[own])) / (mean((xs - x[own]) ** 2) + height**2 / 4)
    left = stats[1:, 0] * CELL - RIM - TRIMMED * height
    right = left + stats[1:, 2] * CELL + 2 * TRIMMED * height
    off_size = (abs(np.log2(height / USUAL_HEIGHT)) - OWN_OCTAVE).clip(0)
    # A lone 1 fills about a fifth of a square line height.
    sureness = mean(odds.clip(0, SUREST)) * (stats[1:, 4] * (CELL / height) ** 2 / 0.15).clip(0, 1)
    places = (pitch * each for each in (left, right, y + slope * ((left + right) / 2 - x), height))
    others = slope, mean(maps[IS_LIGHT, rows, columns]) > 0, sureness / (1 + OFF_SIZE_COST * off_size**2)
    return list(map(Piece, *(each.tolist() for each in (*places, *others))))


def distinct(pieces: list[Piece]) -> list[Piece]:
    """Where several levels saw the same writing, the surest one speaks."""
    pieces = sorted(pieces, key=lambda each: -each.odds)
    boxes, is_kept = boxes_of(pieces), np.ones(len(pieces), bool)
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(1)
    for place, box in enumerate(boxes):
        if is_kept[place]:
            later = np.s_[place + 1 :]
            sides = np.minimum(boxes[later, 2:], box[2:]) - np.maximum(boxes[later, :2], box[:2])
            is_kept[later] &= sides.clip(0).prod(1) < SHARED * np.minimum(areas[later], areas[place])
    return [piece for piece, keeps in zip(pieces, is_kept, strict=True) if keeps]


def text_lines(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Of a few pieces, such as one cell's: from the top, and each from the left."""
    lines: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda each: (not each.is_sure, -each.length * each.height)):
        level = (
            line for line in lines if abs(line[0].y - piece.y) < 0.62 * max(line[0].height, piece.height)
        )
        if line := next(level, None):
            line.append(piece)
        else:
            lines.append([piece])
    return [sorted(line, key=lambda each: each.x) for line in sorted(lines, key=lambda line: line[0].y)]
