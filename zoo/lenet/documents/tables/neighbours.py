"""Where writing meets a wall: one number that runs over it, or two that stand close."""

from itertools import pairwise

from lenet.documents.tables.columns import Border
from lenet.documents.writing.pieces import Piece, text_lines
from lenet.documents.writing.script import Script

# In a piece's heights.
AT_A_WALL, OVERHANG, TWO_DIGITS = 0.45, 0.3, 1.7
CLOSE, TOUCHING = 0.45, 0.3  # between two pieces
FILLED = 0.7  # of each of two cells


def _fills(piece: Piece, walls: list[Border], at: int) -> float:
    """The share that it covers of the emptier of the two cells beside that wall."""
    if not 0 < at < len(walls) - 1:
        return 0
    before, wall, after = (each.place for each in walls[at - 1 : at + 2])
    return min((wall - piece.left) / (wall - before), (piece.right - wall) / (after - wall))


def _apart(piece: Piece, walls: list[Border], script: Script) -> list[Piece]:
    inset = OVERHANG * piece.height
    crossed = [at for at, wall in enumerate(walls) if piece.left + inset < wall.place < piece.right - inset]
    if not crossed and not script.is_number(piece):
        return [piece]
    gaps = script.gaps_in(piece)
    cuts = [
        x
        for x, is_broken in gaps
        if is_broken and all(abs(x - walls[at].place) > piece.height for at in crossed)
    ]
    for at in crossed if gaps else ():
        x, is_broken = min(gaps, key=lambda gap: abs(gap[0] - walls[at].place))
        is_drawn, filled = walls[at].drawn(*piece.box[1::2]) > 0.5, _fills(piece, walls, at)
        is_roomy = min(x - piece.left, piece.right - x) > TWO_DIGITS * piece.height
        is_in_a_gap = abs(x - walls[at].place) < AT_A_WALL * piece.height
        is_parted = is_in_a_gap and ((filled > 0.5 and (is_drawn or is_broken)) or (is_broken and is_roomy))
        if is_parted or (filled > FILLED and (is_drawn or script.is_number(piece))):
            cuts.append(walls[at].place)
    return script.parted(piece, sorted(cuts)) if cuts else [piece]


def _is_a_sign(piece: Piece, pieces: list[Piece], script: Script) -> bool:
    """A blurred 5 looks like a $, but it stands in a column of digits."""
    if not script.is_a_sign(piece):
        return False
    stacked = [
        each for each in pieces if abs(each.x - piece.x) + abs(each.length - piece.length) < piece.height
    ]
    return sum(map(script.is_number, stacked)) <= sum(map(script.is_a_sign, stacked))


def by_walls(pieces: list[Piece], walls: list[Border], script: Script) -> tuple[list[Piece], list[Piece]]:
    """The pieces, each one number or phrase; and those of them that may be one with their neighbour."""
    parts = [part for piece in pieces for part in _apart(piece, walls, script)]
    gone, joined, disputed = set[Piece](), list[Piece](), list[Piece]()
    for line in text_lines(parts):
        for first, second in pairwise(line):
            height, short = max(first.height, second.height), min(first, second, key=lambda each: each.length)
            between = [at for at, wall in enumerate(walls) if wall.rules and first.x < wall.place < second.x]
            gap = (second.left - first.right) / height
            if (
                not between
                and first not in gone
                and _is_a_sign(first, parts, script)
                and script.is_number(second)
            ):
                gone |= {first, second}
                joined.append(script.joined(first, second))
            if not between or gap > CLOSE or short.length > TWO_DIGITS * height or gone & {first, second}:
                continue
            (at, *_), whole = between, script.joined(first, second)
            if _fills(whole, walls, at) > 0.5 or not script.is_number(whole):
                continue
            cell = [each.place for each in walls[max(at - (short is first), 0) :][:2]]
            has_its_own = any(each is not short and cell[0] < each.x < cell[-1] for each in line)
            if has_its_own or not any(is_broken for _, is_broken in script.gaps_in(whole)):
                gone |= {first, second}
                joined.append(whole)
            elif gap < TOUCHING:
                disputed += first, second
    return [each for each in parts if each not in gone] + joined, disputed
