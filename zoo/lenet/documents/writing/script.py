"""Reads a page's pieces where they stand, with their rules still in the picture."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from PIL import Image

from lenet.documents.writing.pieces import Piece, boxes_of, text_lines
from lenet.documents.writing.rules import Rules
from lenet.models.record import RUBBISH
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.line import Line
from lenet.reading.line_reader import LineReader, Scored
from lenet.reading.read_line import ReadLine
from lenet.reading.symbols import BREAK, COMPARISONS, CURRENCIES, SPACE, SPOILT

# In a piece's heights: how far a reading looks past its ends, past a wall, and how near to a neighbour.
REACH, PAST_A_WALL, SHORT_OF_A_NEIGHBOUR = 1.3, 0.4, 0.2
LONGEST_NUMBER = 16  # A longer piece is prose, and is read only if a cell holds it.


class Script:
    """It keeps each line's scores, so that a piece is scored once for the grid and for its answer."""

    def __init__(self, page: Image.Image, pieces: Sequence[Piece], walls: Rules, reader: LineReader) -> None:
        self._page, self._walls, self._reader = page, walls, reader
        self._others = boxes_of([each for each in pieces if each.is_sure])
        self._is_number: dict[Piece, bool] = {}
        self._scores: dict[tuple[Piece, ...], Scored] = {}

    def _room(self, line: Line) -> tuple[float, float]:
        lefts, tops, rights, bottoms = self._others.T
        room = []
        for way, x, y, nearer in ((-1, line.xs[0], line.ys[0], rights), (1, line.xs[-1], line.ys[-1], lefts)):
            is_level = np.minimum(bottoms, y + line.height / 2) - np.maximum(tops, y - line.height / 2)
            is_next = (is_level > 0.35 * line.height) & (way * (lefts + rights - 2 * x) > 0)
            gap = (way * (nearer[is_next] - x) / line.height).min(initial=9)
            walls = way * (self._walls.passing(y) - x) / line.height
            reach = min(REACH, max(gap - SHORT_OF_A_NEIGHBOUR, gap / 2, 0.05))
            room.append(x + way * line.height * min(reach, walls[walls > 0].min(initial=9) + PAST_A_WALL))
        return room[0], room[1]

    def _line(self, pieces: Sequence[Piece]) -> Line:
        """The sure ones give its course and its size."""
        guides = [each for each in pieces if each.is_sure] or [max(pieces, key=lambda each: each.length)]
        ends = np.array([min(each.left for each in pieces), max(each.right for each in pieces)])
        xs, ys, lengths = np.array([(each.x, each.y, each.length) for each in guides]).T
        height, x = max(each.height for each in guides), np.average(xs, weights=lengths)
        slope = (
            guides[0].slope
            if len(guides) == 1
            else (xs - x) @ (ys - ys.mean()) / ((xs - x) @ (xs - x) + 4 * height**2)
        )
        ends = ends.clip(0, self._page.width)
        course = (np.average(ys, weights=lengths) + slope * (ends - x)).clip(0, self._page.height)
        line = Line(ends, course, height, max(guides, key=lambda each: each.length).is_light)
        return replace(line, room=self._room(line))

    def _scored(self, *pieces: Piece) -> Scored:
        if pieces not in self._scores:
            self._scores[pieces] = self._reader.score(self._page, self._line(pieces))
        return self._scores[pieces]

    def _characters(self, piece: Piece) -> Iterator[tuple[str, float]]:
        """The likeliest, each with its place along the page."""
        strip, lattice = self._scored(piece)
        classes = self._reader.recogniser.classes
        for stretch, name in lattice.spelling(classes):
            yield name, strip.left + lattice.spans[stretch].mean() / strip.across

    def is_number(self, piece: Piece) -> bool:
        """Mostly digits, whatever the grammar."""
        if not piece.is_sure or piece.length > LONGEST_NUMBER * piece.height:
            return False
        if piece not in self._is_number:
            names = [name for _, name in self._scored(piece)[1].spelling(self._reader.recogniser.classes)]
            self._is_number[piece] = sum(map(str.isdigit, names)) + names.count(SPOILT) > names.count(RUBBISH)
        return self._is_number[piece]

    def is_a_sign(self, piece: Piece) -> bool:
        """One that belongs to the number after it, however far that is."""
        names = (
            [name for name, _ in self._characters(piece) if name != BREAK]
            if piece.length < 2 * piece.height
            else []
        )
        return len(names) == 1 and names[0] in CURRENCIES + COMPARISONS + "+-"

    def gaps_in(self, piece: Piece) -> list[tuple[float, bool]]:
        """The middle between each two of its characters, and whether the recogniser parts them."""
        named = [each for each in self._characters(piece) if piece.left < each[1] < piece.right]
        writing = [(place, x) for place, (name, x) in enumerate(named) if name not in (SPACE, BREAK)]
        return [
            ((before + after) / 2, any(name == BREAK for name, _ in named[first:last]))
            for (first, before), (last, after) in pairwise(writing)
        ]

    def parted(self, piece: Piece, places: Sequence[float]) -> list[Piece]:
        ends = pairwise([piece.left - 0.1 * piece.height, *places, piece.right + 0.1 * piece.height])
        inset = 0.1 * piece.height
        parts = [
            replace(
                piece,
                left=left + inset,
                right=right - inset,
                y=piece.y + piece.slope * ((left + right) / 2 - piece.x),
            )
            for left, right in ends
        ]
        is_other = (self._others != piece.box).any(1)
        self._others = np.concatenate([self._others[is_other], boxes_of(parts)])
        return parts

    def joined(self, first: Piece, second: Piece) -> Piece:
        return replace(max(first, second, key=lambda each: each.length), left=first.left, right=second.right)

    def read(self, pieces: Sequence[Piece], grammar: Transducer, is_comb: bool = False) -> list[ReadLine]:
        """All that the pieces of one cell or field say. A doubtful mark on a line of its own says nothing."""
        read = []
        for line in (lines := text_lines(pieces)):
            own = self._reader.read(self._page, self._scored(*line), grammar, is_comb)
            is_beside = len(lines) > 1 and not any(each.is_sure for each in line)
            read += [each for each in own if not is_beside or each.interpretation.margin > 0]
        return read
