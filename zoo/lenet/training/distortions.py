"""Random affine and elastic distortions of a batch of framed characters."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F


@dataclass(frozen=True)
class Distortions:
    """Each image draws every amount uniformly, up to these limits."""

    rotation_degrees: float
    shear: float
    log_scale: float  # per axis, so it also squeezes
    shift_pixels: float
    elastic_pixels: float  # root mean square displacement
    log_gamma: float  # thickens or thins the soft edges of strokes
    elastic_smoothness_pixels: float = 4.5

    def __call__(self, ink: Tensor, strength: float = 1.0) -> Tensor:
        count, side = len(ink), ink.shape[-1]

        def draw(limit: float, *shape: int) -> Tensor:
            return (2 * torch.rand(count, *shape) - 1) * limit * strength

        angle = torch.deg2rad(draw(self.rotation_degrees))
        cos, sin, shear = angle.cos(), angle.sin(), draw(self.shear)
        linear = torch.stack([cos, shear * cos - sin, sin, shear * sin + cos], 1).view(count, 2, 2)
        linear = linear * draw(self.log_scale, 2, 1).exp()

        axis = torch.arange(side) - (side - 1) / 2
        pixels = torch.stack(torch.meshgrid(axis, axis, indexing="xy")).flatten(1)
        sources = (linear @ pixels + draw(self.shift_pixels, 2, 1)).view(count, 2, side, side)

        knots = torch.linspace(-side / 2, side / 2, 8)
        smooth = F.normalize(
            torch.exp(-(((axis[:, None] - knots) / self.elastic_smoothness_pixels) ** 2) / 2)
        )
        field = smooth @ torch.randn(count, 2, len(knots), len(knots)) @ smooth.T
        sources += field * draw(self.elastic_pixels, 1, 1, 1)

        warped = F.grid_sample(ink, sources.permute(0, 2, 3, 1) * (2 / side), align_corners=False)
        # A rational curve with the shape of a gamma curve, at a tenth of the cost of a power.
        gamma = draw(self.log_gamma, 1, 1, 1).exp()
        return warped / (warped + gamma * (1 - warped))


def clotted(ink: Tensor) -> Tensor:
    """As a threshold leaves small print: bold, coarse, and with its loops half filled."""
    side = ink.shape[-1]
    spread = F.avg_pool2d(F.max_pool2d(ink, 3, 1, 1), 3, 1, 1)
    coarse = F.interpolate(spread, size=side * 5 // 7, mode="bilinear")
    is_ink = coarse > 0.25 + 0.55 * torch.rand(len(ink), 1, 1, 1)
    # Drawn smaller, since the front end would frame the thicker digit in the same box.
    return F.pad(F.interpolate(is_ink.float(), size=side - 2, mode="bilinear"), [1] * 4)
