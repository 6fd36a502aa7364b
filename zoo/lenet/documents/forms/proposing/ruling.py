"""Finds the ruled boxes and the writing lines of a form, and the print in and around them.

A box has upright *walls* and a level *floor*. A *hole* is any patch of paper that rules enclose.
"""

from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import cv2
import numpy as np

from lenet.documents.ink import Pixels, bar, runs_of, window_of

# As shares of the page's longer side. On A4, 0.01 is 3 mm.
SHORTEST_WALL = 0.013  # of a box that a digit can be written in
SHORTEST_FLOOR = 0.02  # of such a box. The flat top of a letter is shorter.
TALLEST_BOX = 0.14  # A taller one frames a whole section.
SHORTEST_LINE = 0.057  # that is meant to be written on
ROOM_ON_A_LINE = 0.032  # the height of handwriting
FEWEST_WALL_PIXELS = 8  # On a small picture, shorter strokes are mostly letters'.
INK_CONTRAST = 12  # grey levels by which ink is darker than the paper around it

# In lengths of the shortest wall, which the functions here get in pixels as `shortest_wall`.
LOWEST_LETTER = 1 / 3  # A lower blot is a speck.
NARROWEST_BOX = 0.7  # A comb's cells are narrower than they are tall.
SURROUNDINGS = 3  # the side of the paper that ink is compared with: wider than any stroke

# Telling a wall from a tall digit, which is bolder.
BOLDEST_QUANTILE = 0.95  # of the rules' thicknesses. A frame may be bolder than the rules in it.
BOLDER = 1.5  # times the boldest rule's thickness. A scan's unevenness stays within that, plus a pixel.
MOST_BOLD = 0.5  # of a wall's pixels. It is bold only where writing touches it.

# Telling a box from the hole of a large letter.
LEAST_FILL = 0.92  # of the rectangle around a box, which may lean. A round hole fills less.
BAND_WIDTH = 1 / 3  # in a hole's shorter sides: about as wide as the strokes of a bold letter around it
MOST_BAND_INK = 0.42  # of that band around a box. Thin rules leave most of it free.

MOST_NEAR_BOXES = 0.3  # of a writing line's length. It may run into a box at one end.


