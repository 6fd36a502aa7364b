"""Finds a ruled stroke through a number. A network overlooks one that is much finer than the digits."""

import numpy as np

from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.strips import HEIGHT, PADDING

FEWEST_DIGITS = 3  # The bars of two fours or sevens may line up.
FAINTEST, GAPS = 0.14, 0.03  # as ink; and the share of the stroke that may be fainter
# In digit heights: the stroke's level at the number's middle and at its ends, and where it must have ended.
MIDDLE, ENDS, BEYOND = 0.22, 0.55, (1.1, 1.6)
OVERHANG = 0.45  # past the centres of the outer digits


def is_struck_out(read: ReadLine) -> bool:
    """The paper's own rules and patterns run on, and a stroke ends."""
    centres = [glyph.centre for glyph in read.interpretation.seen if glyph.written.isdigit()]
    if len(centres) < FEWEST_DIGITS:
        return False
    strip = read.strip
    ink = np.maximum(strip.ink[1:], strip.ink[:-1])
    tall, wide = strip.line.height * strip.down, strip.line.height * strip.across
    first, last = centres[0] - OVERHANG * wide, centres[-1] + OVERHANG * wide
    levels = np.arange(-ENDS * tall, ENDS * tall)
    lefts, rights = (each.ravel() for each in np.meshgrid(levels, levels))
    lefts, rights = (each[abs(lefts + rights) < 2 * MIDDLE * tall, None] for each in (lefts, rights))

    def along(start: float, end: float) -> np.typing.NDArray[np.float32]:
        columns = np.arange(max(start, PADDING), min(end, ink.shape[1] - PADDING)).astype(int)
        rows = len(ink) / 2 + lefts + (rights - lefts) * (columns - first) / (last - first)
        return np.asarray(ink[rows.clip(0, HEIGHT - 2).astype(int), columns])

    is_drawn = (along(first, last) < FAINTEST).mean(1) < GAPS
    if not is_drawn.any():
        return False
    near, far = (each * wide for each in BEYOND)
    sides = along(centres[0] - far, centres[0] - near), along(centres[-1] + near, centres[-1] + far)
    seen = [(side[is_drawn] < FAINTEST / 2).mean() for side in sides if side.size]
    return bool(seen) and min(seen) > 1 - 3 * GAPS
