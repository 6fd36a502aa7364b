"""The pieces of writing and the rules in the finder's maps of a page.

A map has one value for each cell, which is a square of CELL pixels. A patch is a connected group of cells.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from lenet.documents.ink import bar
from lenet.documents.writing.pieces import HIGHEST_ODDS, Piece, boxes_of
from lenet.documents.writing.rules import Rules
from lenet.images.page import Numbers
from lenet.reading.finding.votes import BELOW, CELL, IS_LIGHT, PIECE, RIM, SIZE, TRIMMED, USUAL_HEIGHT
from lenet.reading.line import Plane


class _Patches:
    """The patches of a mask, for taking weighted means over the cells of each."""

    def __init__(self, mask: NDArray[Any], weights: Plane, connectivity: int) -> None:
        """`weights` is a map of the mask's shape. With a `connectivity` of 8, corners connect too."""
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=connectivity)
        # These have an entry for each patch. Label 0 is the paper.
        self.first_columns, _, self.widths, _, self.areas = stats[1:].T
        # These have an entry for each cell of the mask.
        self.rows, self.columns = np.nonzero(mask)
        self.patch_of_cell = labels[self.rows, self.columns].astype(int) - 1
        self._weights = weights[self.rows, self.columns]

    def values_in(self, plane: NDArray[Any]) -> NDArray[Any]:
        """A map's value at each cell of the mask."""
        return plane[self.rows, self.columns]

    def mean(self, values: NDArray[Any]) -> Numbers:
        """For each patch, the weighted mean of its cells' values."""
        totals = np.bincount(self.patch_of_cell, self._weights * values)
        return np.asarray(totals / np.bincount(self.patch_of_cell, self._weights))

    def fitted_lines(
        self, xs: NDArray[Any], ys: NDArray[Any], damping: Numbers | float
    ) -> tuple[Numbers, Numbers, Numbers]:
        """For each patch, the least-squares line through its cells' points: a mean x and y, and a slope.

        A patch that is not much wider than `damping` shows little of its slope, and comes out nearly level.
        """
        x, y = self.mean(xs), self.mean(ys)
        across, down = xs - x[self.patch_of_cell], ys - y[self.patch_of_cell]
        return x, y, self.mean(across * down) / (self.mean(across**2) + damping**2)


# The finder sees writing best within this many octaves of its usual height. Beyond, a piece's odds fall.
OWN_OCTAVE, OFF_SIZE_COST = 0.45, 4
SMALLEST_WRITING = 0.15  # in square line heights; a lone 1 fills a little more


def _odds_of_writing(patches: _Patches, odds: Plane, heights: Numbers) -> Numbers:
    """Each patch's mean log-odds, lowered if it is a speck or far from the size that the finder knows."""
    fullness = (patches.areas * (CELL / heights) ** 2 / SMALLEST_WRITING).clip(0, 1)
    octaves_off = (abs(np.log2(heights / USUAL_HEIGHT)) - OWN_OCTAVE).clip(0)
    mean_odds = patches.mean(patches.values_in(odds).clip(0, HIGHEST_ODDS))
    return np.asarray(mean_odds * fullness / (1 + OFF_SIZE_COST * octaves_off**2))


LEAST_WEIGHT = 1e-3  # of a cell in its piece's means, so that a barely seen piece has a weight to divide by
SLOPE_DAMPING = 0.5  # in a piece's heights


