"""Finds the ruled boxes and the writing lines of a form, and the print in and around them."""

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

# In lengths of the shortest wall, which the functions here get in pixels as `wall`.
LOWEST_LETTER = 1 / 3  # A lower blot is a speck.
NARROWEST_BOX = 0.7  # A comb's cells are narrower than they are tall.
SURROUNDINGS = 3  # the side of the paper that ink is compared with: wider than any stroke

BOLDEST_QUANTILE = 0.95  # of the rules' thicknesses. A frame may be bolder than the rules in it.
BOLDER = 1.5  # against the boldest rule. Less than that and a pixel is a scan's unevenness.
MOST_BOLD = 0.5  # of a wall's pixels. It is bold only where writing touches it.
LEAST_FILL = 0.92  # of the rectangle around a box, which may lean. A round hole fills less.
BAND_WIDTH = 1 / 3  # in a hole's shorter sides: about as wide as the strokes of a bold letter around it
MOST_BAND_INK = 0.42  # of that band around a box. Thin rules leave most of it free.
MOST_SHARED = 0.3  # of a writing line's length. It may run into a box at one end.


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
    """A box, or the room above a line."""

    box: Rectangle
    ink: Rectangle | None  # around what is printed or written in it


@dataclass(frozen=True)
class Ruling:
    places: list[Place]
    phrases: list[Rectangle]  # of the print outside all places


def _blots(mask: Pixels) -> list[Rectangle]:
    statistics = cv2.connectedComponentsWithStats(mask)[2][1:, :4].tolist()
    return [Rectangle(x, y, x + width, y + height) for x, y, width, height in statistics]


def _without_specks(blots: list[Rectangle], wall: float) -> list[Rectangle]:
    return [blot for blot in blots if blot.height > LOWEST_LETTER * wall]


def _box_around(points: Pixels) -> Rectangle:
    x, y, width, height = cv2.boundingRect(points)
    return Rectangle(x, y, x + width, y + height)


def _without_bold_strokes(upright: Pixels, lines: Pixels) -> Pixels:
    """Drops strokes that are bolder than the long level rules, so that a tall digit cuts no box in two."""
    thicknesses = np.diff(runs_of(lines.T.ravel()))
    if not thicknesses.size:
        return upright
    boldest_rule = np.quantile(thicknesses, BOLDEST_QUANTILE)  # in pixels
    bolder = BOLDER * boldest_rule + 1
    bold = cv2.morphologyEx(upright, cv2.MORPH_OPEN, bar(1, bolder))
    strokes = cv2.connectedComponents(upright)[1].ravel().astype(int)
    is_wall = np.bincount(strokes, bold.ravel()) < MOST_BOLD * np.bincount(strokes)
    return upright * is_wall[strokes].reshape(upright.shape)


def _is_a_box(outline: Pixels, wall: float, tallest: float) -> bool:
    _, _, width, height = cv2.boundingRect(outline)
    leaning_width, leaning_height = cv2.minAreaRect(outline)[1]
    is_rectangle = cv2.contourArea(outline) > LEAST_FILL * leaning_width * leaning_height
    return is_rectangle and wall < height < tallest and width > NARROWEST_BOX * wall


def _is_in_a_letter(hole: Rectangle, ink: Pixels) -> bool:
    """Whether the strokes around a hole are bold for its size, as those of a title's o are."""
    band = BAND_WIDTH * min(hole.width, hole.height)
    inner = ink[window_of(hole)]
    outer = ink[window_of(hole, margin=band)]
    ink_in_band = int(np.count_nonzero(outer) - np.count_nonzero(inner))
    return ink_in_band > MOST_BAND_INK * (outer.size - inner.size)


