"""Lays a page over a form's image, and tells whether it is that form at all.

Both are shrunk to a sketch. Matching corners give the perspective, and matching tiles then give the curl.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from lenet.documents.forms.curl import Curl
from lenet.documents.forms.tiles import Tiles
from lenet.documents.ink import Pixels, bar, darkness, unit_of
from lenet.documents.warping import warped
from lenet.errors import UsageError
from lenet.images.page import Box, Mapping, Numbers, Page

SKETCH_PIXELS = 900_000  # Ordinary print still shows its corners at this size.
MOST_CORNERS = 3000  # Matching takes time by the square of this.
FEWEST_MATCHES = 10  # of corners. Four fix a perspective, and a few more agree by chance.
MOST_COPIES = 16  # of the form on one page. Each would then be too small to read.
FURTHER_COPY_SHARE = 0.25  # of the first copy's matches. Fewer are chance, or a sheet that peeks out beneath.
CORNER_SLACK = 6.0  # pixels of a sketch by which a matched corner may lie off, as the sheet may be bent
# In units, which are hundredths of the sketch's side: a tile's side, and how far it may have shifted.
CURL_TILE, CURL_REACH = 10, 1.6
PRINT_TILE, PRINT_REACH = 5, 0.35
CURL_TILE_INK, PRINT_TILE_INK = 40, 25  # pixels. With less, a tile holds no whole letter.
SHORTEST_RULE = 4  # units. No letter has so long a stroke.
ALIKE = 0.6  # the correlation of a tile with its own print on a worn photo
MOST_UNLIKE = 0.2  # of the print's ink. Stamps, signatures and folds spoil some.
WIDEST_STROKE = 3  # units. A wider dark patch is a tint or a shadow.
# Both are under ORB's defaults, as a form's print may be faint and near its edge: in pixels, and grey levels.
CORNER_MARGIN, CORNER_CONTRAST = 16, 12
MOST_TRIALS = 20_000  # of a perspective. Most matches are wrong, since a form repeats its letters.


class Alignment(NamedTuple):
    page: Page  # in the pixels of the form's image
    shown: Pixels  # the mask of those that the page's picture shows


class _Copy(NamedTuple):
    perspective: Pixels
    alignment: Alignment


class _Sketch(NamedTuple):
    """A picture at a standard size, as darkness."""

    dark: Pixels
    scale: float  # its pixels for each of the picture's

    @classmethod
    def of(cls, grey: Pixels) -> "_Sketch":
        scale = math.sqrt(SKETCH_PIXELS / grey.size)
        size = [max(round(side * scale), 1) for side in grey.shape[::-1]]
        small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
        return cls(darkness(small, WIDEST_STROKE * unit_of(small)), scale)


class _Corners(NamedTuple):
    """A sketch's ORB features."""

    points: Pixels  # [N, 2]
    descriptors: Pixels  # [N, 32]

    @classmethod
    def of(cls, dark: Pixels) -> "_Corners":
        detector = cv2.ORB.create(MOST_CORNERS, edgeThreshold=CORNER_MARGIN, fastThreshold=CORNER_CONTRAST)
        found, descriptors = detector.detectAndCompute(dark, None)
        points = np.array([corner.pt for corner in found], np.float32).reshape(-1, 2)
        return cls(points, descriptors if found else np.empty((0, detector.descriptorSize()), np.uint8))


class _Match(NamedTuple):
    perspective: Pixels  # the homography from the form's sketch to the page's
    agreeing_corners: int


def _match(form: _Corners, page: _Corners) -> _Match | None:
    """The perspective that most corners agree on. None if they are too few."""
    if len(page.points) < FEWEST_MATCHES:
        return None
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(form.descriptors, page.descriptors)
    if len(matches) < FEWEST_MATCHES:
        return None
    on_form = form.points[[match.queryIdx for match in matches]]
    on_page = page.points[[match.trainIdx for match in matches]]
    matrix, agrees = cv2.findHomography(on_form, on_page, cv2.USAC_MAGSAC, CORNER_SLACK, maxIters=MOST_TRIALS)
    if matrix is None or agrees.sum() < FEWEST_MATCHES:
        return None
    return _Match(matrix, int(agrees.sum()))


def _on_form(points: Pixels, perspective: Pixels) -> Pixels:
    """Where points of the page's sketch, [N, 2], lie on the form's."""
    return cv2.perspectiveTransform(points[None], np.linalg.pinv(perspective))[0]


def _copies_among(corners: _Corners, form: _Corners) -> Iterator[Pixels]:
    """The perspective of each likely copy of the form. Each is sought among the corners that are left."""
    top_left, bottom_right = form.points.min(0) - CORNER_SLACK, form.points.max(0) + CORNER_SLACK
    fewest_corners = 0.0
    while (match := _match(form, corners)) and match.agreeing_corners >= fewest_corners:
        yield match.perspective
        if not fewest_corners:  # The first copy sets the bar for the others.
            fewest_corners = FURTHER_COPY_SHARE * match.agreeing_corners
        on_form = _on_form(corners.points, match.perspective)
        is_off_this_copy = ((on_form < top_left) | (on_form > bottom_right)).any(1)
        corners = _Corners(corners.points[is_off_this_copy], corners.descriptors[is_off_this_copy])


def _smoothed(dark: Pixels) -> Pixels:
    return cv2.GaussianBlur(dark, (0, 0), 1)