def pieces_in(maps: Plane, pitch: float) -> list[Piece]:
    """A piece for each patch of the finder's map of writing.

    Each cell votes for its line's height and middle, and a piece takes their weighted mean.
    One pixel that the finder saw covers `pitch` of the page's.
    """
    voted_heights = USUAL_HEIGHT * np.exp(maps[SIZE].clip(-1, 1))
    row_ys = (np.arange(maps.shape[1])[:, None] + 0.5) * CELL - RIM
    voted_ys = row_ys + maps[BELOW] * voted_heights
    is_writing = maps[PIECE] > 0
    starts_another_line = is_writing[1:] & (np.diff(voted_ys, axis=0) > voted_heights[1:] / 2)
    is_writing[:-1] &= ~starts_another_line
    patches = _Patches(is_writing, weights=np.tanh(maps[PIECE] / 2) + LEAST_WEIGHT, connectivity=4)

    # From here on, each array has an entry for each piece.
    height = patches.mean(patches.values_in(voted_heights))
    cell_xs = (patches.columns + 0.5) * CELL - RIM
    x, y, slope = patches.fitted_lines(cell_xs, patches.values_in(voted_ys), SLOPE_DAMPING * height)
    left = patches.first_columns * CELL - RIM - TRIMMED * height
    right = left + patches.widths * CELL + 2 * TRIMMED * height
    middle = y + slope * ((left + right) / 2 - x)
    is_light = patches.mean(patches.values_in(maps[IS_LIGHT])) > 0
    odds = _odds_of_writing(patches, maps[PIECE], height)
    fields = pitch * left, pitch * right, pitch * middle, pitch * height, slope, is_light, odds
    return list(map(Piece, *(field.tolist() for field in fields)))


SAME_WRITING = 0.35  # of the smaller one's box, where two sizes of the page show the same writing


def distinct(pieces: list[Piece]) -> list[Piece]:
    """The pieces without duplicates. Of those that show the same writing, the surest stays."""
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


SHOWN = 0.25  # of the usual sharpness of a rule's edges; where it is less sharp, it has ended


def _cells_with_an_edge(marked: NDArray[np.bool_], grey: Plane) -> NDArray[np.uint8]:
    """The marked cells at which the picture has an edge. The finder runs on past a rule's end."""
    smooth = cv2.blur(np.ascontiguousarray(grey), (CELL + 1, 1))
    edges = cv2.dilate(cv2.absdiff(smooth, np.roll(smooth, 2, 0)), bar(2 * CELL + 1, 1))
    edges = edges[CELL // 2 + 1 :: CELL, CELL // 2 :: CELL]
    edges = edges - np.median(edges)
    count, found = cv2.connectedComponents(np.ascontiguousarray(marked).view(np.uint8))
    labels = found.astype(int)
    # The geometric mean, as the writing on a rule is far darker than a faint rule itself.
    log_sums = np.bincount(labels[marked], np.log(edges[marked].clip(1)), count)
    areas = np.bincount(labels[marked], minlength=count).clip(1)
    usual_edges = np.exp(log_sums / areas)
    return np.asarray(marked & (edges > SHOWN * usual_edges[labels]), np.uint8)


SHORTEST_RULE = 5  # in cells. A shorter patch is a speck or a stroke of writing.
SURE_SOMEWHERE, POSSIBLE_THROUGHOUT = 1.0, -0.7  # the finder's log-odds along a rule
CERTAIN = 9  # as log-odds. Larger ones change no weight, and might overflow.


def rules_in(odds: Plane, grey: Plane, pitch: float) -> Rules:
    """The rules that run along the rows of a map of log-odds.

    `grey` is the picture that the finder saw, and one of its pixels covers `pitch` of the page's.
    """
    marked = _cells_with_an_edge(odds > POSSIBLE_THROUGHOUT, grey)
    mask = cv2.morphologyEx(marked, cv2.MORPH_CLOSE, bar(1, 3))
    probabilities = 1 / (1 + np.exp(-odds.clip(-CERTAIN, CERTAIN)))
    patches = _Patches(mask, weights=probabilities, connectivity=8)

    x, y, slopes = patches.fitted_lines(patches.columns, patches.rows, damping=SHORTEST_RULE)
    starts, ends = patches.first_columns, patches.first_columns + patches.widths
    places = y + 0.5 + slopes * ((starts + ends - 1) / 2 - x)
    is_sure_somewhere = patches.mean(patches.values_in(odds) > SURE_SOMEWHERE) > 0
    is_rule = (patches.widths >= SHORTEST_RULE) & is_sure_somewhere
    starts, ends, places = (pitch * (CELL * cells - RIM) for cells in (starts, ends, places))
    return Rules(starts, ends, places, slopes)[is_rule]
