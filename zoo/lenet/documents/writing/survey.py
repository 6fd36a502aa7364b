"""Shows a page to the finder at every size, and gathers its writing, its rules and any ink beside them."""

import math
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageOps

from lenet.documents.ink import Blots, Pixels, darkness
from lenet.documents.writing.pieces import SURE, Piece, distinct, pieces_in, usual_height
from lenet.documents.writing.rules import Rules
from lenet.errors import ImageError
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

MAX_PIECES = 20_000
TINY, TINY_SHARE, ZOOMS = 10.5, 0.03, (2.4, 1.5)  # So much writing so low is looked at again, enlarged.
EMPTY_PAGE_LINES = 40  # With no writing to go by, its rules are sought as if a page held so many.
# In the usual heights of the writing: a stray's longer side, and how far a piece or a rule spreads.
SMALLEST_STRAY, LARGEST_STRAY, SPREAD = 0.3, 6, 0.16


@cache
def _shipped_finder() -> Finder:
    return Finder(open_reader(DEFAULT_READER).frontend)


def page_finder(own: Finder) -> Finder:
    """A reader's own, unless that knows only lines."""
    return own if len(own(np.zeros((16, 16), np.float32))) == MAPS else _shipped_finder()


def _is_a_speck(piece: Piece, usual: float) -> bool:
    """Enlarged, the paper's grain can pass for a small character."""
    return piece.height < usual / 2 and piece.length < usual and SURE < piece.odds < 2.5 * SURE


@dataclass(frozen=True)
class Survey:
    pieces: list[Piece]
    level: Rules
    upright: Rules

    @classmethod
    def of(cls, page: Image.Image, finder: Finder) -> "Survey":
        levels = [page]
        while min(levels[-1].size) >= 3 * SMALL_PRINT:
            levels.append(levels[-1].reduce(2))
        greys = {2.0**halvings: level for halvings, level in enumerate(levels)}
        maps = {pitch: finder(framed(level)) for pitch, level in greys.items()}
        seen = [piece for pitch, each in maps.items() for piece in pieces_in(each, pitch)]
        sure = [each.height for each in seen if each.is_sure]
        if len(tiny := [each for each in sure if each < TINY]) >= TINY_SHARE * len(sure):
            # The finder takes the smallest print for larger than it is, or misses it.
            wanted = np.interp(np.median(tiny or [0]), (TINY - 2.5, TINY), ZOOMS)
            zoom = min(float(wanted), math.sqrt(ENLARGED_PIXELS / (page.width * page.height)))
            greys[1 / zoom] = ImageOps.scale(page, zoom, Image.Resampling.BICUBIC)
            maps[1 / zoom] = finder(framed(greys[1 / zoom]))
            seen += pieces_in(maps[1 / zoom], 1 / zoom)
        if len(seen) > MAX_PIECES:
            raise ImageError(
                f"the page holds more than the limit of {MAX_PIECES:,} pieces of writing; crop it"
            )
        pieces = [each for each in distinct(seen) if 0 < each.x < page.width and 0 < each.y < page.height]
        height = usual_height(pieces, max(page.size) / EMPTY_PAGE_LINES)
        pitch = min(maps, key=lambda each: abs(math.log(height / each / USUAL_HEIGHT)))
        level = Rules.in_map(maps[pitch][LEVEL_RULE], grey := framed(greys[pitch]), pitch)
        upright = Rules.in_map(maps[pitch][UPRIGHT_RULE].T, grey.T, pitch)
        pieces = [replace(each, odds=SURE) if _is_a_speck(each, height) else each for each in pieces]
        return cls(pieces, level.firm(upright, height), upright.firm(level, height))

    def explained(self, shape: tuple[int, ...], height: float) -> Pixels:
        """The mask of its pieces and rules."""
        mask = np.zeros(shape, np.uint8)
        for piece in self.pieces:
            left, top, right, bottom = np.add(piece.box, SPREAD * piece.height * np.array([-1, -2, 1, 2]))
            mask[max(round(top), 0) : round(bottom), max(round(left), 0) : round(right)] = 1
        for rules, way in ((self.level, 1), (self.upright, -1)):
            ends = np.array([(along, rules.at(along))[::way] for along in (rules.starts, rules.ends)])
            lines = list(np.ascontiguousarray(ends.transpose(2, 0, 1)).round().astype(np.int32))
            cv2.polylines(mask, lines, False, (1,), round(2 * SPREAD * height) + 3)
        return mask > 0


def strays_in(grey: Pixels, explained: Pixels, height: float) -> list[Piece]:
    """Blots that the finder took for nothing, such as a dash, a tick or very faint pencil."""
    whole = Blots.of(darkness(grey, max(0.7 * height, 5)), height)
    blots = Blots.within(whole.dark, (whole.labels > 0) & ~explained)
    # What sticks out of a rule or a piece must be longer, or it is their own ragged edge.
    wholes = np.zeros(len(blots.areas) + 1, int)
    wholes[blots.labels] = whole.labels
    sticks_out = blots.areas < whole.areas[wholes[1:] - 1] / 2
    sides = np.maximum(blots.widths, blots.heights) / height
    is_stray = (sides > SMALLEST_STRAY * (1 + sticks_out)) & (sides < LARGEST_STRAY)
    return [
        Piece(left, right, (top + bottom) / 2, max(bottom - top, height * (bottom - top < height / 2)))
        for left, top, right, bottom in blots.boxes[is_stray].tolist()
    ]
