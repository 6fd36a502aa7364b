"""Compares a form's picture with a page's, one square tile at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from lenet.documents.ink import Pixels

CLEAR_PRINT = 50  # as darkness, out of 255: print is darker than this, and the paper's grain is not


@dataclass(frozen=True)
class Tiles:
    """The tiles of a picture of darkness that hold ink."""

    dark: Pixels
    side: int
    corners: list[tuple[int, int]]  # the left and the top of each

    @classmethod
    def of(cls, dark: Pixels, side: int, fewest_inked_pixels: int) -> "Tiles":
        height, width = dark.shape
        corners = []
        for top in range(0, height - side // 2, side):
            for left in range(0, width - side // 2, side):
                tile = dark[top : top + side, left : left + side]
                if np.count_nonzero(tile > CLEAR_PRINT) >= fewest_inked_pixels:
                    corners.append((left, top))
        return cls(dark, side, corners)

    def __iter__(self) -> Iterator[Pixels]:
        return (self.dark[top : top + self.side, left : left + self.side] for left, top in self.corners)

    def correlations(self, page: Pixels, reach: int) -> Iterator[Pixels]:
        """For each tile, its correlation with the page at every shift of up to `reach` pixels each way."""
        padded = np.pad(page, reach)
        for (left, top), tile in zip(self.corners, self, strict=True):
            height, width = tile.shape
            near = padded[top : top + height + 2 * reach, left : left + width + 2 * reach]
            yield cv2.matchTemplate(near, tile, cv2.TM_CCOEFF_NORMED)
