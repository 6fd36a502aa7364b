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
from lenet.reading.line import Plane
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
    darkest_by_column = between.max(0)
    return bool(darkest_by_column.min() > UNBROKEN)


CENTS = 2  # digits
SPACE_RATIO = 1.3  # The pitch across a space is this much more than the number's usual one.
SPACE_WIDTH = 0.4  # in line heights, of the paper between two digits
STEP_UP = 0.28  # in line heights; a hand wavers less


def _are_last_two_set_apart(read: ReadLine, digit_places: list[int]) -> bool:
    """Whether a space comes before the last two digits, or they stand higher than the others."""
    strip = read.strip
    lefts, _, rights, bottoms = read.edges_of(read.interpretation.glyphs)[digit_places].T
    pitches = np.diff((lefts + rights) / 2)
    pitch_before_cents, other_pitches = pitches[-CENTS], np.delete(pitches, -CENTS)
    is_pitch_wider = pitch_before_cents > SPACE_RATIO * np.median(other_pitches)
    space = (lefts[-CENTS] - rights[-CENTS - 1]) / strip.across  # in the page's pixels, as is the step
    is_spaced = is_pitch_wider and space > SPACE_WIDTH * strip.line.height
    step = (np.median(bottoms[:-CENTS]) - bottoms[-CENTS:].max()) / strip.down
    return bool(is_spaced or step > STEP_UP * strip.line.height)


def _may_end_in_cents(read: ReadLine, grammar: Transducer) -> bool:
    """Whether a space or a step up parts the last two digits, where a point would change the answer."""
    found = read.interpretation
    written = [glyph.written for glyph in found.glyphs]
    digit_places = [place for place, name in enumerate(written) if name.isdigit()]
    if not found.is_likely or len(digit_places) <= CENTS or "." not in grammar.moves:
        return False
    written.insert(digit_places[-CENTS], ".")
    answer_with_point = answer_to("".join(written), grammar)
    if answer_with_point is None or answer_with_point == found.answer:
        return False
    return _are_last_two_set_apart(read, digit_places)


SHORTEST_METER = 5  # in digits; a shorter number is seldom a meter's reading
SHARP_EDGE = 0.45  # as the rise of ink from one column to the next
SHARPEST_SHARE = 0.01  # Sharp writing has such an edge at this share of its pixels.
MIDDLE_ROWS = slice(HEIGHT // 6, -HEIGHT // 6)


def takes_any_point(grammar: Transducer) -> bool:
    """Whether the grammar allows any number of decimals, and not only cents."""
    return answer_to("0.000", grammar) == "0.000"


def _is_blurred(ink: Plane) -> bool:
    """Whether even its sharpest edges are soft."""
    edges = abs(np.diff(ink[MIDDLE_ROWS]))
    return bool(np.quantile(edges, 1 - SHARPEST_SHARE) < SHARP_EDGE)


def _could_hide_a_point(read: ReadLine, grammar: Transducer) -> bool:
    """Whether a long whole number is blurred. A display's point leaves no gap, so blur hides it wholly."""
    written = "".join(glyph.written for glyph in read.interpretation.glyphs)
    is_long_whole_number = len(written) >= SHORTEST_METER and written.isdigit()
    if not (read.interpretation.is_likely and is_long_whole_number and takes_any_point(grammar)):
        return False
    return _is_blurred(read.strip.ink)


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
