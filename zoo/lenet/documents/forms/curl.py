"""Measures a photographed sheet's curl: the smooth displacement that its homography leaves unexplained.

Each tile of the form is sought near its place on the page, and a polynomial is fitted to the tiles' shifts.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lenet.documents.forms.tiles import Tiles
from lenet.documents.ink import Pixels
from lenet.images.page import Numbers

DEGREE = 3  # of the polynomial. A cubic follows one bend and one counter-bend.
# [terms, 2]: the powers of x and of y in each of its terms.
POWERS = np.array([(across, down) for across in range(DEGREE + 1) for down in range(DEGREE + 1 - across)])

# A tile's shift is the centroid of its correlation's peak, which is finer than a whole pixel.
PEAK_SHARE = 0.9  # of the best correlation. Only what rises above this belongs to the peak,
PEAK_WIDTH = 3  # and only within so many pixels of the best.
# A tile's weight grows with its lead: how far its best correlation rises above the background.
BACKGROUND_QUANTILE = 0.7  # of its correlations at all shifts
LEAST_LEAD = 0.1  # A smaller lead is chance.
MOST_WEIGHT = 0.3  # No tile weighs more, so that none outvotes the others.

STIFFNESS = 0.002  # the ridge penalty on each coefficient. It keeps the sheet flat where it has no tiles.
# In pixels, for each round of the fit. A tile so far off the last round's curl gets half its weight.
TOLERANCES = (8, 3, 1.5, 1)


class _Shift(NamedTuple):
    pixels: float
    weight: float  # 0 if all shifts match alike, as they do along a rule


def _shift_in(profile: Numbers) -> _Shift:
    """Estimates a tile's shift along one axis. `profile` is its best correlation at each whole shift."""
    places = np.arange(len(profile))
    shifts = places - len(profile) // 2
    is_near_peak = abs(places - profile.argmax()) < PEAK_WIDTH
    peak = (profile - PEAK_SHARE * profile.max()).clip(0) * is_near_peak
    shift = shifts @ peak / (peak.sum() + 1e-9)  # A blank tile has no peak to divide by.
    lead = profile.max() - np.quantile(profile, BACKGROUND_QUANTILE)
    return _Shift(shift, np.clip(lead - LEAST_LEAD, 0, MOST_WEIGHT))


def _terms(points: Numbers, size: tuple[int, ...]) -> Numbers:
    """The polynomial's terms at each point, [..., terms], with the picture spanning -1 to 1."""
    normalised = points[..., None, :] / size * 2 - 1
    return np.prod(normalised**POWERS, -1)


def _robust_fit(terms: Numbers, shifts: Numbers, weights: Numbers) -> Numbers:
    """Fits the coefficients, [terms, 2], by iteratively reweighted least squares.

    `terms` is [tiles, terms]. `shifts` and `weights` are [tiles, 2], for across and down.
    """
    coefficients = np.zeros((len(POWERS), 2))
    ridge = STIFFNESS * np.eye(len(POWERS))
    for tolerance in TOLERANCES:
        residuals = (terms @ coefficients - shifts) / tolerance
        robust_weights = weights / (1 + residuals**2)
        for axis in (0, 1):
            weighted = terms.T * robust_weights[:, axis]
            coefficients[:, axis] = np.linalg.solve(weighted @ terms + ridge, weighted @ shifts[:, axis])
    return coefficients


@dataclass(frozen=True)
class Curl:
    """A polynomial that gives how far each point of the form is displaced on the page."""

    size: tuple[int, ...]  # the width and height of the form's picture
    coefficients: Numbers  # [terms, 2]: for the displacement across and down

    @classmethod
    def between(cls, form: Tiles, page: Pixels, reach: int) -> "Curl":
        """Fits the shifts, of up to `reach` pixels, at which the form's tiles are found on the page."""
        found = []
        for correlations in form.correlations(page, reach):
            across = _shift_in(correlations.max(0))
            down = _shift_in(correlations.max(1))
            found.append((across, down))
        shifts, weights = np.reshape(found, (-1, 2, 2)).transpose(2, 0, 1)  # each [tiles, 2 axes]
        size = form.dark.shape[::-1]
        middles = np.reshape(form.origins, (-1, 2)) + form.side / 2
        coefficients = _robust_fit(_terms(middles, size), shifts, weights)
        return cls(size, coefficients)

    def displaced(self, points: Numbers) -> Numbers:
        """Where points of the form, [..., 2], lie on the bent sheet."""
        return points + _terms(points, self.size) @ self.coefficients
