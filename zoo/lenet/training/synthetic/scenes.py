"""Pictures of one glyph, as a paint program, a camera or a grid cutter would make them.

Scenes are grey, because the front end turns colour to grey before anything else.
"""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from lenet.training.synthetic import clutter, pens
from lenet.training.synthetic.chance import Chance, Plane

LARGEST_SIDE = 400
LARGEST_GLYPH = 110  # Only hairlines are drawn larger.


@dataclass(frozen=True)
class Scene:
    grey: NDArray[np.uint8]
    ink: Plane  # the glyph alone; all zero in a blank scene


@dataclass(frozen=True)
class _Layout:
    ink: Plane
    box: tuple[int, int, int, int]
    size: float


def paste(canvas: Plane, glyph: Plane, top: int, left: int) -> None:
    part = glyph[max(-top, 0) : max(len(canvas) - top, 0), max(-left, 0) : max(canvas.shape[1] - left, 0)]
    top, left = max(top, 0), max(left, 0)
    canvas[top : top + part.shape[0], left : left + part.shape[1]] = part


def _lay_out(glyph: Plane, size: float, share: float, chance: Chance, centred: bool = False) -> _Layout:
    """Place the glyph, `size` pixels large, on a canvas of which it spans `share`. At 1 the crop is tight."""
    glyph = (pens.hairline if size > LARGEST_GLYPH else pens.resize)(glyph, size / max(glyph.shape))
    glyph = glyph / max(float(glyph.max()), 0.05)
    height, width = glyph.shape
    if share >= 1:
        slack = chance.choice((0, 0.05, 0.2)) * size
        shape = [max(side + round(chance.uniform(0, slack)), round(0.3 * size)) for side in glyph.shape]
        if chance.happens(0.35):  # It spans the picture from top to bottom, with room at its sides.
            shape = [height, max(width, round(size * chance.uniform(0.5, 1.5)))]
    else:
        stretch = np.exp(chance.gauss(0, 0.06 if centred else chance.choice((0, 0.25, 0.5))))
        sides = (size / share * min(stretch, 1.3), size / share * min(1 / stretch, 3))
        if not centred and chance.happens(0.04):  # A strip.
            sides = (size / max(share, 0.5), size * chance.uniform(4, 14))
        shape = [
            max(min(round(side), LARGEST_SIDE), least + 1)
            for side, least in zip(sides, glyph.shape, strict=True)
        ]
    anywhere = not centred and chance.happens(0.5)
    top, left = (
        round(room * (chance.random() if anywhere else chance.betavariate(5, 5)))
        for room in (shape[0] - height, shape[1] - width)
    )
    ink = np.zeros(shape, np.float32)
    paste(ink, glyph, top, left)
    return _Layout(ink, (left, top, width, height), size)


def _any_layout(glyph: Plane, smallest_share: float, smallest_size: float, chance: Chance) -> _Layout:
    ranges = ((1, 1), (0.55, 0.98), (0.2, 0.55), (smallest_share, max(smallest_share, 0.2)))
    share = chance.log_uniform(*chance.choices(ranges, (15, 46, 27, 12))[0])
    if share < 0.2:  # The very smallest are the rarest.
        share = max(share, chance.log_uniform(smallest_share, 0.2))
    size = min(chance.log_uniform(smallest_size, LARGEST_GLYPH), share * (200 if share > 0.2 else 300))
    if share > 0.35 and chance.happens(0.04):
        size = chance.uniform(LARGEST_GLYPH, share * 330)
    return _lay_out(glyph, max(size, 6), share, chance)


def _neighbours(layout: _Layout, other_glyph: Callable[[], Plane], chance: Chance) -> Plane:
    """Pieces of other characters that the picture's edge cuts off."""
    pieces = np.zeros_like(layout.ink)
    other = other_glyph()
    other = pens.resize(other, layout.size * chance.uniform(0.7, 1.2) / max(other.shape))
    for _ in range(chance.randint(1, 2)):
        corner = [
            chance.randint(-part // 2, side - part // 2)
            for side, part in zip(pieces.shape, other.shape, strict=True)
        ]
        # A piece of a narrow character would be a whole 1.
        axis = chance.randrange(2) if other.shape[1] > 0.5 * len(other) else 0
        shown = round(other.shape[axis] * chance.uniform(0.1, 0.38))
        corner[axis] = chance.choice((shown - other.shape[axis], pieces.shape[axis] - shown))
        paste(pieces, other / max(float(other.max()), 0.05), *corner)
    left, top, width, height = layout.box
    clear = round(0.12 * layout.size)
    touches = pieces[
        max(top - clear, 0) : top + height + clear, max(left - clear, 0) : left + width + clear
    ].any()
    return pieces * (not touches)


def saved(brightness: Plane, jpeg: bool, chance: Chance) -> NDArray[np.uint8]:
    grey = (brightness.clip(0, 1) * 255 + 0.5).astype(np.uint8)
    if not jpeg:
        return grey
    _, encoded = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, chance.randint(45, 95)])
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE))


