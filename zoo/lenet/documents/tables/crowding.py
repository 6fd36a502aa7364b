"""Settles whether a narrow space parts two columns or the thousands of one number.

`125 236` looks the same either way. So the table's other lines decide, above all its header, and where they
do not, the numbers are disputed. A gutter is the white space between two columns.
"""

import re
from functools import cache, partial, reduce
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from lenet.documents.geometry import Span, middle_of, spans_overlap, width_of
from lenet.documents.tables.borders import Border
from lenet.documents.tables.neighbours import Regrouped, gap_between, wall_between
from lenet.documents.tables.spaces import spaces_in
from lenet.documents.writing.pieces import Piece, boxes_of, text_lines
from lenet.documents.writing.script import Script
from lenet.reading.symbols import BREAK, SPACE

# In heights of the writing. A fixed-width font's space leaves up to so much white between two digits.
WIDEST_SPACE = 1.4
# As a ratio of widths. Gaps that differ by less may be the same space, between narrow or wide characters.
CLEARLY_WIDER = 1.4
# In heights of the piece. The finder places a piece's ends no more exactly than this.
END_SLACK = 0.25

# All its groups have the same separator, so `916,838 290,370` is two numbers.
_GROUPED_NUMBER = re.compile(r"\W*\d{1,3}([ ,.])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?[^\d.,]*")
_BARE_DIGITS = re.compile(r"[\d |]+")
_YEAR = re.compile(r"(?:19|20)\d\d")


def spell_one_number(first: str, second: str) -> bool:
    """Whether the two spellings, one after the other, are a number with its thousands in groups."""
    first, second = first.replace(BREAK, SPACE), second.replace(BREAK, SPACE)
    has_a_separator = first.endswith((",", ".")) or second.startswith((",", "."))
    return bool(_GROUPED_NUMBER.fullmatch(first + second if has_a_separator else f"{first} {second}"))


def header_among(lines: list[list[Piece]], script: Script) -> list[list[Piece]]:
    """The first lines of a table, as long as they hold only words and years."""

    def is_header(line: list[Piece]) -> bool:
        return all(_YEAR.fullmatch(script.spelling(number)) for number in filter(script.is_number, line))

    return list(takewhile(is_header, lines))


class _Pair(NamedTuple):
    """Two neighbours on a line."""

    first: Piece
    second: Piece

    @property
    def gap(self) -> Span:
        """The stretch between them, with some slack where their ends come from the finder."""
        slack = 0 if self.first.text else END_SLACK * self.first.height
        return self.first.right - slack, self.second.left + slack

    @property
    def gap_width(self) -> float:
        return self.second.left - self.first.right


def _pairs_in(line: list[Piece]) -> list[_Pair]:
    return [_Pair(first, second) for first, second in pairwise(line)]


class _Lines:
    """A table's lines of writing, and what they say about a space in one of them."""

    def __init__(self, pieces: list[Piece], walls: list[Border], script: Script) -> None:
        self._walls, self._script = walls, script
        self.spaces_in = cache(partial(spaces_in, page=script.page))
        self.lines = text_lines(pieces)
        self._header_lines = header_among(self.lines, script)
        self._numbers = list(filter(script.is_number, pieces))
        self._number_boxes = boxes_of(self._numbers)
        pairs = (pair for line in self.lines for pair in _pairs_in(line))
        self._gutters = list(filter(self._may_show_a_gutter, pairs))
        self._gutter_starts = np.array([pair.first.right for pair in self._gutters])
        self._gutter_ends = np.array([pair.second.left for pair in self._gutters])

    def are_a_space_apart(self, pair: _Pair) -> bool:
        return gap_between(*pair) < WIDEST_SPACE and wall_between(*pair, self._walls) is None

    def are_numbers(self, pair: _Pair) -> bool:
        return self._script.is_number(pair.first) and self._script.is_number(pair.second)

    def may_be_one_number(self, pair: _Pair) -> bool:
        if not (self.are_a_space_apart(pair) and self.are_numbers(pair)):
            return False
        return spell_one_number(*map(self._script.spelling, pair))

    def _may_show_a_gutter(self, pair: _Pair) -> bool:
        """Whether they are two separate numbers, or two headers."""
        if self.are_numbers(pair):
            return not self.may_be_one_number(pair)
        return not any(self._script.is_number(piece) or self._script.is_a_sign(piece) for piece in pair)

    def gutters_between(self, before: Piece, after: Piece) -> list[_Pair]:
        """The pairs on other lines that have one piece in line with `before`, and the next with `after`."""
        is_within = (before.left < self._gutter_starts) & (self._gutter_ends < after.right)
        within = (self._gutters[index] for index in np.flatnonzero(is_within))
        return [pair for pair in within if pair.first.left < before.right and after.left < pair.second.right]

    def parts_at(self, gutter: _Pair, space: Span) -> bool:
        """Whether a pair on another line, `gutter`, shows that two columns part at this space.

        Its gap must overlap the space. Two numbers then show it, as does a wall or a wide gap between words.
        Words that are only a space apart may be one header, so their gap must be clearly wider than `space`.
        """
        if not spans_overlap(gutter.gap, space):
            return False
        if self._script.is_number(gutter.first) or not self.are_a_space_apart(gutter):
            return True
        return gutter.gap_width > CLEARLY_WIDER * width_of(space)

    def open_spaces_in(self, piece: Piece) -> list[Span]:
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
        headers = (piece for line in self._header_lines for piece in line)
        return any(spans_overlap((header.left, header.right), xs) for header in headers)

    def header_has_a_space_at(self, space: Span) -> bool:
        """Whether two words of the header part there, be they one header or two."""
        header_spaces: list[Span] = []
        for line in self._header_lines:
            header_spaces += [own for piece in line for own in self.spaces_in(piece)]
            header_spaces += [pair.gap for pair in _pairs_in(line) if self.are_a_space_apart(pair)]
        return any(start < middle_of(space) < end for start, end in header_spaces)


