"""Tells what the edge of a picture cuts off: a number, or a part of a table."""

from functools import cached_property

import cv2
import numpy as np
from PIL import Image

from lenet.documents.ink import Pixels, bar, darkness, window_of
from lenet.documents.tables.borders import Border
from lenet.documents.tables.grids.grid import Grid
from lenet.documents.writing.pieces import Piece

DARK_RIM = 0.8  # If this share of the picture's edge beside a piece is dark, that is a frame and no digit.
EDGE_ROOM = 0.25  # in a piece's heights: how far past its ends its ink may go on


class PictureEdge:
    """The edge of the user's picture, as it lies on the flattened page."""

    def __init__(self, page: Image.Image, shown: Pixels) -> None:
        """`shown` is the mask of what the picture shows of the page."""
        self._page, self._shown = page, shown

    @cached_property
    def mask(self) -> Pixels:
        """The pixels of the edge, and all beyond it."""
        return cv2.erode(self._shown.astype(np.uint8), bar(3, 3), borderValue=(0,)) == 0

    @cached_property
    def _grey(self) -> Pixels:
        return np.asarray(self._page)

    def cuts_piece(self, piece: Piece) -> bool:
        """Whether the piece's ink reaches the edge, so that some of it may be missing."""
        left, top, right, bottom = (max(round(edge), 0) for edge in piece.box)
        room = round(EDGE_ROOM * piece.height)
        window = np.s_[top : bottom + 1, max(left - room, 0) : right + room]
        is_edge = self.mask[window]
        if not is_edge.any():
            return False
        grey = 255 - self._grey[window] if piece.is_light else self._grey[window]
        dark = darkness(grey, piece.height)
        is_inked = dark[is_edge] > dark.max() / 2
        return bool(is_inked.any() and is_inked.mean() < DARK_RIM)

    def _is_near(self, x: float, y: float, reach: float) -> bool:
        return bool(self.mask[window_of((x, y, x, y), margin=reach)].any())

    def _cuts_most(self, borders: list[Border], are_upright: bool, reach: float) -> bool:
        """Whether most of these borders start within `reach` pixels of the edge, or most end there."""
        cut_starts = cut_ends = 0
        for border in borders:
            if not border.rules:
                continue
            start, end = border.rules.starts.min(), border.rules.ends.max()
            if are_upright:
                cut_starts += self._is_near(border.place, start, reach)
                cut_ends += self._is_near(border.place, end, reach)
            else:
                cut_starts += self._is_near(start, border.place, reach)
                cut_ends += self._is_near(end, border.place, reach)
        return max(cut_starts, cut_ends) > len(borders) / 2

    def cuts_grid(self, grid: Grid, height: float) -> bool:
        """Whether it runs through a grid's writing, of this `height`, or most of its walls or floors."""
        if self._cuts_most(grid.columns, are_upright=True, reach=height / 2):
            return True
        if self._cuts_most(grid.rows, are_upright=False, reach=height / 2):
            return True
        return any(self.cuts_piece(piece) for piece in grid.pieces if not piece.is_text)
