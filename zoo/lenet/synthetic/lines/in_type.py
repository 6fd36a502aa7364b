"""Lines of ready-made pictures: a font's characters, or scanned digits side by side."""

import string
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
from numpy.typing import NDArray

from lenet.synthetic import planes
from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.glyphs.characters import sort_of
from lenet.synthetic.glyphs.sources import Font, Sources
from lenet.synthetic.lines.writing import HIGH_POINT, SPELLED, SUPERSCRIPTS, Writing, assemble
from lenet.synthetic.planes import Grey

FADED_SHARE, OLD_STYLE_SHARE = 0.2, 0.08
SUPERSCRIPT_SIZE, SUPERSCRIPT_RISE = 0.65, 0.5  # against a digit's height
X_HEIGHT, RISE = 0.7, 40  # against a digit's height; and of a high point, in the pixels of the type


def _scanned(sources: Sources, chance: Chance, digit: str, height: float) -> Plane:
    ink = planes.trim(1 - chance.choice(sources.mnist[digit]).astype(np.float32) / 255)
    return planes.resize(ink, height * chance.uniform(0.95, 1.15) / 20)


def _from_a_till(ink: Plane, chance: Chance) -> Plane:
    """A receipt's printer has few dots to a digit, and some of them fail."""
    coarse = planes.resize(ink, chance.uniform(0.17, 0.4))
    dots = coarse * (1 + chance.uniform(0, 0.22) * chance.noise(coarse.shape)) > chance.uniform(0.25, 0.5)
    return planes.blur(
        np.asarray(cv2.resize(dots.astype(np.float32), ink.shape[::-1], interpolation=cv2.INTER_NEAREST)), 1
    )


def _worn(ink: Plane, chance: Chance) -> Plane:
    if chance.happens(0.12):
        return _from_a_till(ink, chance)
    if chance.happens(0.35):
        ink = ((planes.blur(ink, chance.uniform(1, 2.5)) - chance.uniform(0.15, 0.45)) * 5 + 0.5).clip(0, 1)
    elif chance.happens(FADED_SHARE):  # The hairlines of a book face all but vanish in a scan.
        weight = planes.blur(ink, chance.uniform(2, 4))
        ink = ink * (weight / weight.max() * 1.2).clip(0, 1) ** chance.uniform(0.7, 2)
    if chance.happens(0.05):  # A dot-matrix printer with many pins.
        down, across = (np.cos(each * chance.uniform(0.75, 1)) for each in planes.axes(ink.shape))
        return np.asarray((2 * planes.blur(ink, 1.5)).clip(0, 1) * (down + across + 0.7).clip(0, 1))
    if chance.happens(0.15):  # A rubber stamp, which takes its ink unevenly and may bounce.
        inked = 0.8 + 0.25 * chance.waves(ink.shape, 30)
        inked += 0.35 * chance.waves(ink.shape, chance.uniform(2, 6))
        bounce = np.roll(ink, (chance.randint(-2, 2), chance.randint(-2, 2)), (0, 1))
        return np.asarray(np.maximum(ink, bounce * chance.uniform(0, 0.5)) * inked.clip(0.1, 1))
    return ink


def _in_old_style(character: str, ink: Plane, top: int) -> tuple[Plane, int]:
    """As in old books: 0, 1 and 2 are as low as an x, and most of the others hang under the line."""
    if character in "012":
        low: Plane = np.asarray(
            cv2.resize(ink, (ink.shape[1], round(X_HEIGHT * len(ink))), interpolation=cv2.INTER_AREA)
        )
        return low, top + len(ink) - len(low)
    return ink, top + round((1 - X_HEIGHT) * len(ink)) * (character in "34579")


def _sort_or_superscript(font: Font, character: str) -> tuple[Grey, tuple[int, int], float] | None:
    """As `sort_of`. A superscript that the font lacks is made as a word processor makes it."""
    own = sort_of(font, character)
    if own or character not in SUPERSCRIPTS:
        return own
    plain = sort_of(font, SUPERSCRIPTS[character])
    digit = sort_of(font, "8")
    if not (plain and digit):
        return None
    mask, (left, top), advance = plain
    digit_mask, (_, digit_top), _ = digit
    baseline = digit_top + len(digit_mask)
    raised_top = baseline - SUPERSCRIPT_RISE * len(digit_mask) - SUPERSCRIPT_SIZE * (baseline - top)
    size = [max(round(side * SUPERSCRIPT_SIZE), 1) for side in mask.shape[::-1]]
    small = np.asarray(cv2.resize(mask, size, interpolation=cv2.INTER_AREA), np.uint8)
    return small, (round(left * SUPERSCRIPT_SIZE), round(raised_top)), advance * SUPERSCRIPT_SIZE


def in_font(
    text: str,
    font: Font,
    tracking: float = 0,
    scanned: Callable[[str, int], Plane] | None = None,
    old_style: bool = False,
) -> Writing | None:
    """None where the font lacks a character. `scanned` replaces a digit of some height."""
    parts, pen, shapes = [], 0.0, {HIGH_POINT: ".", "1": "I" if old_style else "1"}
    for character in text:
        if not (sort := _sort_or_superscript(font, shapes.get(character, character))):
            return None
        mask, (left, top), advance = sort
        if character != " ":
            ink: Plane = mask.astype(np.float32) / 255
            if scanned and character in string.digits:
                ink = scanned(character, len(mask))
                left, top, advance = 0, top + (len(mask) - len(ink)) // 2, ink.shape[1] + 11
            elif old_style and character in string.digits:
                ink, top = _in_old_style(character, ink, top)
            parts.append((ink, round(pen + left), top - RISE * (character == HIGH_POINT)))
        pen += advance + tracking
    return assemble(text.replace(" ", "").translate(SPELLED), list(parts))


def type_set(text: str, sources: Sources, chance: Chance, scans: bool = False) -> Writing | None:
    """In any font, and worn. With `scans`, handwritten digits stand among its marks."""
    tracking = chance.choices((0, chance.uniform(-5, 8), chance.uniform(8, 45)), (6, 4, 1))[0]
    scanned = partial(_scanned, sources, chance) if scans else None
    if not (
        writing := in_font(
            text, sources.any_font(chance), tracking, scanned, chance.happens(OLD_STYLE_SHARE / 2)
        )
    ):
        return None
    if not scans:
        writing = replace(writing, ink=_worn(writing.ink, chance))
    return writing.stretched(chance.log_uniform(0.65, 1.5)) if chance.happens(0.25) else writing


def side_by_side(text: str, scans: list[NDArray[np.uint8]], gaps: list[int]) -> Writing:
    """MNIST's digits, dark on light, with so many pixels between their boxes."""
    parts, right = [], 0
    for scan, gap in zip(scans, gaps, strict=True):
        ink = 1 - scan.astype(np.float32) / 255
        rows, columns = np.flatnonzero(ink.any(1)), np.flatnonzero(ink.any(0))
        parts.append((ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], right + gap, int(rows[0])))
        right += gap + parts[-1][0].shape[1]
    return assemble(text, list(parts))


def from_mnist(text: str, sources: Sources, chance: Chance) -> Writing:
    least, most = chance.choice(((-1, 4), (-1, 4), (-3, 2), (2, 14)))
    scans = [chance.choice(sources.mnist[digit]) for digit in text]
    return side_by_side(text, scans, [chance.randint(least, most) for _ in text])
