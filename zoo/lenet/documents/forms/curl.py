"""Measures how a photographed sheet is bent: the smooth displacement that is left after its perspective."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lenet.documents.forms.tiles import Tiles
from lenet.documents.ink import Pixels
from lenet.images.page import Numbers

DEGREE = 3  # of the polynomial. A cubic follows one bend and one counter-bend.
POWERS = np.array([(across, down) for across in range(DEGREE + 1) for down in range(DEGREE + 1 - across)])


# The correlations above this share of the best, within so many pixels of it, place a peak between pixels.
PEAK_SHARE, PEAK_WIDTH = 0.9, 3
# A tile's lead is its best correlation, less the one that this share of all shifts stay under.
MOST_SHIFTS = 0.7
# As correlations. A smaller lead is chance, and no tile weighs more, so that none outvotes the others.
LEAST_LEAD, MOST_WEIGHT = 0.1, 0.3
# The penalty on each term of the polynomial. It keeps the sheet flat where no tile has a say.
STIFFNESS = 0.002
# In pixels, for each round of the fit. A tile that is further off the curl is trusted less.
TOLERANCES = (8, 3, 1.5, 1)


class _Shift(NamedTuple):
    pixels: float
    weight: float  # 0 where the tile says nothing, as a level rule does of a shift along it


def _shift_in(profile: Numbers) -> _Shift:
    """A tile's shift along one axis, from its best correlation at each shift."""
    places = np.arange(len(profile))
    shifts = places - len(profile) // 2
    is_near_peak = abs(places - profile.argmax()) < PEAK_WIDTH
    peak = (profile - PEAK_SHARE * profile.max()).clip(0) * is_near_peak
    shift = shifts @ peak / (peak.sum() + 1e-9)  # A blank tile has no peak to divide by.
    lead = profile.max() - np.quantile(profile, MOST_SHIFTS)
    return _Shift(shift, np.clip(lead - LEAST_LEAD, 0, MOST_WEIGHT))


def _terms(points: Numbers, size: tuple[int, ...]) -> Numbers:
    """[..., len(POWERS)]: the polynomial's terms at each point, with the picture spanning -1 to 1."""
    return np.prod((points[..., None, :] / size * 2 - 1) ** POWERS, -1)


@dataclass(frozen=True)
class Curl:
    size: tuple[int, ...]  # the width and height of the form's picture
    coefficients: Numbers  # [len(POWERS), 2]: for the displacement across and down

    @classmethod
    def between(cls, form: Tiles, page: Pixels, reach: int) -> "Curl":
        """Fits the shifts, of up to `reach` pixels, at which the form's tiles are found on the page."""
        found = [
            (_shift_in(scores.max(0)), _shift_in(scores.max(1))) for scores in form.correlations(page, reach)
        ]
        shifts, weights = np.reshape(found, (-1, 2, 2)).transpose(2, 0, 1)  # each [tiles, 2 axes]
        size = form.dark.shape[::-1]
        middles = np.reshape(form.corners, (-1, 2)) + form.side / 2
        terms = _terms(middles, size)
        coefficients = np.zeros((len(POWERS), 2))
        ridge = STIFFNESS * np.eye(len(POWERS))
        for tolerance in TOLERANCES:  # reweighted least squares
            misses = (terms @ coefficients - shifts) / tolerance
            trust = weights / (1 + misses**2)
            for axis in (0, 1):
                weighed = terms.T * trust[:, axis]
                coefficients[:, axis] = np.linalg.solve(weighed @ terms + ridge, weighed @ shifts[:, axis])
        return cls(size, coefficients)

    def displaced(self, points: Numbers) -> Numbers:
        """Where points of the form, [..., 2], lie on the bent sheet."""
        return points + _terms(points, self.size) @ self.coefficients
