"""Tables: printed reports, ledgers filled in by hand, and cards with a digit or two in each cell."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from lenet.synthetic.chance import Chance
from lenet.synthetic.glyphs.characters import bar
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.lines import alterations, texts
from lenet.synthetic.lines.real import lifted
from lenet.synthetic.lines.writing import Medium, Writing, join
from lenet.synthetic.pages import columns as kinds
from lenet.synthetic.pages.grids import Table, boxes_of
from lenet.synthetic.pages.ruling import Ruler, add_leader
from lenet.synthetic.pages.scribe import Scribe
from lenet.synthetic.pages.sheet import Box, Item, Sheet, window_of
from lenet.synthetic.pages.stamps import add_stamp, add_watermark
from lenet.synthetic.planes import Points

KINDS = {"report": 39, "ledger": 33, "sheet": 14, "card": 14}
MOST_DIGITS = {"ledger": 4, "card": 2, "sheet": 6}
STRUCK_SHARE, CIRCLED_SHARE, MOST_CIRCLED_DIGITS = 0.025, 0.04, 2
SMALLEST_ON_PAPER, SMALLEST_BITONAL = 8, 14  # a digit's height in pixels; smaller ones would not survive that
SHORTEST_SPILLING = 3  # characters of a number that may run over its wall into an empty cell
DARKEST_TINT = 0.5  # On a darker band, the print is light.

Column = list[Writing | None]  # a header and the cells under it


@dataclass(frozen=True)
class _Style:
    """Lengths are in the heights of its digits."""

    kind: str
    size: float  # that height, in pixels
    is_printed: bool
    padding: float
    pitch: float
    sag: float  # how far under the middle of their cells its numbers stand
    walls: bool
    rules: bool  # between all its rows

    @classmethod
    def any(cls, chance: Chance, kind: str) -> "_Style":
        is_printed = kind == "report" or (kind == "card" and chance.happens(0.35))
        size = chance.log_uniform(5, 20) if kind == "report" else chance.uniform(13, 30)
        walls, rules = chance.happens(0.45 if kind == "report" else 0.92), chance.happens(0.85)
        rules &= kind != "report" or chance.happens(0.6)
        padding = chance.log_uniform(*{"ledger": (0.06, 0.45), "card": (0.2, 1.3)}.get(kind, (0.14, 1.6)))
        pitch = chance.uniform(1.3, 2.2 if kind == "report" else 2.8) + 0.15 * rules
        # Numbers stand on a rule, or hang from one, so that it may run through their ends.
        to_a_rule = (pitch - 1) / 2 + chance.uniform(-0.25, 0.2)
        shares = {"ledger": (2, 8, 0.3), "report": (12, 1.2, 1)}.get(kind, (6, 3, 0.8))
        sag = chance.choices((0, to_a_rule, -to_a_rule), shares)[0]
        return cls(kind, size, is_printed, max(padding, 0 if walls else 0.36), pitch, sag, walls, rules)


def _texts_of_column(style: _Style, chance: Chance) -> kinds.Column:
    if style.kind == "report":
        return kinds.printed_column(chance, style.size)
    if style.kind == "card" and chance.happens(0.6):
        return kinds.lone_digits(chance)
    if style.kind == "ledger" and chance.happens(0.5):
        return kinds.measurements(chance)
    return kinds.any_column(chance, MOST_DIGITS[style.kind])


def _perhaps_altered(writing: Writing, chance: Chance) -> Writing:
    """Now and then, someone has struck a number out or circled it."""
    digits = sum(map(str.isdigit, writing.text))
    if digits > 1 and chance.happens(STRUCK_SHARE):
        return alterations.struck_out(writing, chance)
    if digits == len(writing.text) <= MOST_CIRCLED_DIGITS and chance.happens(CIRCLED_SHARE):
        return alterations.circled(writing, chance)
    return writing


def _column(style: _Style, rows: int, is_first: bool, scribe: Scribe, chance: Chance) -> Column:
    says = _texts_of_column(style, chance)
    is_printed, size = style.is_printed, style.size
    if is_first and chance.happens(0.4):
        says, is_printed = kinds.labels(chance) if chance.happens(0.7) else says, True
        size *= 1 if style.is_printed else chance.uniform(0.5, 0.9)
    is_pencil = chance.happens(0.3 if style.kind == "ledger" else 0.1)  # beside ink, and between dark walls
    fading = chance.uniform(0.28, 0.65) if is_pencil else 1
    empty, registers = chance.choice((0, 0, 0.1, 0.5)), scribe.sources.registers

    def write() -> Writing:
        if is_printed:
            return _perhaps_altered(scribe.printed(says(), size), chance)
        height = size * chance.log_uniform(0.8, 1.1)
        if registers and chance.happens(0.1):
            return lifted(chance.choice(registers), chance).at_height(height)
        return _perhaps_altered(scribe.written(says(), height, cramped=style.kind == "ledger"), chance)

    title = (
        texts.any_word(chance) if chance.happens(0.75) else str(chance.randint(1, chance.choice((20, 2030))))
    )
    header = scribe.printed(title, style.size * (1 if style.is_printed else chance.uniform(0.5, 0.8)))
    body = [None if chance.happens(empty) else write().faded(fading) for _ in range(rows - 1)]
    widest = max((each.ink.shape[1] for each in body if each), default=0)
    return [header if header.ink.shape[1] < 1.3 * widest or chance.happens(0.25) else None, *body]


def _draw_rules(sheet: Sheet, style: _Style, xs: list[float], ys: list[float], chance: Chance) -> None:
    thin = Ruler.any(sheet, chance)
    if style.kind == "report":
        thin = replace(thin, waver=0, whole=thin.whole + 1)
    elif chance.happens(0.2):
        thin = replace(thin, strength=chance.uniform(0.1, 0.4))
    bold, level, upright = thin.bolder(chance.uniform(1, 2.5)), thin, thin
    if style.kind == "ledger" and chance.happens(0.7):
        width = style.size * chance.uniform(0.04, 0.09)
        level = replace(
            thin, width=width, period=width * chance.uniform(2, 4), strength=chance.uniform(0.6, 1.3)
        )
        upright = Ruler(sheet, chance, style.size * chance.uniform(0.05, 0.2), chance.uniform(0.7, 1.5))
    by_hand = style.size * 0.12 * (not style.is_printed and chance.happens(0.2))
    for place, y in enumerate(ys):
        is_main = place in (0, 1, len(ys) - 1)
        if chance.happens(0.93 if style.rules else 0.75 * is_main):
            ruler = bold if chance.happens(0.4 if is_main else 0.06) else level
            ruler.across(y, xs[0], xs[-1], chance.gauss(0, by_hand))
    for place, x in enumerate(xs * style.walls):
        if chance.happens(0.8 if place in (0, len(xs) - 1) else 0.97):
            (bold if chance.happens(0.12) else upright).down(x, ys[0], ys[-1], chance.gauss(0, by_hand))


def _shade(sheet: Sheet, xs: list[float], ys: list[float], chance: Chance) -> None:
    """Its header or every other row is tinted, or so dark that the print on it is light."""
    bands = list(pairwise(ys))[:: chance.choice((2, 2, len(ys)))]
    darkness = chance.uniform(0.08, 0.4) if chance.happens(0.55) else chance.uniform(DARKEST_TINT, 1)
    for top, bottom in bands:
        if darkness < DARKEST_TINT:
            band = sheet.rules[window_of((xs[0], top, xs[-1], bottom))]
            np.maximum(band, darkness, out=band)
        else:
            sheet.dark.append(((xs[0], top, xs[-1], bottom), darkness))
        sheet.drawn += [(xs[0], y, xs[-1], y) for y in (top, bottom)]


def _with_prose(sheet: Sheet, scribe: Scribe, middle: float, height: float, chance: Chance) -> None:
    words = [texts.any_word(chance) if chance.happens(0.85) else texts.plain_number(chance) for _ in range(6)]
    sheet.put(scribe.printed(" ".join(words), height), chance.uniform(1, 3) * height, middle)


def _with_a_one_at_the_wall(
    writing: Writing, cell: Box, size: float, chance: Chance
) -> tuple[Writing, float]:
    """A plain stroke that all but merges with the wall. Also gives where the number then starts."""
    length = size * chance.uniform(1, 1.35)
    thickness = max(size * chance.uniform(0.07, 0.13), 1)
    stroke = bar(length, thickness, chance.gauss(0, 0.03), chance)
    one = Writing.whole("1", stroke)
    gap = size * chance.uniform(0.12, 0.35)  # to the other digits
    off = size * chance.uniform(0.02, 0.12)  # from the wall
    if writing.ink.shape[1] + gap + off + stroke.shape[1] > cell[2] - cell[0]:
        return writing, (cell[0] + cell[2] - writing.ink.shape[1]) / 2
    if chance.happens(0.6):
        return (joined := join(one, gap, writing)), cell[0] + off - joined.boxes[0, 0]
    return (joined := join(writing, gap, one)), cell[2] - off - joined.boxes[-1, 2]


def _medium(style: _Style, chance: Chance) -> Medium:
    shares: dict[Medium, float] = {
        "paper": 6 if style.size > SMALLEST_ON_PAPER else 0,
        "screen": 8 if style.kind == "report" else 0,
        "bitonal": 0.6 if style.size > SMALLEST_BITONAL else 0,
    }
    return chance.among(shares)


def _widths(by_column: list[Column], style: _Style) -> Points:
    """Of each column's widest writing. A card's cells are at least square."""
    widths = [max((each.ink.shape[1] for each in column if each), default=style.size) for column in by_column]
    least = style.size * (style.pitch - 2 * style.padding) if style.kind == "card" else 0
    return np.maximum(widths, least)


def _fill(
    sheet: Sheet, style: _Style, by_column: list[Column], boxes: list[Box], chance: Chance
) -> list[tuple[Box, Item | None]]:
    """Puts each writing into its cell's box. The boxes run row by row."""
    size = style.size
    widths = _widths(by_column, style)
    unsteadiness = 0 if style.is_printed else 0.1 * size
    alignments = [chance.choice((0, 0.5, 0.5, 1, 1)) for _ in by_column]
    # In a narrow ledger, a whole page's numbers may run into the wall on one side.
    drift = size * chance.uniform(-0.45, 0.3) * (style.kind == "ledger" and chance.happens(0.4))
    cells: list[tuple[Box, Item | None]] = []
    for place, box in enumerate(boxes):
        row, column = divmod(place, len(by_column))
        writing = by_column[column][row]
        if not writing:
            cells.append((box, None))
            continue
        left, top, right, bottom = box
        width = writing.ink.shape[1]
        x = left + size * style.padding + alignments[column] * (widths[column] - width) + drift
        sag = size * style.sag if row else 0
        y = (top + bottom) / 2 + sag + chance.gauss(0, unsteadiness)

        spills = style.walls and len(writing.text) >= SHORTEST_SPILLING and chance.happens(0.04)
        is_next_empty = column + 1 < len(by_column) and not by_column[column + 1][row]
        if spills and is_next_empty:
            x = right - width + size * chance.uniform(0.1, 1)
        elif style.walls and not style.is_printed and writing.text.isdigit() and chance.happens(0.07):
            writing, x = _with_a_one_at_the_wall(writing, box, size, chance)
        cells.append((box, sheet.put(writing, x + chance.gauss(0, unsteadiness / 2), y, str(place))))
    return cells


