"""Settles where writing meets a wall.

The finder may take two numbers beside a wall for one piece, or one number that runs over a wall for two.
"""

import re
from itertools import pairwise

from lenet.documents.geometry import TOUCHING, gap_between
from lenet.documents.tables.borders import WELL_DRAWN, Border
from lenet.documents.tables.entries.regrouped import Regrouped
from lenet.documents.writing.pieces import Piece, text_lines
from lenet.documents.writing.script import Script, nearest_gap

# In heights of the piece. A part that is no longer has one or two digits, as much as spills over a wall.
TWO_DIGITS = 1.7
# In heights of the piece: a little less than a digit. So near to a wall, a gap may be the wall's own.
CLOSE = 0.45
# As shares of the emptier of two cells. A number that merely spills over a wall fills less.
HALF_FILLED, FILLED = 0.5, 0.7

_WORD = re.compile(r"[^\W\d]{3}")


def _share_filled(piece: Piece, walls: list[Border], index: int) -> float:
    """The share that the piece covers of the emptier of the two cells beside that wall."""
    if not 0 < index < len(walls) - 1:
        return 0
    before, wall, after = (border.place for border in walls[index - 1 : index + 2])
    return min((wall - piece.left) / (wall - before), (piece.right - wall) / (after - wall))


def _wall_parts(piece: Piece, walls: list[Border], index: int, script: Script) -> bool:
    """Whether `walls[index]`, which runs through the piece, has a separate entry on each side.

    The less of both cells the piece fills, the more other evidence it takes: that the wall is drawn right
    there, or that the reader sees a break between two numbers at it.
    """
    gaps = script.gaps_in(piece)
    if not gaps:
        return False
    wall = walls[index]
    _, top, _, bottom = piece.box
    is_drawn = wall.drawn(top, bottom) > WELL_DRAWN
    filled = _share_filled(piece, walls, index)
    if filled > FILLED and (is_drawn or script.is_number(piece)):
        return True

    x, is_a_break = nearest_gap(gaps, wall.place)
    if abs(x - wall.place) >= CLOSE * piece.height:
        return False
    if filled > HALF_FILLED and (is_drawn or is_a_break):
        return True
    shorter_part = min(x - piece.left, piece.right - x)
    return is_a_break and shorter_part > TWO_DIGITS * piece.height


def _parts_of(piece: Piece, walls: list[Border], script: Script) -> list[Piece]:
    """Cuts the piece at the walls that part it and, away from walls, where the reader sees a break."""
    inset = TOUCHING * piece.height
    crossed = [
        index for index, wall in enumerate(walls) if piece.left + inset < wall.place < piece.right - inset
    ]
    if not crossed and not script.is_number(piece):
        return [piece]
    cuts = [walls[index].place for index in crossed if _wall_parts(piece, walls, index, script)]
    # The gaps of `March 31, 2023` part no entries.
    gaps = [] if _WORD.search(script.spelling(piece)) else script.gaps_in(piece)
    for x, is_a_break in gaps:
        if is_a_break and all(abs(x - walls[index].place) > piece.height for index in crossed):
            cuts.append(x)
    return script.parted(piece, sorted(cuts)) if cuts else [piece]


def wall_between(first: Piece, second: Piece, walls: list[Border]) -> int | None:
    """The index of the first drawn wall between the middles of the two pieces."""
    between = (index for index, wall in enumerate(walls) if wall.rules and first.x < wall.place < second.x)
    return next(between, None)


def _may_spill(first: Piece, second: Piece, walls: list[Border], index: int, script: Script) -> bool:
    """Whether the two may be one number, of which a digit or two lie past that wall."""
    is_short = min(first.length, second.length) <= TWO_DIGITS * max(first.height, second.height)
    if not is_short or gap_between(first, second) > CLOSE:
        return False
    whole = script.joined(first, second)
    return _share_filled(whole, walls, index) <= HALF_FILLED and script.is_number(whole)


def _surely_spills(
    first: Piece, second: Piece, line: list[Piece], walls: list[Border], index: int, script: Script
) -> bool:
    """Whether two pieces on either side of `walls[index]` are surely one number.

    They are if the shorter one's cell has an entry of its own, or if the reader sees no break between them.
    """
    if first.length <= second.length:
        spilt, cell_start = first, max(index - 1, 0)
    else:
        spilt, cell_start = second, index
    cell_end = min(cell_start + 1, len(walls) - 1)
    left, right = walls[cell_start].place, walls[cell_end].place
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
            if first in used or wall is None or not _may_spill(first, second, walls, wall, script):
                continue
            if _surely_spills(first, second, line, walls, wall, script):
                used |= {first, second}
                joined.append(script.joined(first, second))
            elif gap_between(first, second) < TOUCHING:
                disputed += [first, second]
    return Regrouped([part for part in parts if part not in used] + joined, disputed)
