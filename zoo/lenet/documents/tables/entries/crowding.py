"""Settles whether a narrow space parts two columns or the thousands of one number.

`125 236` looks the same either way. So the table's other lines decide, above all its header, and where they
do not, the numbers are disputed.
"""

import re
from functools import reduce
from itertools import pairwise

from lenet.documents.geometry import middle_of, spans_overlap, width_of
from lenet.documents.tables.borders import Border
from lenet.documents.tables.entries.lines import CLEARLY_WIDER, Pair, TableLines, pairs_in
from lenet.documents.tables.entries.regrouped import Regrouped
from lenet.documents.tables.entries.spaces import spaces_in
from lenet.documents.writing.pieces import Piece
from lenet.documents.writing.script import Script

_BARE_DIGITS = re.compile(r"[\d |]+")


def _cuts_in(piece: Piece, lines: TableLines) -> list[float]:
    """The xs at which the piece runs across a gutter: for each, the widest of its spaces that lie there."""
    witnesses = lines.witnesses_for(piece, piece)
    spaces = lines.possible_gutters_in(piece) if witnesses else []
    cuts = set()
    for witness in witnesses:
        gutters = [space for space in spaces if lines.shows_a_gutter_at(witness, space)]
        if gutters:
            cuts.add(middle_of(max(gutters, key=width_of)))
    return sorted(cuts)


def _parted_at_gutters(piece: Piece, lines: TableLines, script: Script) -> list[Piece]:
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


def _is_within_a_number(pair: Pair, lines: TableLines) -> bool:
    """Whether the two may be groups of one number's digits, and no other line shows a gutter there."""
    if not lines.may_be_one_number(pair):
        return False
    space = pair.first.right, pair.second.left
    return not any(lines.shows_a_gutter_at(witness, space) for witness in lines.witnesses_for(*pair))


def _runs_of_groups(line: list[Piece], lines: TableLines) -> list[list[Piece]]:
    """The line's pieces, with those together that may be the groups of one number's digits."""
    runs = [[line[0]]]
    for pair in pairs_in(line):
        if _is_within_a_number(pair, lines):
            runs[-1].append(pair.second)
        else:
            runs.append([pair.second])
    return runs


def _is_under_one_header(run: list[Piece], lines: TableLines) -> bool:
    """Whether a header stands over these pieces, and runs across at least one of the spaces between them."""
    if not lines.has_a_header((run[0].left, run[-1].right)):
        return False
    spaces = [(first.right, second.left) for first, second in pairwise(run)]
    return not all(map(lines.header_has_a_space_at, spaces))


def _with_groups_joined(line: list[Piece], lines: TableLines, script: Script) -> Regrouped:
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


def _white_between(pair: Pair, script: Script) -> float:
    """The width of the paper between two pieces. The finder's ends are too rough to give it."""
    spaces = spaces_in(script.joined(*pair), script.page)
    return max((width_of(space) for space in spaces if spans_overlap(space, pair.gap)), default=0)


def _has_as_near_a_neighbour(
    number: Piece, own_space: float, line: list[Piece], lines: TableLines, script: Script
) -> bool:
    """Whether the gap to the number before or after it is not clearly wider than `own_space` pixels."""
    for pair in pairs_in(line):
        is_close = number in pair and lines.are_numbers(pair) and lines.are_a_space_apart(pair)
        if is_close and _white_between(pair, script) < CLEARLY_WIDER * own_space:
            return True
    return False


def _may_be_several(number: Piece, line: list[Piece], lines: TableLines, script: Script) -> bool:
    """Whether a piece such as `125 236` may be the numbers of several columns, and not one number.

    It may if it stands as near to the next number as its own groups do, or if the header parts where it does.
    """
    if not script.is_number(number) or not _BARE_DIGITS.fullmatch(script.spelling(number)):
        return False
    spaces = lines.possible_gutters_in(number)
    if not spaces:
        return False
    widest_space = max(map(width_of, spaces))
    if _has_as_near_a_neighbour(number, widest_space, line, lines, script):
        return True
    return all(map(lines.header_has_a_space_at, spaces))


def with_spaces_settled(pieces: list[Piece], walls: list[Border], script: Script) -> Regrouped:
    """Parts the pieces that run across a gutter, and joins the groups of digits that are one number."""
    lines = TableLines(pieces, walls, script)
    parts = [part for piece in pieces for part in _parted_at_gutters(piece, lines, script)]
    if len(parts) > len(pieces):
        lines = TableLines(parts, walls, script)

    settled = Regrouped([], [])
    for line in lines.lines:
        entries, disputed = _with_groups_joined(line, lines, script)
        settled.pieces.extend(entries)
        settled.disputed.extend(disputed)
        settled.disputed.extend(entry for entry in entries if _may_be_several(entry, entries, lines, script))
    return settled
