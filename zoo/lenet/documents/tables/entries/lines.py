"""A table's lines of writing, and what the others show about a space in one of them."""

import re
from functools import cache, partial
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from lenet.documents.geometry import WIDEST_SPACE, Span, gap_between, middle_of, spans_overlap, width_of
from lenet.documents.tables.borders import Border
from lenet.documents.tables.entries.spaces import spaces_in
from lenet.documents.tables.entries.walls import wall_between
from lenet.documents.writing.pieces import Piece, boxes_of, text_lines
from lenet.documents.writing.script import Script
from lenet.reading.spelling import YEAR
from lenet.reading.symbols import BREAK, SPACE

# As a ratio of widths. Gaps that differ by less may be the same space, between narrow or wide characters.
CLEARLY_WIDER = 1.4
# In heights of the piece. The finder places a piece's ends no more exactly than this.
END_SLACK = 0.25

# All its groups have the same separator, so `916,838 290,370` is two numbers.
_GROUPED_NUMBER = re.compile(r"\W*\d{1,3}([ ,.])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?[^\d.,]*")


def spell_one_number(first: str, second: str) -> bool:
    """Whether the two spellings, one after the other, are a number with its thousands in groups."""
    first, second = first.replace(BREAK, SPACE), second.replace(BREAK, SPACE)
    has_a_separator = first.endswith((",", ".")) or second.startswith((",", "."))
    return bool(_GROUPED_NUMBER.fullmatch(first + second if has_a_separator else f"{first} {second}"))


def header_among(lines: list[list[Piece]], script: Script) -> list[list[Piece]]:
    """The first lines of a table, as long as they hold only words and years."""

    def is_header(line: list[Piece]) -> bool:
        return all(YEAR.fullmatch(script.spelling(number)) for number in filter(script.is_number, line))

    return list(takewhile(is_header, lines))


class Pair(NamedTuple):
    """Two neighbours on a line, the left one first."""

    first: Piece
    second: Piece

    @property
    def gap(self) -> Span:
        """The stretch between them, with some slack where their ends come from the finder."""
        slack = 0 if self.first.is_text else END_SLACK * self.first.height
        return self.first.right - slack, self.second.left + slack

    @property
    def gap_width(self) -> float:
        return self.second.left - self.first.right


def pairs_in(line: list[Piece]) -> list[Pair]:
    return [Pair(first, second) for first, second in pairwise(line)]


def numbers_that_would_join(cell: list[Piece], script: Script) -> list[Piece]:
    """The separate entries that would be read as one number, because no gutter was found between them."""
    if len(cell) == 1:
        return []
    joining: list[Piece] = []
    for line in text_lines(cell):
        for pair in pairs_in(line):
            if not all(map(script.is_number, pair)):
                continue
            first, second = map(script.spelling, pair)
            is_parted_by_a_space = first[-1].isdigit() and second[0].isdigit()  # and not by a comma
            if is_parted_by_a_space and spell_one_number(first, second):
                joining += pair
    return joining


class TableLines:
    """A table's lines of writing, and what they say about a space in one of them."""

    def __init__(self, pieces: list[Piece], walls: list[Border], script: Script) -> None:
        self._walls, self._script = walls, script
        self.spaces_in = cache(partial(spaces_in, page=script.page))
        self.lines = text_lines(pieces)
        self._header_lines = header_among(self.lines, script)
        self._numbers = list(filter(script.is_number, pieces))
        self._number_boxes = boxes_of(self._numbers)
        pairs = (pair for line in self.lines for pair in pairs_in(line))
        self._separate_pairs = list(filter(self._are_separate_entries, pairs))
        self._gap_starts = np.array([pair.first.right for pair in self._separate_pairs])
        self._gap_ends = np.array([pair.second.left for pair in self._separate_pairs])

    def are_a_space_apart(self, pair: Pair) -> bool:
        return gap_between(*pair) < WIDEST_SPACE and wall_between(*pair, self._walls) is None

    def are_numbers(self, pair: Pair) -> bool:
        return self._script.is_number(pair.first) and self._script.is_number(pair.second)

    def may_be_one_number(self, pair: Pair) -> bool:
        """Whether they are a space apart, and would spell a number in groups, as `1` and `250` do."""
        if not (self.are_a_space_apart(pair) and self.are_numbers(pair)):
            return False
        return spell_one_number(*map(self._script.spelling, pair))

    def _are_separate_entries(self, pair: Pair) -> bool:
        """Whether they are two separate numbers, or two headers."""
        if self.are_numbers(pair):
            return not self.may_be_one_number(pair)
        return not any(self._script.is_number(piece) or self._script.is_a_sign(piece) for piece in pair)

    def witnesses_for(self, before: Piece, after: Piece) -> list[Pair]:
        """The pairs of separate entries that stand over or under these two pieces, one in line with each.

        With the same piece twice, these are the pairs whose gap it runs across.
        """
        is_within = (before.left < self._gap_starts) & (self._gap_ends < after.right)
        within = (self._separate_pairs[index] for index in np.flatnonzero(is_within))
        return [pair for pair in within if pair.first.left < before.right and after.left < pair.second.right]

    def shows_a_gutter_at(self, witness: Pair, space: Span) -> bool:
        """Whether `witness`, a pair on another line, shows that two columns part at this space."""
        if not spans_overlap(witness.gap, space):
            return False
        if self._script.is_number(witness.first):
            return True
        # Two words that are only a space apart may be one header, unless their gap is clearly the wider.
        is_clearly_wider = witness.gap_width > CLEARLY_WIDER * width_of(space)
        return is_clearly_wider or not self.are_a_space_apart(witness)

    def possible_gutters_in(self, piece: Piece) -> list[Span]:
        """Its spaces that could be gutters, since each number over or under them has one there too."""
        return [space for space in self.spaces_in(piece) if not self._is_crossed(space)]

    def _is_crossed(self, space: Span) -> bool:
        """Whether some number runs across that stretch, and has no space of its own there."""
        start, end = space
        lefts, _, rights, _ = self._number_boxes.T
        for index in np.flatnonzero((lefts < start) & (end < rights)):
            own_spaces = self.spaces_in(self._numbers[index])
            if not any(spans_overlap(space, own) for own in own_spaces):
                return True
        return False

    def has_a_header(self, xs: Span) -> bool:
        """Whether any header stands over this stretch."""
        headers = (piece for line in self._header_lines for piece in line)
        return any(spans_overlap((header.left, header.right), xs) for header in headers)

    def header_has_a_space_at(self, space: Span) -> bool:
        """Whether two words of the header part there, be they one header or two."""
        header_spaces: list[Span] = []
        for line in self._header_lines:
            header_spaces += [own for piece in line for own in self.spaces_in(piece)]
            header_spaces += [pair.gap for pair in pairs_in(line) if self.are_a_space_apart(pair)]
        return any(start < middle_of(space) < end for start, end in header_spaces)
