"""What a scene for the digit models shows: a digit from any of our sources, rubbish, or nothing."""

from typing import NamedTuple

import cv2
import numpy as np

from lenet.training.strings.displays import seven_segments
from lenet.training.strings.templates import CURSIVE, HURRIED
from lenet.training.synthetic import glyphs, pens, strokes
from lenet.training.synthetic.chance import Chance, Plane

RUBBISH_CLASS = 10
DIGIT_SHARES = {"scan": 56, "print": 19, "running hand": 8, "awkward": 7, "tablet": 7, "segments": 3}
RUBBISH_SHARES = {"any": 58, "beside a one": 24, "signed": 14, "ampersand": 4}
# Forms that the scans lack: slashed zeros, plain bars, long flags, crossed sevens and long stems.
AWKWARD = {
    0: ("50 12 05 18 59 88 95 82 50|90 09", "51 22 15 27 58 77 85 72 51|90 09",
        "50 12 05 18 59 88 95 82 50|72 27", "51 22 15 27 58 77 85 72 51|70 29",
        "50 12 05 18 59 88 95 82 50|11 88", "40 13 06 39 78 94 70 41|81 18"),
    1: ("50 59", "50 54 59", "=50 59", "60 49", "=07 70 79", "=08 60 69", "07 43 70|70 75 69", "=05 80 69",
        "=06 70 59", "06 34 62 80|80 75 79", "=04 80 79"),
    4: ("=20 03 73|=71 79", "=60 03 83|=60 69", "10 12 33 62|70 75 79"),
    7: ("=00 80 49|15 95", "=00 70 69|04 94", "=02 00 80 39|05 95", "01 40 80|80 64 49|06 55 94",
        "=10 80 79|=34 94", "=00 60 39|=06 96", "=01 80 59|=23 93"),
    9: ("70 40 21 32 71|70 79", "80 50 31 42 81|80 75 49", "70 41 42 71|70 74 68 39", "80 40 11 32 81|80 69",
        "70 30 11 22 61|70 75 89", "80 51 52 81|80 65 29"),
}  # fmt: skip
AMPERSANDS = (
    "99 55 22 40 62 35 07 39 77 95", "99 44 21 40 61 43 16 28 59 86", "98 54 31 50 62 25 08 49 84",
    "80 40 22 54|54 16 28 69 86|66 96",
)  # fmt: skip


class Subject(NamedTuple):
    glyph: Plane
    label: int
    printed: bool = False


def _penned(lines: Plane, chance: Chance) -> Plane:
    return pens.slant(pens.redraw(lines, chance), chance, amount=0.9)


def digit(sources: glyphs.Sources, chance: Chance) -> Subject:
    kind, value = chance.choices(tuple(DIGIT_SHARES), tuple(DIGIT_SHARES.values()))[0], chance.randrange(10)
    if kind == "segments":
        return Subject(
            pens.trim(pens.resize(seven_segments(str(value), chance).ink, 1.5)), value, printed=True
        )
    if kind == "tablet" and sources.tablet:
        written = chance.choice(sources.tablet)
        lines = strokes.draw_path(written.strokes, chance)
        return Subject(_penned(lines, chance), int(written.digit))
    if kind == "awkward":
        value = chance.choice((0, 0, 1, 1, 1, 4, 7, 9))
        return Subject(_penned(strokes.draw_digit(value, chance, AWKWARD[value]), chance), value)
    if kind == "running hand":
        lines = strokes.draw_digit(value, chance, HURRIED[value] + CURSIVE[value])
        return Subject(_penned(lines, chance), value)
    return Subject(*glyphs.digit(sources, chance, print_share=kind == "print"), printed=kind == "print")


def _bar(beside: Plane, length: float, tilt: float, chance: Chance) -> Plane:
    """A level stroke, by the pen that wrote `beside`."""
    edges = sum(np.abs(np.diff(pens.pad(beside, 1), axis=axis)).sum() for axis in (0, 1))
    width = max(1, round(2.5 * float(beside.sum() / edges) * chance.log_uniform(0.6, 1.25)))
    canvas, reach = np.zeros((160, 160), np.uint8), np.array([1, tilt]) * max(length - width, width) / 2
    start, end = ((80 + side * reach).astype(int).tolist() for side in (-1, 1))
    cv2.line(canvas, start, end, (255,), width, cv2.LINE_AA)
    return pens.trim(canvas / np.float32(255))


def _side_by_side(left: Plane, right: Plane, gap: float, drop: float) -> Plane:
    """`drop` is how far the middle of `left` lies below that of `right`."""
    height = max(len(left), len(right)) + 2 * int(abs(drop)) + 2
    start = max(left.shape[1] + int(gap), 3)
    canvas = np.zeros((height, max(start + right.shape[1], left.shape[1])), np.float32)
    for part, column, shift in ((left, 0, drop), (right, start, 0)):
        place = canvas[int((height - len(part)) / 2 + shift) :][: len(part), column : column + part.shape[1]]
        np.maximum(place, part, out=place)
    return pens.trim(canvas)


def _beside_a_one(sources: glyphs.Sources, chance: Chance) -> Subject:
    main = digit(sources, chance)
    size = len(main.glyph)
    if not main.printed and chance.happens(0.5):
        one = np.ascontiguousarray(_bar(main.glyph, size, chance.gauss(-0.08, 0.13), chance).T)
    else:
        one = glyphs.digit(sources, chance, print_share=main.printed, wanted=1)[0]
    one = pens.resize(one, size * chance.uniform(0.75, 1.12) / max(one.shape))
    gap = size * (chance.uniform(0.03, 0.45) if chance.happens(0.85) else chance.uniform(0.45, 1.2))
    pair = (one, main.glyph) if chance.happens(0.55) else (main.glyph, one)
    return Subject(_side_by_side(*pair, gap, size * chance.gauss(0, 0.06)), RUBBISH_CLASS, main.printed)


def _signed(sources: glyphs.Sources, chance: Chance) -> Subject:
    main = digit(sources, chance)
    size = len(main.glyph)
    sign = _bar(
        main.glyph, size * chance.uniform(0.24, 0.7), chance.gauss(0, 0.08) * (not main.printed), chance
    )
    if chance.happens(0.1):
        sign = _side_by_side(sign, np.ascontiguousarray(sign.T), -sum(sign.shape) / 2, 0)
    gap = size * chance.log_uniform(0.07, 0.55)
    return Subject(
        _side_by_side(sign, main.glyph, gap, size * chance.gauss(0.03, 0.09)), RUBBISH_CLASS, main.printed
    )


def rubbish(sources: glyphs.Sources, chance: Chance) -> Subject:
    kind = chance.choices(tuple(RUBBISH_SHARES), tuple(RUBBISH_SHARES.values()))[0]
    if kind == "beside a one":
        return _beside_a_one(sources, chance)
    if kind == "signed":
        return _signed(sources, chance)
    if kind == "ampersand":
        typed = glyphs.printed(chance.choice(chance.choice(sources.families)), "&", chance)
        if typed is not None and chance.happens(0.6):
            return Subject(typed, RUBBISH_CLASS, printed=True)
        return Subject(_penned(strokes.draw_digit(8, chance, AMPERSANDS), chance), RUBBISH_CLASS)
    return Subject(glyphs.rubbish(sources, chance), RUBBISH_CLASS)
