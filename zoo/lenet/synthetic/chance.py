"""The random draws that pages are made of."""

import math
import random
from collections.abc import Mapping
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

# Coverage or brightness from 0 to 1, [H, W].
Plane = NDArray[np.floating[Any]]
Kind = TypeVar("Kind")

# Cutting from one large sheet is many times faster than drawing fresh noise for each picture.
_NOISE = np.random.default_rng(0).standard_normal((1024, 1024), np.float32)


class Chance(random.Random):
    def happens(self, probability: float) -> bool:
        return self.random() < probability

    def among(self, shares: Mapping[Kind, float]) -> Kind:
        return self.choices(tuple(shares), tuple(shares.values()))[0]

    def log_uniform(self, low: float, high: float) -> float:
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def noise(self, shape: tuple[int, ...]) -> Plane:
        """White noise of unit variance. Read-only."""
        sheet = _NOISE if max(shape) < len(_NOISE) else np.tile(_NOISE, [1 + max(shape) // len(_NOISE)] * 2)
        top, left = (self.randrange(len(sheet) - size) for size in shape)
        return sheet[top : top + shape[0], left : left + shape[1]]

    def waves(self, shape: tuple[int, ...], length: float) -> Plane:
        """Smooth noise that changes over about `length` pixels."""
        coarse = self.noise(tuple(int(size / max(length, 1)) + 2 for size in shape))
        return np.asarray(cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC))
