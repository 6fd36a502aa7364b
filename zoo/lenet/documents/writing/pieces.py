"""A piece of writing is one number or phrase, from end to end. It comes from the finder or a PDF's text."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from lenet.images.page import Numbers
from lenet.images.printed.records import Phrase
from lenet.reading.finding.votes import USUAL_HEIGHT

# As the finder's mean log-odds that a piece is writing: it counts above the first, up to the second.
SURE_ODDS, HIGHEST_ODDS = 1.2, 5.0
# In the heights of the taller piece. Two whose middles differ by more are on two lines.
SAME_LINE = 0.62


@dataclass(frozen=True, eq=False)
class Piece:
    """A stretch of writing on one line, in the page's pixels. Two pieces are equal only if they are one."""

    left: float
    right: float
    y: float  # of its middle
    height: float
    slope: float = 0
    is_light: bool = False
    odds: float = 0  # that it is writing at all
    whole_phrase: Phrase | None = None  # the PDF's text that it was made or cut from

    @classmethod
    def of_text(cls, phrase: Phrase) -> "Piece":
        """The piece of a PDF's phrase. One that runs up or down, as a header may, covers only its middle."""
        left, top, right, bottom = phrase.box
        height = right - left if phrase.turn % 180 else bottom - top
        return cls(left, right, (top + bottom) / 2, max(height, 1), 0, phrase.is_light, HIGHEST_ODDS, phrase)

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def length(self) -> float:
        return self.right - self.left

    @property
    def is_sure(self) -> bool:
        return self.odds > SURE_ODDS

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.left, self.y - self.height / 2, self.right, self.y + self.height / 2

    @property
    def is_text(self) -> bool:
        """Whether it comes from a PDF's own text, and not from the finder."""
        return self.whole_phrase is not None

    @cached_property
    def phrase(self) -> Phrase | None:
        """The piece's own characters: those of `whole_phrase` that lie between its left and right ends.

        None if it is not text, or if it was cut so that it holds only spaces.
        """
        whole = self.whole_phrase
        if whole is None:
            return None
        left, _, right, _ = whole.box
        if self.left <= left and right <= self.right:
            return whole
        is_between = (self.left <= whole.xs) & (whole.xs <= self.right)
        is_written = np.array([not character.isspace() for character in whole.text])
        own = np.flatnonzero(is_between & is_written)
        return whole.part(own[0], own[-1] + 1) if own.size else None

    def moved(self, across: float, down: float) -> "Piece":
        """The piece, moved by so many pixels: from a part of the page to the whole."""
        return replace(self, left=self.left + across, right=self.right + across, y=self.y + down)


def boxes_of(pieces: Sequence[Piece]) -> Numbers:
    """[N, 4]: the left, top, right and bottom of each piece."""
    return np.fromiter(chain.from_iterable(piece.box for piece in pieces), float).reshape(-1, 4)


def hull_of(pieces: Sequence[Piece]) -> Numbers:
    """The left, top, right and bottom of the smallest box around all the pieces."""
    boxes = boxes_of(pieces)
    return np.concatenate([boxes[:, :2].min(0), boxes[:, 2:].max(0)])


def lies_on(boxes: Numbers, piece: Piece) -> bool:
    """Whether it shares its place with one of the boxes, as it does with a part that was cut from it."""
    lefts, tops, rights, bottoms = boxes.T
    return bool(
        ((lefts < piece.right) & (piece.left < rights) & (tops < piece.y) & (piece.y < bottoms)).any()
    )


def usual_height(pieces: Sequence[Piece], default: float = USUAL_HEIGHT) -> float:
    """The median height of the sure pieces. Each counts by its height, so that specks count little."""
    heights = np.sort([piece.height for piece in pieces if piece.is_sure] or [default])
    totals = heights.cumsum()
    return float(heights[totals.searchsorted(totals[-1] / 2)])


class _Line(NamedTuple):
    rank: int  # of its largest piece, among all pieces: 0 for the very largest
    pieces: list[Piece]  # The first is the largest.

    def is_level_with(self, piece: Piece) -> bool:
        largest = self.pieces[0]
        return abs(largest.y - piece.y) < SAME_LINE * max(largest.height, piece.height)


def text_lines(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Sorts pieces into lines from the top, and each line from the left.

    A line's largest piece sets its level. A piece between two lines joins the one whose largest is larger.
    """
    if len(pieces) == 1:
        return [list(pieces)]
    widest_reach = SAME_LINE * max((piece.height for piece in pieces), default=0)
    largest_first = sorted(pieces, key=lambda piece: (not piece.is_sure, -piece.length * piece.height))
    levels: list[float] = []  # of the lines, from the top
    lines: list[_Line] = []
    for rank, piece in enumerate(largest_first):
        first, last = bisect(levels, piece.y - widest_reach), bisect(levels, piece.y + widest_reach)
        fitting = [line for line in lines[first:last] if line.is_level_with(piece)]
        if fitting:
            best = min(fitting, key=lambda line: line.rank)
            best.pieces.append(piece)
        else:
            index = bisect(levels, piece.y)
            levels.insert(index, piece.y)
            lines.insert(index, _Line(rank, [piece]))
    return [sorted(line.pieces, key=lambda piece: piece.x) for line in lines]
