"""Finds a ruled stroke through a number. A network overlooks one that is much finer than the digits."""

import numpy as np

from lenet.reading.decoding.transducer import Transducer
from lenet.reading.line import Numbers, Plane
from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.strips import HEIGHT, PADDING

FEWEST_DIGITS = 3  # The bars of two fours or sevens may line up.
FAINTEST = 0.14  # as ink, for the stroke
CLEAN_PAPER = FAINTEST / 2  # as ink; where the stroke has ended, there is less
GAPS = 0.03  # the share of the stroke that may be fainter
SPECKS = 0.09  # the share of the paper beyond its ends that may be darker
# In digit heights.
MIDDLE, ENDS = 0.22, 0.55  # how far the stroke may lie above or below the line: at its middle, and its ends
OVERHANG = 0.45  # how far it must run past the centres of the outer digits
BEYOND = (1.1, 1.6)  # between these distances from those centres, it must have ended


def courses_for(digit_height: float) -> tuple[Numbers, Numbers]:
    """Every straight course that a stroke may take, as its row at the left end and at the right end."""
    levels = np.arange(-ENDS * digit_height, ENDS * digit_height)
    lefts, rights = np.meshgrid(levels, levels)
    crosses_middle = abs(lefts + rights) / 2 < MIDDLE * digit_height
    middle_row = (HEIGHT - 1) / 2
    return middle_row + lefts[crosses_middle, None], middle_row + rights[crosses_middle, None]


def is_struck_out(read: ReadLine, grammar: Transducer) -> bool:
    """Whether a stroke runs through all digits and then ends. The paper's own rules and patterns run on."""
    digits, strip = read.digits, read.strip
    if len(digits) < FEWEST_DIGITS or not read.interpretation.is_likely:
        return False
    ink = np.maximum(strip.ink[1:], strip.ink[:-1])  # A fine stroke may fall between two rows.
    columns_per_height = strip.columns_per_height
    first, last = digits[0].centre, digits[-1].centre
    start, end = first - OVERHANG * columns_per_height, last + OVERHANG * columns_per_height

    def columns_between(left: float, right: float) -> np.typing.NDArray[np.intp]:
        return np.arange(max(left, PADDING), min(right, ink.shape[1] - PADDING)).astype(np.intp)

    crossed = columns_between(start, end)
    if (ink.max(0)[crossed] < FAINTEST).mean() >= GAPS:  # Most numbers have bare paper between their digits.
        return False
    left_rows, right_rows = courses_for(strip.rows_per_height)

    def ink_along_courses(columns: np.typing.NDArray[np.intp]) -> Plane:
        """The ink that each course meets in these columns, as [courses, columns]."""
        rows = left_rows + (right_rows - left_rows) * (columns - start) / (end - start)
        whole_rows = rows.clip(0, len(ink) - 1).astype(np.intp)
        along: Plane = ink.take(whole_rows * ink.shape[1] + columns)
        return along

    is_drawn = (ink_along_courses(crossed) < FAINTEST).mean(1) < GAPS
    if not is_drawn.any():
        return False
    near, far = (heights * columns_per_height for heights in BEYOND)
    sides = columns_between(first - far, first - near), columns_between(last + near, last + far)
    ink_beyond_ends = [ink_along_courses(side)[is_drawn] for side in sides if side.size]
    if not ink_beyond_ends:  # The strip is too short to show whether the stroke ends.
        return False
    return all((beyond >= CLEAN_PAPER).mean() < SPECKS for beyond in ink_beyond_ends)
