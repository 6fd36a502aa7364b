"""The crop in grey, and Pillow's ways of resampling it."""

from typing import Any, NamedTuple

import numpy as np

from lenet.export.reader.arithmetic import looked_up
from lenet.images.grey import GREY_WEIGHTS, TINY, backdrop
from lenet.models.graph_builder import Value

# A filter is a table of weights by distance, in steps of the coarser of the two pictures' pixels.
STEPS_PER_PIXEL, WIDEST_FILTER = 2048, 2
_DISTANCES = (np.arange(WIDEST_FILTER * STEPS_PER_PIXEL + 1) + 0.5) / STEPS_PER_PIXEL
BOX = (2 * _DISTANCES < 1).astype(float)
HAMMING = np.sinc(_DISTANCES) * (0.54 + 0.46 * np.cos(np.pi * _DISTANCES)) * (_DISTANCES < 1)
BICUBIC = np.select(
    [_DISTANCES < 1, _DISTANCES < WIDEST_FILTER],
    [np.polyval([1.5, -2.5, 0, 1], _DISTANCES), np.polyval([-0.5, 2.5, -4, 2], _DISTANCES)],
)


def rounded(levels: Value) -> Value:
    """To whole grey levels, with halves going up as in Pillow. The network notices less than one level."""
    return (levels + 0.501).op("Floor")  # A half may have lost a little on its way.


def grey_of(image: Value) -> Value:
    """`images.grey.to_grey`: from RGBA [H, W, 4] to [H, W], from 0 to 255."""
    pixels = image.as_float()
    grey = (pixels @ np.array([*GREY_WEIGHTS, 0])[:, None]).op("Squeeze", [2])
    grey = rounded(grey)
    alpha = (pixels @ np.array([0, 0, 0, 1 / 255])[:, None]).op("Squeeze", [2])

    def mean(plane: Value) -> Value:
        return plane.reduce("Mean", 1).reduce("Mean", 0)

    tones = grey / 255
    shown = alpha * tones
    spanned = mean(alpha.reduce("Max", 0)) * mean(alpha.reduce("Max", 1))
    behind = backdrop(mean(alpha), mean(shown), mean(shown * tones), spanned)
    return alpha.choose(grey, 255 * behind)


class Axis(NamedTuple):
    """The crop's height or its width."""

    length: Value
    centres: Value  # a row, with the middle of each pixel

    @classmethod
    def of(cls, grey: Value, axis: int) -> "Axis":
        length = grey.side(axis)
        centres = grey.builder.node("Range", 0.5, length.op("ReduceMax", keepdims=0), 1.0)
        return cls(length.reshape(1, 1), centres.reshape(1, -1))

    def weights_at(self, points: Value, step: Value, its_filter: Any) -> Value:
        """The weights [points, pixels] that resample this axis at a column of points, `step` apart."""
        scale = STEPS_PER_PIXEL / step.op("Max", 1.0)
        distances = (points * scale - self.centres * scale).abs().clip(0, WIDEST_FILTER * STEPS_PER_PIXEL)
        weights = looked_up(its_filter, distances.as_index())
        return weights / (weights.reduce("Sum", 1) + TINY)


class Crop(NamedTuple):
    grey: Value
    down: Axis
    across: Axis

    @classmethod
    def of(cls, image: Value) -> "Crop":
        grey = grey_of(image)
        return cls(grey, Axis.of(grey, 0), Axis.of(grey, 1))
