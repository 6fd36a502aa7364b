"""Fits a smooth bend to pairs of points that should be level.

Places are measured from the page's middle, in halves of its longer side, so that they lie within about ±1.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from lenet.images.page import Numbers

# A bend is a polynomial in the place along a line and the place across it. This degree follows a book's curl.
DEGREE = 5
# The powers of the two places. A term without the place along a line would move the line, and not bend it.
POWERS_ALONG, POWERS_ACROSS = (1, 2, 3, 4), (0, 1, 2, 3)
POWERS = np.array([powers for powers in product(POWERS_ALONG, POWERS_ACROSS) if sum(powers) <= DEGREE])
# The penalty on each term. Those that keep lines straight, as tilt and perspective do, are cheap.
STRAIGHT_PENALTY, CURVED_PENALTY = 0.001, 0.02
STIFFNESS = np.where(POWERS.max(1) == 1, STRAIGHT_PENALTY, CURVED_PENALTY)
# In pixels, for each round of the fit. A pair that is further off the bend loses most of its weight.
TOLERANCES = (3, 2, 1, 0.6, 0.4, 0.4)
# As a place: how far past its outermost points the polynomial is trusted. Beyond that it would shoot off.
EXTRAPOLATION = 0.1


def _terms(points: Numbers) -> Numbers:
    """The value of each term of the polynomial at each point: from [..., 2] to [..., terms]."""
    along, across = points[..., 0, None], points[..., 1, None]
    return along ** POWERS[:, 0] * across ** POWERS[:, 1]


@dataclass(frozen=True)
class Bend:
    """How far the lines that run one way are displaced from straight and level ones."""

    coefficients: Numbers
    lowest: Numbers  # the corners of the part of the page where the polynomial holds
    highest: Numbers

    @classmethod
    def fitted(cls, pairs: Numbers, pixel: float, stiffness: float) -> "Bend":
        """The bend that best explains the pairs, by reweighted least squares. A pixel is `pixel` long."""
        firsts, seconds = pairs[:, 0], pairs[:, 1]
        terms = _terms(seconds) - _terms(firsts)
        _, rises = (seconds - firsts).T
        penalty = np.diag((stiffness * STIFFNESS) ** 2)
        weights = np.ones(len(pairs))
        for tolerance in TOLERANCES:
            weighted = terms.T * weights
            coefficients = np.linalg.solve(weighted @ terms + penalty, weighted @ rises)
            misses = (terms @ coefficients - rises) / (tolerance * pixel)
            weights = 1 / (1 + misses**2) ** 2
        lowest, highest = pairs.min((0, 1), initial=0), pairs.max((0, 1), initial=0)
        return cls(coefficients, lowest - EXTRAPOLATION, highest + EXTRAPOLATION)

    @classmethod
    def sloping(cls, slope: float) -> "Bend":
        """Lines that are straight and parallel."""
        is_linear = POWERS.sum(1) == 1
        return cls(slope * is_linear, np.full(2, -np.inf), np.full(2, np.inf))

    def at(self, points: Numbers) -> Numbers:
        """The displacement across the lines at each point, which is a place along them and one across."""
        return _terms(points.clip(self.lowest, self.highest)) @ self.coefficients
