"""Doubts a number whose minus stands before a currency's code, as in -USD 45.20.

The network takes that dash for one of the letters. This rule should go once a reader names it.
"""

from dataclasses import replace

from lenet.reading.decoding.interpreting import in_doubt
from lenet.reading.read_line import INKED, ReadLine
from lenet.reading.recognising.slant import RISES

# In the line's heights.
FURTHEST_SIGN = 5.5  # from the number: three capitals, and a space on each side of them
THICKEST_DASH = 0.25  # A thicker column of ink belongs to a letter.
SHORTEST_DASH = 0.22  # A shorter bar is a dot or the tip of a stroke.
OFF_MIDDLE = 0.27  # Ink that is further above or below the line's middle is no part of a dash.
CLEAR_BEFORE = 0.3  # A hyphen within a word has less paper before it.


def _has_a_dash_before(read: ReadLine) -> bool:
    """Whether some ink before the number starts, after clear paper, as a flat bar at half height."""
    strip = read.strip
    tall, wide = strip.rows_per_height, strip.columns_per_height
    number_start = read.interpretation.seen[0].left
    from_middle = abs(RISES)
    inked = (strip.ink[:, :number_start] > INKED) & (from_middle < tall / 2)

    # Each of these has a value for each column before the number.
    thickness = inked.sum(0)
    is_paper = thickness == 0
    is_off_middle = (inked & (from_middle > OFF_MIDDLE * tall)).any(0)
    is_flat = ~is_paper & ~is_off_middle & (thickness <= THICKEST_DASH * tall)

    clear, length = round(CLEAR_BEFORE * wide), round(SHORTEST_DASH * wide)
    earliest_start = max(number_start - round(FURTHEST_SIGN * wide), 0)
    for start in range(earliest_start, number_start - length):
        follows_paper = is_paper[max(start - clear, 0) : start].all()
        if follows_paper and is_flat[start : start + length].all():
            return True
    return False


def with_sign_checked(read: ReadLine) -> ReadLine:
    """The line as it was read, or as a mere guess if a dash before its word may be its minus."""
    found = read.interpretation
    has_its_minus = (found.answer or "").startswith("-")
    if read.has_a_word and found.is_likely and not has_its_minus and _has_a_dash_before(read):
        return replace(read, interpretation=in_doubt(found))
    return read
