"""Shows a page to the finder at several sizes, since it knows writing of about one height only."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageOps

from lenet.documents.ink import darkness, window_of
from lenet.documents.writing.mapped import pieces_in
from lenet.documents.writing.pieces import Piece, lies_on
from lenet.images.page import Numbers
from lenet.reading.finding.votes import ENLARGED_PIXELS, SMALL_PRINT, Finder, framed
from lenet.reading.line import Plane


class Sight(NamedTuple):
    """What the finder made of a picture at one size."""

    pitch: float  # how many of the page's pixels one of `grey` covers
    grey: Plane
    maps: Plane
    pieces: list[Piece]

    @classmethod
    def of(cls, level: Image.Image, pitch: float, finder: Finder) -> "Sight":
        grey = framed(level)
        maps = finder(grey)
        return cls(pitch, grey, maps, pieces_in(maps, pitch))


# In pixels: the least and the most that tiny print measures. The finder misses it, or takes it for larger.
TINY_HEIGHTS = (8.0, 10.5)
SMALL_PRINT_DARKNESS = 80  # out of 255. Grain is fainter.


def _unseen_tiny_blots(picture: Image.Image, seen: list[Piece]) -> Numbers:
    """The boxes of the dark blots of a tiny digit's size that lie outside these pieces."""
    is_dark = darkness(np.asarray(picture), TINY_HEIGHTS[-1]) > SMALL_PRINT_DARKNESS
    for piece in seen:
        is_dark[window_of(piece.box)] = False
    _, _, stats, _ = cv2.connectedComponentsWithStats(is_dark.view(np.uint8))
    lefts, tops, widths, heights, _ = stats[1:].T  # Label 0 is the paper.
    is_a_digit = (heights > TINY_HEIGHTS[-1] / 2) & (heights < TINY_HEIGHTS[-1]) & (2 * widths > heights)
    return np.column_stack([lefts, tops, lefts + widths, tops + heights])[is_a_digit]


ZOOMS = (2.4, 1.5)  # They bring each of the TINY_HEIGHTS to a size that the finder knows.


def _enlarged_sight(picture: Image.Image, finder: Finder, height: float) -> Sight:
    """What the finder makes of the picture, once that is enlarged for print of this height in pixels."""
    wanted = float(np.interp(height, TINY_HEIGHTS, ZOOMS))
    zoom = min(wanted, math.sqrt(ENLARGED_PIXELS / (picture.width * picture.height)))
    return Sight.of(ImageOps.scale(picture, zoom, Image.Resampling.BICUBIC), 1 / zoom, finder)


SMALLEST_HALVED = 3 * SMALL_PRINT  # pixels. Half of a smaller picture has hardly room for a line of writing.
TINY_SHARE = 0.03  # of a page's pieces. If so many are tiny, the finder has likely missed others.
# Counts of tiny blots outside all pieces. Any page has a few, and a stray one or so for each of its pieces.
FEWEST_UNSEEN_DIGITS, UNSEEN_PER_PIECE = 20, 2


def sights_of(picture: Image.Image, finder: Finder, text_height: float | None) -> list[Sight]:
    """What the finder makes of the picture at every halving of its size, and enlarged if it has tiny print.

    `text_height` is that of a PDF's own text on the page, which stands in if the finder sees nothing.
    """
    levels = [picture]
    while min(levels[-1].size) >= SMALLEST_HALVED:
        levels.append(levels[-1].reduce(2))
    sights = [Sight.of(level, 2.0**halvings, finder) for halvings, level in enumerate(levels)]
    heights = [piece.height for sight in sights for piece in sight.pieces if piece.is_sure]
    if text_height and not heights:
        heights = [text_height]
    tiny = [height for height in heights if height < TINY_HEIGHTS[-1]]
    if len(tiny) >= TINY_SHARE * len(heights):
        tiny_height = float(np.median(tiny)) if tiny else 0  # Where nothing was seen, the zoom is greatest.
        return [*sights, _enlarged_sight(picture, finder, tiny_height)]

    # Only the full size counts as having seen them: from afar, a block of small print passes for one piece.
    blots = _unseen_tiny_blots(picture, sights[0].pieces)
    if len(blots) < max(FEWEST_UNSEEN_DIGITS, UNSEEN_PER_PIECE * len(heights)):
        return sights
    enlarged = _enlarged_sight(picture, finder, TINY_HEIGHTS[0])
    newly_seen = [piece for piece in enlarged.pieces if lies_on(blots, piece)]
    return [*sights, enlarged._replace(pieces=newly_seen)]
