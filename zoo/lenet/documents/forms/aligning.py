"""Warps a page onto a form's image, and tells whether the page is that form at all.

1. Both pictures are scaled to a *sketch*: their darkness, at a standard size.
2. Matching the sketches' ORB corners gives a homography for each copy of the form on the page.
3. Matching small tiles then gives the curl: the bend of the sheet, which no homography can describe.
4. The warped page is accepted if most of the form's print is found in its place.

A *unit* of length is a hundredth of a sketch's mean side.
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

SKETCH_PIXELS = 900_000  # a sketch's area. Ordinary print still shows its corners at this size.
WIDEST_STROKE = 3  # units. A wider dark patch is a tint or a shadow.

# Finding corners, and a homography between them.
MOST_CORNERS = 3000  # The time for matching grows with the square of this.
# Both are under ORB's defaults, as a form's print may be near its edge, and faint.
CORNER_MARGIN = 16  # pixels
CORNER_CONTRAST = 12  # grey levels
FEWEST_MATCHES = 10  # of corners. Four fix a homography, and a few more agree by chance.
CORNER_SLACK = 6.0  # pixels of a sketch by which a matched corner may lie off, as the sheet may be bent
MOST_TRIALS = 20_000  # RANSAC iterations. Most matches are wrong, since a form repeats its letters.
MOST_COPIES = 16  # of the form on one page. Each would then be too small to read.
FURTHER_COPY_SHARE = 0.25  # of the first copy's matches. Fewer are chance, or a sheet that peeks out beneath.

# Tiles: large ones measure the curl, and small ones check the print.
CURL_TILE, PRINT_TILE = 10, 5  # a tile's side, in units
CURL_REACH, PRINT_REACH = 1.6, 0.35  # how far it may have shifted, in units
CURL_TILE_INK, PRINT_TILE_INK = 40, 25  # inked pixels. With fewer, a tile holds no whole letter.

# Checking the print.
SHORTEST_RULE = 4  # units. No letter has so long a stroke.
LEAST_CORRELATION = 0.6  # of a tile with the page. The same print reaches it even on a worn photo.
MOST_UNMATCHED = 0.2  # as a share of the print's ink. Stamps, signatures and folds spoil some.


class Alignment(NamedTuple):
    """One copy of the form, warped to the size and place of the form's image."""

    page: Page
    shown: Pixels  # the mask of its pixels that lie within the original picture


class _Copy(NamedTuple):
    homography: Pixels  # from the form's sketch to the page's
    alignment: Alignment


class _Sketch(NamedTuple):
    """The darkness of a picture that was scaled to SKETCH_PIXELS."""

    dark: Pixels
    scale: float  # its width divided by the picture's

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
    homography: Pixels  # from the form's sketch to the page's
    agreeing_corners: int


def _match(form: _Corners, page: _Corners) -> _Match | None:
    """Finds the homography that most corners agree on. None if too few do."""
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


def _on_form(points: Pixels, homography: Pixels) -> Pixels:
    """Where points of the page's sketch, [N, 2], lie on the form's."""
    return cv2.perspectiveTransform(points[None], np.linalg.pinv(homography))[0]


def _homographies_of_copies(corners: _Corners, form: _Corners) -> Iterator[Pixels]:
    """Yields a homography for each likely copy of the form among a page's `corners`.

    The corners that one copy covers are dropped before the next is sought.
    """
    top_left, bottom_right = form.points.min(0) - CORNER_SLACK, form.points.max(0) + CORNER_SLACK
    fewest_corners = 0.0
    while (match := _match(form, corners)) and match.agreeing_corners >= fewest_corners:
        yield match.homography
        if not fewest_corners:  # The first copy sets the bar for the others.
            fewest_corners = FURTHER_COPY_SHARE * match.agreeing_corners
        on_form = _on_form(corners.points, match.homography)
        is_off_this_copy = ((on_form < top_left) | (on_form > bottom_right)).any(1)
        corners = _Corners(corners.points[is_off_this_copy], corners.descriptors[is_off_this_copy])


def _smoothed(dark: Pixels) -> Pixels:
    return cv2.GaussianBlur(dark, (0, 0), 1)


