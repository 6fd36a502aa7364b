"""How every graph resamples: as a matrix product, which all runtimes have. Python leaves it to Pillow."""

from collections.abc import Callable
from typing import Any, TypeVar

Values = TypeVar("Values", bound=Any)  # of PyTorch, or of a graph that is built without it


def resampler(points: Values, pixels: Values, reach: Values, row_sums: Callable[[Values], Values]) -> Values:
    """Weights [points, pixels], from a column of places and a row of the pixels' centres.

    With the step between the points as `reach`, it is Pillow's bilinear filter.
    """
    weights = (1 - (points - pixels).abs() / reach.clamp(min=1.0)).relu()
    normalised: Values = weights / row_sums(weights)
    return normalised
