"""Lays a page over a form's image, and tells whether it is that form at all."""

import math
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from lenet.documents.ink import Pixels, bar, darkness, unit_of
from lenet.documents.warping import warped
from lenet.errors import UsageError
from lenet.images.page import Box, Numbers, Page

SURVEY_PIXELS, FEATURES, FEWEST_MATCHES = 900_000, 3000, 10
INKED = 50  # as darkness
# In units: the side of a tile that finds the curl, how far it looks, and the same for the check of the print.
CURL_TILE, CURL_REACH, PRINT_TILE, PRINT_REACH = 10, 1.6, 5, 0.35
ALIKE = 0.6  # as a correlation
MOST_UNLIKE = 0.2  # of the print. Stamps, signatures and folds spoil some.
POWERS = np.array([(across, down) for across in range(4) for down in range(4 - across)])


def _survey(grey: Pixels) -> tuple[Pixels, float]:
    scale = math.sqrt(SURVEY_PIXELS / grey.size)
    size = [max(round(side * scale), 1) for side in grey.shape[::-1]]
    small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    return darkness(small, 3 * unit_of(small)), scale


def _features(dark: Pixels) -> tuple[Pixels, Pixels | None]:
    points, descriptors = cv2.ORB.create(FEATURES, edgeThreshold=16, fastThreshold=12).detectAndCompute(
        dark, None
    )
    return np.array([each.pt for each in points], np.float32), descriptors