def _add_leaders(sheet: Sheet, row_names: list[tuple[Box, Item | None]], chance: Chance) -> None:
    """Dots that lead from each row's name to its first number, where there is room."""
    for (_, _, right, _), item in row_names:
        if not item:
            continue
        _, _, name_end, foot = item.boxes[-1]
        start = name_end + sheet.size / 2
        if start < right - sheet.size:
            add_leader(sheet, start, right - sheet.size / 3, foot, chance)


def table(sources: Sources, chance: Chance, rows: int, columns: int, kind: str | None = None) -> Table:
    """A sheet with one table on it, of one of the KINDS. Its first row is a header."""
    scribe = Scribe(sources, chance)
    style = _Style.any(chance, kind or chance.among(KINDS))
    size = style.size
    by_column = [_column(style, rows, place == 0, scribe, chance) for place in range(columns)]

    has_prose = style.kind == "report" and style.sag == 0 and chance.happens(0.3)
    margin = size * (3 if has_prose else chance.uniform(0.8, 1.6))
    xs = np.cumsum([size, *(_widths(by_column, style) + 2 * size * style.padding)]).tolist()
    ys = (margin + size * style.pitch * np.arange(rows + 1)).tolist()
    sheet = Sheet.empty(xs[-1] + size, ys[-1] + margin, size, _medium(style, chance))
    cells = _fill(sheet, style, by_column, list(boxes_of(xs, ys)), chance)
    _draw_rules(sheet, style, xs, ys, chance)

    if style.is_printed and style.sag == 0 and chance.happens(0.3):
        _shade(sheet, xs, ys, chance)
    elif chance.happens(0.04):
        add_stamp(sheet, scribe, chance)
    elif chance.happens(0.15 if style.is_printed else 0.03):
        add_watermark(sheet, scribe, chance)
    if has_prose:
        for middle in (margin - 1.4 * size, ys[-1] + 1.4 * size):
            _with_prose(sheet, scribe, middle, size * chance.uniform(0.85, 1.2), chance)
    if style.kind == "report" and chance.happens(0.15):
        _add_leaders(sheet, cells[columns::columns], chance)
    return Table(sheet, cells)
