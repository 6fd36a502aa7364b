"""What happens to a line once it is written: it is struck out, circled, turned or mirrored."""

import string
from dataclasses import replace

import cv2
import numpy as np

from lenet.reading.symbols import SPOILT
from lenet.synthetic import planes
from lenet.synthetic.chance import Chance
from lenet.synthetic.lines.writing import Writing
from lenet.synthetic.planes import Points

FINENESS = 4  # Strokes are drawn this many times too large, so that they can be thinner than a pixel.
_AS_SPOILT = str.maketrans(dict.fromkeys(string.digits, SPOILT))
# The widths of a strike, in heights of the digits. A hairline is no bolder than a cheque's fine pattern.
FINEST_STRIKE, HAIRLINE, BOLDEST_STRIKE = 0.017, 0.045, 0.13
STRIKES = {"level": 46, "slanting": 30, "double": 10, "crossed": 7, "zigzag": 7}


def _with_strokes(writing: Writing, paths: list[Points], width: float, strength: float) -> Writing:
    """The writing with these paths drawn over it. Its canvas grows to hold them."""
    points = np.concatenate(paths)
    overhang = max(-points.min(), *(points.max(0) - writing.ink.shape[::-1]), 0)
    room = int(overhang + width) + 2
    ink = planes.pad(writing.ink, room)

    large = np.zeros(np.multiply(ink.shape, FINENESS), np.uint8)
    large_paths = [((path + room) * FINENESS).astype(np.int32) for path in paths]
    cv2.polylines(large, large_paths, False, (255,), max(round(width * FINENESS), 1))
    strokes = cv2.resize(large, ink.shape[::-1], interpolation=cv2.INTER_AREA)
    ink = np.maximum(ink, strokes * np.float32(strength / 255 * writing.ink.max()))

    left, top, _, _ = planes.ink_box(ink)
    boxes = writing.boxes + room - (left, top, left, top)
    return replace(writing, ink=planes.trim(ink), boxes=boxes)


def _strike_levels(kind: str, characters: int, chance: Chance) -> list[Points]:
    """Each stroke's heights at even steps along the line, where a digit spans -0.5 to 0.5."""
    ends = np.array([-1.0, 1.0])
    if kind == "slanting":
        return [chance.gauss(0, 0.06) + ends * chance.uniform(0.25, 0.7) * chance.choice((-1, -1, 1))]
    if kind == "crossed":
        return [ends * chance.uniform(0.35, 0.65), -ends * chance.uniform(0.35, 0.65)]
    if kind == "zigzag":
        return [chance.gauss(0, 0.06) + np.tile(ends, 2 * characters) * chance.uniform(0.2, 0.45)]
    middles = (-0.13, 0.13) if kind == "double" else (0,)
    slope = chance.gauss(0, 0.15) * chance.happens(0.6)  # A word processor's line has none.
    bowed = np.array([-slope, chance.gauss(0, 0.3 * abs(slope)), slope])
    return [(middle + chance.gauss(0.02, 0.08) + bowed).clip(-0.42, 0.42) for middle in middles]


def struck_out(writing: Writing, chance: Chance) -> Writing:
    """With a line, a cross or a zigzag through it, from a hairline to a felt pen's."""
    middle, height = writing.middle_and_height()
    width = max(height * chance.log_uniform(FINEST_STRIKE, BOLDEST_STRIKE), 0.6)
    left = writing.boxes[0, 0] - height * chance.uniform(-0.08, 0.6)
    right = writing.boxes[-1, 2] + height * chance.uniform(-0.08, 0.6)
    paths = [
        np.column_stack([np.linspace(left, right, len(levels)), middle + height * levels])
        for levels in _strike_levels(chance.among(STRIKES), len(writing.text), chance)
    ]
    struck = _with_strokes(writing, paths, width, chance.uniform(0.85, 1))
    return replace(
        struck, text=writing.text.translate(_AS_SPOILT), needs_plain_paper=width < HAIRLINE * height
    )


def circled(writing: Writing, chance: Chance) -> Writing:
    """With a ring around it, printed or drawn. The ring is neither a 0 nor a pair of brackets."""
    middle, height = writing.middle_and_height()
    left, right = writing.boxes[0, 0], writing.boxes[-1, 2]
    radius_down = height * chance.uniform(0.7, 1.05)
    radius_across = max((right - left) * 0.6 + height * chance.uniform(0.15, 0.45), 0.85 * radius_down)
    is_drawn = chance.happens(0.6)
    turns = chance.uniform(0.93, 1.15) if is_drawn else 1
    angles = chance.uniform(0, 2 * np.pi) + np.linspace(0, 2 * np.pi * turns, 60)
    unsteadiness = 1 + 0.05 * is_drawn * chance.waves((1, len(angles)), 15)[0]
    xs = (left + right) / 2 + radius_across * unsteadiness * np.cos(angles)
    ys = middle + radius_down * unsteadiness * np.sin(angles)
    width = max(height * chance.log_uniform(0.03, 0.11), 0.6)
    return _with_strokes(writing, [np.column_stack([xs, ys])], width, chance.uniform(0.6, 1))


def mirrored(writing: Writing) -> Writing:
    """As seen from the back of its sheet, with every character spoilt."""
    boxes = writing.boxes[::-1].copy()
    boxes[:, ::2] = writing.ink.shape[1] - boxes[:, [2, 0]]
    return replace(writing, ink=writing.ink[:, ::-1].copy(), boxes=boxes).labelled(SPOILT)


def upside_down(writing: Writing) -> Writing:
    """Turned half round, with every character spoilt."""
    flipped = mirrored(writing)
    boxes = flipped.boxes.copy()
    boxes[:, 1::2] = len(writing.ink) - boxes[:, [3, 1]]
    return replace(flipped, ink=flipped.ink[::-1].copy(), boxes=boxes)


def on_its_side(writing: Writing, chance: Chance) -> Writing:
    """One of its digits, as a level line through a sideways number would show it between its neighbours."""
    height, width = writing.ink.shape
    left, top, right, bottom = writing.boxes[chance.randrange(len(writing.text))]
    centre = (left + right) / 2
    half = writing.middle_and_height()[1] * chance.uniform(0.35, 0.7)
    if chance.happens(0.5):
        ink = np.rot90(writing.ink)
        box = top, width - centre - half, bottom, width - centre + half
    else:
        ink = np.rot90(writing.ink, -1)
        box = height - bottom, centre - half, height - top, centre + half
    return Writing(SPOILT, ink.copy(), np.array([box]))
