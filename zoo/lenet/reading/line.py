"""Where a line of writing runs: what finding hands to recognising."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Plane = NDArray[np.float32]
Numbers = NDArray[np.floating]


@dataclass(frozen=True)
class Line:
    """The course of a line's middle from its first character to its last, in a page's pixels."""

    xs: Numbers
    ys: Numbers
    height: float
    is_light: bool  # chalk on a board
    penalty: float = 0  # -log of the chance that it is writing at all