def _drawing(layout: _Layout, chance: Chance) -> Scene:
    marks = layout.ink
    if chance.happens(0.25):  # No antialiasing.
        marks = (marks > chance.uniform(0.2, 0.4)).astype(np.float32)
    elif chance.happens(0.25):
        marks = pens.texture(marks, chance)
    if chance.happens(0.1):
        marks = np.maximum(marks, clutter.dust(marks.shape, layout.size, chance))
    if chance.happens(0.2):
        marks = pens.blur(marks, max(0.4, layout.size * chance.uniform(0.005, 0.03)))
    contrast = 1 if chance.happens(0.6) else chance.log_uniform(0.12, 1)
    brightness = 1 - contrast * marks
    return Scene(
        saved(1 - brightness if chance.happens(0.4) else brightness, chance.happens(0.2), chance), layout.ink
    )


def _photo(layout: _Layout, other_glyph: Callable[[], Plane], chance: Chance) -> Scene:
    shape, size = layout.ink.shape, layout.size
    contrast = chance.log_uniform(0.1, 0.95) if chance.happens(0.4) else chance.uniform(0.3, 0.95)
    contrast = max(contrast, min(0.03 * max(shape) / size, 0.7))  # Tiny and faint would be invisible.
    marks = pens.texture(layout.ink, chance)
    if chance.happens(0.2):
        marks = np.maximum(marks, _neighbours(layout, other_glyph, chance))
    if chance.happens(0.25):
        marks = np.maximum(marks, clutter.dust(shape, size, chance) * chance.uniform(0.3, 1))
    if chance.happens(0.1):  # Writing on the back of the sheet shows through.
        back, other = np.zeros_like(marks), other_glyph()[:, ::-1]
        paste(
            back, pens.resize(other, size / max(other.shape)), *(chance.randrange(-9, side) for side in shape)
        )
        marks = np.maximum(marks, pens.blur(back, 1 + size / 60) * chance.uniform(0.05, 0.22))
    brightness = 1 - contrast * marks.clip(0, 1)
    if chance.happens(0.55):
        strength = chance.uniform(0.1, 0.65) if chance.happens(0.6) else chance.uniform(0.5, 1.15)
        brightness *= 1 - min(contrast * strength, 0.8) * clutter.rules(shape, size, chance).clip(0, 1)
    if chance.happens(0.15):
        brightness += (chance.uniform(0.05, 1.2) - brightness) * clutter.beyond_edge(
            shape, layout.box, chance
        )
    if chance.happens(0.08):  # Chalk on a board.
        brightness = 1.2 - brightness
    brightness *= chance.uniform(0.45, 1.02) * clutter.lighting(shape, contrast, chance)
    grain = contrast * chance.log_uniform(0.004, 0.07)
    if chance.happens(0.4):
        brightness += grain * 0.6 * chance.waves(shape, chance.log_uniform(1.5, 12))
    if chance.happens(0.65):
        brightness = pens.blur(brightness, max(0.4, size * chance.log_uniform(0.004, 0.035)))
    if chance.happens(0.15):  # A phone's sharpening leaves halos.
        brightness += chance.uniform(0.3, 1.2) * (brightness - pens.blur(brightness, chance.uniform(1, 2.5)))
    brightness += grain * chance.noise(shape)
    if chance.happens(0.1):  # Poor light, or a scanner's salt and pepper. A blank page bears any amount.
        noise, most = chance.noise(shape), min(contrast * size / 300, 0.1) if layout.ink.any() else 0.3
        brightness += chance.uniform(0, most) * (
            noise if chance.happens(0.7) else 3 * noise * (np.abs(noise) > 2.5)
        )
    ink = layout.ink
    if chance.happens(0.08):  # Padded to a square, or by a margin, in a flat colour.
        margin = round(chance.uniform(0, 0.25) * max(shape))
        sides = [margin + (max(shape) - side) // 2 for side in shape for _ in range(2)]
        colour = chance.choice((1, 1, 0))
        brightness = np.pad(brightness, np.reshape(sides, (2, 2)), constant_values=colour)
        ink = np.pad(ink, np.reshape(sides, (2, 2)))
    return Scene(saved(brightness, chance.happens(0.5), chance), ink)


def _cell(layout: _Layout, chance: Chance) -> Scene:
    shape = layout.ink.shape
    marks = np.maximum(layout.ink, clutter.borders(shape, layout.box, chance) * chance.uniform(0.6, 1))
    if chance.happens(0.35):
        marks = np.maximum(marks, clutter.dust(shape, layout.size * 1.5, chance))
    marks = pens.blur(marks, layout.size * chance.uniform(0.012, 0.06))
    marks += chance.uniform(0, 0.07) * chance.waves(shape, max(1.5, layout.size / 14))
    if chance.happens(0.6):  # Thresholded, which leaves strokes fat and ragged.
        level = chance.uniform(0.22, 0.5) * max(float((marks * layout.ink).max()), 0.6)
        marks = (marks > level).astype(np.float32)
        ink = marks * (pens.blur(layout.ink, layout.size * 0.05) > 0.04)
        return Scene(saved(marks if chance.happens(0.6) else 1 - marks, chance.happens(0.3), chance), ink)
    brightness = (
        (1 - chance.uniform(0.2, 0.95) * marks)
        * chance.uniform(0.35, 1)
        * clutter.lighting(shape, 0.3, chance)
    )
    return Scene(saved(brightness, chance.happens(0.4), chance), layout.ink)


def _loose_cell(glyph: Plane, other_glyph: Callable[[], Plane], chance: Chance, blank: bool) -> Scene:
    """Cut from a photo of a table by an even grid, so with its borders and bits of its neighbours."""
    side = chance.log_uniform(26, 72)
    size = side * chance.uniform(0.33, 0.66 if chance.happens(0.75) else 0.88)
    glyph = pens.resize(glyph, size / max(glyph.shape))
    pitch = np.array([side, side * chance.log_uniform(0.88, 1.14)])
    shape = tuple((pitch * chance.uniform(0.92, 1.25 if chance.happens(0.3) else 1.05)).astype(int))
    slip = chance.choice((0.04, 0.08, 0.15))
    corner = (shape - pitch) / 2 + pitch * np.clip([chance.gauss(0, slip), chance.gauss(0, slip)], -0.3, 0.3)
    wander = chance.choice((0.015, 0.06)) * side
    ink, others = np.zeros((2, *shape), np.float32)
    place = corner + (pitch - glyph.shape) / 2 + [chance.gauss(0, wander), chance.gauss(0, wander)]
    if not blank:
        top, left = place.clip(0, np.maximum(np.subtract(shape, glyph.shape), 0)).astype(int)
        paste(ink, glyph / max(float(glyph.max()), 0.05), top, left)
    for axis in (0, 1):
        if abs(corner[axis]) > 0.4 * (side - size) and chance.happens(0.5):
            other = pens.resize(other := other_glyph(), size / max(other.shape))
            step = -np.sign(corner[axis]) * pitch * np.eye(2)[axis]
            paste(others, other, *(corner + step + (pitch - other.shape) / 2).astype(int))
    strength = chance.log_uniform(0.4, 2.5)  # of the lines, against the digit
    lines = clutter.grid(shape, tuple(corner), tuple(pitch), chance)
    marks = np.maximum(np.maximum(ink, others) * min(1 / strength, 1), lines * min(strength, 1))
    marks = pens.blur(marks, max(0.4, size * chance.log_uniform(0.015, 0.085)))
    contrast = chance.uniform(0.25, 0.9)
    if chance.happens(0.2):  # A phone's sharpening leaves halos.
        marks += chance.uniform(0.3, 1.5) * (marks - pens.blur(marks, side / 20))
    marks += chance.log_uniform(0.004, 0.035) * chance.waves(shape, chance.uniform(1, 4))
    brightness = (1 - contrast * marks) * chance.uniform(0.25, 1) * clutter.lighting(shape, 0.1, chance)
    return Scene(saved(brightness, chance.happens(0.5), chance), ink)


def compose(
    glyph: Plane,
    other_glyph: Callable[[], Plane],
    chance: Chance,
    smallest_share: float,
    blank: bool = False,
    cell_weight: float = 15,
) -> Scene:
    """A blank scene is laid out around the glyph, but does not show it."""
    kind = chance.choices(("drawing", "photo", "cell"), (8, 58, 30) if blank else (27, 58, cell_weight))[0]
    if kind == "cell" and chance.happens(0.5):
        return _loose_cell(glyph, other_glyph, chance, blank)
    if kind == "cell":
        layout = _lay_out(glyph, chance.log_uniform(14, 48), chance.uniform(0.4, 0.8), chance, centred=True)
    else:
        layout = _any_layout(glyph, smallest_share, 14 if kind == "drawing" else 20, chance)
    if blank:
        layout.ink[:] = 0
    if kind == "cell":
        return _cell(layout, chance)
    return _drawing(layout, chance) if kind == "drawing" else _photo(layout, other_glyph, chance)