class Aligner:
    def __init__(self, grey: Pixels, boxes: list[Box]) -> None:
        """`grey` is the form's image, and `boxes` are its fields, whose content differs from page to page."""
        sketch = _Sketch.of(grey)
        self._size, self._scale, self._unit = grey.shape[::-1], sketch.scale, unit_of(sketch.dark)
        self._corners = _Corners.of(sketch.dark)
        if len(self._corners.points) < FEWEST_MATCHES:
            raise UsageError("the template's image has too little print to align a page by")
        self._outside_fields = np.ones(sketch.dark.shape, np.uint8)
        for left, top, right, bottom in (np.array(boxes) * sketch.scale).astype(int):
            self._outside_fields[top:bottom, left:right] = 0
        inked_tiles = Tiles.of(sketch.dark, self._pixels(CURL_TILE), CURL_TILE_INK)
        self._curl_tiles = replace(inked_tiles, dark=_smoothed(sketch.dark))
        self._print_tiles = Tiles.of(self._print_of(sketch.dark), self._pixels(PRINT_TILE), PRINT_TILE_INK)

    def _pixels(self, units: float) -> int:
        return round(units * self._unit)

    def _print_of(self, dark: Pixels) -> Pixels:
        """A sketch without the fields, and without rules, which other forms have too."""
        length = SHORTEST_RULE * self._unit
        for rule in (bar(1, length), bar(length, 1)):
            rules = cv2.morphologyEx(dark, cv2.MORPH_OPEN, rule)
            dark = cv2.subtract(dark, cv2.dilate(rules, bar(3, 3)))
        return _smoothed(dark * self._outside_fields)

    def _has_the_print(self, aligned: Page) -> bool:
        """Whether most of the form's print is found in its place on an aligned page."""
        dark = _Sketch.of(np.asarray(aligned.grey)).dark
        if self._print_tiles.corners:
            tiles, page = self._print_tiles, self._print_of(dark)
        else:  # A form of rules alone.
            rules = self._curl_tiles.dark * self._outside_fields
            tiles = Tiles(rules, self._print_tiles.side, self._curl_tiles.corners)
            page = dark * self._outside_fields
        ink = np.array([tile.sum() for tile in tiles], float)
        likeness = np.array([scores.max() for scores in tiles.correlations(page, self._pixels(PRINT_REACH))])
        unlike_ink = ink[likeness < ALIKE].sum()
        return bool(unlike_ink < MOST_UNLIKE * ink.sum())

    def _way_to_page(self, sketch: _Sketch, perspective: Pixels) -> Mapping:
        """The mapping from the pixels of the form's image to those of the page that `sketch` shows."""
        size, flags = self._outside_fields.shape[::-1], cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        face_on = cv2.warpPerspective(sketch.dark, perspective, size, flags=flags)
        curl = Curl.between(self._curl_tiles, face_on, self._pixels(CURL_REACH))

        def to_page(xs: Numbers, ys: Numbers) -> tuple[Numbers, Numbers]:
            # OpenCV puts a pixel's middle at whole coordinates, and we put its corner there.
            points = curl.displaced(np.stack([xs, ys], -1) * self._scale) - 0.5
            on_sketch = cv2.perspectiveTransform(points.reshape(1, -1, 2), perspective)[0] + 0.5
            across, down = on_sketch.T / sketch.scale
            return across.reshape(xs.shape), down.reshape(xs.shape)

        return to_page

    def _turn_of(self, to_page: Mapping) -> int:
        """The quarter turns, in degrees anticlockwise, that bring the page upright."""
        width, height = self._size
        (left_x, right_x), (left_y, right_y) = to_page(np.array([0.0, width]), np.full(2, height / 2))
        degrees = math.degrees(math.atan2(right_y - left_y, right_x - left_x))
        return round(degrees / 90) % 4 * 90

    def _as_laid_out(self, copies: list[_Copy]) -> list[Alignment]:
        """The copies row by row, and from the left within a row."""
        middle, height = self._corners.points.mean(0), np.ptp(self._corners.points[:, 1])

        def row_and_x(copy: _Copy) -> tuple[int, float]:
            """Its row and its x as seen from the first copy, so that a turned page has the same order."""
            on_page = cv2.perspectiveTransform(middle[None, None], copy.perspective)[0]
            across, down = _on_form(on_page, copies[0].perspective)[0] - middle
            return round(down / height), across

        return [copy.alignment for copy in sorted(copies, key=row_and_x)]

    def copies_on(self, page: Page) -> list[Alignment | None]:
        """Each copy of the form that the page holds, in reading order, and at least one entry.

        A last None stands for a sheet that is not this form, or is too spoilt to tell.
        """
        sketch = _Sketch.of(np.asarray(page.grey))
        copies: list[_Copy] = []
        for perspective in islice(_copies_among(_Corners.of(sketch.dark), self._corners), MOST_COPIES):
            to_page = self._way_to_page(sketch, perspective)
            aligned, shown = warped(page, to_page, self._size)
            if not self._has_the_print(aligned):
                return [*self._as_laid_out(copies), None]
            copies.append(_Copy(perspective, Alignment(replace(aligned, turn=self._turn_of(to_page)), shown)))
        if not copies:
            return [None]
        return [*self._as_laid_out(copies)]
