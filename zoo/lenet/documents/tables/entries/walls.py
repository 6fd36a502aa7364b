"""Settles where writing meets a wall.

The finder may take two numbers beside a wall for one piece, or one number that runs over a wall for two.
"""

from itertools import pairwise

from lenet.documents.geometry import TOUCHING, gap_between
from lenet.documents.tables.borders import WELL_DRAWN, Border
from lenet.documents.tables.entries.regrouped import Regrouped
from lenet.documents.writing.dividing import CLOSE, HALF_FILLED, TWO_DIGITS, Divider, is_parted_by
from lenet.documents.writing.pieces import Piece, text_lines
from lenet.documents.writing.script import Script
from lenet.reading.spelling import holds_a_word
from lenet.reading.symbols import BREAK


def _divider_at(walls: list[Border], index: int) -> Divider:
    """The wall of that index, with its two cells. Beyond the table's side, the cell has no width."""
    before, after = walls[max(index - 1, 0)], walls[min(index + 1, len(walls) - 1)]
    return Divider(before.place, walls[index].place, after.place)


def _parts_of(piece: Piece, walls: list[Border], script: Script) -> list[Piece]:
    """Cuts the piece at the walls that part it and, away from walls, where the reader sees a break."""
    inset = TOUCHING * piece.height
    _, top, _, bottom = piece.box
    crossed_xs, cuts = [], []
    for index, wall in enumerate(walls):
        if piece.left + inset < wall.place < piece.right - inset:
            crossed_xs.append(wall.place)
            is_drawn = wall.drawn(top, bottom) > WELL_DRAWN
            if is_parted_by(_divider_at(walls, index), piece, script, is_drawn):
                cuts.append(wall.place)

    may_hold_several = bool(crossed_xs) or script.is_number(piece)
    # The breaks of `March 31, 2023` part no entries.
    if may_hold_several and BREAK in script.spelling(piece) and not holds_a_word(script.spelling(piece)):
        break_xs = [gap.x for gap in script.gaps_in(piece) if gap.is_a_break]
        cuts += [x for x in break_xs if all(abs(x - wall_x) > piece.height for wall_x in crossed_xs)]
    return script.parted(piece, sorted(cuts)) if cuts else [piece]


def wall_between(first: Piece, second: Piece, walls: list[Border]) -> Divider | None:
    """The first drawn wall between the middles of the two pieces."""
    for index, wall in enumerate(walls):
        if first.x < wall.place < second.x and wall.rules:
            return _divider_at(walls, index)
    return None


def _may_spill(first: Piece, second: Piece, wall: Divider, script: Script) -> bool:
    """Whether the two may be one number, of which a digit or two lie past the wall between them."""
    is_short = min(first.length, second.length) <= TWO_DIGITS * max(first.height, second.height)
    if not is_short or gap_between(first, second) > CLOSE:
        return False
    whole = script.joined(first, second)
    return wall.share_filled_by(whole) <= HALF_FILLED and script.is_number(whole)


def _surely_spills(first: Piece, second: Piece, wall: Divider, line: list[Piece], script: Script) -> bool:
    """Whether two pieces of a line, on either side of the wall, are surely one number.

    They are if the shorter one's cell has an entry of its own, or if the reader sees no break between them.
    """
    if first.length <= second.length:
        spilt, left, right = first, wall.start, wall.place
    else:
        spilt, left, right = second, wall.place, wall.end
    if any(piece is not spilt and left < piece.x < right for piece in line):
        return True
    gaps = script.gaps_in(script.joined(first, second))
    return not any(gap.is_a_break for gap in gaps)


def with_walls_settled(pieces: list[Piece], walls: list[Border], script: Script) -> Regrouped:
    """Parts the pieces that hold two entries, and joins a number with its digits past a wall."""
    parts = [part for piece in pieces for part in _parts_of(piece, walls, script)]
    used: set[Piece] = set()
    joined: list[Piece] = []
    disputed: list[Piece] = []
    for line in text_lines(parts):
        for first, second in pairwise(line):
            wall = wall_between(first, second, walls)
            if first in used or wall is None or not _may_spill(first, second, wall, script):
                continue
            if _surely_spills(first, second, wall, line, script):
                used |= {first, second}
                joined.append(script.joined(first, second))
            elif gap_between(first, second) < TOUCHING:
                disputed += [first, second]
    return Regrouped([part for part in parts if part not in used] + joined, disputed)
