"""Gathers a page's writing and its rules: from a PDF's own text, and from the finder for all other ink."""

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageOps

from lenet.documents.ink import Blots, Pixels, darkness, window_of
from lenet.documents.writing.mapped import distinct, pieces_in
from lenet.documents.writing.pieces import SURE_ODDS, Piece, lies_on, usual_height
from lenet.documents.writing.rules import Rules
from lenet.errors import ImageError
from lenet.images.page import Numbers, Page
from lenet.models.names import DEFAULT_READER
from lenet.models.opening import open_reader
from lenet.reading.finding.votes import (
    ENLARGED_PIXELS,
    LEVEL_RULE,
    MAPS,
    SMALL_PRINT,
    UPRIGHT_RULE,
    USUAL_HEIGHT,
    Finder,
    framed,
)
from lenet.reading.line import Plane
from lenet.reading.printed.placing import Printed, Window

MAX_PIECES = 20_000
# The finder misses the smallest print, or takes it for larger than it is. So a page is also seen enlarged if
# this share of its pieces is lower than the second of these heights in pixels, by the zoom for their height.
TINY_SHARE, TINY_HEIGHTS, ZOOMS = 0.03, (8.0, 10.5), (2.4, 1.5)
# It is also enlarged if it has so many unseen tiny blots of this darkness, out of 255. Grain is fainter.
FEWEST_UNSEEN_DIGITS, SMALL_PRINT_DARKNESS = 20, 80
UNSEEN_PER_PIECE = 2  # Any page has a stray blot or so for each piece of its writing.
EMPTY_PAGE_LINES = 40  # With no writing to go by, its rules are sought as if a page held so many.
SPECK_ODDS = 2.5 * SURE_ODDS  # Enlarged, the paper's grain can pass for a small character up to these odds.
# In the usual heights of the writing: a stray's longer side, and how far a piece or a rule spreads.
SMALLEST_STRAY, LARGEST_STRAY, SPREAD = 0.3, 6, 0.16
# A wider dark patch than this is a tint and no stray: in those heights, and at least in pixels.
WIDEST_STROKE, LEAST_WIDEST_STROKE = 0.7, 5
STICKING_OUT = 2  # What only sticks out of a rule or a piece must be so many times as long, or is its edge.
RAGGED_EDGE = 3  # pixels that blur adds to a rule's thickness
SMALLEST_HALVED = 3 * SMALL_PRINT  # pixels. Half of a smaller picture has hardly room for a line of writing.


@cache
def _shipped_finder() -> Finder:
    return Finder(open_reader(DEFAULT_READER).frontend)


def page_finder(own: Finder) -> Finder:
    """A reader's own finder, unless that knows only lines, and no pieces or rules."""
    return own if len(own(np.zeros((16, 16), np.float32))) == MAPS else _shipped_finder()


class _Sight(NamedTuple):
    """What the finder made of a picture at one size."""

    pitch: float  # how many of the page's pixels one of `grey` covers
    grey: Plane
    maps: Plane
    pieces: list[Piece]

    @classmethod
    def of(cls, level: Image.Image, pitch: float, finder: Finder) -> "_Sight":
        grey = framed(level)
        maps = finder(grey)
        return cls(pitch, grey, maps, pieces_in(maps, pitch))


def _unseen_tiny_blots(picture: Image.Image, seen: list[Piece]) -> Numbers:
    """The boxes of the dark blots of a tiny digit's size that lie outside these pieces."""
    is_dark = darkness(np.asarray(picture), TINY_HEIGHTS[-1]) > SMALL_PRINT_DARKNESS
    for piece in seen:
        is_dark[window_of(piece.box)] = False
    _, _, stats, _ = cv2.connectedComponentsWithStats(is_dark.view(np.uint8))
    lefts, tops, widths, heights, _ = stats[1:].T  # Label 0 is the paper.
    is_a_digit = (heights > TINY_HEIGHTS[-1] / 2) & (heights < TINY_HEIGHTS[-1]) & (2 * widths > heights)
    return np.column_stack([lefts, tops, lefts + widths, tops + heights])[is_a_digit]


def _enlarged_sight(picture: Image.Image, finder: Finder, height: float) -> _Sight:
    """What the finder makes of the picture, once that is enlarged for print of this height in pixels."""
    wanted = float(np.interp(height, TINY_HEIGHTS, ZOOMS))
    zoom = min(wanted, math.sqrt(ENLARGED_PIXELS / (picture.width * picture.height)))
    return _Sight.of(ImageOps.scale(picture, zoom, Image.Resampling.BICUBIC), 1 / zoom, finder)


def _sights_of(picture: Image.Image, finder: Finder, text_height: float | None) -> list[_Sight]:
    """What the finder makes of the picture at every halving of its size, and enlarged for tiny print."""
    levels = [picture]
    while min(levels[-1].size) >= SMALLEST_HALVED:
        levels.append(levels[-1].reduce(2))
    sights = [_Sight.of(level, 2.0**halvings, finder) for halvings, level in enumerate(levels)]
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


