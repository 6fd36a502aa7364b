"""Doubts a sure number whose decimal point may be missing, by the look of its ink.

One rule is for cents that stand apart, which the readers of 1998 have no class for. The other is for blur,
where even `numbers` accepts some wrongly. `export.reader.missed_points` has the same rules in ONNX.
"""

from dataclasses import replace

import numpy as np

from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.line import Plane
from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.strips import HEIGHT

CENTS = 2  # digits
STEP_UP = 1 / 3  # in line heights; a hand seldom wavers as much
# The readers of 1998 have no class for a space, so it is measured.
SPACE_RATIO = 1.3  # The pitch across a space is this much more than the number's usual one.
SPACE_WIDTH = 0.4  # in line heights, of the paper between two digits


def _are_last_two_set_apart(read: ReadLine, digit_places: list[int]) -> bool:
    """Whether a space comes before the last two digits, or they stand higher than the others."""
    strip = read.strip
    lefts, _, rights, bottoms = read.edges_of(read.interpretation.glyphs)[digit_places].T
    pitches, rises = np.diff((lefts + rights) / 2), -np.diff(bottoms)
    is_pitch_wider = pitches[-CENTS] > SPACE_RATIO * np.median(np.delete(pitches, -CENTS))
    space = (lefts[-CENTS] - rights[-CENTS - 1]) / strip.across  # in the page's pixels, as is the step
    is_spaced = is_pitch_wider and space > SPACE_WIDTH * strip.line.height
    # The strip was levelled along all the digits, which spreads a part of the step over the other rises.
    step = (rises[-CENTS] - np.median(np.delete(rises, -CENTS))) / strip.down
    return bool(is_spaced or step > STEP_UP * strip.line.height)


def _may_end_in_cents(read: ReadLine, grammar: Transducer) -> bool:
    """Whether a space or a step up parts the last two digits, where a point would change the answer."""
    found = read.interpretation
    written = [glyph.written for glyph in found.glyphs]
    digit_places = [place for place, name in enumerate(written) if name.isdigit()]
    if len(digit_places) <= CENTS or "." not in grammar.moves:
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
    return is_long_whole_number and takes_any_point(grammar) and _is_blurred(read.strip.ink)


def with_point_checked(read: ReadLine, grammar: Transducer) -> ReadLine:
    """The line as it was read, or with no margin if its point may be missing."""
    found = read.interpretation
    if found.is_likely and (_may_end_in_cents(read, grammar) or _could_hide_a_point(read, grammar)):
        return replace(read, interpretation=replace(found, log_odds=0.0))
    return read