class Rectangle(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def is_level_with(self, other: "Rectangle") -> bool:
        """Whether its middle lies between the other's top and bottom."""
        return other.top < (self.top + self.bottom) / 2 < other.bottom


@dataclass(frozen=True)
class Place:
    """A place to write in: a box, or the room above a line."""

    box: Rectangle
    ink: Rectangle | None  # the box around what is printed or written in it; None if it is empty


@dataclass(frozen=True)
class Ruling:
    places: list[Place]
    phrases: list[Rectangle]  # of the print outside all places


def _blots(mask: Pixels) -> list[Rectangle]:
    """The box around each connected component of a mask."""
    _, _, stats, _ = cv2.connectedComponentsWithStats(mask)
    components = stats[1:].tolist()  # Label 0 is the paper.
    return [Rectangle(x, y, x + width, y + height) for x, y, width, height, _ in components]


def _without_specks(blots: list[Rectangle], shortest_wall: float) -> list[Rectangle]:
    return [blot for blot in blots if blot.height > LOWEST_LETTER * shortest_wall]


def _box_around(points: Pixels) -> Rectangle:
    x, y, width, height = cv2.boundingRect(points)
    return Rectangle(x, y, x + width, y + height)


def _without_bold_strokes(upright: Pixels, lines: Pixels) -> Pixels:
    """The mask of `upright` strokes without those that are bolder than the long level `lines`.

    Otherwise a tall digit would pass for a wall, and cut its box in two.
    """
    thicknesses = np.diff(runs_of(lines.T.ravel()))  # of each line, in each column of pixels
    if not thicknesses.size:
        return upright
    boldest_rule = np.quantile(thicknesses, BOLDEST_QUANTILE)  # in pixels
    bolder = BOLDER * boldest_rule + 1
    bold = cv2.morphologyEx(upright, cv2.MORPH_OPEN, bar(1, bolder))
    _, labels = cv2.connectedComponents(upright)
    strokes = labels.ravel().astype(int)  # for each pixel, the label of its stroke
    areas = np.bincount(strokes)
    bold_areas = np.bincount(strokes, weights=bold.ravel())
    is_wall = bold_areas < MOST_BOLD * areas
    return upright * is_wall[strokes].reshape(upright.shape)


def _is_a_box(outline: Pixels, shortest_wall: float, tallest: float) -> bool:
    """Whether a hole's outline is a rectangle of a size to write in. The lengths are in pixels."""
    _, _, width, height = cv2.boundingRect(outline)
    _, (leaning_width, leaning_height), _ = cv2.minAreaRect(outline)
    is_rectangle = cv2.contourArea(outline) > LEAST_FILL * leaning_width * leaning_height
    return is_rectangle and shortest_wall < height < tallest and width > NARROWEST_BOX * shortest_wall


def _is_in_a_letter(hole: Rectangle, ink: Pixels) -> bool:
    """Whether the strokes around a hole are bold for its size, as those of a title's o are."""
    band = BAND_WIDTH * min(hole.width, hole.height)
    inner = ink[window_of(hole)]
    outer = ink[window_of(hole, margin=band)]
    ink_in_band = int(np.count_nonzero(outer) - np.count_nonzero(inner))
    return ink_in_band > MOST_BAND_INK * (outer.size - inner.size)


def _outlines_of_holes(rules: Pixels) -> list[Pixels]:
    """The outline of each hole in a mask of rules. It is made convex, since writing may touch a wall."""
    contours, hierarchy = cv2.findContours(rules, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return []
    has_a_parent = hierarchy[0, :, 3] >= 0  # Only the contour of a hole has one.
    return [cv2.convexHull(contour) for contour in compress(contours, has_a_parent)]


def _writing_lines(lines: Pixels, boxes: list[Rectangle], shortest_wall: float, side: int) -> list[Rectangle]:
    """The room above each of the long level `lines` that is no box's edge.

    `side` is the page's longer side, in pixels.
    """
    near_boxes = np.zeros_like(lines)
    for left, top, right, bottom in boxes:
        near_boxes[window_of((left, top - shortest_wall, right, bottom + shortest_wall))] = 1
    rooms = []
    for line in _blots(lines):
        left, top, right, bottom = line
        is_thin = line.height < shortest_wall
        is_the_scans_edge = top < shortest_wall
        is_clear_of_boxes = near_boxes[window_of(line)].mean() < MOST_NEAR_BOXES
        if is_thin and not is_the_scans_edge and is_clear_of_boxes:
            room_top = max(top - round(ROOM_ON_A_LINE * side), 0)
            rooms.append(Rectangle(left, room_top, right, bottom))
    return rooms


def _ink_within(outline: Pixels, ink: Pixels, shortest_wall: float) -> Rectangle | None:
    """The box around the ink in a place, without its walls' ragged edges, and without specks."""
    left, top, right, bottom = _box_around(outline)
    inside: Pixels = np.zeros((bottom - top, right - left), np.uint8)
    cv2.fillConvexPoly(inside, outline - (left, top), (1,))
    inside = cv2.erode(inside, bar(shortest_wall / 2, shortest_wall / 2), borderValue=(0,))
    blots = _without_specks(_blots(ink[top:bottom, left:right] * inside), shortest_wall)
    if not blots:
        return None
    corners = np.add(np.reshape(blots, (-1, 2)), (left, top))
    return _box_around(corners.astype(np.int32))


def _outline_of(box: Rectangle) -> Pixels:
    """A box as an OpenCV contour: the pixels at its four corners."""
    left, top, right, bottom = box
    return np.array([(left, top), (right - 1, top), (right - 1, bottom - 1), (left, bottom - 1)], np.int32)


def _phrases_outside(places: list[Place], ink: Pixels, shortest_wall: float) -> list[Rectangle]:
    """The box of each phrase that is printed outside all places."""
    loose = ink.copy()
    for place in places:
        loose[window_of(place.box, margin=shortest_wall / 2)] = 0
    # Join the words of a phrase. A space is narrower than a box.
    joined = cv2.morphologyEx(loose, cv2.MORPH_CLOSE, bar(3, shortest_wall))
    return _without_specks(_blots(joined), shortest_wall)


def _ink_mask(grey: Pixels, shortest_wall: float) -> Pixels:
    surroundings = int(SURROUNDINGS * shortest_wall) | 1  # OpenCV wants it odd.
    return cv2.adaptiveThreshold(
        grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, surroundings, INK_CONTRAST
    )


def _rule_masks(ink: Pixels, shortest_wall: float, side: int) -> tuple[Pixels, Pixels]:
    """Two masks: that of all floors and walls, and that of the level rules long enough to write on."""
    thick = cv2.dilate(ink, bar(3, 3))  # A scan's rules lean a little.
    floors = cv2.morphologyEx(thick, cv2.MORPH_OPEN, bar(1, SHORTEST_FLOOR * side))
    lines = cv2.morphologyEx(floors, cv2.MORPH_OPEN, bar(1, SHORTEST_LINE * side))
    upright = cv2.morphologyEx(thick, cv2.MORPH_OPEN, bar(shortest_wall, 1))
    walls = _without_bold_strokes(upright, lines)
    rules = cv2.morphologyEx(floors | walls, cv2.MORPH_CLOSE, bar(3, 3))
    return rules, lines


def ruling_of(grey: Pixels) -> Ruling:
    """Finds the places to write in on a form's picture, and the phrases around them."""
    side = max(grey.shape)
    shortest_wall = max(SHORTEST_WALL * side, FEWEST_WALL_PIXELS)
    ink = _ink_mask(grey, shortest_wall)
    rules, lines = _rule_masks(ink, shortest_wall, side)

    outlines = [
        outline
        for outline in _outlines_of_holes(rules)
        if _is_a_box(outline, shortest_wall, TALLEST_BOX * side)
        and not _is_in_a_letter(_box_around(outline), ink)
    ]
    boxes = [_box_around(outline) for outline in outlines]
    outlines += [_outline_of(room) for room in _writing_lines(lines, boxes, shortest_wall, side)]
    places = [Place(_box_around(outline), _ink_within(outline, ink, shortest_wall)) for outline in outlines]
    return Ruling(places, _phrases_outside(places, ink, shortest_wall))
