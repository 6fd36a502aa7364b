"""Pictures of written lines, as a cheque scanner, a camera or a paint program would make them."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from lenet.reading.line import Line
from lenet.reading.symbols import SPOILT
from lenet.training.strings import forms
from lenet.training.strings.media import photographed, pictured
from lenet.training.strings.writing import Writing
from lenet.training.synthetic import pens
from lenet.training.synthetic.chance import Chance, Plane
from lenet.training.synthetic.scenes import paste
from lenet.training.synthetic.strokes import Points

LARGEST_SIDE = 1000
# A label on what nobody could read would teach guessing, so such a picture is taken again.
LEGIBLE, MOST_TRIES = 0.56, 5


@dataclass(frozen=True)
class Written:
    text: str
    line: Line
    spans: Points  # the left and right of each character


@dataclass(frozen=True)
class ComposedPage:
    grey: NDArray[np.uint8]
    lines: list[Written]


def _likeness(ink: Plane, grey: NDArray[np.uint8], size: float) -> float:
    """The correlation of the strokes with their picture, which is negative for dark ink."""
    left, top, width, height = pens.ink_box(ink)
    parts = (
        plane[top : top + max(height, 2), left : left + max(width, 2)].astype(np.float32)
        for plane in (ink, grey)
    )
    drawn, seen = (cv2.blur(part, (2, 2)) - cv2.blur(part, (round(size / 3),) * 2) for part in parts)
    return float(np.vdot(drawn, seen) / (np.linalg.norm(drawn) * np.linalg.norm(seen) + 1e-6))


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
    shape = tuple(np.clip((top + height + bottom + 2 * rise, left + width + right), 6, LARGEST_SIDE).tolist())
    ink, fields = np.zeros((2, *shape), np.float32)
    corners += (left, top + rise)
    has_fields = chance.happens(0.4 if writings[0].medium in ("paper", "register") else 0.1)
    for writing, (x, y) in zip(writings, corners.tolist(), strict=True):
        if not blank:
            layer = np.zeros_like(ink)
            paste(layer, writing.ink, y, x)
            np.maximum(ink, layer, out=ink)
        if has_fields or writing.walls:
            forms.draw_field(fields, writing, x, y, chance)
    turn = cv2.getRotationMatrix2D((left + width / 2, top + rise + height / 2), np.degrees(tilt), 1)
    if chance.happens(0.85) or abs(tilt) > 0.01:
        ink, fields = (np.asarray(cv2.warpAffine(plane, turn, shape[::-1])) for plane in (ink, fields))
    ink /= max(float(ink.max()), 0.3)
    medium = writings[len(writings) // 2].medium
    if medium == "register" and chance.happens(0.2):
        medium = "paper"
    elif medium == "paper" and chance.happens(0.09):
        medium = chance.choice(("register", "register", "register", "lamps"))
    for _ in range(MOST_TRIES):
        grey = pictured(medium, ink, fields, size, chance)
        if abs(likeness := 0 if blank else _likeness(ink, grey, size)) > LEGIBLE or blank:
            break
    is_light = likeness > 0
    lines = []
    for writing, (x, y), middle, line_height in zip(writings, corners, middles, heights, strict=True):
        xs, ys = (row[0] * (writing.boxes[:, ::2] + x) + row[1] * (y + middle) + row[2] for row in turn)
        ends = (0, -1), (0, 1)
        lines.append(Written(writing.text, Line(xs[ends], ys[ends], line_height, is_light), xs))
    return ComposedPage(grey, [] if blank else lines)


def ruled_close_up(size: float, chance: Chance) -> ComposedPage:
    shape = (round(size * chance.uniform(2, 5)), round(size * chance.uniform(4, 10)))
    rule = forms.close_up_rule(shape, size, chance)
    return ComposedPage(photographed(rule, np.zeros_like(rule), size * chance.uniform(1, 5), chance), [])


def cut_short(page: ComposedPage, chance: Chance) -> ComposedPage:
    """The picture's edge runs through the first or the last digit of its only line, or along all of them."""
    (written,), (height, width) = page.lines, page.grey.shape
    text, line, side = (
        list(written.text),
        written.line,
        chance.choice(("left", "right", "right", "top", "bottom")),
    )
    edges = {"left": 0, "top": 0, "right": width, "bottom": height}
    if side in ("left", "right"):
        place, shown = -(side == "right"), chance.uniform(0.2, 0.62)
        if len(text) < 2 or text[place] not in "023456789":  # What is left of a 1 is a 1, or nothing.
            return page
        edges[side] = round(np.interp(shown if place else 1 - shown, (0, 1), written.spans[place]))
        text[place] = SPOILT
    else:
        edges[side] = round(
            line.ys.mean() + line.height * chance.uniform(-0.08, 0.12) * (1 if side == "bottom" else -1)
        )
        text = [SPOILT] * len(text)
    left, top = max(edges["left"], 0), max(edges["top"], 0)
    grey = page.grey[top : edges["bottom"], left : edges["right"]]
    if min(grey.shape) < 4:
        return page
    line = replace(line, xs=(line.xs - left).clip(0, grey.shape[1]), ys=line.ys - top)
    return ComposedPage(grey, [Written("".join(text), line, (written.spans - left).clip(0, grey.shape[1]))])


def any_margins(chance: Chance) -> tuple[float, ...]:
    """Of a tight crop, a loose one, or a photo."""
    across, down = chance.choices(((0.4, 0.25), (1.5, 0.8), (4, 3)), (4, 3, 3))[0]
    return tuple(chance.uniform(-0.05, most) for most in (across, down, across, down))