def _tiles(dark: Pixels, side: int, least_ink: int) -> Iterator[tuple[int, int]]:
    for top in range(0, len(dark) - side // 2, side):
        for left in range(0, dark.shape[1] - side // 2, side):
            if np.count_nonzero(dark[top : top + side, left : left + side] > INKED) >= least_ink:
                yield left, top


def _matches(
    form: Pixels, page: Pixels, corners: list[tuple[int, int]], side: int, reach: int
) -> Iterator[Pixels]:
    """For each tile of the form, its correlation with the page at each shift."""
    page = np.pad(page, reach)
    for left, top in corners:
        tile = form[top : top + side, left : left + side]
        near = page[top : top + len(tile) + 2 * reach, left : left + tile.shape[1] + 2 * reach]
        yield cv2.matchTemplate(near, tile, cv2.TM_CCOEFF_NORMED)


class Aligner:
    def __init__(self, grey: Pixels, boxes: list[Box]) -> None:
        self._shape, (dark, self._scale) = grey.shape, _survey(grey)
        self._unit, self._dark = unit_of(dark), cv2.GaussianBlur(dark, (0, 0), 1)
        self._points, self._descriptors = _features(dark)
        if len(self._points) < FEWEST_MATCHES:
            raise UsageError("the template's image has too little print to align a page by")
        self._outside = np.ones(dark.shape, np.uint8)
        for left, top, right, bottom in (np.array(boxes) * self._scale).astype(int):
            self._outside[top:bottom, left:right] = 0
        self._print = self._print_of(dark)
        self._curl_tiles = list(_tiles(dark, round(CURL_TILE * self._unit), 40))
        self._print_tiles = list(_tiles(self._print, round(PRINT_TILE * self._unit), 25))

    def _print_of(self, dark: Pixels) -> Pixels:
        """Without the fields, and without rules, which other forms have too."""
        for rule in (bar(1, 4 * self._unit), bar(4 * self._unit, 1)):
            dark = cv2.subtract(dark, cv2.dilate(cv2.morphologyEx(dark, cv2.MORPH_OPEN, rule), bar(3, 3)))
        return cv2.GaussianBlur(dark * self._outside, (0, 0), 1)

    def _homography(self, dark: Pixels) -> Pixels | None:
        """From the form's survey to the page's."""
        points, descriptors = _features(dark)
        if descriptors is None or self._descriptors is None:
            return None
        matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(self._descriptors, descriptors)
        if len(matches) < FEWEST_MATCHES:
            return None
        ours, theirs = np.array([(each.queryIdx, each.trainIdx) for each in matches]).T
        matrix, agree = cv2.findHomography(
            self._points[ours], points[theirs], cv2.USAC_MAGSAC, 6.0, maxIters=20_000
        )
        return matrix if matrix is not None and agree.sum() >= FEWEST_MATCHES else None

    def _terms(self, points: Numbers) -> Numbers:
        return np.prod((points[..., None, :] / self._dark.shape[::-1] * 2 - 1) ** POWERS, -1)

    def _curl(self, laid: Pixels) -> Numbers:
        """A smooth displacement. A tile of level rules alone says nothing of the shift along them."""
        side, reach = round(CURL_TILE * self._unit), round(CURL_REACH * self._unit)
        shifts, sureness = np.zeros((2, len(self._curl_tiles), 2))
        for place, scores in enumerate(_matches(self._dark, laid, self._curl_tiles, side, reach)):
            for axis in (0, 1):
                profile = scores.max(axis)
                near = (profile - 0.9 * profile.max()).clip(0) * (
                    abs(np.arange(len(profile)) - profile.argmax()) < 3
                )
                shifts[place, axis] = np.arange(-reach, reach + 1) @ near / (near.sum() + 1e-9)
                sureness[place, axis] = np.clip(profile.max() - np.quantile(profile, 0.7) - 0.1, 0, 0.3)
        terms, fitted = (
            self._terms(np.reshape(self._curl_tiles, (-1, 2)) + side / 2),
            np.zeros((len(POWERS), 2)),
        )
        for tolerance in (8, 3, 1.5, 1):
            weights = sureness / (1 + ((terms @ fitted - shifts) / tolerance) ** 2)
            for axis, weighed in enumerate(terms.T * weights.T[:, None]):
                fitted[:, axis] = np.linalg.solve(
                    weighed @ terms + 0.002 * np.eye(len(POWERS)), weighed @ shifts[:, axis]
                )
        return fitted

    def _has_the_print(self, laid: Pixels) -> bool:
        side, reach = round(PRINT_TILE * self._unit), round(PRINT_REACH * self._unit)
        form, page, tiles = self._print, self._print_of(laid), self._print_tiles
        if not tiles:  # A form of rules alone.
            form, page, tiles = self._dark * self._outside, laid * self._outside, self._curl_tiles
        ink = np.array([form[top : top + side, left : left + side].sum() for left, top in tiles], float)
        is_unlike = np.array([scores.max() < ALIKE for scores in _matches(form, page, tiles, side, reach)])
        return bool(ink @ is_unlike < MOST_UNLIKE * ink.sum())

    def align(self, page: Page) -> tuple[Page, Pixels] | None:
        """The page in the form's pixels, and the mask of what its picture shows. None for another form."""
        grey = np.asarray(page.grey)
        dark, scale = _survey(grey)
        if (matrix := self._homography(dark)) is None:
            return None
        size = self._dark.shape[::-1]
        curl = self._curl(
            cv2.warpPerspective(dark, matrix, size, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)
        )

        def back(xs: Numbers, ys: Numbers) -> tuple[Numbers, Numbers]:
            points = np.stack([xs, ys], -1) * self._scale
            points = (points + self._terms(points) @ curl - 0.5).reshape(1, -1, 2)
            across, down = (cv2.perspectiveTransform(points, matrix)[0].T + 0.5) / scale
            return across.reshape(xs.shape), down.reshape(xs.shape)

        flat, shown = warped(page, back, self._shape[::-1])
        if not self._has_the_print(_survey(np.asarray(flat.grey))[0]):
            return None
        top, along = np.array(back(np.array([0.0, self._shape[1]]), np.full(2, self._shape[0] / 2))).T
        turn = round(math.degrees(math.atan2(*(along - top)[::-1])) / 90) % 4 * 90
        return replace(flat, turn=turn), shown
