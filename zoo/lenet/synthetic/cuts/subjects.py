"""What a character model is shown: a digit, another character, several of them, or a doodle."""

from functools import reduce
from string import ascii_letters, digits, punctuation
from typing import NamedTuple

import numpy as np

from lenet.synthetic import planes
from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.glyphs import characters, pens, strokes
from lenet.synthetic.glyphs.sources import DIGIT_LOOKALIKES, Sources
from lenet.synthetic.glyphs.templates import AMPERSANDS
from lenet.synthetic.lines import company, texts
from lenet.synthetic.lines.displays import seven_segments
from lenet.synthetic.lines.writing import Writing, join

DOODLE = "\N{REPLACEMENT CHARACTER}"  # the text of what is no character
PRINTED_RUBBISH = "ACEFHKMNPRTUVWXYacdefhkmnprtuvwxy+=<>#%&&&@?*$£€αβγλμπφψωΣΩΔ"
ICON_RANGE = (0xF000, 0xF2E0)
PRINT_SHARE, SEGMENTS_SHARE, PLAIN_STROKE_SHARE = 0.19, 0.04, 0.15  # The last is among the 1s.


class Subject(NamedTuple):
    glyph: Plane
    text: str
    printed: bool = False
    is_a_stroke: bool = False  # It has a ruler-straight 1, which only its place tells from a rule.


def _in_print(any_of: str, sources: Sources, chance: Chance) -> Subject:
    glyph = characters.printed(sources.any_font(chance), character := chance.choice(any_of), chance)
    return _in_print(any_of, sources, chance) if glyph is None else Subject(glyph, character, True)


def _pen_width(ink: Plane) -> float:
    return 2.5 * float(ink.sum() / sum(abs(np.diff(planes.pad(ink, 1), axis=each)).sum() for each in (0, 1)))


def _lean(chance: Chance) -> float:
    return chance.choice((0, chance.gauss(0, 0.02), chance.gauss(0.08, 0.13)))


def digit(sources: Sources, chance: Chance, value: int | None = None, printed: bool | None = None) -> Subject:
    value = chance.choice((*range(10), 1)) if value is None else value
    if printed is None and chance.happens(SEGMENTS_SHARE):
        lit = seven_segments(str(value), chance).ink
        return Subject(planes.trim(planes.resize(lit, 1.5)), str(value), printed=True)
    if chance.happens(PRINT_SHARE) if printed is None else printed:
        return _in_print(str(value), sources, chance)
    if value == 1 and chance.happens(PLAIN_STROKE_SHARE):
        stroke = characters.bar(100, chance.log_uniform(1.5, 16), _lean(chance), chance)
        return Subject(stroke, "1", is_a_stroke=True)
    return Subject(characters.digit_by_hand(value, sources, chance), str(value))


def letter(sources: Sources, chance: Chance, any_at_all: bool = False) -> Subject:
    """A letter or a sign. Only with `any_at_all` may it look like a digit."""
    if chance.happens(0.5 if any_at_all else 0.35):
        return _in_print(ascii_letters + punctuation if any_at_all else PRINTED_RUBBISH, sources, chance)
    if chance.happens(0.06) or not sources.letters:
        return Subject(pens.penned(strokes.draw_digit(8, chance, AMPERSANDS), chance), "&")
    name = chance.choice([each for each in sources.letters if any_at_all or each not in DIGIT_LOOKALIKES])
    return Subject(characters.handwritten(chance.choice(sources.letters[name]), chance), name)


def doodle(sources: Sources, chance: Chance) -> Subject:
    kind = chance.among({"drawn": 38, "icon": 4, "fragment": 3})
    if kind == "fragment":  # A piece of any other digit often is a digit.
        whole = digit(sources, chance, chance.randint(2, 5))
        ink = whole.glyph
        rows = max(1, int(len(ink) * chance.uniform(0.25, 0.42)))
        return Subject(planes.trim(ink[:rows] if whole.text == "4" else ink[-rows:]), DOODLE)
    code = chr(chance.randrange(*ICON_RANGE))
    icon = characters.printed(sources.icons, code, chance) if kind == "icon" else None
    return Subject(pens.penned(strokes.draw_doodle(chance), chance, 0.6) if icon is None else icon, DOODLE)


