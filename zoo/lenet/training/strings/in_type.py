"""Lines of ready-made pictures: a font's characters, or scanned digits side by side."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lenet.training.strings.shapes import Shapes
from lenet.training.strings.writing import Writing, assemble
from lenet.training.synthetic import glyphs, pens
from lenet.training.synthetic.chance import Chance, Plane

FADED_SHARE = 0.2


@cache
def _sort(path: Path | None, character: str) -> tuple[NDArray[np.uint8], tuple[int, int], float]:
    """Its picture, its offset from the pen and how far it moves the pen."""
    font = glyphs.font_at(path)
    mask, offset = font.getmask2(character)
    return np.frombuffer(bytes(mask), np.uint8).reshape(mask.size[::-1]), offset, font.getlength(character)


def _scanned(digit: str, height: float, shapes: Shapes, chance: Chance) -> Plane:
    ink = pens.trim(1 - chance.choice(shapes.mnist[digit]).astype(np.float32) / 255)
    return pens.resize(ink, height / 20)


def _worn(ink: Plane, chance: Chance) -> Plane:
    if chance.happens(0.35):
        ink = ((pens.blur(ink, chance.uniform(1, 2.5)) - chance.uniform(0.15, 0.45)) * 5 + 0.5).clip(0, 1)
    elif chance.happens(FADED_SHARE):  # The hairlines of a book face all but vanish in a scan.
        weight = pens.blur(ink, chance.uniform(2, 4))
        ink = ink * (weight / weight.max() * 1.2).clip(0, 1) ** chance.uniform(0.7, 2)
    if chance.happens(0.05):  # A dot-matrix printer with many pins.
        down, across = (
            np.cos(np.arange(side, dtype=np.float32) * chance.uniform(0.75, 1)) for side in ink.shape
        )
        return np.asarray((2 * pens.blur(ink, 1.5)).clip(0, 1) * (down[:, None] + across + 0.7).clip(0, 1))
    if chance.happens(0.15):  # A rubber stamp, which takes its ink unevenly and may bounce.
        inked = (
            0.8 + 0.25 * chance.waves(ink.shape, 30) + 0.35 * chance.waves(ink.shape, chance.uniform(2, 6))
        )
        bounce = np.roll(ink, (chance.randint(-2, 2), chance.randint(-2, 2)), (0, 1))
        return np.asarray(np.maximum(ink, bounce * chance.uniform(0, 0.5)) * inked.clip(0.1, 1))
    return ink


def type_set(text: str, shapes: Shapes, chance: Chance, scans: bool = False) -> Writing | None:
    """None where the font lacks a character. With `scans`, handwritten digits stand among its marks."""
    path = chance.choice(chance.choice(shapes.families))
    tracking = chance.choices((0, chance.uniform(-5, 8), chance.uniform(8, 45)), (6, 4, 1))[0]
    parts, pen = [], 0.0
    for character in text:
        mask, (left, top), advance = _sort(path, character)
        if character != " ":
            if not mask.any() or np.array_equal(mask, _sort(path, "\uffff")[0]):
                return None
            ink: Plane = mask.astype(np.float32) / 255
            if scans and character.isdigit():
                ink = _scanned(character, len(mask) * chance.uniform(0.95, 1.15), shapes, chance)
                left, top = 4, top + (len(mask) - len(ink)) // 2 + chance.randint(-3, 3)
                advance = ink.shape[1] + chance.uniform(6, 16)
            parts.append((ink, round(pen + left), top))
        pen += advance + tracking
    writing = assemble(text.replace(" ", "").replace("·", "."), list(parts))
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


def from_mnist(text: str, shapes: Shapes, chance: Chance) -> Writing:
    least, most = chance.choice(((-1, 4), (-1, 4), (-3, 2), (2, 14)))
    scans = [chance.choice(shapes.mnist[digit]) for digit in text]
    return side_by_side(text, scans, [chance.randint(least, most) for _ in text])
