"""Grids of single characters, as in a puzzle or a meter, and tables of numbers under their headers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.lines import texts
from lenet.synthetic.lines.writing import Medium, Writing
from lenet.synthetic.pages.notes import sized
from lenet.synthetic.pages.ruling import Ruler
from lenet.synthetic.pages.scribe import Scribe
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
                draw(bold if chance.happens(0.3) else ruler, place, ends[0], ends[-1])  # type: ignore[operator]


def _boxes(xs: Sequence[float], ys: Sequence[float]) -> list[Box]:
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
    for place, (box, glyph) in enumerate(zip(_boxes(xs, ys), glyphs, strict=False)):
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


def _column_of(chance: Chance) -> Callable[[], str]:
    """What gives the texts of one column, which are of one kind."""
    digits = chance.choices(range(1, 8), (6, 6, 4, 3, 2, 1, 1))[0]
    decimals = chance.choice((0, 0, 0, 1, 1, 2, 3))
    point, has_commas, is_signed = chance.choice("...,"), chance.happens(0.5), chance.happens(0.15)

    def number() -> str:
        whole = int(texts.digits_of(max(digits - chance.choice((0, 0, 0, 1, 2)), 1), chance))
        text = f"{whole:,}" if has_commas and point == "." else str(whole)
        fraction = point + texts.digits_of(decimals, chance) if decimals else ""
        return "-" * (is_signed and chance.happens(0.4)) + text + fraction

    return number if chance.happens(0.85) else lambda: texts.any_word(chance)


def table(sources: Sources, chance: Chance, rows: int, columns: int) -> Table:
    """Printed or filled in by hand. Its first row is a header."""
    scribe, is_printed = Scribe(sources, chance), chance.happens(0.5)
    size = chance.log_uniform(8, 26) if is_printed else chance.uniform(16, 34)
    write, empty = scribe.printed if is_printed else scribe.written, chance.choice((0, 0.1, 0.3))
    kinds = [_column_of(chance) for _ in range(columns)]
    headers = [scribe.printed(texts.any_word(chance), size * (1 if is_printed else 0.6)) for _ in kinds]
    writings = headers + [
        None if chance.happens(empty) else write(kind(), size) for kind in kinds * (rows - 1)
    ]
    widths = np.reshape([each.ink.shape[1] if each else 0 for each in writings], (rows, columns)).max(0)
    padding, pitch = size * chance.log_uniform(0.25, 1.5), size * chance.uniform(1.35, 2.4)
    xs = np.cumsum([2 * size, *(widths + 2 * padding)]).tolist()
    ys = (2 * size + pitch * np.arange(rows + 1)).tolist()
    sheet = Sheet.empty(xs[-1] + 2 * size, ys[-1] + 2 * size, size)
    sheet.medium = chance.choices(("paper", "screen", "bitonal"), (6, 3 * is_printed, 1))[0]
    alignment, sag = (
        chance.choice((0, 0.5, 1, 1)),
        chance.uniform(0, 0.45) * (pitch - size) * (not is_printed),
    )
    cells: list[tuple[Box, Item | None]] = []
    for place, (box, writing) in enumerate(zip(_boxes(xs, ys), writings, strict=True)):
        item, unsteady = None, 0.1 * size * (not is_printed)
        if writing:
            x = box[0] + padding + alignment * (widths[place % columns] - writing.ink.shape[1])
            y = box[1] + pitch / 2 + sag + chance.gauss(0, unsteady)
            item = sheet.put(writing, x + chance.gauss(0, unsteady), y, str(place))
        cells.append((box, item))
    if is_printed and chance.happens(0.25):  # Every other row is shaded.
        for top, bottom in list(pairwise(map(round, ys)))[::2]:
            sheet.rules[top:bottom, round(xs[0]) : round(xs[-1])] = chance.uniform(0.1, 0.25)
    ruler = Ruler.any(sheet, chance)
    _rule(ruler, xs, ys, chance.choices(((1, 1), (0, 1), (1, 0), (0, 0)), (5, 2, 1, 3 * is_printed))[0])
    for y in (*ys[:2], ys[-1]) * chance.happens(0.7):
        ruler.bolder(1).across(y, xs[0], xs[-1])
    return Table(sheet, cells)