class Aligner:
    """Finds the copies of one form on pages, and warps each onto the form's image."""

    def __init__(self, grey: Pixels, boxes: list[Box]) -> None:
        """`grey` is the form's image, and `boxes` are its fields, whose content differs from page to page."""
        sketch = _Sketch.of(grey)
        self._size = grey.shape[::-1]  # width and height
        self._scale = sketch.scale
        self._unit = unit_of(sketch.dark)
        self._corners = _Corners.of(sketch.dark)
        if len(self._corners.points) < FEWEST_MATCHES:
            raise UsageError("the template's image has too little print to align a page by")
        self._outside_fields = np.ones(sketch.dark.shape, np.uint8)  # a mask of the sketch
        for left, top, right, bottom in (np.array(boxes) * sketch.scale).astype(int):
            self._outside_fields[top:bottom, left:right] = 0
        inked_tiles = Tiles.of(sketch.dark, self._pixels(CURL_TILE), CURL_TILE_INK)
        self._curl_tiles = replace(inked_tiles, dark=_smoothed(sketch.dark))
        print_alone = self._distinctive_print(sketch.dark)
        self._print_tiles = Tiles.of(print_alone, self._pixels(PRINT_TILE), PRINT_TILE_INK)

    def _pixels(self, units: float) -> int:
        return round(units * self._unit)

    def _distinctive_print(self, dark: Pixels) -> Pixels:
        """Erases a sketch's fields, whose content varies, and its rules, which other forms have too."""
        length = SHORTEST_RULE * self._unit
        for rule in (bar(1, length), bar(length, 1)):
            rules = cv2.morphologyEx(dark, cv2.MORPH_OPEN, rule)
            dark = cv2.subtract(dark, cv2.dilate(rules, bar(3, 3)))
        return _smoothed(dark * self._outside_fields)

    def _has_the_print(self, aligned: Page) -> bool:
        """Whether most of the form's print is found in its place on an aligned page."""
        dark = _Sketch.of(np.asarray(aligned.grey)).dark
        if self._print_tiles.origins:
            tiles = self._print_tiles
            page = self._distinctive_print(dark)
        else:  # The form has nothing but rules, so those are compared.
            rules = self._curl_tiles.dark * self._outside_fields
            tiles = Tiles(rules, self._print_tiles.side, self._curl_tiles.origins)
            page = dark * self._outside_fields
        ink = np.array([tile.sum() for tile in tiles], float)
        correlations = tiles.correlations(page, self._pixels(PRINT_REACH))
        best_correlations = np.array([at_each_shift.max() for at_each_shift in correlations])
        unmatched_ink = ink[best_correlations < LEAST_CORRELATION].sum()
        return bool(unmatched_ink < MOST_UNMATCHED * ink.sum())

    def _mapping_to_page(self, sketch: _Sketch, homography: Pixels) -> Mapping:
        """Fits the curl, and returns the mapping from the form's pixels to those of the sketched page."""
        sketch_size = self._outside_fields.shape[::-1]
        flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        face_on = cv2.warpPerspective(sketch.dark, homography, sketch_size, flags=flags)
        curl = Curl.between(self._curl_tiles, face_on, self._pixels(CURL_REACH))

        def to_page(xs: Numbers, ys: Numbers) -> tuple[Numbers, Numbers]:
            # OpenCV puts a pixel's middle at whole coordinates, and we put its corner there.
            points = curl.displaced(np.stack([xs, ys], -1) * self._scale) - 0.5
            on_sketch = cv2.perspectiveTransform(points.reshape(1, -1, 2), homography)[0] + 0.5
            across, down = on_sketch.T / sketch.scale
            return across.reshape(xs.shape), down.reshape(xs.shape)

        return to_page

    def _turn_of(self, to_page: Mapping) -> int:
        """The turn that brings the page upright: 0, 90, 180 or 270 degrees anticlockwise."""
        width, height = self._size
        # The two ends of a level line through the middle of the form, as they lie on the page.
        (left_x, right_x), (left_y, right_y) = to_page(np.array([0.0, width]), np.full(2, height / 2))
        degrees = math.degrees(math.atan2(right_y - left_y, right_x - left_x))
        return round(degrees / 90) % 4 * 90

    def _in_reading_order(self, copies: list[_Copy]) -> list[Alignment]:
        """Sorts the copies row by row, and from the left within a row."""
        middle = self._corners.points.mean(0)
        height = np.ptp(self._corners.points[:, 1])

        def row_and_x(copy: _Copy) -> tuple[int, float]:
            """Its row and its x as seen from the first copy, so that a turned page has the same order."""
            on_page = cv2.perspectiveTransform(middle[None, None], copy.homography)[0]
            across, down = _on_form(on_page, copies[0].homography)[0] - middle
            return round(down / height), across

        return [copy.alignment for copy in sorted(copies, key=row_and_x)]

    def copies_on(self, page: Page) -> list[Alignment | None]:
        """Aligns each copy of the form that the page holds. Returns them in reading order.

        The list is never empty. It ends in None if a sheet is not this form, or is too spoilt to tell.
        """
        sketch = _Sketch.of(np.asarray(page.grey))
        copies: list[_Copy] = []
        homographies = _homographies_of_copies(_Corners.of(sketch.dark), self._corners)
        for homography in islice(homographies, MOST_COPIES):
            to_page = self._mapping_to_page(sketch, homography)
            aligned, shown = warped(page, to_page, self._size)
            if not self._has_the_print(aligned):
                return [*self._in_reading_order(copies), None]
            aligned = replace(aligned, turn=self._turn_of(to_page))
            copies.append(_Copy(homography, Alignment(aligned, shown)))
        if not copies:
            return [None]
        return [*self._in_reading_order(copies)]
