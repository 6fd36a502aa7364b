"""A page as darkness against its own paper, and the blots of writing in it."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Pixels = NDArray[Any]
DARKEST_PAPER = 40  # in grey levels; it keeps noise on black from becoming ink
FAINTEST = 18  # of a blot, as darkness
EDGE_SHARE = 0.42  # A stroke ends where it is this dark against the darkest ink near it.


def bar(height: float, width: float) -> Pixels:
    """With odd sides, so that it has a middle."""
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def window_of(box: ArrayLike) -> tuple[slice, slice]:
    left, top, right, bottom = np.maximum(box, 0).round().astype(int).tolist()
    return np.s_[top:bottom, left:right]


def unit_of(pixels: Pixels) -> float:
    """A hundredth of a page's side. Rules are thinner, and cells larger."""
    return max(math.sqrt(pixels.shape[0] * pixels.shape[1]) / 100, 4)


def darkness(grey: Pixels, widest_stroke: float) -> Pixels:
    """From 0 for paper to 255. Shadows and tinted cells count as paper."""
    paper = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, bar(widest_stroke, widest_stroke))
    return cv2.divide(cv2.subtract(paper, grey), np.maximum(paper, DARKEST_PAPER), scale=255)


def runs_of(is_set: ArrayLike) -> Pixels:
    """A row for each run: its start and its end."""
    return np.flatnonzero(np.diff(np.asarray(is_set, np.int8), prepend=0, append=0)).reshape(-1, 2)


@dataclass(frozen=True)
class Blots:
    """The connected pieces of writing. Blot `n` has the label `n + 1`."""

    dark: Pixels
    labels: Pixels
    boxes: Pixels  # [N, 4]
    areas: Pixels
    centres: Pixels  # [N, 2]
    peaks: Pixels  # the darkness of each one's darkest pixel

    @classmethod
    def of(cls, dark: Pixels, reach: float) -> "Blots":
        """`reach` is about a character's size."""
        smooth = cv2.GaussianBlur(dark, (3, 3), 0)
        grain = float(np.median(smooth[::3, ::3]))
        near = cv2.dilate(smooth, bar(reach, reach))
        inked = (smooth > grain + EDGE_SHARE * (near - np.float32(grain))) & (near > FAINTEST + 2 * grain)
        return cls.within(dark, inked)

    @classmethod
    def within(cls, dark: Pixels, inked: Pixels) -> "Blots":
        count, labels, stats, centres = cv2.connectedComponentsWithStats(inked.view(np.uint8))
        peaks = np.zeros(count, np.uint8)
        np.maximum.at(peaks, labels[inked].astype(int), cv2.GaussianBlur(dark, (3, 3), 0)[inked])
        boxes = np.hstack([stats[1:, :2], stats[1:, :2] + stats[1:, 2:4]])
        return cls(dark, labels, boxes, stats[1:, 4], centres[1:], peaks[1:])

    @property
    def heights(self) -> Pixels:
        return self.boxes[:, 3] - self.boxes[:, 1]

    @property
    def widths(self) -> Pixels:
        return self.boxes[:, 2] - self.boxes[:, 0]

    def usual(self, values: Pixels, among: Pixels | slice = slice(None)) -> float:
        """The median over the ink, so that specks do not count."""
        weights = np.sqrt(self.areas[among]) * self.peaks[among].astype(float) ** 2
        if not weights.size:
            return 0
        return float(np.quantile(values[among], 0.5, weights=weights, method="inverted_cdf"))
