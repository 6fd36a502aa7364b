"""Doubts a number whose minus stands before a currency's code, as in -USD 45.20.

The network takes that dash for one of the letters. This rule should go once a reader names it.
"""

from dataclasses import replace

import numpy as np

from lenet.reading.decoding.interpreting import in_doubt
from lenet.reading.read_line import INKED, ReadLine
from lenet.reading.recognising.strips import HEIGHT

# In the line's heights.
FURTHEST_SIGN = 5.5  # from the number: three capitals, and a space on each side of them
THICKEST_DASH, SHORTEST_DASH, OFF_MIDDLE = 0.25, 0.22, 0.27
CLEAR_BEFORE = 0.3  # A hyphen within a word has less paper before it.


def _has_a_dash_before(read: ReadLine) -> bool:
    """Whether some ink before the number starts, after clear paper, as a flat bar at half height."""
    strip = read.strip
    tall, wide = strip.line.height * strip.down, strip.line.height * strip.across
    end = read.interpretation.seen[0].left
    rows = np.arange(HEIGHT)[:, None] - (HEIGHT - 1) / 2
    inked = (strip.ink[:, :end] > INKED) & (abs(rows) < tall / 2)
    is_paper = inked.sum(0) == 0
    is_off_middle = (inked & (abs(rows) > OFF_MIDDLE * tall)).any(0)
    is_flat = ~is_paper & ~is_off_middle & (inked.sum(0) <= THICKEST_DASH * tall)
    clear, length = round(CLEAR_BEFORE * wide), round(SHORTEST_DASH * wide)
    return any(
        is_paper[max(start - clear, 0) : start].all() and is_flat[start : start + length].all()
        for start in range(max(end - round(FURTHEST_SIGN * wide), 0), end - length)
    )


def with_sign_checked(read: ReadLine) -> ReadLine:
    found = read.interpretation
    if (
        read.has_a_word
        and found.margin
        and not (found.answer or "").startswith("-")
        and _has_a_dash_before(read)
    ):
        return replace(read, interpretation=in_doubt(found))
    return read
