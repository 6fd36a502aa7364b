"""Measures how a photographed sheet is bent: the smooth displacement that is left after its perspective."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lenet.documents.forms.tiles import Tiles
from lenet.documents.ink import Pixels
from lenet.images.page import Numbers

DEGREE = 3  # of the polynomial. A cubic follows one bend and one counter-bend.
POWERS = np.array([(across, down) for across in range(DEGREE + 1) for down in range(DEGREE + 1 - across)])


class _Shift(NamedTuple):
    pixels: float
    weight: float  # 0 where the tile says nothing, as a level rule does of a shift along it


def _shift_in(profile: Numbers) -> _Shift:
    """A tile's shift along one axis, from its best correlation at each shift."""
    peak_share, peak_width = 0.9, 3  # The peak's top tenth, within so many pixels, places it between pixels.
    places = np.arange(len(profile))
    is_near_peak = abs(places - profile.argmax()) < peak_width
    peak = (profile - peak_share * profile.max()).clip(0) * is_near_peak
    shift = (places - len(profile) // 2) @ peak / (peak.sum() + 1e-9)
    # As correlations: a peak counts once it stands 0.1 above most shifts, and no tile outvotes the others.
    least_lead, most_weight = 0.1, 0.3
    lead = profile.max() - np.quantile(profile, 0.7)
    return _Shift(shift, np.clip(lead - least_lead, 0, most_weight))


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
        terms = _terms(np.reshape(form.corners, (-1, 2)) + form.side / 2, size)
        coefficients = np.zeros((len(POWERS), 2))
        ridge = 0.002 * np.eye(len(POWERS))  # keeps the sheet flat where no tile speaks
        # Reweighted least squares. Each round trusts less the tiles that lie more pixels than this off.
        for tolerance in (8, 3, 1.5, 1):
            trust = weights / (1 + ((terms @ coefficients - shifts) / tolerance) ** 2)
            for axis in (0, 1):
                weighed = terms.T * trust[:, axis]
                coefficients[:, axis] = np.linalg.solve(weighed @ terms + ridge, weighed @ shifts[:, axis])
        return cls(size, coefficients)

    def displaced(self, points: Numbers) -> Numbers:
        """Where points of the form, [..., 2], lie on the bent sheet."""
        return points + _terms(points, self.size) @ self.coefficients