def _cuts_in(piece: Piece, lines: _Lines) -> list[float]:
    """The xs at which the piece runs across a gutter: for each, the widest of its spaces that lie there."""
    gutters = lines.gutters_between(piece, piece)
    open_spaces = lines.open_spaces_in(piece) if gutters else []
    cuts = set()
    for gutter in gutters:
        if spaces := [space for space in open_spaces if lines.parts_at(gutter, space)]:
            cuts.add(middle_of(max(spaces, key=width_of)))
    return sorted(cuts)


def _parted_at_gutters(piece: Piece, lines: _Lines, script: Script) -> list[Piece]:
    """The numbers that a piece holds, if it runs across gutters. Otherwise the piece itself."""
    # A row of numbers that nearly touch is so long that it passes for prose, until it is parted.
    passes_for_prose = script.is_prose(piece)
    if not passes_for_prose and not script.is_number(piece):
        return [piece]
    cuts = _cuts_in(piece, lines)
    if not cuts:
        return [piece]
    parts = script.parted(piece, cuts)
    is_prose_after_all = passes_for_prose and not all(map(script.is_number, parts))
    return [piece] if is_prose_after_all else parts


def _is_within_a_number(pair: _Pair, lines: _Lines) -> bool:
    """Whether the two may be groups of one number's digits, and no other line shows a gutter there."""
    if not lines.may_be_one_number(pair):
        return False
    space = pair.first.right, pair.second.left
    return not any(lines.parts_at(gutter, space) for gutter in lines.gutters_between(*pair))


def _runs_of_groups(line: list[Piece], lines: _Lines) -> list[list[Piece]]:
    """The line's pieces, with those together that may be the groups of one number's digits."""
    runs = [[line[0]]]
    for pair in _pairs_in(line):
        if _is_within_a_number(pair, lines):
            runs[-1].append(pair.second)
        else:
            runs.append([pair.second])
    return runs


def _is_under_one_header(run: list[Piece], lines: _Lines) -> bool:
    """Whether a header stands over these pieces, and runs across at least one of the spaces between them."""
    if not lines.has_a_header((run[0].left, run[-1].right)):
        return False
    spaces = [(first.right, second.left) for first, second in pairwise(run)]
    return not all(map(lines.header_has_a_space_at, spaces))


def _with_groups_joined(line: list[Piece], lines: _Lines, script: Script) -> Regrouped:
    """Joins the groups of digits that stand under one header. Without one, they are disputed."""
    joined = Regrouped([], [])
    for run in _runs_of_groups(line, lines):
        if len(run) == 1:
            joined.pieces.extend(run)
        elif _is_under_one_header(run, lines):
            joined.pieces.append(reduce(script.joined, run))
        else:
            joined.pieces.extend(run)
            joined.disputed.extend(run)
    return joined


def _white_between(pair: _Pair, script: Script) -> float:
    """The width of the paper between two pieces. The finder's ends are too rough to give it."""
    spaces = spaces_in(script.joined(*pair), script.page)
    return max((width_of(space) for space in spaces if spans_overlap(space, pair.gap)), default=0)


def _has_as_near_a_neighbour(
    number: Piece, own_space: float, line: list[Piece], lines: _Lines, script: Script
) -> bool:
    """Whether the gap to the number before or after it is not clearly wider than `own_space` pixels."""
    for pair in _pairs_in(line):
        is_close = number in pair and lines.are_numbers(pair) and lines.are_a_space_apart(pair)
        if is_close and _white_between(pair, script) < CLEARLY_WIDER * own_space:
            return True
    return False


def _may_be_several(number: Piece, line: list[Piece], lines: _Lines, script: Script) -> bool:
    """Whether a piece such as `125 236` may be the numbers of several columns, and not one number.

    It may if it stands as near to the next number as its own groups do, or if the header parts where it does.
    """
    if not script.is_number(number) or not _BARE_DIGITS.fullmatch(script.spelling(number)):
        return False
    spaces = lines.open_spaces_in(number)
    if not spaces:
        return False
    widest_space = max(map(width_of, spaces))
    if _has_as_near_a_neighbour(number, widest_space, line, lines, script):
        return True
    return all(map(lines.header_has_a_space_at, spaces))


def with_spaces_settled(pieces: list[Piece], walls: list[Border], script: Script) -> Regrouped:
    """Parts the pieces that run across a gutter, and joins the groups of digits that are one number."""
    lines = _Lines(pieces, walls, script)
    parts = [part for piece in pieces for part in _parted_at_gutters(piece, lines, script)]
    if len(parts) > len(pieces):
        lines = _Lines(parts, walls, script)

    settled = Regrouped([], [])
    for line in lines.lines:
        entries, disputed = _with_groups_joined(line, lines, script)
        settled.pieces.extend(entries)
        settled.disputed.extend(disputed)
        settled.disputed.extend(entry for entry in entries if _may_be_several(entry, entries, lines, script))
    return settled
