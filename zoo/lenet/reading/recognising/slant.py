"""Sets leaning writing more upright. A shear about the strip's middle leaves each character in its place."""

import numpy as np

from lenet.reading.line import Numbers, Plane
from lenet.reading.recognising.strips import HEIGHT, SHORT_OF_THE_END

# A slant is in columns to the right for each row up.
SLANTS = np.arange(-0.2, 1.3, 0.15)  # those that are tried
USUAL_SLANT = 0.1  # of handwriting, so none is made more upright than this
SLIGHT_SLANT = 0.2  # A smaller one stays, since shearing blurs a little.
UPRIGHT = 0.7  # the share of the slant that goes before a line is read
BODY = slice(5, HEIGHT - 5)  # the rows that the digits fill
_ROWS = np.arange(HEIGHT)[:, None]
RISES = (HEIGHT - 1) / 2 - _ROWS  # how far each row lies above the middle
SHIFTS = (SLANTS[:, None] * RISES[BODY].T).round().astype(int)  # [slants, rows of the body], in columns
WIDEST_SHIFT = int(abs(SHIFTS).max())


def _slant_of(ink: Plane) -> float:
    """The slant along which the ink piles up in the fewest columns."""
    width = ink.shape[1]
    padded = np.zeros((HEIGHT, width + 2 * WIDEST_SHIFT), np.float32)
    padded[:, WIDEST_SHIFT:-WIDEST_SHIFT] = ink
    shifted = np.lib.stride_tricks.sliding_window_view(padded, width, 1)  # [rows, shifts, columns]
    piles = shifted[_ROWS[BODY].T, WIDEST_SHIFT + SHIFTS].sum(1)  # [slants, columns]
    return float(SLANTS[np.square(piles).sum(1).argmax()])


def shear_for(slants: float | Numbers, share: float) -> Numbers:
    """The shear that takes that share of each slant away."""
    return np.where(slants < SLIGHT_SLANT, 0, share * (slants - USUAL_SLANT))


def more_upright(ink: Plane, share: float) -> Plane:
    """The strip with that share of its slant taken away."""
    shear = shear_for(_slant_of(ink), share)
    if not shear:
        return ink
    width = ink.shape[1]
    columns = (np.arange(width) + shear * RISES).clip(0, width - SHORT_OF_THE_END)
    whole = columns.astype(int)
    places = _ROWS * width + whole
    left, right = ink.take(places), ink.take(places + 1)
    return np.asarray(left + (right - left) * (columns - whole), np.float32)
