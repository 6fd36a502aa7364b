"""Rules that reject a sure reading by the look of its ink, for faults that the network does not yet see.

Each rule is one row of `DOUBTS`, and should go once a reader has been taught its kind.
`export.reader.doubts` has the same rules in ONNX.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.strips import HEIGHT
from lenet.reading.striking import is_struck_out

FEWEST_LOOPS = 4  # Fewer joined zeros are usual.
UNBROKEN = 0.35  # as ink; a coil has this much in every column
ABOVE_ANY_UNDERLINE = slice(0, HEIGHT * 2 // 3)


def _is_a_coil(read: ReadLine, grammar: Transducer) -> bool:
    """Whether a row of zeros is one looping scribble. A real number has another digit before its zeros."""
    digits = read.digits
    if len(digits) < FEWEST_LOOPS or any(glyph.written != "0" for glyph in digits):
        return False
    between = read.strip.ink[ABOVE_ANY_UNDERLINE, digits[0].right : digits[-1].left]
    return bool(between.max(0).min() > UNBROKEN)


CENTS = 2  # digits
SPACE_RATIO = 1.3  # The pitch across a space is this much more than the number's usual one.
SPACE_WIDTH = 0.4  # in line heights, of the paper between two digits
STEP_UP = 0.28  # in line heights; a hand wavers less


def _may_end_in_cents(read: ReadLine, grammar: Transducer) -> bool:
    """Whether a space or a step up parts the last two digits, where a point would change the answer."""
    found, strip = read.interpretation, read.strip
    places = [place for place, glyph in enumerate(found.glyphs) if glyph.written.isdigit()]
    if not found.margin or len(places) <= CENTS or "." not in grammar.moves:
        return False
    written = [glyph.written for glyph in found.glyphs]
    written.insert(places[-CENTS], ".")
    if answer_to("".join(written), grammar) in (None, found.answer):
        return False
    lefts, _, rights, bottoms = read.edges_of(found.glyphs)[places].T
    pitches = np.diff(lefts + rights)
    is_wider = pitches[-CENTS] > SPACE_RATIO * np.median(np.delete(pitches, -CENTS))
    space = (lefts[-CENTS] - rights[-CENTS - 1]) / strip.across
    step = (np.median(bottoms[:-CENTS]) - bottoms[-CENTS:].max()) / strip.down
    return bool((is_wider and space > SPACE_WIDTH * strip.line.height) or step > STEP_UP * strip.line.height)


SHORTEST_METER = 5  # in digits
SHARP_EDGE = 0.45  # as the rise of ink from one column to the next
SHARPEST_SHARE = 0.01  # Sharp writing has such an edge at this share of its pixels.
MIDDLE_ROWS = slice(HEIGHT // 6, -HEIGHT // 6)


def takes_any_point(grammar: Transducer) -> bool:
    return answer_to("0.000", grammar) == "0.000"


def _could_hide_a_point(read: ReadLine, grammar: Transducer) -> bool:
    """Whether a long whole number is blurred. A display's point leaves no gap, so blur hides it wholly."""
    written = "".join(glyph.written for glyph in read.interpretation.glyphs)
    is_long_whole_number = len(written) >= SHORTEST_METER and written.isdigit()
    if not (read.interpretation.margin and is_long_whole_number and takes_any_point(grammar)):
        return False
    edges = abs(np.diff(read.strip.ink[MIDDLE_ROWS]))
    return bool(np.quantile(edges, 1 - SHARPEST_SHARE) < SHARP_EDGE)


class Doubt(NamedTuple):
    applies_to: Callable[[ReadLine, Transducer], bool]
    is_no_number: bool  # Otherwise it is a number, but perhaps another one.


DOUBTS = (
    Doubt(_is_a_coil, is_no_number=True),
    Doubt(is_struck_out, is_no_number=True),
    Doubt(_may_end_in_cents, is_no_number=False),
    Doubt(_could_hide_a_point, is_no_number=False),
)


def with_doubts(read: ReadLine, grammar: Transducer) -> ReadLine:
    """The line as it was read, or with no margin if one of the rules applies."""
    found = read.interpretation
    doubt = next((doubt for doubt in DOUBTS if doubt.applies_to(read, grammar)), None)
    if doubt is None:
        return read
    if doubt.is_no_number:
        return replace(read, interpretation=replace(found, log_odds=-math.inf, misfit="not-a-character"))
    return replace(read, interpretation=replace(found, log_odds=0.0))
