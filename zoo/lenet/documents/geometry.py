"""How pieces of writing and boxes lie to each other, for tables and forms alike."""

from typing import NamedTuple

from lenet.documents.writing.pieces import Piece, boxes_of
from lenet.images.page import Numbers

Place = tuple[int, int]  # a row and a column
Span = tuple[float, float]  # a stretch along one axis, from its low end to its high one

# In heights of the writing: about half a digit. So narrow a gap parts nothing.
TOUCHING = 0.3
# In heights of the writing. A fixed-width font's space leaves up to so much white between two digits.
WIDEST_SPACE = 1.4
# A count of numbers, cells, rows or columns. Any two may line up or agree by chance.
FEWEST_FOR_A_PATTERN = 3


def middle_of(span: Span) -> float:
    start, end = span
    return (start + end) / 2


def width_of(span: Span) -> float:
    start, end = span
    return end - start


def spans_overlap(one: Span, other: Span) -> bool:
    (start, end), (other_start, other_end) = one, other
    return start < other_end and other_start < end


def share_a_column(one: Piece, other: Piece) -> bool:
    """Whether one piece stands over the other, at least in part."""
    return one.left < other.right and other.left < one.right


def gap_between(first: Piece, second: Piece) -> float:
    """The white space between two neighbours, in heights of the taller."""
    return (second.left - first.right) / max(first.height, second.height)


def holds(box: tuple[float, float, float, float], piece: Piece) -> bool:
    """Whether the middle of the piece lies in the box."""
    left, top, right, bottom = box
    return left < piece.x < right and top < piece.y < bottom


class Extents(NamedTuple):
    """The edges of many pieces, to compare them all at once. Each array has an entry for each piece."""

    lefts: Numbers
    tops: Numbers
    rights: Numbers
    bottoms: Numbers
    ys: Numbers  # of their middles

    @classmethod
    def of(cls, pieces: list[Piece]) -> "Extents":
        lefts, tops, rights, bottoms = boxes_of(pieces).T.copy()
        return cls(lefts, tops, rights, bottoms, (tops + bottoms) / 2)
