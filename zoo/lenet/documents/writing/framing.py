"""Frames pieces for the reader: the line that runs through them, and how far it may look past their ends."""

from collections.abc import Sequence

import numpy as np

from lenet.documents.writing.pieces import Piece, boxes_of
from lenet.documents.writing.rules import Rules
from lenet.images.page import Numbers
from lenet.reading.finding.following import LEFTWARDS, RIGHTWARDS
from lenet.reading.line import Line

# Lengths are in a piece's heights.
REACH = 1.3  # how far a reading looks past a piece's ends, for a sign or a mark that the finder left out
PAST_A_WALL = 0.4  # A digit may overhang its wall by this much.
SHORT_OF_A_NEIGHBOUR = 0.2  # A reading stops this far before other writing, or else halfway.
LEAST_REACH = 0.05  # even where a neighbour touches, so that the outermost stroke stays whole
LEVEL_OVERLAP = 0.35  # A piece that shares less of the line's height is on another line.
SLOPE_DAMPING = 2  # Pieces that are spread over less than this show little of their line's slope.


def _ys_along(pieces: Sequence[Piece], height: float, wanted_xs: Numbers) -> Numbers:
    """The y at each of the `wanted_xs`, on the straight line that fits the pieces' middles best."""
    xs, ys, lengths = np.array([(piece.x, piece.y, piece.length) for piece in pieces]).T
    x, y = np.average(xs, weights=lengths), np.average(ys, weights=lengths)
    slope = pieces[0].slope
    if len(pieces) > 1:
        spread = (xs - x) @ (xs - x) + (SLOPE_DAMPING * height) ** 2
        slope = (xs - x) @ (ys - ys.mean()) / spread
    return np.asarray(y + slope * (wanted_xs - x))


class Framer:
    """Knows what a page's readings must stop short of: its other writing and its upright rules."""

    def __init__(self, page_size: tuple[int, int], pieces: Sequence[Piece], walls: Rules) -> None:
        self._page_width, self._page_height = page_size
        self._boxes = boxes_of([piece for piece in pieces if piece.is_sure])
        self._walls = walls

    def note_parts(self, piece: Piece, parts: Sequence[Piece]) -> None:
        """Notes that a piece was cut into these parts, which are now neighbours of one another."""
        is_other = (self._boxes != piece.box).any(1)
        self._boxes = np.concatenate([self._boxes[is_other], boxes_of(parts)])

    def _distance_to_writing(self, x: float, y: float, height: float, way: int) -> float:
        """How far it is from a line's end to the next piece at its level, in its heights."""
        lefts, tops, rights, bottoms = self._boxes.T
        shared_height = np.minimum(bottoms, y + height / 2) - np.maximum(tops, y - height / 2)
        is_level = shared_height > LEVEL_OVERLAP * height
        is_ahead = way * ((lefts + rights) / 2 - x) > 0
        near_ends = lefts if way == RIGHTWARDS else rights
        distances = way * (near_ends[is_level & is_ahead] - x) / height
        return float(distances.min(initial=np.inf))

    def _distance_to_a_wall(self, x: float, y: float, height: float, way: int) -> float:
        distances = way * (self._walls.passing(y) - x) / height
        return float(distances[distances > 0].min(initial=np.inf))

    def _reach(self, x: float, y: float, height: float, way: int) -> float:
        """How many pixels a reading may go on from the line's end at (x, y)."""
        to_writing = self._distance_to_writing(x, y, height, way)
        by_writing = max(to_writing - SHORT_OF_A_NEIGHBOUR, to_writing / 2, LEAST_REACH)
        by_wall = self._distance_to_a_wall(x, y, height, way) + PAST_A_WALL
        return height * min(REACH, by_writing, by_wall)

    def line_through(self, pieces: Sequence[Piece]) -> Line:
        """The line from the first of these pieces to the last. The sure ones give its course and its size."""
        guides = [piece for piece in pieces if piece.is_sure] or [max(pieces, key=lambda piece: piece.length)]
        height = max(piece.height for piece in guides)
        xs = np.array([min(piece.left for piece in pieces), max(piece.right for piece in pieces)])
        xs = xs.clip(0, self._page_width)
        ys = _ys_along(guides, height, xs).clip(0, self._page_height)
        left_limit = xs[0] - self._reach(xs[0], ys[0], height, LEFTWARDS)
        right_limit = xs[1] + self._reach(xs[1], ys[1], height, RIGHTWARDS)
        longest = max(guides, key=lambda piece: piece.length)
        return Line(xs, ys, height, longest.is_light, room=(left_limit, right_limit))
