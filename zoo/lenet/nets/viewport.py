"""A part of a picture. Pixel i spans i to i + 1."""

from typing import NamedTuple

import torch
from torch import Tensor


class Viewport(NamedTuple):
    centre: Tensor
    size: Tensor


def positions(count: int, device: torch.device | None = None) -> Tensor:
    """The centres of `count` pixels."""
    return torch.arange(count, dtype=torch.float32, device=device) + 0.5
