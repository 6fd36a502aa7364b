"""A page as it is read, and the way back from there to the pixels of the user's file."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image

if TYPE_CHECKING:
    from lenet.images.printed.records import PageText

Numbers = NDArray[np.floating]
Box = tuple[int, int, int, int]  # left, top, right and bottom
Mapping = Callable[[Numbers, Numbers], tuple[Numbers, Numbers]]


@dataclass(frozen=True)
class Page:
    grey: Image.Image
    size: tuple[int, int]  # of the original, which may be larger
    to_original: Mapping
    turn: int = 0  # by which the original was turned anticlockwise, in degrees
    text: "PageText | None" = None  # a PDF's own

    @classmethod
    def of(cls, grey: Image.Image, size: tuple[int, int]) -> "Page":
        across, down = np.divide(size, grey.size)
        return cls(grey, size, lambda xs, ys: (xs * across, ys * down))

    def seen_as(self, grey: Image.Image, back: Mapping) -> "Page":
        """A part of it, or a warp. `back` leads from the pixels of `grey` to this page's."""
        onward = self.to_original
        return replace(self, grey=grey, to_original=lambda xs, ys: onward(*back(xs, ys)))

    def turned(self, degrees: int) -> "Page":
        page = self
        for _ in range(degrees // 90):
            page = page._turned_once()
        return page

    def _turned_once(self) -> "Page":
        width, grey = self.grey.width, self.grey.transpose(Image.Transpose.ROTATE_90)
        return replace(self.seen_as(grey, lambda xs, ys: (width - ys, xs)), turn=self.turn + 90)

    def boxes_around(self, xs: Numbers, ys: Numbers) -> list[Box]:
        """In the original, one for each row of points."""
        xs, ys = self.to_original(xs, ys)
        width, height = self.size
        return [
            (
                min(max(int(min(own_xs)), 0), width - 1),
                min(max(int(min(own_ys)), 0), height - 1),
                max(min(math.ceil(max(own_xs)), width), 1),
                max(min(math.ceil(max(own_ys)), height), 1),
            )
            for own_xs, own_ys in zip(xs.tolist(), ys.tolist(), strict=True)
        ]

    def in_original(self, box: tuple[float, ...]) -> Box:
        return self.boxes_around(*corners_of(np.array([box], float)))[0]


def corners_of(boxes: Numbers) -> tuple[Numbers, Numbers]:
    return boxes[:, [0, 2, 2, 0]], boxes[:, [1, 1, 3, 3]]


def around(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
