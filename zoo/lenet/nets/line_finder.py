"""The readers' front end, which marks where writing about 16 pixels high runs across a grey page."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.nets.lenet5_wide import NormalisedConvolution

LEAST_CONTRAST = 3.0  # in grey levels


def _surroundings(plane: Tensor) -> Tensor:
    """The mean over 40 pixels around each. The sides must be multiples of 8."""
    coarse = F.avg_pool2d(F.avg_pool2d(plane, 8), 5, 1, 2, count_include_pad=False)
    return F.interpolate(coarse, scale_factor=8.0, mode="bilinear")


class LineFinder(nn.Module):
    """From grey levels [N, 1, H, W] to four maps [N, 4, H/4, W/4], which `reading.votes` describes."""

    def __init__(self) -> None:
        super().__init__()
        self.strokes = nn.Sequential(
            NormalisedConvolution(1, 16, size=4, stride=2, padding=1),
            nn.ReLU(),
            NormalisedConvolution(16, 32, size=4, stride=2, padding=1),
            nn.ReLU(),
        )
        self.context = nn.ModuleList(
            NormalisedConvolution(32, 32, size=3, dilation=reach, padding=reach)
            for reach in (1, (2, 2), (2, 4))
        )
        self.maps = nn.Conv2d(32, 4, 1)

    def forward(self, grey: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            detail = grey - _surroundings(grey)
            detail = detail / (_surroundings(detail * detail) + LEAST_CONTRAST**2).sqrt()
        x = self.strokes(detail)
        for layer in self.context:
            x = (x + layer(x)).relu()
        maps: Tensor = self.maps(x)
        return maps
