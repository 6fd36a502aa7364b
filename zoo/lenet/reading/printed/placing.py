"""A PDF's text as it lies on a page that has since been turned, flattened or aligned to a form."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageStat

from lenet.images.page import Page, corners_of
from lenet.images.printed.records import INK_SQUARE, Edges, PageText, Phrase, Places
from lenet.reading.arrangement import overlap

Window = tuple[int, int, int, int]  # left, top, right and bottom, in whole pixels

KNOTS = 4  # along each side of the page, at which an affine mapping is fitted to its own
CLOSE_ENOUGH = 1  # in pixels of the text's picture; a smaller error moves no glyph
INVERSION_STEPS = 4  # Each one cuts the error to a small share, as a page's mapping is nearly affine.
INK_APART = 4  # squares of clear paper that part two windows of other ink; each window gets half as its rim
FRINGE = 2  # pixels of blur around a glyph
TAILS = 0.4  # in digit heights: how far letters reach above and below the digits


class _View:
    """Maps places on the picture of a PDF's text to a page's pixels, by inverting the page's own mapping."""

    def __init__(self, page: Page, text: PageText) -> None:
        self._page, self._scale = page, np.divide(text.picture.size, page.size)
        xs, ys = (np.linspace(0, side, KNOTS) for side in page.grey.size)
        knots = np.stack(np.meshgrid(xs, ys), -1).reshape(-1, 2)  # [knots, 2], on the page
        known = np.column_stack([self._back(knots), np.ones(len(knots))])
        affine = np.linalg.lstsq(known, knots)[0]
        self._matrix, self._offset = affine[:2], affine[2]
        run, drop = self._matrix[0]  # where a step to the right on the text's picture goes on the page
        quarter_turns = round(math.degrees(math.atan2(-drop, run)) / 90)
        self.turn = quarter_turns * 90 % 360

    def _back(self, points: Places) -> Places:
        """Where these points of the page lie on the text's picture."""
        in_original = np.column_stack(self._page.to_original(points[:, 0], points[:, 1]))
        return np.asarray(in_original * self._scale, float)

    def boxes(self, boxes: Places) -> Places:
        """These boxes on the page. Each corner is guessed, and corrected by how far off it maps back."""
        wanted = np.stack(corners_of(boxes), -1).reshape(-1, 2)
        points = wanted @ self._matrix + self._offset
        for _ in range(INVERSION_STEPS):
            within = points.clip(0, self._page.grey.size)  # A warp is known only on its page.
            error = wanted - self._back(within)
            points = within + error @ self._matrix
            if abs(error).max(initial=0) < CLOSE_ENOUGH:
                break
        corners = points.reshape(-1, 4, 2)
        return np.hstack([corners.min(1), corners.max(1)])


def _bands(has_ink: NDArray[np.bool_]) -> Iterator[Edges]:
    """A box around each band of squares with ink, with a rim of paper."""
    rows, rim = np.flatnonzero(has_ink.any(1)), INK_APART // 2
    if not rows.size:
        return
    band_starts = 1 + np.flatnonzero(np.diff(rows) > INK_APART)
    for band in np.split(rows, band_starts):
        columns = np.flatnonzero(has_ink[band].any(0))
        left, top, right, bottom = columns[0] - rim, band[0] - rim, columns[-1] + 1 + rim, band[-1] + 1 + rim
        yield INK_SQUARE * left, INK_SQUARE * top, INK_SQUARE * right, INK_SQUARE * bottom


def _windows_on(page: Page, boxes: Places) -> list[Window]:
    """The boxes cut to the page and rounded, without those of which nothing is left."""
    width, height = page.grey.size
    within = boxes.clip(0, (width, height, width, height)).round().astype(int).tolist()
    return [
        (left, top, right, bottom) for left, top, right, bottom in within if left < right and top < bottom
    ]


def _phrases_on(page: Page, phrases: list[Phrase], view: _View) -> list[Phrase]:
    """The phrases moved into the page's pixels, without those whose middle falls off it."""
    if not phrases:
        return []
    boxes = view.boxes(np.vstack([phrase.boxes for phrase in phrases]))
    ends = np.cumsum([len(phrase.text) for phrase in phrases])
    moved = (
        phrase.moved(boxes[end - len(phrase.text) : end], (phrase.turn - view.turn) % 360)
        for phrase, end in zip(phrases, ends.tolist(), strict=True)
    )
    width, height = page.grey.size

    def is_on_the_page(box: Edges) -> bool:
        left, top, right, bottom = box
        return 0 < (left + right) / 2 < width and 0 < (top + bottom) / 2 < height

    return [phrase for phrase in moved if is_on_the_page(phrase.box)]


def _with_tails(phrase: Phrase) -> Edges:
    """The box around all of a phrase's ink, with its letters' tails and its blur."""
    left, top, right, bottom = phrase.box
    is_sideways = phrase.turn % 180 != 0
    across = TAILS * (right - left) if is_sideways else FRINGE
    down = FRINGE if is_sideways else TAILS * (bottom - top)
    return left - across, top - down, right + across, bottom + down


@dataclass(frozen=True)
class Printed:
    """What a page's text accounts for, in the pixels of `page.grey`. A page without text has one window."""

    phrases: list[Phrase]
    level_rules: Places
    upright_rules: Places
    windows: list[Window]  # around all other ink, which is read from its pixels

    @classmethod
    def on(cls, page: Page) -> "Printed":
        whole_page = [(0, 0, *page.grey.size)]
        if page.text is None:
            return cls([], np.zeros((0, 4)), np.zeros((0, 4)), whole_page)
        view = _View(page, page.text)
        level, upright = view.boxes(page.text.level_rules), view.boxes(page.text.upright_rules)
        if view.turn % 180:
            level, upright = upright, level
        bands = np.array(list(_bands(page.text.has_other_ink)), float).reshape(-1, 4)
        windows = _windows_on(page, view.boxes(bands)) if page.text.is_most_ink else whole_page
        has_moved = page.grey is not page.text.picture
        phrases = _phrases_on(page, page.text.phrases, view) if has_moved else page.text.phrases
        return cls(phrases, level, upright, windows)

    def rest_in(self, window: Window, grey: Image.Image) -> Image.Image:
        """A window of the page with its phrases painted out, for the finder. Reading uses the whole page."""
        rest = grey.crop(window)
        draw = ImageDraw.Draw(rest)
        window_left, window_top, _, _ = window
        for phrase in self.phrases:
            box = _with_tails(phrase)
            if overlap(box, window):
                paper = ImageStat.Stat(grey.crop(box)).median[0]
                in_window = np.subtract(box, (window_left, window_top, window_left, window_top))
                draw.rectangle(in_window.tolist(), paper)
        return rest
