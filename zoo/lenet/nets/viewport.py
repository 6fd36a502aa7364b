"""A part of a picture. Pixel i spans i to i + 1."""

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


def positions(count: int, device: torch.device | None = None) -> Tensor:
    """The centres of `count` pixels."""
    return torch.arange(count, dtype=torch.float32, device=device) + 0.5
