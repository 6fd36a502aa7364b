"""Settles whether a narrow space parts two columns or the thousands of one number.

`125 236` looks the same either way. So the table's other lines decide, above all its header, and where they
do not, the numbers are disputed.
"""

import re
from functools import cache, partial, reduce
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from lenet.documents.tables.borders import Border
from lenet.documents.tables.neighbours import Regrouped, gap_between, wall_between
from lenet.documents.tables.region import Span
from lenet.documents.tables.spaces import spaces_in
from lenet.documents.writing.pieces import Piece, boxes_of, text_lines
from lenet.documents.writing.script import Script
from lenet.reading.symbols import BREAK, SPACE

# In heights of the writing. A fixed-width font's space leaves up to so much white between two digits.
WIDEST_SPACE = 1.4
# As a ratio of widths. Gaps that differ by less may be the same space, between narrow or wide characters.
CLEARLY_WIDER = 1.4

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
        slack = 0 if self.first.text else self.first.height / 4
        return self.first.right - slack, self.second.left + slack

    @property
    def gap_width(self) -> float:
        return self.second.left - self.first.right


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _xs(piece: Piece) -> Span:
    return piece.left, piece.right


def _middle(span: Span) -> float:
    return (span[0] + span[1]) / 2


def _width(span: Span) -> float:
    return span[1] - span[0]


class _Lines:
    """A table's lines of writing, and what they say about a space in one of them."""

    def __init__(self, pieces: list[Piece], walls: list[Border], script: Script) -> None:
        self._walls, self._script = walls, script
        self.spaces_in = cache(partial(spaces_in, page=script.page))
        self.lines = text_lines(pieces)
        self._header_lines = header_among(self.lines, script)
        self._numbers = list(filter(script.is_number, pieces))
        self._number_boxes = boxes_of(self._numbers)
        pairs = (_Pair(*pair) for line in self.lines for pair in pairwise(line))
        self._gutters = list(filter(self._may_show_a_gutter, pairs))
        self._gutter_starts = np.array([pair.first.right for pair in self._gutters])
        self._gutter_ends = np.array([pair.second.left for pair in self._gutters])

    def are_a_space_apart(self, pair: _Pair) -> bool:
        return gap_between(*pair) < WIDEST_SPACE and wall_between(*pair, self._walls) is None

    def may_be_one_number(self, pair: _Pair) -> bool:
        if not (self.are_a_space_apart(pair) and all(map(self._script.is_number, pair))):
            return False
        return spell_one_number(*map(self._script.spelling, pair))

    def _may_show_a_gutter(self, pair: _Pair) -> bool:
        """Whether they are two separate numbers, or two headers."""
        if all(map(self._script.is_number, pair)):
            return not self.may_be_one_number(pair)
        return not any(self._script.is_number(piece) or self._script.is_a_sign(piece) for piece in pair)

    def gutters_between(self, before: Piece, after: Piece) -> list[_Pair]:
        """The pairs on other lines that have one piece in line with `before`, and the next with `after`."""
        is_within = (before.left < self._gutter_starts) & (self._gutter_ends < after.right)
        within = (self._gutters[index] for index in np.flatnonzero(is_within))
        return [pair for pair in within if pair.first.left < before.right and after.left < pair.second.right]

    def parts_at(self, gutter: _Pair, space: Span) -> bool:
        """Whether the pair shows that space to be a gutter. Two words of one header have a space too."""
        if not _overlap(gutter.gap, space):
            return False
        if self._script.is_number(gutter.first) or not self.are_a_space_apart(gutter):
            return True
        return gutter.gap_width > CLEARLY_WIDER * _width(space)

    def open_spaces_in(self, piece: Piece) -> list[Span]:
        """Its spaces that could be gutters, since each number over or under them has one there too."""
        return [space for space in self.spaces_in(piece) if not self._is_crossed(space)]

    def _is_crossed(self, space: Span) -> bool:
        lefts, _, rights, _ = self._number_boxes.T
        across = (self._numbers[index] for index in np.flatnonzero((lefts < space[0]) & (space[1] < rights)))
        return any(not any(_overlap(space, own) for own in self.spaces_in(number)) for number in across)

    def has_a_header(self, xs: Span) -> bool:
        return any(_overlap(_xs(piece), xs) for line in self._header_lines for piece in line)

    def header_has_a_space_at(self, space: Span) -> bool:
        """Whether two words of the header part there, be they one header or two."""
        header_spaces: list[Span] = []
        for line in self._header_lines:
            header_spaces += [own for piece in line for own in self.spaces_in(piece)]
            pairs = map(_Pair._make, pairwise(line))
            header_spaces += [pair.gap for pair in pairs if self.are_a_space_apart(pair)]
        return any(start < _middle(space) < end for start, end in header_spaces)


