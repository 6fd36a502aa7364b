"""Joins a sign that stands apart to its number, and tells a minus from the dash of an empty cell."""

from itertools import zip_longest
from typing import NamedTuple

from lenet.documents.geometry import WIDEST_SPACE, gap_between, share_a_column
from lenet.documents.tables.borders import Border
from lenet.documents.tables.entries.lines import header_among
from lenet.documents.tables.entries.loose_signs import is_a_long_dash, signs_trail
from lenet.documents.tables.entries.regrouped import Regrouped
from lenet.documents.tables.entries.walls import wall_between
from lenet.documents.writing.pieces import Piece, text_lines
from lenet.documents.writing.script import Script
from lenet.reading.symbols import SPOILT


class SignSide(NamedTuple):
    """Where a table's outer columns show that its signs stand."""

    lead: bool  # before their numbers
    trail: bool  # after them


def _is_alike_in_place_and_length(piece: Piece, other: Piece) -> bool:
    return abs(other.x - piece.x) + abs(other.length - piece.length) < piece.height


def _is_surely_a_sign(piece: Piece, lines: list[list[Piece]], script: Script) -> bool:
    """Whether the piece is a lone sign. A blurred 5 looks like a $, but it stands in a column of digits."""
    if not script.is_a_sign(piece):
        return False
    if piece.is_text:
        return True
    alike = [other for line in lines for other in line if _is_alike_in_place_and_length(piece, other)]
    numbers = sum(map(script.is_number, alike))
    signs = sum(map(script.is_a_sign, alike))
    return numbers <= signs


def _is_in_another_column(sign: Piece, number: Piece, lines: list[list[Piece]], script: Script) -> bool:
    """Whether the sign stands in another column than the number after it, as the table's lines show.

    One does if it has an entry that reaches the sign, and ends before the number's column.
    """
    header_lines = len(header_among(lines, script))
    for line_index, line in enumerate(lines):
        entries = [piece for piece in line if not script.is_a_sign(piece)]
        for entry, following in zip_longest(entries, entries[1:]):
            if not sign.left < entry.right < number.left:
                continue
            may_be_a_misread_sign = not entry.is_text and script.spelling(entry) == SPOILT
            if may_be_a_misread_sign:
                continue
            if line_index >= header_lines and script.is_number(entry):
                return True
            # A word may also be a row's long name, or the number's own header set flush left or centred.
            is_a_name = entry is entries[0] and entry.x < sign.left
            if following and following.left < number.right and not is_a_name:
                return True
    return False


def _may_be_a_column_of_dashes(dash: Piece, number: Piece, lines: list[list[Piece]], script: Script) -> bool:
    """Whether the dash may be an empty cell of its own column, and not the number's minus.

    It may if it stands far off, and every number of that column has one like it.
    """
    if not script.is_dash(dash) or gap_between(dash, number) < WIDEST_SPACE:
        return False
    header_lines = len(header_among(lines, script))
    for line in lines[header_lines:]:
        has_a_number = any(share_a_column(piece, number) and script.is_number(piece) for piece in line)
        if not has_a_number:
            continue
        has_a_dash = any(share_a_column(piece, dash) and script.is_dash(piece) for piece in line)
        if not has_a_dash:
            return False
    return True


def _belongs_to(sign: Piece, entry: Piece, lines: list[list[Piece]], script: Script) -> bool:
    """Whether the piece is the sign of the entry after it. A currency sign may also stand before a dash."""
    if not _is_surely_a_sign(sign, lines, script) or is_a_long_dash(sign):
        return False
    can_take_it = script.is_number(entry) or (script.is_dash(entry) and "-" not in script.spelling(sign))
    if not can_take_it or script.spelling(entry).startswith(script.spelling(sign)):
        return False
    return not _is_in_another_column(sign, entry, lines, script)


def _signs_lead(lines: list[list[Piece]], script: Script) -> bool:
    """Whether the first number of some line has a lone sign before it."""
    for line in lines:
        first = next((place for place, piece in enumerate(line) if script.is_number(piece)), 0)
        if first and _belongs_to(line[first - 1], line[first], lines, script):
            return True
    return False


def _may_trail(before: Piece, sign: Piece, number: Piece, side: SignSide, script: Script) -> bool:
    """Whether a plus or a minus between two numbers may be the closing sign of the one `before` it."""
    if not script.is_number(before) or script.spelling(sign) not in ("+", "-"):
        return False
    is_far_nearer = gap_between(before, sign) < gap_between(sign, number) / 2
    return side.trail or (is_far_nearer and not side.lead)


def _joined_along(
    line: list[Piece], lines: list[list[Piece]], walls: list[Border], side: SignSide, script: Script
) -> Regrouped:
    """One of the `lines`, with each sign joined to the entry after it."""
    has_inner_walls = any(wall.rules for wall in walls[1:-1])
    # From the right, so that a number can take a minus and then a currency sign.
    *rest, last = line
    entries, disputed = [last], []
    while rest:
        piece, entry = rest.pop(), entries[-1]
        before = rest[-1] if rest else None
        is_its_sign = _belongs_to(piece, entry, lines, script) and not wall_between(piece, entry, walls)
        if not is_its_sign:
            entries.append(piece)
            continue
        is_walled_off = before and wall_between(before, piece, walls)
        if before and not is_walled_off and _may_trail(before, piece, entry, side, script):
            entries.append(piece)
            if script.is_dash(piece):  # It may be the minus of either number.
                disputed += [before, entry]
            continue
        if not has_inner_walls and _may_be_a_column_of_dashes(piece, entry, lines, script):
            disputed.append(entry)
        entries[-1] = script.joined(piece, entry)
    return Regrouped(entries[::-1], disputed)


def with_signs_joined(pieces: list[Piece], walls: list[Border], script: Script) -> Regrouped:
    """Joins each currency sign, comparison, minus or bracket to the entry after it in its cell."""
    lines = text_lines(pieces)
    side = SignSide(lead=_signs_lead(lines, script), trail=signs_trail(lines, script))
    joined = Regrouped([], [])
    for line in lines:
        entries, disputed = _joined_along(line, lines, walls, side, script)
        joined.pieces.extend(entries)
        joined.disputed.extend(disputed)
    return joined
