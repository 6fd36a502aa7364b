"""Decides whether the border between two cells, or two fields, parts a piece of writing that runs across it.

The finder may take two numbers beside a border for one piece. But one number may also spill over a border.
"""

from typing import NamedTuple

from lenet.documents.writing.pieces import Piece
from lenet.documents.writing.script import Script

# In heights of the piece. A part that is no longer has one or two digits, as much as spills over a border.
TWO_DIGITS = 1.7
# In heights of the piece: a little less than a digit. So near to a border, a gap may be the border's own.
CLOSE = 0.45
# As shares of the emptier of the two cells. A number that merely spills over a border fills less.
HALF_FILLED, FILLED = 0.5, 0.7


class Divider(NamedTuple):
    """The border between two cells that stand side by side. All three places are xs."""

    start: float  # of the left cell
    place: float
    end: float  # of the right cell

    def share_filled_by(self, piece: Piece) -> float:
        """The share that the piece covers of the emptier cell. It is 0 if either cell has no width."""
        if not self.start < self.place < self.end:
            return 0
        on_the_left = (self.place - piece.left) / (self.place - self.start)
        on_the_right = (piece.right - self.place) / (self.end - self.place)
        return min(on_the_left, on_the_right)


def is_parted_by(divider: Divider, piece: Piece, script: Script, is_drawn: bool) -> bool:
    """Whether the piece has a separate entry on each side of the divider.

    The less of both cells it fills, the more other evidence that takes: that the divider `is_drawn` right
    there, or that the reader sees a break between two numbers at it.
    """
    gaps = script.gaps_in(piece)
    if not gaps:
        return False
    filled = divider.share_filled_by(piece)
    if filled > FILLED and (is_drawn or script.is_number(piece)):
        return True

    gap = min(gaps, key=lambda gap: abs(gap.x - divider.place))
    if abs(gap.x - divider.place) >= CLOSE * piece.height:
        return False
    if filled > HALF_FILLED and (is_drawn or gap.is_a_break):
        return True
    shorter_part = min(gap.x - piece.left, piece.right - gap.x)
    return gap.is_a_break and shorter_part > TWO_DIGITS * piece.height