def _cuts_in(piece: Piece, lines: _Lines) -> list[float]:
    """The xs at which the piece runs across a gutter: for each, the widest of its spaces that lie there."""
    gutters = lines.gutters_between(piece, piece)
    open_spaces = lines.open_spaces_in(piece) if gutters else []
    cuts = set()
    for gutter in gutters:
        if spaces := [space for space in open_spaces if lines.parts_at(gutter, space)]:
            cuts.add(_middle(max(spaces, key=_width)))
    return sorted(cuts)


def _parted_at_gutters(piece: Piece, lines: _Lines, script: Script) -> list[Piece]:
    # A row of numbers that nearly touch is so long that it passes for prose, until it is parted.
    is_long = script.is_prose(piece)
    cuts = _cuts_in(piece, lines) if is_long or script.is_number(piece) else []
    if not cuts:
        return [piece]
    parts = script.parted(piece, cuts)
    return parts if not is_long or all(map(script.is_number, parts)) else [piece]


def _is_within_a_number(pair: _Pair, lines: _Lines) -> bool:
    """Whether the two may be groups of one number's digits, and no other line shows a gutter there."""
    if not lines.may_be_one_number(pair):
        return False
    space = pair.first.right, pair.second.left
    return not any(lines.parts_at(gutter, space) for gutter in lines.gutters_between(*pair))


def _with_groups_joined(line: list[Piece], lines: _Lines, script: Script) -> Regrouped:
    """Joins the groups of digits that stand under one header. Without one, they are disputed."""
    runs = [[line[0]]]
    for first, second in pairwise(line):
        if _is_within_a_number(_Pair(first, second), lines):
            runs[-1].append(second)
        else:
            runs.append([second])

    joined = Regrouped([], [])
    for run in runs:
        spaces = [(first.right, second.left) for first, second in pairwise(run)]
        if not spaces:
            joined.pieces.extend(run)
        elif lines.has_a_header((run[0].left, run[-1].right)) and not all(
            map(lines.header_has_a_space_at, spaces)
        ):
            joined.pieces.append(reduce(script.joined, run))
        else:
            joined.pieces.extend(run)
            joined.disputed.extend(run)
    return joined


def _white_between(pair: _Pair, script: Script) -> float:
    """The width of the paper between two pieces. The finder's ends are too rough to give it."""
    spaces = spaces_in(script.joined(*pair), script.page)
    return max((_width(space) for space in spaces if _overlap(space, pair.gap)), default=0)


def _may_be_several(number: Piece, line: list[Piece], lines: _Lines, script: Script) -> bool:
    """Whether its spaces look like gutters: as wide as the gap to a neighbour, or all under the header's."""
    if not script.is_number(number) or not _BARE_DIGITS.fullmatch(script.spelling(number)):
        return False
    spaces = lines.open_spaces_in(number)
    if not spaces:
        return False
    own_pairs = (_Pair(*pair) for pair in pairwise(line) if number in pair)
    close = [pair for pair in own_pairs if all(map(script.is_number, pair)) and lines.are_a_space_apart(pair)]
    if any(_white_between(pair, script) < CLEARLY_WIDER * max(map(_width, spaces)) for pair in close):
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
