"""The lines of frames, combs and tables: solid, dotted or worn, printed or drawn by hand."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.pages.sheet import Box, Item, Sheet
from lenet.synthetic.planes import Points, axes, paste, stripe


@dataclass(frozen=True)
class Ruler:
    sheet: Sheet
    chance: Chance
    width: float = 1
    strength: float = 0.85
    period: float = 0  # of its dots or dashes
    waver: float = 0  # in pixels
    whole: float = math.inf  # Below about 2 it has gaps.

    @classmethod
    def any(cls, sheet: Sheet, chance: Chance) -> "Ruler":
        width = max(sheet.size * chance.log_uniform(0.015, 0.1), 0.7)
        return cls(
            sheet,
            chance,
            width,
            strength=chance.uniform(0.3, 1.2),
            period=max(width * chance.uniform(2, 7), 2.5) * chance.happens(0.12),
            waver=sheet.size * chance.uniform(0, 0.04) * chance.happens(0.25),
            whole=chance.uniform(0.3, 1.5) if chance.happens(0.2) else math.inf,
        )

    def bolder(self, factor: float) -> "Ruler":
        return replace(self, width=self.width * factor, strength=max(self.strength, 0.9), period=0)

    def _draw(self, plane: Plane, place: float, start: float, end: float, lean: float) -> None:
        room = math.ceil(self.width / 2 + abs(lean) + 3 * self.waver) + 1
        first, length = round(start - self.width / 2), max(round(end - start + self.width), 1)
        down, along = axes((2 * room + 1, length))
        middle = room + place % 1 - 0.5 + lean * (2 * along / length - 1)
        if self.waver:
            middle = middle + self.waver * self.chance.waves(along.shape, 3 * self.sheet.size)
        line = self.strength * stripe(down - middle, self.width)
        if self.period:
            line *= (2 * np.sin(along * (2 * math.pi / self.period)) + 0.7).clip(0, 1)
        if self.whole < math.inf:
            line *= (self.chance.waves(along.shape, self.sheet.size / 2) + self.whole).clip(0, 1)
        paste(plane, line, math.floor(place) - room, first)

    def across(self, y: float, left: float, right: float, lean: float = 0) -> None:
        self._draw(self.sheet.rules, y, left, right, lean)
        self.sheet.drawn.append((left, y - lean, right, y + lean))

    def down(self, x: float, top: float, bottom: float, lean: float = 0) -> None:
        self._draw(self.sheet.rules.T, x, top, bottom, lean)
        self.sheet.drawn.append((x - lean, top, x + lean, bottom))

    def frame(self, box: Box, cells: int = 1) -> None:
        left, top, right, bottom = box
        for y in (top, bottom):
            self.across(y, left, right)
        for x in np.linspace(left, right, cells + 1).tolist():
            self.down(x, top, bottom)


def add_leader(sheet: Sheet, left: float, right: float, foot: float, chance: Chance) -> None:
    """A row of dots, which is no rule."""
    width = max(0.14 * sheet.size, 1)
    Ruler(sheet, chance, width, 1, period=width * chance.uniform(2.5, 5)).across(
        foot - width / 2, left, right
    )
    sheet.drawn.pop()


def _draw_comb(ruler: Ruler, boxes: Points, middle: float, size: float, chance: Chance) -> None:
    """Whole boxes, or teeth on a rule. Some at its ends may be empty."""
    between = ((boxes[:-1, 2] + boxes[1:, 0]) / 2).tolist()
    pitch = (boxes[-1, 2] - boxes[0, 0] + (boxes[1, 0] - boxes[0, 2])) / len(boxes)
    before, after = (pitch * np.arange(1, chance.choice((2, 2, 3, 4))) for _ in range(2))
    walls = [*(between[0] - before[::-1]), *between, *(between[-1] + after)]
    top, bottom = middle - size * chance.uniform(0.6, 1.1), middle + size * chance.uniform(0.5, 1)
    has_teeth = chance.happens(0.25)
    for y in (bottom, top)[: 2 - has_teeth]:
        ruler.across(y, walls[0], walls[-1])
    for x in walls:
        ruler.down(x, bottom - 0.45 * size if has_teeth else top, bottom)


def _draw_boxes(ruler: Ruler, boxes: Points, middle: float, size: float, chance: Chance) -> None:
    """A box around each digit, with a gap between the boxes. One at either end may be empty."""
    centres = boxes[:, ::2].mean(1)
    pitch = (centres[-1] - centres[0]) / (len(centres) - 1)
    half_width = pitch * chance.uniform(0.36, 0.46)
    half_height = size * chance.uniform(0.7, 1.25)
    for place in range(-chance.happens(0.2), len(centres) + chance.happens(0.2)):
        centre = centres[0] + place * pitch
        ruler.frame((centre - half_width, middle - half_height, centre + half_width, middle + half_height))


class _Field(NamedTuple):
    """Where a line of writing stands, and the edges of the field around it."""

    writing_left: int
    writing_right: int
    middle: float
    size: float  # a digit's height
    left: float
    right: float
    top: float
    bottom: float

    @classmethod
    def around(cls, item: Item, chance: Chance) -> "_Field":
        middle, size = item.writing.middle_and_height()
        middle += item.top
        writing_right = item.left + item.writing.ink.shape[1]
        return cls(
            item.left,
            writing_right,
            middle,
            size,
            left=item.left - size * chance.log_uniform(0.15, 3),
            right=writing_right + size * chance.log_uniform(0.15, 3),
            top=middle + size * chance.uniform(-1.1, -0.5),
            bottom=middle + size * chance.uniform(0.33, 0.9),
        )


def _draw_rule_under(ruler: Ruler, field: _Field, has_teeth: bool, chance: Chance) -> None:
    lean = field.size * chance.gauss(0, 0.08)
    ruler.across(field.bottom, field.left, field.right, 0 if has_teeth else lean)
    pitch = field.size * chance.uniform(0.7, 1.4)
    if has_teeth:
        for x in np.arange(field.left, field.right, pitch).tolist():
            ruler.down(x, field.bottom - 0.25 * field.size, field.bottom)


def _draw_frame(ruler: Ruler, field: _Field, item: Item, has_boxes: bool, chance: Chance) -> None:
    """A frame with the item's own walls, or with one between all its characters if it `has_boxes`."""
    boxes, size = item.boxes, field.size
    left, right = field.left, field.right
    top = min(field.top, field.middle - 0.75 * size)
    bottom = max(field.bottom, field.middle + 0.7 * size)
    walls = [left, right, *boxes[list(item.writing.walls), ::2].mean(1)]
    wall_ends = top, bottom

    narrowest_gap = (boxes[1:, 0] - boxes[:-1, 2]).min(initial=size)
    if has_boxes and narrowest_gap > 0.12 * size:
        pitch = (field.writing_right - field.writing_left) / len(boxes) + 0.3 * size
        left = field.writing_left - 0.2 * size - pitch
        right = field.writing_right + 0.2 * size + pitch
        between = (boxes[:-1, 2] + boxes[1:, 0]) / 2
        walls = [left, left + pitch, *between, right - pitch, right]

    is_one_cell = not has_boxes and not item.writing.walls
    if is_one_cell and chance.happens(0.12):  # The writing overhangs its frame.
        walls[chance.choice((0, 1))] += size * chance.uniform(0.5, 2) * chance.choice((-1, 1))
        left, right = sorted(walls)
        walls = [left, right]
    elif is_one_cell and chance.happens(0.4):
        # A printed line leads from the cell before. It ends where the frame does, which no minus would.
        level = field.middle + size * chance.gauss(0.03, 0.12)
        ruler.across(level, 0, field.writing_left + size * chance.uniform(-0.5, 0.15))
        left, walls = 0, [right]
    elif chance.happens(0.4):  # The lines of a table run on.
        rows, columns = ruler.sheet.ink.shape
        left, right = 0, columns
        wall_ends = 0, rows
    for y in (top, bottom):
        ruler.across(y, left, right)
    for x in walls:
        ruler.down(x, *wall_ends)


def draw_field(sheet: Sheet, item: Item, chance: Chance) -> None:
    """Draws a rule to write on, a frame, a table's cells, or a box or comb for each character."""
    ruler = Ruler.any(sheet, chance)
    field = _Field.around(item, chance)
    kind = "frame" if item.writing.walls else chance.among({"rule": 48, "frame": 32, "boxes": 15, "comb": 5})
    if item.writing.comb == "boxes":
        _draw_boxes(ruler, item.boxes, field.middle, field.size, chance)
    elif item.writing.comb == "joined":
        _draw_comb(ruler, item.boxes, field.middle, field.size, chance)
    elif kind in ("rule", "comb"):
        _draw_rule_under(ruler, field, kind == "comb", chance)
    else:
        _draw_frame(ruler, field, item, kind == "boxes", chance)
