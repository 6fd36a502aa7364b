"""Gathers a page's writing and its rules: from a PDF's own text, and from the finder for all other ink."""

import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from PIL import Image

from lenet.documents.writing.mapped import distinct, rules_in
from lenet.documents.writing.pieces import SURE_ODDS, Piece, usual_height
from lenet.documents.writing.rules import Rules
from lenet.documents.writing.sights import sights_of
from lenet.errors import ImageError
from lenet.images.page import Page
from lenet.models.names import DEFAULT_READER
from lenet.models.opening import open_reader
from lenet.reading.finding.votes import LEVEL_RULE, MAPS, UPRIGHT_RULE, USUAL_HEIGHT, Finder
from lenet.reading.printed.placing import Printed, Window

MAX_PIECES = 20_000
EMPTY_PAGE_LINES = 40  # With no writing to go by, its rules are sought as if a page held so many.
SPECK_ODDS = 2.5 * SURE_ODDS  # Enlarged, the paper's grain can pass for a small character up to these odds.


@cache
def _shipped_finder() -> Finder:
    return Finder(open_reader(DEFAULT_READER).frontend)


def page_finder(own: Finder) -> Finder:
    """A reader's own finder, unless that knows only lines, and no pieces or rules."""
    return own if len(own(np.zeros((16, 16), np.float32))) == MAPS else _shipped_finder()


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
        upright = Rules.in_boxes(printed.upright_rules[:, [1, 0, 3, 2]])  # with x and y swapped
        height = text_height or USUAL_HEIGHT
        return cls(
            pieces + [piece for part in parts for piece in part.pieces],
            Rules.together([level.without_lone_strokes(upright, height), *(part.level for part in parts)]),
            Rules.together([upright.without_lone_strokes(level, height), *(part.upright for part in parts)]),
            printed.windows,
        )

    @classmethod
    def _of_window(
        cls, picture: Image.Image, window: Window, finder: Finder, text_height: float | None
    ) -> "Survey":
        """Surveys the `picture` of one window with the finder. The places are those on the whole page."""
        sights = sights_of(picture, finder, text_height)
        seen = [piece for sight in sights for piece in sight.pieces]
        _require_few(seen)
        pieces = distinct(seen)
        pieces = [piece for piece in pieces if 0 < piece.x < picture.width and 0 < piece.y < picture.height]
        height = usual_height(pieces, text_height or max(picture.size) / EMPTY_PAGE_LINES)
        # The rules come from the size at which the writing is nearest to the height that the finder knows.
        best = min(sights, key=lambda sight: abs(math.log(height / sight.pitch / USUAL_HEIGHT)))
        level = rules_in(best.maps[LEVEL_RULE], best.grey, best.pitch)
        upright = rules_in(best.maps[UPRIGHT_RULE].T, best.grey.T, best.pitch)
        left, top, _, _ = window
        return cls(
            [_doubted_if_a_speck(piece, height).moved(left, top) for piece in pieces],
            level.without_lone_strokes(upright, height).moved(left, top),
            upright.without_lone_strokes(level, height).moved(top, left),
            [window],
        )
