"""Doubts that the spacing, size and sharpness of characters raise."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.line import Line
from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.strips import HEIGHT
from lenet.reading.striking import is_struck_out

FEWEST_LOOPS, UNBROKEN = 4, 0.35  # Fewer joined zeros are usual. A coil has this much ink in every column.
# From the centre of one character to the next: in line heights, and against the line's usual pitch.
COLUMN_PITCH, COLUMN_RATIO = 2.6, 2.5
SPACE_RATIO, SPACE_WIDTH = 1.3, 0.4  # the width is that of the paper between, in line heights
SHORTEST_METER, SHARP_EDGE = 5, 0.45  # in digits; and as the rise of ink from one column to the next
STEP_UP = 0.28  # in line heights; a hand wavers less


def columns_of(read: ReadLine) -> list[Line]:
    """The parts of a line that gaps far wider than its others set apart. Bare marks stay with a neighbour."""
    strip, line, glyphs = read.strip, read.strip.line, read.interpretation.seen
    if len(glyphs) < 3:
        return [line]
    xs = strip.left + np.array([glyph.centre for glyph in glyphs]) / strip.across
    pitches = np.diff(xs)
    widest = max(COLUMN_PITCH * line.height, COLUMN_RATIO * np.sort(pitches)[(len(pitches) - 1) // 2])
    cuts, writing = [0], [glyph.written.isalnum() for glyph in glyphs]
    for cut in (1 + np.flatnonzero(pitches > widest)).tolist():
        if any(writing[cuts[-1] : cut]) and any(writing[cut:]):
            cuts.append(cut)
    if len(cuts) == 1:
        return [line]
    courses = [np.linspace(xs[first], xs[last - 1], 4) for first, last in pairwise([*cuts, len(xs)])]
    return [replace(line, xs=course, ys=np.interp(course, line.xs, line.ys)) for course in courses]


def _is_a_coil(read: ReadLine) -> bool:
    """A looping scribble is what a fast hand makes of zeros, but for the digit that leads them."""
    digits = [glyph for glyph in read.interpretation.seen if glyph.written.isdigit()]
    if len(digits) < FEWEST_LOOPS or any(glyph.written != "0" for glyph in digits):
        return False
    above_any_underline = read.strip.ink[: HEIGHT * 2 // 3, digits[0].right : digits[-1].left]
    return bool(above_any_underline.max(0).min() > UNBROKEN)


def _may_end_in_cents(read: ReadLine, grammar: Transducer) -> bool:
    """Whether a space or a step up parts the last two digits, where a point would change the answer."""
    found, strip = read.interpretation, read.strip
    places = [place for place, glyph in enumerate(found.glyphs) if glyph.written.isdigit()]
    if len(places) < 3 or "." not in grammar.moves:
        return False
    written = [glyph.written for glyph in found.glyphs]
    written.insert(places[-2], ".")
    if answer_to("".join(written), grammar) in (None, found.answer):
        return False
    lefts, _, rights, bottoms = read.edges_of(found.glyphs)[places].T
    pitches, height = np.diff(lefts + rights), strip.line.height
    is_spaced = pitches[-2] > SPACE_RATIO * np.median(np.delete(pitches, -2))
    is_spaced &= lefts[-2] - rights[-3] > SPACE_WIDTH * height * strip.across
    return bool(is_spaced or np.median(bottoms[:-2]) - bottoms[-2:].max() > STEP_UP * height * strip.down)


def _could_hide_a_point(read: ReadLine, grammar: Transducer) -> bool:
    """A display squeezes its point between two digits, and leaves no gap to show for it once it blurs."""
    written = "".join(glyph.written for glyph in read.interpretation.glyphs)
    if len(written) < SHORTEST_METER or not written.isdigit() or answer_to("0.000", grammar) != "0.000":
        return False
    return bool(np.quantile(abs(np.diff(read.strip.ink[HEIGHT // 6 : -HEIGHT // 6])), 0.99) < SHARP_EDGE)


def with_doubts(read: ReadLine, grammar: Transducer) -> ReadLine:
    found = read.interpretation
    if _is_a_coil(read) or (found.log_odds > 0 and is_struck_out(read)):
        return replace(read, interpretation=replace(found, log_odds=-math.inf, misfit="not-a-character"))
    if found.log_odds > 0 and (_may_end_in_cents(read, grammar) or _could_hide_a_point(read, grammar)):
        return replace(read, interpretation=replace(found, log_odds=0.0))
    return read
