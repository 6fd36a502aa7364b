"""Asks a reader's front end where lines of writing run, at every size of a page.

For each cell of 4x4 pixels it gives the log-odds that the middle of a line runs there, the way down to that
middle in line heights, the log of the height over 16 pixels, and the log-odds of light ink on a dark ground.
From version 3 on, three more log-odds follow: that the cell lies in the middle of a piece of writing, which
is one number or phrase from end to end; that a level rule runs through it; and that an upright one does.
"""

import math

import numpy as np
from PIL import Image, ImageOps

from lenet.errors import ModelError
from lenet.inference.runtime import open_session
from lenet.reading.line import Numbers, Plane

CELL, USUAL_HEIGHT, RIM = 4, 16, 8
BAND_PIXELS, OVERLAP = 1_200_000, 56  # The overlap is as far as the network sees.
LINE, BELOW, SIZE, IS_LIGHT, PIECE, LEVEL_RULE, UPRIGHT_RULE, MAPS = range(8)
TRIMMED = 0.14  # off each end of a piece, in line heights, so that close ones stay apart
SMALL_PRINT, ENLARGED_PIXELS = 12, 6_000_000  # Lower lines are better seen enlarged.
WEIGHT, ODDS = 4, 5  # rows of the votes
DOUBTFUL = 3.5  # as log-odds; paper grain seldom gets more
TIGHT_SHARE = 0.55  # Of a page's height. Beside a line so tall there is no room for another.
WIDEST_GAP = 3.0  # within a line, in its heights; a comb's cells are narrower
# The weight of votes is the area of their cells, in square line heights.
LEAST_WEIGHT, CHARACTER_WEIGHT = 0.08, 1.0


class Finder:
    def __init__(self, graph: bytes) -> None:
        self._session = open_session(graph)

    def __call__(self, grey: Plane) -> Plane:
        """The maps of a framed picture. A large one goes in bands, which bounds the memory."""
        rows = max(BAND_PIXELS // grey.shape[1] // 8 * 8, 4 * OVERLAP)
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
    """The picture on a rim of its median grey, with sides that are multiples of 8."""
    pixels = np.asarray(level)
    sample = np.sort(pixels[::3, ::3], axis=None)
    frame = np.full(
        [-(-side // 8) * 8 + 2 * RIM for side in pixels.shape], sample[len(sample) // 2], np.float32
    )
    frame[RIM : RIM + level.height, RIM : RIM + level.width] = pixels
    return frame


def _level_votes(level: Image.Image, pitch: float, finder: Finder) -> Numbers:
    """The votes at one size of the page. `pitch` is how many of the page's pixels one of `level` covers."""
    maps = finder(framed(level))
    rows, columns = np.nonzero(maps[LINE] > 0)
    odds, below, size, lightness = maps[:PIECE, rows, columns]
    height = USUAL_HEIGHT * np.exp(size.clip(-1, 1))
    xs, ys = (columns + 0.5) * CELL - RIM, (rows + 0.5) * CELL - RIM + below * height
    weight = np.tanh(odds / 2) * (CELL / height) ** 2
    return np.array([xs * pitch, ys * pitch, height * pitch, lightness, weight, odds])


def _may_hold_small_print(votes: Numbers) -> bool:
    _, _, heights, _, weights, odds = votes
    return bool(odds.max(initial=0) < DOUBTFUL or weights[heights < SMALL_PRINT].sum() > LEAST_WEIGHT)


def _is_filled(page: Image.Image, votes: Numbers) -> bool:
    """Whether a sure line leaves no room for a smaller one, as in a tight crop."""
    xs, _, heights, _, weights, _ = votes[:, votes[ODDS] > DOUBTFUL]
    if weights.sum() < CHARACTER_WEIGHT / 2:
        return False
    height, widest_gap = heights.mean(), np.diff([0, *np.sort(xs), page.width]).max()
    return bool(height > page.height * TIGHT_SHARE and widest_gap < WIDEST_GAP * height)


def votes_on(page: Image.Image, finder: Finder) -> Numbers:
    """A column for each cell that sees a line, from the left: x, y, height, lightness, weight and odds."""
    levels, votes = [page], np.zeros((6, 0))
    while levels[-1].height >= 2 * SMALL_PRINT:
        levels.append(levels[-1].reduce(2))
    for halvings, level in reversed(list(enumerate(levels))):
        if _is_filled(page, votes):
            break
        votes = np.hstack([votes, _level_votes(level, 2**halvings, finder)])
    if _may_hold_small_print(votes):
        zoom = min(2, math.sqrt(ENLARGED_PIXELS / (page.width * page.height)))
        enlarged = ImageOps.scale(page, zoom, Image.Resampling.BICUBIC)
        votes = np.hstack([votes, _level_votes(enlarged, 1 / zoom, finder)])
    xs, ys = votes[:2]
    votes = votes[:, (xs >= 0) & (xs < page.width) & (ys >= 0) & (ys < page.height)]
    return votes[:, votes[0].argsort()]
