"""Where a line of writing runs: what finding hands to recognising."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lenet.images.page import Numbers as Numbers

Plane = NDArray[np.float32]


@dataclass(frozen=True)
class Line:
    """The course of a line's middle from its first character to its last, in a page's pixels."""

    xs: Numbers
    ys: Numbers
    height: float
    is_light: bool  # chalk on a board
    penalty: float = 0  # -log of the chance that it is writing at all
    may_be_grain: bool = False  # so tiny and doubtful that it counts only if it can be read
    room: tuple[float, float] = (-math.inf, math.inf)  # Past these, other cells' writing begins.

    @classmethod
    def through(cls, box: tuple[float, float, float, float], is_light: bool = False) -> "Line":
        """The level line of writing that fills a box: left, top, right and bottom."""
        left, top, right, bottom = box
        return cls(np.array([left, right]), np.full(2, (top + bottom) / 2), bottom - top, is_light)

    @property
    def length(self) -> float:
        return float(self.xs[-1] - self.xs[0])

    def extended(self, left: float | None, right: float | None) -> "Line":
        """The line continued straight on to these xs. With None, that end stays."""
        slope = (self.ys[-1] - self.ys[0]) / (self.length + self.height)
        xs = np.array([x for x in (left, *self.xs, right) if x is not None])
        within = xs.clip(self.xs[0], self.xs[-1])
        return replace(self, xs=xs, ys=np.interp(within, self.xs, self.ys) + slope * (xs - within))
