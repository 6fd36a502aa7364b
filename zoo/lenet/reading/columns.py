"""Parts a line at its wide gaps.

The readers of 1998 have no class for a break. The others may miss one after a scrawl, such as the amount in
words before a cheque's figures.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from lenet.reading.line import Line
from lenet.reading.read_line import ReadLine
from lenet.reading.spelling import is_writing

# From the centre of one character to the next: in line heights, and against the line's usual pitch.
COLUMN_PITCH, COLUMN_RATIO = 2.6, 2.5
KNOTS = 4  # along each part, so that it keeps the bend of the line


def columns_of(read: ReadLine) -> list[Line]:
    """The parts of a line that gaps far wider than its others set apart. Bare marks stay with a neighbour."""
    line, glyphs = read.strip.line, read.interpretation.seen
    xs = read.strip.x_of(np.array([glyph.centre for glyph in glyphs]))
    pitches = np.diff(xs)
    if not pitches.size:
        return [line]
    usual_pitch = np.sort(pitches)[(len(pitches) - 1) // 2]  # the lower median
    is_wide = pitches > max(COLUMN_PITCH * line.height, COLUMN_RATIO * usual_pitch)
    are_writing = [is_writing(glyph.written) for glyph in glyphs]
    starts = [0]
    for start in (1 + np.flatnonzero(is_wide)).tolist():
        if any(are_writing[starts[-1] : start]) and any(are_writing[start:]):
            starts.append(start)
    courses = [np.linspace(xs[start], xs[end - 1], KNOTS) for start, end in pairwise([*starts, len(xs)])]
    return [replace(line, xs=course, ys=np.interp(course, line.xs, line.ys)) for course in courses]
