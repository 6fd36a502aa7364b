"""Grids of single characters, as in a puzzle or a meter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.lines.writing import Medium, Writing
from lenet.synthetic.pages.notes import sized
from lenet.synthetic.pages.ruling import Ruler
from lenet.synthetic.pages.sheet import Box, Item, Sheet

GRID_COLUMNS = 3


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    cells: list[tuple[Box, Item | None]]  # row by row


def _rule(ruler: Ruler, xs: Sequence[float], ys: Sequence[float], shares: tuple[float, float]) -> None:
    """Those shares of the walls and of the rules between rows are drawn. Some are bold, as in a sudoku."""
    chance, bold = ruler.chance, ruler.bolder(ruler.chance.uniform(1.2, 3))
    for places, ends, draw, share in zip((xs, ys), (ys, xs), (Ruler.down, Ruler.across), shares, strict=True):
        for place in places:
            if chance.happens(share):
                draw(bold if chance.happens(0.3) else ruler, place, ends[0], ends[-1])


def boxes_of(xs: Sequence[float], ys: Sequence[float]) -> list[Box]:
    return [(x[0], y[0], x[1], y[1]) for y, x in product(pairwise(ys), pairwise(xs))]


def grid(glyphs: Sequence[tuple[str, Plane] | None], medium: Medium, chance: Chance) -> Table:
    """A character or nothing in each cell. A meter's drums and a display's digits are narrow."""
    is_meter, side = medium in ("glass", "lamps"), chance.log_uniform(26, 72 if medium != "bitonal" else 90)
    share = chance.uniform(0.33, 0.66 if chance.happens(0.7) else 0.88)
    width, size = side * chance.log_uniform(0.88, 1.14), side * share
    if is_meter:
        width, size = side * chance.uniform(0.55, 0.95), side * chance.uniform(0.68, 0.86)
    rows = -(-len(glyphs) // GRID_COLUMNS)
    xs = (width * (0.5 + np.arange(GRID_COLUMNS + 1))).tolist()
    ys = (side * (0.5 + np.arange(rows + 1))).tolist()
    sheet = Sheet.empty(xs[-1] + width / 2, ys[-1] + side / 2, size, medium)
    wander = chance.choice((0.015, 0.06))
    cells: list[tuple[Box, Item | None]] = []
    for place, (box, glyph) in enumerate(zip(boxes_of(xs, ys), glyphs, strict=False)):
        item = None
        if glyph:
            writing = Writing.whole(glyph[0], sized(glyph[1], size))
            writing = writing.stretched(min(0.84 * width / writing.ink.shape[1], 1))
            room = (np.array([width, side]) - writing.ink.shape[::-1]) / 2
            x, y = room + np.clip([chance.gauss(0, wander * side) for _ in room], -0.9 * room, 0.9 * room)
            item = sheet.put(writing, box[0] + x, box[1] + y + len(writing.ink) / 2, str(place))
        cells.append((box, item))
    ruler = replace(Ruler.any(sheet, chance), width=side * chance.log_uniform(0.012, 0.06))
    ruler = replace(ruler, strength=chance.log_uniform(0.35, 1.6), period=ruler.period * chance.happens(0.4))
    drawn = chance.choice((1, 1, chance.uniform(0.3, 1)))
    _rule(ruler, xs, ys, (chance.random(), 0.1) if is_meter else (drawn, drawn))
    return Table(sheet, cells)
