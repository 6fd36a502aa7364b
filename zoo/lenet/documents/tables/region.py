"""The rectangle of a page that one table takes up."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lenet.documents.geometry import Span, holds
from lenet.documents.writing.pieces import Piece

# As a share of the smaller region's area. Neighbouring tables overlap by less, with their margins alone.
SAME_TABLE_OVERLAP = 0.2


@dataclass(frozen=True)
class Region:
    left: float
    top: float
    right: float
    bottom: float
    is_framed: bool  # whether crossing rules showed it, and not only numbers that line up

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.right, self.bottom

    @property
    def xs(self) -> Span:
        return self.left, self.right

    @property
    def ys(self) -> Span:
        return self.top, self.bottom

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def holds(self, piece: Piece) -> bool:
        """Whether the piece's middle lies inside."""
        return holds(self.box, piece)

    def pieces_among(self, pieces: list[Piece]) -> list[Piece]:
        """The pieces that this region holds."""
        return [piece for piece in pieces if self.holds(piece)]

    def including(self, box: ArrayLike, margin: float = 0) -> "Region":
        """This region, enlarged to take in the box and a margin around it."""
        left, top, right, bottom = np.asarray(box).tolist()
        return Region(
            min(self.left, left - margin),
            min(self.top, top - margin),
            max(self.right, right + margin),
            max(self.bottom, bottom + margin),
            self.is_framed,
        )

    def overlaps_much(self, other: "Region") -> bool:
        """Whether the two share so much that they must be one table."""
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        if width <= 0 or height <= 0:
            return False
        return width * height > SAME_TABLE_OVERLAP * min(self.area, other.area)
