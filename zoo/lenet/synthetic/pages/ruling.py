"""The lines of frames, combs and tables: solid, dotted or worn, printed or drawn by hand."""

import math
from dataclasses import dataclass, replace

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


def draw_field(sheet: Sheet, item: Item, chance: Chance) -> None:
    """A rule to write on, a frame, a table's cells, or a box or comb for each character."""
    ruler, boxes, (rows, columns) = Ruler.any(sheet, chance), item.boxes, sheet.ink.shape
    middle, size = item.writing.middle_and_height()
    middle, left, right = middle + item.top, item.left, item.left + item.writing.ink.shape[1]
    start, end = left - size * chance.log_uniform(0.15, 3), right + size * chance.log_uniform(0.15, 3)
    upper, lower = (middle + size * chance.uniform(*span) for span in ((-1.1, -0.5), (0.33, 0.9)))
    kind = "frame" if item.writing.walls else chance.among({"rule": 48, "frame": 32, "boxes": 15, "comb": 5})
    if item.writing.comb == "boxes":
        _draw_boxes(ruler, boxes, middle, size, chance)
        return
    if item.writing.comb:
        _draw_comb(ruler, boxes, middle, size, chance)
        return
    if kind in ("rule", "comb"):
        ruler.across(lower, start, end, lean=size * chance.gauss(0, 0.08) * (kind == "rule"))
        for x in np.arange(start, end, size * chance.uniform(0.7, 1.4)).tolist() * (kind == "comb"):
            ruler.down(x, lower - 0.25 * size, lower)
        return
    upper, lower = min(upper, middle - 0.75 * size), max(lower, middle + 0.7 * size)
    walls, heights = [start, end, *boxes[list(item.writing.walls), ::2].mean(1)], (upper, lower)
    if kind == "boxes" and (boxes[1:, 0] - boxes[:-1, 2]).min(initial=size) > 0.12 * size:
        pitch, between = (right - left) / len(boxes) + 0.3 * size, (boxes[:-1, 2] + boxes[1:, 0]) / 2
        start, end = left - 0.2 * size - pitch, right + 0.2 * size + pitch
        walls = [start, start + pitch, *between, end - pitch, end]
    if kind == "frame" and not item.writing.walls and chance.happens(0.12):  # It overhangs its frame.
        walls[chance.choice((0, 1))] += size * chance.uniform(0.5, 2) * chance.choice((-1, 1))
        start, end = walls = sorted(walls)
    elif kind == "frame" and not item.writing.walls and chance.happens(0.4):
        # A printed line leads from the cell before. It ends where the frame does, which no minus would.
        ruler.across(middle + size * chance.gauss(0.03, 0.12), 0, left + size * chance.uniform(-0.5, 0.15))
        start, walls = 0, [end]
    elif chance.happens(0.4):  # The lines of a table run on.
        start, end, heights = 0, columns, (0, rows)
    for y in (upper, lower):
        ruler.across(y, start, end)
    for x in walls:
        ruler.down(x, *heights)
