"""Assigns a page's new writing to the fields.

A number is never cut at a box's edge. If it sticks out or lies just beside a box, the field gets all of it,
and is marked so that a person checks it.
"""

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
ON_A_RULE = 2.0  # the furthest from a number's middle to the rule that it stands on, or its box's top


class Filling(NamedTuple):
    """The writing that one field gets."""

    pieces: list[Piece]
    is_outside: bool  # whether it may belong elsewhere, as it lies past the box or has slipped by a field


class _Overlap(NamedTuple):
    """How far a piece and a box overlap along each axis, in the piece's heights. A gap is negative."""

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
    reaches_well_in = overlap.across > OVERHANG and overlap.down > LEAST_DEPTH
    return holds(box, piece) or (piece.is_sure and reaches_well_in)


def _is_level_with(box: Box, piece: Piece) -> bool:
    _, top, _, bottom = box
    return top < piece.y < bottom


def _overhangs(box: Box, piece: Piece) -> bool:
    """Whether the piece sticks out of the box by more than a character, or its middle is above or below."""
    left, _, right, _ = box
    past_a_side = max(left - piece.left, piece.right - right)
    return past_a_side > OVERHANG * piece.height or not _is_level_with(box, piece)


def _parted_between_boxes(piece: Piece, boxes: list[Box], script: Script) -> list[Piece]:
    """Splits a piece in which the finder has joined the numbers of neighbouring fields. Others stay whole."""
    spanned = sorted(box for box in boxes if _is_within(box, piece) and _is_level_with(box, piece))
    cuts = []
    for (first_left, _, first_right, _), (second_left, _, second_right, _) in pairwise(spanned):
        between_the_boxes = (first_right + second_left) / 2
        divider = Divider(first_left, between_the_boxes, second_right)
        if is_parted_by(divider, piece, script, is_drawn=True):
            cuts.append(divider.place)
    return script.parted(piece, cuts) if cuts else [piece]


def _continues(own: list[Piece], piece: Piece, widest_gap: float) -> bool:
    """Whether the piece continues a box's `own` writing: level with it, and within `widest_gap` heights."""
    if not own:
        return False
    left, top, right, bottom = hull_of(own)
    gap = max(left - piece.right, piece.left - right) / (bottom - top)
    return bool(top < piece.y < bottom and gap < widest_gap)


@dataclass(frozen=True)
class FieldFiller:
    """Assigns the writing of one page to the fields. Start at `fill`."""

    boxes: list[Box]
    overflows: list[Overflow]
    survey: Survey  # for the page's rules
    script: Script
    is_overprinted: Callable[[Box], bool]  # whether writing lies across the form's own words there

    def _is_in_gap_above_a_field(self, piece: Piece, floor: float) -> bool:
        """Whether the piece stands in the bare gap above a field, and so in no box of its own.

        `floor` is the y of the rule under the piece. In such a gap, that rule is the field's top edge, and
        no walls rise from it.
        """
        upright = self.survey.upright
        slack = OVERHANG * piece.height
        # The walls of the box above may run on a little, but they do not reach this floor.
        wall_xs = upright[upright.ends > floor - slack].passing(piece.y)
        for left, top, right, _ in self.boxes:
            if left < piece.x < right and abs(floor - top) < slack:
                has_a_wall = ((left - slack < wall_xs) & (wall_xs < right + slack)).any()
                return not has_a_wall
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
        if not floors.size or self._is_in_gap_above_a_field(piece, floors.min()):
            return False
        has_a_roof = ((piece.y - reach < rule_ys) & (rule_ys < piece.y)).any()
        _, _, _, box_bottom = box
        return bool(has_a_roof or piece.y > box_bottom)

    def _may_belong(self, piece: Piece, box: Box, own: list[Piece]) -> bool:
        """Whether a piece that lies in no box may have been meant for this one.

        It must be near the box, and be a number or continue the box's `own` writing, as a last digit or a
        minus does. If the form has another place for it, it must all but touch that writing.
        """
        overlap = _Overlap.of(box, piece)
        if overlap.across < -NEAR_BESIDE or overlap.down < -NEAR_ABOVE:
            return False
        if self._has_its_own_place(piece, box):
            return _continues(own, piece, TOUCHING)
        return self.script.is_number(piece) or _continues(own, piece, NEXT_CHARACTER)

    def _filling_of(self, box: Box, writing: list[Piece], loose: list[Piece]) -> Filling:
        """Collects the `writing` within a box, and those of the `loose` pieces that may belong to it."""
        within = [piece for piece in writing if _is_within(box, piece)]
        sure = [piece for piece in within if piece.is_sure]
        near = [piece for piece in loose if self._may_belong(piece, box, sure)]
        is_outside = bool(near) or any(_overhangs(box, piece) for piece in sure)
        return Filling(within + near, is_outside)

    def _holds_a_stray_number(self, overflow: Overflow, loose: list[Piece]) -> bool:
        """Whether one of the `loose` pieces is a number in the overflow, where the form has no place."""
        if self.is_overprinted(overflow.box):
            return True  # It cannot be read, so it may be a number.
        last_box = self.boxes[overflow.field_indices[0]]
        return any(
            self.script.is_number(piece) and not self._has_its_own_place(piece, last_box)
            for piece in loose
            if holds(overflow.box, piece)
        )

    def _slipped_fields(self, fillings: list[Filling], loose: list[Piece]) -> set[int]:
        """The indices of the fields that may hold a number which was meant for their neighbour."""
        is_empty = [not any(piece.is_sure for piece in filling.pieces) for filling in fillings]
        slipped: set[int] = set()
        for overflow in self.overflows:
            in_doubt = overflow.fields_in_doubt(is_empty)
            if in_doubt and self._holds_a_stray_number(overflow, loose):
                slipped.update(in_doubt)
        return slipped

    def fill(self, writing: list[Piece]) -> list[Filling]:
        """Returns a filling for each of the `boxes`: what is written in it, or just beside it."""
        pieces = []
        for piece in writing:
            pieces += _parted_between_boxes(piece, self.boxes, self.script)
        loose = [piece for piece in pieces if not any(_is_within(box, piece) for box in self.boxes)]
        fillings = [self._filling_of(box, pieces, loose) for box in self.boxes]
        for index in self._slipped_fields(fillings, loose):
            fillings[index] = fillings[index]._replace(is_outside=True)
        return fillings
