"""Sets leaning writing more upright. A shear about the strip's middle leaves each character in its place."""

import numpy as np

from lenet.reading.line import Numbers, Plane
from lenet.reading.recognising.strips import HEIGHT

SLANTS = np.arange(-0.2, 1.3, 0.15)  # that are tried, as columns to a row
USUAL_SLANT, SLIGHT_SLANT = 0.1, 0.2
UPRIGHT = 0.7  # the share of the slant that goes before a line is read
BODY = slice(5, HEIGHT - 5)  # the rows that the digits fill
_ROWS = np.arange(HEIGHT)[:, None]
RISES = (HEIGHT - 1) / 2 - _ROWS
SHIFTS = (SLANTS[:, None] * RISES[BODY].T).round().astype(int)  # of each row of the body, for each slant


def _slant_of(ink: Plane) -> float:
    """The one along which the ink piles up in the fewest columns."""
    room = int(abs(SHIFTS).max())
    margin = np.zeros((HEIGHT, room), np.float32)
    shifted = np.lib.stride_tricks.sliding_window_view(np.hstack([margin, ink, margin]), ink.shape[1], 1)
    piles = shifted[_ROWS[BODY].T, room + SHIFTS].sum(1)
    return float(SLANTS[np.square(piles).sum(1).argmax()])


def shear_for(slants: float | Numbers, share: float) -> Numbers:
    """A slight slant stays."""
    return np.where(slants < SLIGHT_SLANT, 0, share * (slants - USUAL_SLANT))


def more_upright(ink: Plane, share: float) -> Plane:
    """With that share of its slant taken away."""
    if not (shear := shear_for(_slant_of(ink), share)):
        return ink
    width = ink.shape[1]
    places = (np.arange(width) + shear * RISES).clip(0, width - 1.001)
    before = ink[_ROWS, columns := places.astype(int)]
    return np.asarray(before + (ink[_ROWS, columns + 1] - before) * (places - columns), np.float32)
