"""Antialiased crops as two matrix products, which every ONNX runtime has.

Points and sizes are [2, 1, 1]: y, then x, in pixels. That shape broadcasts with no reshaping, which keeps
the exported graph short. Pixel i spans i to i + 1.
"""

from typing import NamedTuple

import torch
from torch import Tensor


class Viewport(NamedTuple):
    centre: Tensor
    size: Tensor

    def within(self, outer: "Viewport", side: int) -> "Viewport":
        """From the pixels of a crop, `side` wide, to those of the image that `outer` cut it from."""
        step = outer.size / side
        return Viewport(outer.centre + (self.centre - side / 2) * step, self.size * step)

    def sample_points(self, side: int) -> Tensor:
        """[2, side, 1]: where the rows and the columns of a crop lie in the image."""
        return self.centre + self.size * (positions(side)[:, None] / side - 0.5)


def positions(count: int, device: torch.device | None = None) -> Tensor:
    """The centres of `count` pixels."""
    return torch.arange(count, dtype=torch.float32, device=device) + 0.5


def whole(planes: Tensor) -> Viewport:
    size = torch.stack([torch.scalar_tensor(side) for side in planes.shape[-2:]]).reshape(2, 1, 1)
    return Viewport(size / 2, size)


def _weights(points: Tensor, reach: Tensor, pixels: int, cubic: bool) -> Tensor:
    nearness = 1 - (points - positions(pixels) / reach).abs()
    weights = nearness.relu()
    if cubic:  # Catmull-Rom, which keeps strokes sharp when a crop only shifts them.
        outer = (nearness + 1).clamp(0.0, 1.0)
        weights = weights * (1 + weights * (4 - 3 * weights)) + outer * outer * (outer - 1)
    return weights / weights.sum(2, keepdim=True)


def crop(planes: Tensor, box: Viewport, side: int, cubic: bool = False) -> Tensor:
    """Cut `box` from planes [N, H, W] to [N, side, side]. Past an edge, the edge's pixels repeat."""
    reach = (box.size / side).clamp(min=1.0)
    points = torch.minimum(box.sample_points(side).clamp(min=0.5), whole(planes).size - 0.5) / reach
    rows, columns = (
        _weights(axis_points, axis_reach, pixels, cubic)
        for axis_points, axis_reach, pixels in zip(
            points.chunk(2), reach.chunk(2), planes.shape[1:], strict=True
        )
    )
    return rows @ planes @ columns.transpose(1, 2)


def inside(planes: Tensor, box: Viewport, side: int) -> Tensor:
    """[1, side, side]: 1 where the crop shows the image, 0 past its edges."""
    points = box.sample_points(side)
    depth = torch.minimum(points, whole(planes).size - points) / (box.size / side)
    rows, columns = (depth + 0.5).clamp(0.0, 1.0).chunk(2)
    return rows * columns.transpose(1, 2)