def _side_by_side(parts: list[Subject], gap: float, drop: float) -> Subject:
    writings = (Writing.whole(each.text, each.glyph) for each in parts)
    row = reduce(lambda line, part: join(line, max(gap, 3 - line.ink.shape[1]), part, rise=drop), writings)
    return Subject(planes.trim(row.ink), row.text, parts[-1].printed, any(each.is_a_stroke for each in parts))


def _like(part: Subject, size: float) -> Subject:
    return part._replace(glyph=planes.resize(part.glyph, size / max(part.glyph.shape)))


def _row(sources: Sources, chance: Chance) -> Subject:
    printed, size = chance.happens(0.25), strokes.SIDE
    parts = [
        letter(sources, chance) if chance.happens(0.1) else digit(sources, chance, printed=printed)
        for _ in range(chance.choice((2, 2, 2, 2, 2, 3, 5)))
    ]
    gap = chance.uniform(-0.05, 0.35) if chance.happens(0.85) else chance.uniform(0.35, 2.5)
    parts = [_like(each, size * chance.uniform(0.8, 1)) for each in parts]
    row = _side_by_side(parts, gap * size, chance.gauss(0, 0.06) * size)
    return row._replace(glyph=pens.slant(row.glyph, chance, amount=chance.choice((0.5, 0.5, 0.5, 3))))


def _beside_a_one(sources: Sources, chance: Chance) -> Subject:
    main = digit(sources, chance, chance.choice((*range(10), 7, 7)))
    size = len(main.glyph)
    one = _like(digit(sources, chance, 1, main.printed), length := size * chance.uniform(0.78, 1.15))
    if chance.happens(0.15 if main.printed else 0.6):
        width = max(_pen_width(main.glyph) * chance.log_uniform(0.6, 1.25), 1)
        one = Subject(characters.bar(length, width, _lean(chance), chance), "1", main.printed, True)
    gap = size * (chance.uniform(0.04, 0.5) if chance.happens(0.8) else chance.uniform(0.5, 1.2))
    pair = [one, main] if chance.happens(0.6) else [main, one]
    return _side_by_side(pair, gap, size * chance.gauss(0, 0.06))


def _signed(sources: Sources, chance: Chance) -> Subject:
    main = digit(sources, chance)
    size, width = len(main.glyph), max(_pen_width(main.glyph) * chance.log_uniform(0.6, 1.25), 1)
    length = max(size * chance.uniform(0.24, 0.7), 1.6 * width)
    lean = chance.gauss(0, 0.08) * (not main.printed)
    sign = Subject(characters.bar(length, width, lean, chance).T.copy(), "-")
    if chance.happens(0.1):
        sign = _side_by_side([sign, Subject(sign.glyph.T.copy(), "+")], -sum(sign.glyph.shape) / 2, 0)
    return _side_by_side([sign, main], size * chance.log_uniform(0.07, 0.55), size * chance.gauss(0.03, 0.09))


def _as_a_line(sources: Sources, chance: Chance) -> Subject:
    """By one hand or in one font, as the readers see numbers."""
    first, printed = chance.choice((*digits[1:], *"1111-----+")), chance.happens(0.6)
    text = first + texts.digits_of(chance.choice((1, 1, 1, 1, 2, 3)), chance)
    return Subject(planes.trim(company.write(text, sources, chance, printed).ink), text, printed)


def several(sources: Sources, chance: Chance) -> Subject:
    return chance.among({_row: 20, _beside_a_one: 32, _signed: 18, _as_a_line: 30})(sources, chance)


def rubbish(sources: Sources, chance: Chance) -> Subject:
    """Anything but one digit."""
    return chance.among({several: 54, doodle: 25, letter: 21})(sources, chance)
