"""Compares a form's picture with a page's, one square tile at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from lenet.documents.ink import Pixels

CLEAR_PRINT = 50  # as darkness, out of 255: print is darker than this, and the paper's grain is not


@dataclass(frozen=True)
class Tiles:
    """The square tiles of a picture that hold ink. Iterating gives the pixels of each."""

    dark: Pixels  # the whole picture, as darkness
    side: int  # in pixels
    origins: list[tuple[int, int]]  # the left and the top of each

    @classmethod
    def of(cls, dark: Pixels, side: int, fewest_inked_pixels: int) -> "Tiles":
        height, width = dark.shape
        origins = []
        for top in range(0, height - side // 2, side):
            for left in range(0, width - side // 2, side):
                tile = dark[top : top + side, left : left + side]
                if np.count_nonzero(tile > CLEAR_PRINT) >= fewest_inked_pixels:
                    origins.append((left, top))
        return cls(dark, side, origins)

    def __iter__(self) -> Iterator[Pixels]:
        return (self.dark[top : top + self.side, left : left + self.side] for left, top in self.origins)

    def correlations(self, page: Pixels, reach: int) -> Iterator[Pixels]:
        """Yields each tile's normalised correlation with the page, at every shift of up to `reach` pixels.

        Each array is [shifts down, shifts across], and its middle stands for no shift.
        """
        padded = np.pad(page, reach)
        for (left, top), tile in zip(self.origins, self, strict=True):
            height, width = tile.shape
            near = padded[top : top + height + 2 * reach, left : left + width + 2 * reach]
            yield cv2.matchTemplate(near, tile, cv2.TM_CCOEFF_NORMED)
