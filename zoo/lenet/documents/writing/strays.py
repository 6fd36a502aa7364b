"""Finds stray ink: what the finder took for neither writing nor a rule, as a dash or very faint pencil."""

import cv2
import numpy as np

from lenet.documents.ink import Blots, Pixels, darkness
from lenet.documents.writing.pieces import Piece
from lenet.documents.writing.survey import Survey

SPREAD = 0.16  # in heights of the writing: how far the ink of a piece or a rule reaches past its box
RAGGED_EDGE = 3  # pixels that blur adds to a rule's thickness


def mask_of_known_ink(survey: Survey, shape: tuple[int, ...], height: float) -> Pixels:
    """The pixels in which no stray can lie: the survey's pieces and rules, with some room around them.

    All outside its windows counts too, since a PDF's text and rules are the only ink there.
    `shape` is the page's, and `height` that of its usual writing.
    """
    mask = np.ones(shape, np.uint8)
    for left, top, right, bottom in survey.windows:
        mask[top:bottom, left:right] = 0
    for piece in survey.pieces:
        room = SPREAD * piece.height * np.array([-1, -2, 1, 2])  # more above and below, for tails
        left, top, right, bottom = (max(round(edge), 0) for edge in piece.box + room)
        mask[top:bottom, left:right] = 1
    # A rule's ends are (along, across). That is (x, y) for a level one; an upright one's are swapped.
    ends = np.concatenate([survey.level.end_points(), survey.upright.end_points()[..., ::-1]])
    thickness = round(2 * SPREAD * height) + RAGGED_EDGE
    cv2.polylines(mask, list(ends.round().astype(np.int32)), False, (1,), thickness)
    return mask > 0


def _are_offshoots(strays: Blots, all_ink: Blots) -> Pixels:
    """For each stray, whether it is the smaller part of a blot whose rest is known ink."""
    whole_labels = np.zeros(len(strays.areas) + 1, int)  # for each stray's label, that of its whole blot
    whole_labels[strays.labels] = all_ink.labels
    whole_areas = all_ink.areas[whole_labels[1:] - 1]
    return np.asarray(strays.areas < whole_areas / 2)


# A wider dark patch than this is a tint and no stray: in heights of the writing, and at least in pixels.
WIDEST_STROKE, LEAST_WIDEST_STROKE = 0.7, 5
# In heights of the writing, for a stray's longer side. A shorter one is a speck, and a longer one a drawing.
SMALLEST_STRAY, LARGEST_STRAY = 0.3, 6
STICKING_OUT = 2  # What only sticks out of a rule or a piece must be so many times as long, or is its edge.


def strays_in(grey: Pixels, is_known: Pixels, height: float) -> list[Piece]:
    """An unsure piece for each blot of the picture that lies outside the mask `is_known`."""
    all_ink = Blots.of(darkness(grey, max(WIDEST_STROKE * height, LEAST_WIDEST_STROKE)), height)
    strays = Blots.within(all_ink.dark, (all_ink.labels > 0) & ~is_known)
    longer_sides = np.maximum(strays.widths, strays.heights) / height
    least_sides = np.where(_are_offshoots(strays, all_ink), STICKING_OUT, 1) * SMALLEST_STRAY
    is_stray = (longer_sides > least_sides) & (longer_sides < LARGEST_STRAY)
    pieces = []
    for left, top, right, bottom in strays.boxes[is_stray].tolist():
        is_flat = bottom - top < height / 2  # A dash is read as if it stood in a line of the usual height.
        pieces.append(Piece(left, right, (top + bottom) / 2, height if is_flat else bottom - top))
    return pieces
