"""Pictures of written lines, as a cheque scanner, a camera or a paint program would make them."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from lenet.reading.line import Line
from lenet.training.strings import forms
from lenet.training.strings.by_hand import write_by_hand
from lenet.training.strings.in_type import from_mnist, type_set
from lenet.training.strings.shapes import Shapes
from lenet.training.strings.texts import SCRIBBLE, any_text
from lenet.training.strings.writing import Writing
from lenet.training.synthetic import clutter, pens
from lenet.training.synthetic.chance import Chance, Plane
from lenet.training.synthetic.scenes import paste, saved
from lenet.training.synthetic.strokes import Points

PRINT_SHARE, MNIST_SHARE = 0.14, 0.5
LARGEST_SIDE = 1000
_AS_DIGITS = str.maketrans("oOlIzZsSgqb", "00112255996")


@dataclass(frozen=True)
class Written:
    text: str
    line: Line
    spans: Points  # the left and right of each character


@dataclass(frozen=True)
class ComposedPage:
    grey: NDArray[np.uint8]
    lines: list[Written]


def write(text: str, shapes: Shapes, chance: Chance) -> Writing:
    if chance.happens(0.4 if text.isalpha() else PRINT_SHARE) and SCRIBBLE not in text:
        return type_set(text, shapes, chance) or write(text, shapes, chance)
    if text.isdigit() and shapes.mnist and chance.happens(MNIST_SHARE):
        return from_mnist(text, shapes, chance)
    # In a running hand such letters are digits to anyone, and the rest of their word gives it away.
    return write_by_hand(text.translate(_AS_DIGITS), shapes, chance)


def _photographed(ink: Plane, fields: Plane, size: float, chance: Chance) -> NDArray[np.uint8]:
    shape, is_cheque = ink.shape, chance.happens(0.58)
    contrast = chance.uniform(0.35, 0.97) if chance.happens(0.85) else chance.uniform(0.12, 0.4)
    pressure = 1 + chance.uniform(0, 0.28) * chance.waves(shape, size * chance.uniform(0.15, 0.8))
    if chance.happens(0.3):
        pressure += chance.uniform(0.05, 0.25) * chance.noise(shape)
    marks = ink * pressure.clip(0.25, 1.2)
    if chance.happens(0.15):
        marks = np.maximum(marks, clutter.dust(shape, size * 0.6, chance) * chance.uniform(0.2, 0.7))
    brightness = (1 - contrast * marks.clip(0, 1)) * (1 - min(contrast * 1.1, 0.9) * fields.clip(0, 1))
    if ink.any():  # The rest must not drown a thin, pale pen.
        contrast *= min(1.25 * float(np.vdot(marks, ink) / ink.sum()), 1)
    if is_cheque:
        brightness *= 1 - contrast * chance.uniform(0.08, 0.55) * forms.security_print(shape, size, chance)
    elif chance.happens(0.45):
        brightness *= 1 - contrast * chance.uniform(0.1, 0.8) * clutter.rules(shape, size * 1.5, chance).clip(
            0, 1
        )
    if chance.happens(0.12):  # A tinted band, a fold or a strip of foil.
        band = (chance.waves((1, shape[1]), size * chance.uniform(0.4, 3)) * chance.log_uniform(0.5, 8)).clip(
            0, 1
        )
        brightness *= 1 - chance.uniform(0.1, 0.45) * band
    if not is_cheque and chance.happens(0.08):  # Chalk on a board.
        brightness = 1.1 - brightness
    brightness *= chance.uniform(0.5, 1.05)
    # A crop shows too little of a page for the light to change much.
    brightness *= clutter.lighting(shape, contrast, chance) ** min(max(shape) / size / 14, 1)
    if chance.happens(0.7):
        brightness = pens.blur(brightness, max(0.4, size * chance.log_uniform(0.01, 0.035)))
    grain = contrast * chance.log_uniform(0.004, 0.06)
    brightness += grain * chance.noise(shape)
    if chance.happens(0.3):
        brightness += grain * 0.7 * chance.waves(shape, chance.log_uniform(1.5, 10))
    return saved(brightness, chance.happens(0.35), chance)


def _on_paper(ink: Plane, fields: Plane, size: float, chance: Chance) -> NDArray[np.uint8]:
    if chance.happens(0.78):
        return _photographed(ink, fields, size, chance)
    marks = np.maximum(ink, fields)
    if chance.happens(0.25):  # A black-and-white scan, with what is left of the background.
        marks += chance.uniform(0, 0.4) * forms.security_print(ink.shape, size, chance)
        marks = (marks + chance.uniform(0, 0.12) * chance.noise(ink.shape) > chance.uniform(0.3, 0.5)).astype(
            np.float32
        )
    return saved(marks if chance.happens(0.4) else 1 - marks, chance.happens(0.15), chance)


def compose(
    writings: list[Writing], margins: tuple[float, ...], chance: Chance, blank: bool = False
) -> ComposedPage:
    """The lines lie one under another. The margins, in line heights, run left, top, right, bottom."""
    size = writings[0].middle_and_height()[1]
    pitch = chance.uniform(1.25, 1.7) if chance.happens(0.5) else chance.uniform(1.7, 3)
    indent = chance.choice((0.3, 3))
    middles, heights = np.array([writing.middle_and_height() for writing in writings]).T
    levels = np.cumsum([0, *(pitch * (heights[:-1] + heights[1:]) / 2)])
    corners = np.column_stack([[chance.uniform(0, indent) * size for _ in writings], levels - middles])
    corners = (corners - corners.min(0)).round().astype(int)
    width, height = (corners + [writing.ink.shape[::-1] for writing in writings]).max(0)

    tilt = chance.gauss(0, 0.025 if chance.happens(0.65) else 0.08)
    left, top, right, bottom = (round(margin * size) for margin in margins)
    rise = round(abs(tilt) * width / 2 * chance.uniform(0.6, 1))
    shape = (min(top + height + bottom + 2 * rise, LARGEST_SIDE), min(left + width + right, LARGEST_SIDE))
    ink, fields = np.zeros((2, *shape), np.float32)
    corners += (left, top + rise)
    has_fields = chance.happens(0.33)
    for writing, (x, y) in zip(writings, corners.tolist(), strict=True):
        if not blank:
            layer = np.zeros_like(ink)
            paste(layer, writing.ink, y, x)
            np.maximum(ink, layer, out=ink)
        if has_fields:
            forms.draw_field(fields, writing, x, y, chance)
    turn = cv2.getRotationMatrix2D((left + width / 2, top + rise + height / 2), np.degrees(tilt), 1)
    if chance.happens(0.85) or abs(tilt) > 0.01:
        ink, fields = (np.asarray(cv2.warpAffine(plane, turn, shape[::-1])) for plane in (ink, fields))
    ink /= max(float(ink.max()), 0.3)
    grey = _on_paper(ink, fields, size, chance)

    is_light = not blank and bool(np.vdot(ink, grey) > ink.sum() * grey.mean())
    lines = []
    for writing, (x, y), middle, line_height in zip(writings, corners, middles, heights, strict=True):
        xs, ys = (row[0] * (writing.boxes[:, ::2] + x) + row[1] * (y + middle) + row[2] for row in turn)
        ends = (0, -1), (0, 1)
        lines.append(Written(writing.text, Line(xs[ends], ys[ends], line_height, is_light), xs))
    return ComposedPage(grey, [] if blank else lines)


def ruled_close_up(size: float, chance: Chance) -> ComposedPage:
    shape = (round(size * chance.uniform(2, 5)), round(size * chance.uniform(4, 10)))
    rule = forms.close_up_rule(shape, size, chance)
    return ComposedPage(_photographed(rule, np.zeros_like(rule), size * chance.uniform(1, 5), chance), [])


def any_writing(height: float, shapes: Shapes, chance: Chance) -> Writing:
    return write(any_text(chance), shapes, chance).at_height(height)


def any_margins(chance: Chance) -> tuple[float, ...]:
    """Of a tight crop, a loose one, or a photo."""
    across, down = chance.choices(((0.4, 0.25), (1.5, 0.8), (4, 3)), (4, 3, 3))[0]
    return tuple(chance.uniform(-0.05, most) for most in (across, down, across, down))