def _doubted_if_a_speck(piece: Piece, usual: float) -> Piece:
    """The piece, made unsure if it is tiny against the `usual` height and the finder was not very sure."""
    is_small = piece.height < usual / 2 and piece.length < usual
    return replace(piece, odds=SURE_ODDS) if is_small and SURE_ODDS < piece.odds < SPECK_ODDS else piece


def _require_few(pieces: list[Piece]) -> None:
    if len(pieces) > MAX_PIECES:
        raise ImageError(f"the page holds more than the limit of {MAX_PIECES:,} pieces of writing; crop it")


@dataclass(frozen=True)
class Survey:
    """All the writing on a page, and its level and upright rules."""

    pieces: list[Piece]
    level: Rules
    upright: Rules
    windows: list[Window]  # in which the finder looked; outside them, a PDF's text and rules are all the ink

    @classmethod
    def of(cls, grey: Image.Image, finder: Finder, printed: Printed | None = None) -> "Survey":
        """Surveys a page. `printed` is its own text, if it has any."""
        printed = printed or Printed.on(Page.of(grey, grey.size))
        pieces = list(map(Piece.of_text, printed.phrases))
        _require_few(pieces)
        text_height = usual_height(pieces) if pieces else None
        parts = [
            cls._of_window(printed.rest_in(window, grey), window, finder, text_height)
            for window in printed.windows
        ]
        level = Rules.in_boxes(printed.level_rules)
        upright = Rules.in_boxes(printed.upright_rules[:, [1, 0, 3, 2]])
        height = text_height or USUAL_HEIGHT
        return cls(
            pieces + [piece for part in parts for piece in part.pieces],
            Rules.together([level.firm(upright, height), *(part.level for part in parts)]),
            Rules.together([upright.firm(level, height), *(part.upright for part in parts)]),
            printed.windows,
        )

    @classmethod
    def _of_window(
        cls, picture: Image.Image, window: Window, finder: Finder, text_height: float | None
    ) -> "Survey":
        """Surveys the `picture` of one window with the finder. The places are those on the whole page."""
        sights = _sights_of(picture, finder, text_height)
        seen = [piece for sight in sights for piece in sight.pieces]
        _require_few(seen)
        pieces = distinct(seen)
        pieces = [piece for piece in pieces if 0 < piece.x < picture.width and 0 < piece.y < picture.height]
        height = usual_height(pieces, text_height or max(picture.size) / EMPTY_PAGE_LINES)
        # The rules come from the size at which the writing is nearest to the height that the finder knows.
        best = min(sights, key=lambda sight: abs(math.log(height / sight.pitch / USUAL_HEIGHT)))
        level = Rules.in_map(best.maps[LEVEL_RULE], best.grey, best.pitch)
        upright = Rules.in_map(best.maps[UPRIGHT_RULE].T, best.grey.T, best.pitch)
        left, top, _, _ = window
        return cls(
            [_doubted_if_a_speck(piece, height).moved(left, top) for piece in pieces],
            level.firm(upright, height).moved(left, top),
            upright.firm(level, height).moved(top, left),
            [window],
        )

    def explained(self, shape: tuple[int, ...], height: float) -> Pixels:
        """The mask of the pixels that need no search for stray ink.

        These are the pieces and rules, with some room around them, and all that lies outside the windows.
        `height` is that of the usual writing, and sets the room around a rule.
        """
        mask = np.ones(shape, np.uint8)
        for left, top, right, bottom in self.windows:
            mask[top:bottom, left:right] = 0
        for piece in self.pieces:
            room = SPREAD * piece.height * np.array([-1, -2, 1, 2])  # more above and below, for tails
            left, top, right, bottom = (max(round(edge), 0) for edge in piece.box + room)
            mask[top:bottom, left:right] = 1
        # A rule's ends are (along, across). That is (x, y) for a level one; an upright one's are swapped.
        ends = np.concatenate([self.level.end_points(), self.upright.end_points()[..., ::-1]])
        thickness = round(2 * SPREAD * height) + RAGGED_EDGE
        cv2.polylines(mask, list(ends.round().astype(np.int32)), False, (1,), thickness)
        return mask > 0


def strays_in(grey: Pixels, explained: Pixels, height: float) -> list[Piece]:
    """The blots that the finder took for nothing, such as a dash, a tick or very faint pencil."""
    all_ink = Blots.of(darkness(grey, max(WIDEST_STROKE * height, LEAST_WIDEST_STROKE)), height)
    strays = Blots.within(all_ink.dark, (all_ink.labels > 0) & ~explained)
    parents = np.zeros(len(strays.areas) + 1, int)  # for each stray's label, that of the blot it is a part of
    parents[strays.labels] = all_ink.labels
    sticks_out = strays.areas < all_ink.areas[parents[1:] - 1] / 2
    sides = np.maximum(strays.widths, strays.heights) / height
    is_stray = (sides > np.where(sticks_out, STICKING_OUT, 1) * SMALLEST_STRAY) & (sides < LARGEST_STRAY)
    pieces = []
    for left, top, right, bottom in strays.boxes[is_stray].tolist():
        is_flat = bottom - top < height / 2  # A dash is read as if it stood in a line of the usual height.
        pieces.append(Piece(left, right, (top + bottom) / 2, height if is_flat else bottom - top))
    return pieces
