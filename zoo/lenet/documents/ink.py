"""A page as darkness against its own paper, and the blots of writing in it."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Pixels = NDArray[Any]
# In grey levels. Darker paper counts as this, which keeps noise on black from becoming ink.
DARKEST_PAPER = 40
# As darkness, out of 255. Faint pencil is darker than this, and print that shines through the paper is not.
FAINTEST_BLOT = 18
# Against the darkest ink near it: where a stroke ends. A little under half keeps thin strokes whole.
EDGE_SHARE = 0.42
# Against the paper's median darkness. Its grain seldom reaches more than this.
GRAIN_PEAK = 2
# In pixels. On a tiny picture, a kernel that is sized by a smaller unit would do nothing.
SMALLEST_UNIT = 4
# In pixels, each way. So sparse a sample gives a picture's quantiles well enough, and much sooner.
SAMPLE_STEP = 3


def bar(height: float, width: float) -> Pixels:
    """A rectangular kernel for OpenCV's morphology. Its sides are odd, so that it has a middle."""
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def window_of(box: ArrayLike, margin: float = 0) -> tuple[slice, slice]:
    """The index of the pixels within a box, and within a margin around it."""
    with_margin = np.add(box, (-margin, -margin, margin, margin))
    left, top, right, bottom = np.maximum(with_margin, 0).round().astype(int).tolist()
    return np.s_[top:bottom, left:right]


def unit_of(pixels: Pixels) -> float:
    """A hundredth of a page's mean side, in pixels. Rules are thinner than that, and cells larger."""
    return max(math.sqrt(pixels.shape[0] * pixels.shape[1]) / 100, SMALLEST_UNIT)


def sample_of(pixels: Pixels) -> Pixels:
    return pixels[::SAMPLE_STEP, ::SAMPLE_STEP]


def darkness(grey: Pixels, widest_stroke: float) -> Pixels:
    """How dark each pixel is against the paper near it, from 0 to 255. Shadows and tints count as paper."""
    paper = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, bar(widest_stroke, widest_stroke))
    return cv2.divide(cv2.subtract(paper, grey), np.maximum(paper, DARKEST_PAPER), scale=255)


def runs_of(is_set: ArrayLike) -> Pixels:
    """[N, 2]: the index at which each run of true values starts, and the one after its end."""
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
        """The blots that stand out from the paper's grain. `reach` is about a character's size."""
        smooth = cv2.GaussianBlur(dark, (3, 3), 0)
        grain = float(np.median(sample_of(smooth)))
        darkest_near = cv2.dilate(smooth, bar(reach, reach))
        is_near_ink = darkest_near > FAINTEST_BLOT + GRAIN_PEAK * grain
        is_in_a_stroke = smooth > grain + EDGE_SHARE * (darkest_near - np.float32(grain))
        return cls.within(dark, is_near_ink & is_in_a_stroke)

    @classmethod
    def within(cls, dark: Pixels, inked: Pixels) -> "Blots":
        """The blots of a given mask."""
        count, labels, stats, centres = cv2.connectedComponentsWithStats(inked.view(np.uint8))
        peaks = np.zeros(count, np.uint8)
        np.maximum.at(peaks, labels[inked].astype(int), cv2.GaussianBlur(dark, (3, 3), 0)[inked])
        lefts, tops, widths, heights, areas = stats[1:].T  # Label 0 is the paper.
        boxes = np.column_stack([lefts, tops, lefts + widths, tops + heights])
        return cls(dark, labels, boxes, areas, centres[1:], peaks[1:])

    @property
    def heights(self) -> Pixels:
        return self.boxes[:, 3] - self.boxes[:, 1]

    @property
    def widths(self) -> Pixels:
        return self.boxes[:, 2] - self.boxes[:, 0]

    def usual(self, values: Pixels, among: Pixels | slice = slice(None)) -> float:
        """The median of a value of each blot, weighted by size and darkness so that specks do not count."""
        weights = np.sqrt(self.areas[among]) * self.peaks[among].astype(float) ** 2
        if not weights.size:
            return 0
        return float(np.quantile(values[among], 0.5, weights=weights, method="inverted_cdf"))
