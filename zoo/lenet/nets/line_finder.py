"""The readers' front end, which marks where writing about 16 pixels high runs across a grey page."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.nets.swept_convolution import SweptConvolution

LEAST_CONTRAST = 3.0  # in grey levels
REACHES = ((1, 1), (2, 2), (2, 4), (4, 3), (1, 1))
# For each version, how many of those layers it has, and how many maps it gives.
SIZES = {1: (3, 4), 2: (3, 4), 3: (5, 7), 4: (5, 7)}


def _surroundings(plane: Tensor) -> Tensor:
    """The mean over 40 pixels around each. The sides must be multiples of 8."""
    coarse = F.avg_pool2d(F.avg_pool2d(plane, 8), 5, 1, 2, count_include_pad=False)
    return F.interpolate(coarse, scale_factor=8.0, mode="bilinear")


class LineFinder(nn.Module):
    """From grey levels [N, 1, H, W] to the maps [N, C, H/4, W/4] that `reading.finding.votes` describes."""

    def __init__(self, version: int) -> None:
        super().__init__()
        layers, maps = SIZES[version]
        self.strokes = nn.ModuleList(
            SweptConvolution(*each, 4, stride=2, padding=1) for each in ((1, 16), (16, 32))
        )
        self.context = nn.ModuleList(
            SweptConvolution(32, 32, 3, dilation=reach, padding=reach) for reach in REACHES[:layers]
        )
        self.maps = SweptConvolution(32, maps, 1)

    def forward(self, grey: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            detail = grey - _surroundings(grey)
            x = detail / (_surroundings(detail * detail) + LEAST_CONTRAST**2).sqrt()
        for layer in self.strokes:
            x = layer(x.contiguous(memory_format=torch.channels_last) if self.training else x).relu_()
        for layer in self.context:
            x = (x + layer(x)).relu_()
        maps: Tensor = self.maps(x)
        return maps
