"""Gives a page's new writing to the fields. A number is never cut at a box's edge."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from lenet.documents.forms.slips import Overflow
from lenet.documents.geometry import TOUCHING, holds
from lenet.documents.writing.dividing import Divider, is_parted_by
from lenet.documents.writing.pieces import Piece, hull_of
from lenet.documents.writing.script import Script
from lenet.documents.writing.survey import Survey
from lenet.images.page import Box

# In the heights of the writing.
OVERHANG = 0.5  # Less than a character past the edge of a box is still within it.
LEAST_DEPTH = 0.4  # Writing that reaches so far into a box from above or below belongs to it.
NEAR_BESIDE, NEAR_ABOVE = 1.0, 0.7  # A number this near to a box may have been meant for it.
NEXT_CHARACTER = 1.2  # the widest gap within a number
ON_A_RULE = 2.0  # from the middle of a number to the line or the box that it is written in


class Filling(NamedTuple):
    pieces: list[Piece]
    is_outside: bool  # whether it may not be this field's, as it lies past the box or has slipped


class _Overlap(NamedTuple):
    """What a piece shares with a box, in the piece's heights. A gap between them is negative."""

    across: float
    down: float

    @classmethod
    def of(cls, box: Box, piece: Piece) -> "_Overlap":
        box_left, box_top, box_right, box_bottom = box
        left, top, right, bottom = piece.box
        across = min(right, box_right) - max(left, box_left)
        down = min(bottom, box_bottom) - max(top, box_top)
        return cls(across / piece.height, down / piece.height)


def _is_within(box: Box, piece: Piece) -> bool:
    """Whether the piece belongs to the box: its middle lies inside, or it reaches well into it."""
    overlap = _Overlap.of(box, piece)
    return holds(box, piece) or (piece.is_sure and overlap.across > OVERHANG and overlap.down > LEAST_DEPTH)


def _is_level_with(box: Box, piece: Piece) -> bool:
    _, top, _, bottom = box
    return top < piece.y < bottom


def _overhangs(box: Box, piece: Piece) -> bool:
    """Whether the piece sticks out of the box by more than a character, or its middle is above or below."""
    left, _, right, _ = box
    past_a_side = max(left - piece.left, piece.right - right)
    return past_a_side > OVERHANG * piece.height or not _is_level_with(box, piece)


def _parted_between_boxes(piece: Piece, boxes: list[Box], script: Script) -> list[Piece]:
    """The numbers of neighbouring fields, where the finder has joined them. Otherwise the piece itself."""
    spanned = sorted(box for box in boxes if _is_within(box, piece) and _is_level_with(box, piece))
    cuts = []
    for (first_left, _, first_right, _), (second_left, _, second_right, _) in pairwise(spanned):
        divider = Divider(first_left, (first_right + second_left) / 2, second_right)
        if is_parted_by(divider, piece, script, is_drawn=True):
            cuts.append(divider.place)
    return script.parted(piece, cuts) if cuts else [piece]


def _goes_on_from(own: list[Piece], piece: Piece, widest_gap: float) -> bool:
    """Whether the piece continues a box's `own` writing: level with it, and within `widest_gap` heights."""
    if not own:
        return False
    left, top, right, bottom = hull_of(own)
    gap = max(left - piece.right, piece.left - right) / (bottom - top)
    return bool(top < piece.y < bottom and gap < widest_gap)


@dataclass(frozen=True)
class Fields:
    """The fields of a form on one page, with what it takes to give them its writing."""

    boxes: list[Box]
    overflows: list[Overflow]
    survey: Survey  # for the page's rules
    script: Script
    is_overprinted: Callable[[Box], bool]  # whether writing lies across the form's own words there

    def _is_in_a_gap(self, piece: Piece, floor: float) -> bool:
        """Whether the piece stands in the bare gap above a field, and so in no box of its own.

        `floor` is the y of the rule under it. That rule is then the field's top, and no walls rise from it.
        """
        walls, slack = self.survey.upright.passing(piece.y), OVERHANG * piece.height
        for left, top, right, _ in self.boxes:
            if left < piece.x < right and abs(floor - top) < slack:
                return not ((left - slack < walls) & (walls < right + slack)).any()
        return False

    def _has_its_own_place(self, piece: Piece, box: Box) -> bool:
        """Whether the piece stands in another box of the form, or on a writing line below this box.

        A template need not name every box of its form.
        """
        level = self.survey.level
        overhang, reach = OVERHANG * piece.height, ON_A_RULE * piece.height
        spans_the_piece = (level.starts < piece.left - overhang) & (level.ends > piece.right + overhang)
        rule_ys = level[spans_the_piece].at(piece.x)
        floors = rule_ys[(piece.y < rule_ys) & (rule_ys < piece.y + reach)]
        if not floors.size or self._is_in_a_gap(piece, floors.min()):
            return False
        has_a_roof = ((piece.y - reach < rule_ys) & (rule_ys < piece.y)).any()
        _, _, _, box_bottom = box
        return bool(has_a_roof or piece.y > box_bottom)

    def _may_belong(self, piece: Piece, box: Box, own: list[Piece]) -> bool:
        """Whether writing outside all boxes is a number beside this one, or a digit or minus of its `own`."""
        overlap = _Overlap.of(box, piece)
        if overlap.across < -NEAR_BESIDE or overlap.down < -NEAR_ABOVE:
            return False
        if self._has_its_own_place(piece, box):
            return _goes_on_from(own, piece, TOUCHING)
        return self.script.is_number(piece) or _goes_on_from(own, piece, NEXT_CHARACTER)

    def _filling_of(self, box: Box, writing: list[Piece], loose: list[Piece]) -> Filling:
        """A box's own writing, and what it may claim of the `loose` writing, which lies in no box."""
        within = [piece for piece in writing if _is_within(box, piece)]
        sure = [piece for piece in within if piece.is_sure]
        near = [piece for piece in loose if self._may_belong(piece, box, sure)]
        is_outside = bool(near) or any(_overhangs(box, piece) for piece in sure)
        return Filling(within + near, is_outside)

    def _holds_a_stray_number(self, overflow: Overflow, loose: list[Piece]) -> bool:
        """Whether a number stands past the end of a column or row of fields, where the form has no place."""
        if self.is_overprinted(overflow.box):
            return True  # It cannot be read, so it may be a number.
        last_box = self.boxes[overflow.fields[0]]
        return any(
            self.script.is_number(piece) and not self._has_its_own_place(piece, last_box)
            for piece in loose
            if holds(overflow.box, piece)
        )

    def filled_with(self, writing: list[Piece]) -> list[Filling]:
        """What is written in each box, or just beside it."""
        writing = [
            part for piece in writing for part in _parted_between_boxes(piece, self.boxes, self.script)
        ]
        loose = [piece for piece in writing if not any(_is_within(box, piece) for box in self.boxes)]
        fillings = [self._filling_of(box, writing, loose) for box in self.boxes]
        is_empty = [not any(piece.is_sure for piece in filling.pieces) for filling in fillings]
        for overflow in self.overflows:
            slipped = overflow.slipped_fields(is_empty)
            if slipped and self._holds_a_stray_number(overflow, loose):
                for field in slipped:
                    fillings[field] = fillings[field]._replace(is_outside=True)
        return fillings
