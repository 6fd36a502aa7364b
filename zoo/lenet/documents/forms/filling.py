"""Gives a page's new writing to the fields. A number is never cut at a box's edge."""

from itertools import pairwise
from typing import NamedTuple

from lenet.documents.forms.printing import holds
from lenet.documents.writing.pieces import Piece, hull_of
from lenet.documents.writing.rules import Rules
from lenet.documents.writing.script import Script
from lenet.images.page import Box

# In a piece's heights.
OVERHANG, BESIDE, ABOVE, NEXT_CHARACTER, TOUCHING, ON_A_RULE = 0.5, 1.0, 0.7, 1.2, 0.3, 2.0


class Filling(NamedTuple):
    pieces: list[Piece]
    is_outside: bool  # whether some of it lies past the box, and so may not be this field's


def _shared(box: Box, piece: Piece) -> tuple[float, float]:
    """Across and down, in the piece's heights. A gap between them is negative."""
    left, top, right, bottom = piece.box
    return (min(right, box[2]) - max(left, box[0])) / piece.height, (
        min(bottom, box[3]) - max(top, box[1])
    ) / piece.height


def _is_within(box: Box, piece: Piece) -> bool:
    across, down = _shared(box, piece)
    return holds(box, piece) or (piece.is_sure and across > OVERHANG and down > 0.4)


def _apart(piece: Piece, boxes: list[Box], script: Script) -> list[Piece]:
    """The numbers of neighbouring fields, where the finder joined them."""
    own = sorted(box for box in boxes if _is_within(box, piece) and box[1] < piece.y < box[3])
    if len(own) < 2 or not (gaps := script.gaps_in(piece)):
        return [piece]
    cuts = []
    for before, after in pairwise(own):
        edge = (before[2] + after[0]) / 2
        x, is_broken = min(gaps, key=lambda gap: abs(gap[0] - edge))
        fills_both = piece.left < (before[0] + before[2]) / 2 and (after[0] + after[2]) / 2 < piece.right
        cuts += [edge] * (abs(x - edge) < OVERHANG * piece.height and (is_broken or fills_both))
    return script.parted(piece, cuts) if cuts else [piece]


def fillings_of(boxes: list[Box], writing: list[Piece], level: Rules, script: Script) -> list[Filling]:
    writing = [part for piece in writing for part in _apart(piece, boxes, script)]
    loose = [each for each in writing if not any(_is_within(box, each) for box in boxes)]

    def has_its_own_place(piece: Piece, box: Box) -> bool:
        """The template need not name every box of its form. A field's own line is no other place."""
        across = level[
            (level.starts < piece.left - piece.height / 2) & (level.ends > piece.right + piece.height / 2)
        ]
        drops = (across.at(piece.x) - piece.y) / piece.height
        has_floor, has_roof = (((side > 0) & (side < ON_A_RULE)).any() for side in (drops, -drops))
        return bool(has_floor and (has_roof or piece.y > box[3]))

    def may_belong(piece: Piece, box: Box, own: list[Piece]) -> bool:
        """A number beside the box, or a digit or a minus that goes on from the box's own."""
        across, down = _shared(box, piece)
        if across < -BESIDE or down < -ABOVE:
            return False
        left, top, right, bottom = hull_of(own or [piece])
        gap = (
            max(left - piece.right, piece.left - right) / (bottom - top)
            if own and top < piece.y < bottom
            else 9
        )
        if has_its_own_place(piece, box):
            return bool(gap < TOUCHING)
        return script.is_number(piece) or bool(gap < NEXT_CHARACTER)

    def filling(box: Box) -> Filling:
        own = [each for each in writing if _is_within(box, each)]
        sure = [each for each in own if each.is_sure]
        near = [each for each in loose if may_belong(each, box, sure)]
        overhangs = (
            max(box[0] - each.left, each.right - box[2]) > OVERHANG * each.height
            or not box[1] < each.y < box[3]
            for each in sure
        )
        return Filling(own + near, bool(near) or any(overhangs))

    return list(map(filling, boxes))
