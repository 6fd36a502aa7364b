"""Finds the white spaces within a piece, from a PDF's own text or from the pixels."""

from itertools import pairwise

import numpy as np
from PIL import Image

from lenet.documents.geometry import Span
from lenet.documents.ink import runs_of
from lenet.documents.writing.pieces import Piece

# In heights of the piece. A space between digits leaves 0.45 or more, and only a narrow 1 comes near that.
NARROWEST_SPACE = 0.35
# As a share of the piece's height, from its top. A point or a comma lies below this, and a minus above.
ABOVE_A_COMMA = 2 / 3


def _spaces_in_pixels(piece: Piece, page: Image.Image) -> list[Span]:
    """The wide white stretches between two tall characters of the piece.

    A fixed-width font leaves as much white beside a point or a comma, but that is no space.
    """
    left, top, right, bottom = np.clip(piece.box, 0, page.size * 2).round().astype(int).tolist()
    grey = np.asarray(page.crop((left, top, right, bottom)), float)
    if not grey.size:
        return []
    if piece.is_light:
        grey = 255 - grey
    is_ink = grey < (grey.min() + grey.max()) / 2
    is_tall = is_ink[: round(ABOVE_A_COMMA * len(is_ink))].any(0)  # for each column of pixels

    spaces = []
    characters = runs_of(is_ink.any(0)).tolist()
    for (before, start), (end, after) in pairwise(characters):
        is_wide = end - start >= NARROWEST_SPACE * piece.height
        if is_wide and is_tall[before:start].any() and is_tall[end:after].any():
            spaces.append((left + start, left + end))
    return spaces


def spaces_in(piece: Piece, page: Image.Image) -> list[Span]:
    """The xs at which each space between its characters starts and ends."""
    phrase = piece.phrase
    if phrase is None:
        return _spaces_in_pixels(piece, page)
    boxes = phrase.boxes[[character.isspace() for character in phrase.text]]
    return [(left, right) for left, _, right, _ in boxes.tolist()]