def _outlines_of_holes(rules: Pixels) -> list[Pixels]:
    """The outline of each patch that rules enclose. It is made convex, since writing may touch a wall."""
    contours, links = cv2.findContours(rules, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return []
    has_a_parent = links[0, :, 3] >= 0
    return [cv2.convexHull(contour) for contour in compress(contours, has_a_parent)]


def _writing_lines(lines: Pixels, boxes: list[Rectangle], wall: float, side: int) -> list[Rectangle]:
    """The room above each long level rule that is no box's edge."""
    near_boxes = np.zeros_like(lines)
    for left, top, right, bottom in boxes:
        near_boxes[window_of((left, top - wall, right, bottom + wall))] = 1
    rooms = []
    for line in _blots(lines):
        left, top, right, bottom = line
        is_thin = line.height < wall
        is_the_scans_edge = top < wall
        if is_thin and not is_the_scans_edge and near_boxes[window_of(line)].mean() < MOST_SHARED:
            rooms.append(Rectangle(left, max(top - round(ROOM_ON_A_LINE * side), 0), right, bottom))
    return rooms


def _ink_within(outline: Pixels, ink: Pixels, wall: float) -> Rectangle | None:
    """The box around the ink in a place, without its walls' ragged edges, and without specks."""
    left, top, right, bottom = _box_around(outline)
    inside: Pixels = np.zeros((bottom - top, right - left), np.uint8)
    cv2.fillConvexPoly(inside, outline - (left, top), (1,))
    inside = cv2.erode(inside, bar(wall / 2, wall / 2), borderValue=(0,))
    blots = _without_specks(_blots(ink[top:bottom, left:right] * inside), wall)
    if not blots:
        return None
    corners = np.add(np.reshape(blots, (-1, 2)), (left, top))
    return _box_around(corners.astype(np.int32))


def _outline_of(box: Rectangle) -> Pixels:
    """The pixels at its corners."""
    left, top, right, bottom = box
    return np.array([(left, top), (right - 1, top), (right - 1, bottom - 1), (left, bottom - 1)], np.int32)


def _phrases_outside(places: list[Place], ink: Pixels, wall: float) -> list[Rectangle]:
    """The box of each phrase that is printed outside all places."""
    loose = ink.copy()
    for place in places:
        loose[window_of(place.box, margin=wall / 2)] = 0
    joined = cv2.morphologyEx(loose, cv2.MORPH_CLOSE, bar(3, wall))  # A space is narrower than a box.
    return _without_specks(_blots(joined), wall)


def ruling_of(grey: Pixels) -> Ruling:
    """The places to write in on a form's picture, and the phrases around them."""
    side = max(grey.shape)
    wall = max(SHORTEST_WALL * side, FEWEST_WALL_PIXELS)
    surroundings = int(SURROUNDINGS * wall) | 1  # OpenCV wants it odd.
    ink = cv2.adaptiveThreshold(
        grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, surroundings, INK_CONTRAST
    )
    thick = cv2.dilate(ink, bar(3, 3))  # A scan's rules lean a little.
    level = cv2.morphologyEx(thick, cv2.MORPH_OPEN, bar(1, SHORTEST_FLOOR * side))
    lines = cv2.morphologyEx(level, cv2.MORPH_OPEN, bar(1, SHORTEST_LINE * side))
    upright = cv2.morphologyEx(thick, cv2.MORPH_OPEN, bar(wall, 1))
    walls = _without_bold_strokes(upright, lines)
    rules = cv2.morphologyEx(level | walls, cv2.MORPH_CLOSE, bar(3, 3))

    outlines = [
        outline
        for outline in _outlines_of_holes(rules)
        if _is_a_box(outline, wall, TALLEST_BOX * side) and not _is_in_a_letter(_box_around(outline), ink)
    ]
    boxes = [_box_around(outline) for outline in outlines]
    outlines += [_outline_of(room) for room in _writing_lines(lines, boxes, wall, side)]
    places = [Place(_box_around(outline), _ink_within(outline, ink, wall)) for outline in outlines]
    return Ruling(places, _phrases_outside(places, ink, wall))
