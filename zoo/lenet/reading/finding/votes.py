"""Asks a reader's front end where lines of writing run, at every size of a page.

For each cell of 4x4 pixels it gives the log-odds that the middle of a line runs there, the way down to that
middle in line heights, the log of the height over 16 pixels, and the log-odds of light ink on a dark ground.
From version 3 on, three more log-odds follow: that the cell lies in the middle of a piece of writing, which
is one number or phrase from end to end; that a level rule runs through it; and that an upright one does.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from lenet.errors import ModelError
from lenet.inference.runtime import open_session
from lenet.reading.line import Numbers, Plane

LINE, BELOW, SIZE, IS_LIGHT, PIECE, LEVEL_RULE, UPRIGHT_RULE, MAPS = range(8)  # the maps, and their number

# In pixels.
CELL = 4  # the network's stride
BLOCK = 8  # The network takes only sides that are multiples of this.
USUAL_HEIGHT = 16  # of a line whose size map says 0
RIM = 8  # of paper around a picture, so that writing at its edge is seen as any other
OVERLAP = 56  # between two bands of a large picture; it is as far as the network sees
BAND_PIXELS = 1_200_000  # It bounds the memory.
LOWEST_BAND = 4 * OVERLAP  # A lower one would spend most of its work on the overlap.
SMALL_PRINT = 12  # Lower lines are better seen enlarged.
ENLARGED_PIXELS = 6_000_000  # at most, in an enlarged page; it bounds the time
SAMPLE_STEP = 3  # between the pixels that give the paper's grey, which saves sorting them all

LARGEST_ZOOM = 2  # It is one more level of the pyramid, whose sizes halve.
SIZE_REACH = 1  # as the log of a height over the usual one; further sizes are for other levels to see
DOUBTFUL = 3.5  # as log-odds; paper grain seldom gets more
TIGHT_SHARE = 0.55  # of a page's height; beside a line so tall there is no room for another

# In line heights.
TRIMMED = 0.14  # off each end of a piece, so that close ones stay apart
WIDEST_GAP = 3.0  # within a line; a comb's cells are narrower

# The weight of votes is the area of their cells, in square line heights.
LEAST_WEIGHT = 0.08  # of a line; less is a stray vote or two
CHARACTER_WEIGHT = 1.0  # about what one character gathers
FILLING_WEIGHT = CHARACTER_WEIGHT / 2  # of sure votes, before they may show that one line fills a crop


class Votes(NamedTuple):
    """A value in each field for each cell that sees a line. Lengths are in the page's pixels."""

    xs: Numbers
    ys: Numbers  # of the line's middle
    heights: Numbers  # of the line
    lightness: Numbers  # the log-odds of light ink on a dark ground
    weights: Numbers
    odds: Numbers  # the log-odds that a line runs there

    def at(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Votes":
        """The votes that a mask or some indices choose."""
        return Votes(*(field[chosen] for field in self))

    def joined_with(self, others: "Votes") -> "Votes":
        return Votes(*np.hstack([self, others]))


NO_VOTES = Votes(*np.zeros((len(Votes._fields), 0)))
ODDS = Votes._fields.index("odds")  # its row, where the fields are stacked in one array


class Finder:
    def __init__(self, graph: bytes) -> None:
        self._session = open_session(graph)

    def __call__(self, grey: Plane) -> Plane:
        """The maps of a framed picture. A large one goes in bands, which bounds the memory."""
        rows = max(BAND_PIXELS // grey.shape[1] // BLOCK * BLOCK, LOWEST_BAND)
        bands = []
        for top in range(0, len(grey), rows):
            above = min(top, OVERLAP)
            band = grey[top - above : top + rows + OVERLAP]
            (its_maps,) = self._session.run(None, {"grey": band[None, None]})[0]
            bands.append(its_maps[:, above // CELL : (above + rows) // CELL])
        maps: Plane = np.concatenate(bands, 1)
        if not np.isfinite(maps).all():
            raise ModelError("the model is damaged: its front end's maps are not numbers")
        return maps


def framed(level: Image.Image) -> Plane:
    """The picture on a rim of its median grey, with sides that are multiples of BLOCK."""
    pixels = np.asarray(level)
    sample = np.sort(pixels[::SAMPLE_STEP, ::SAMPLE_STEP], axis=None)
    median_grey = sample[len(sample) // 2]
    shape = [math.ceil(side / BLOCK) * BLOCK + 2 * RIM for side in pixels.shape]
    frame = np.full(shape, median_grey, np.float32)
    frame[RIM : RIM + level.height, RIM : RIM + level.width] = pixels
    return frame


def _level_votes(level: Image.Image, pitch: float, finder: Finder) -> Votes:
    """The votes at one size of the page. `pitch` is how many of the page's pixels one of `level` covers."""
    maps = finder(framed(level))
    rows, columns = np.nonzero(maps[LINE] > 0)
    odds, below, size, lightness = maps[:PIECE, rows, columns]
    heights = USUAL_HEIGHT * np.exp(size.clip(-SIZE_REACH, SIZE_REACH))
    xs = (columns + 0.5) * CELL - RIM
    ys = (rows + 0.5) * CELL - RIM + below * heights
    sureness = np.tanh(odds / 2)  # from 0 at even odds to 1
    weights = sureness * (CELL / heights) ** 2
    return Votes(xs * pitch, ys * pitch, heights * pitch, lightness, weights, odds)


def _may_hold_small_print(votes: Votes) -> bool:
    """Whether no line was surely seen, or a small one was."""
    is_nothing_sure = votes.odds.max(initial=0) < DOUBTFUL
    small_weight = votes.weights[votes.heights < SMALL_PRINT].sum()
    return bool(is_nothing_sure or small_weight > LEAST_WEIGHT)


def _is_filled(page: Image.Image, votes: Votes) -> bool:
    """Whether a sure line leaves no room for a smaller one, as in a tight crop."""
    sure = votes.at(votes.odds > DOUBTFUL)
    if sure.weights.sum() < FILLING_WEIGHT:
        return False
    height = sure.heights.mean()
    widest_gap = np.diff([0, *np.sort(sure.xs), page.width]).max()
    return bool(height > page.height * TIGHT_SHARE and widest_gap < WIDEST_GAP * height)


def votes_on(page: Image.Image, finder: Finder) -> Votes:
    """The votes for lines of every size on a page, from the left.

    The page is seen as a pyramid, from its smallest level up. That ends once a line is seen to fill it.
    """
    levels = [page]
    while levels[-1].height >= 2 * SMALL_PRINT:
        levels.append(levels[-1].reduce(2))
    votes = NO_VOTES
    for halvings, level in reversed(list(enumerate(levels))):
        if _is_filled(page, votes):
            break
        votes = votes.joined_with(_level_votes(level, 2**halvings, finder))
    if _may_hold_small_print(votes):
        zoom = min(LARGEST_ZOOM, math.sqrt(ENLARGED_PIXELS / (page.width * page.height)))
        enlarged = ImageOps.scale(page, zoom, Image.Resampling.BICUBIC)
        votes = votes.joined_with(_level_votes(enlarged, 1 / zoom, finder))
    is_on_page = (votes.xs >= 0) & (votes.xs < page.width) & (votes.ys >= 0) & (votes.ys < page.height)
    votes = votes.at(is_on_page)
    return votes.at(votes.xs.argsort())
