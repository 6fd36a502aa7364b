"""The learned part of the front end: one network marks the writing in a view of 48x48."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.images.grey import STEEP
from lenet.nets.glances import VIEW_SIDE
from lenet.nets.lenet5_wide import NormalisedConvolution
from lenet.nets.viewport import positions

# Keeps the last bit of 8-bit pixels from being amplified into strokes.
VARIANCE_FLOOR = 0.003**2


def sign(values: Tensor) -> Tensor:
    """As arithmetic, because ncnn cannot compare."""
    return (STEEP * values).clamp(-1.0, 1.0)


def _smoothing() -> Tensor:
    distance = positions(VIEW_SIDE)[:, None] - positions(VIEW_SIDE)
    return F.normalize(torch.exp(-(distance**2) / 18) * (distance.abs() < 9), p=1)


def marks_in(view: Tensor, inside: Tensor) -> Tensor:
    """[N, 3, S, S]: the brightness and the fine detail, with thin marks positive, and what is picture."""
    planes = torch.cat([view, view - _smoothing() @ view @ _smoothing().T], 1)
    planes = F.instance_norm(planes, eps=VARIANCE_FLOOR)
    detail = planes[:, 1:]
    polarity = sign(F.adaptive_avg_pool2d(detail * detail * detail, 1))
    # Squashed, so that one dark edge does not drown a pencil line.
    return torch.cat([torch.tanh(planes * (polarity / 3)) * inside, inside], 1)


def _block(inputs: int, maps: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = NormalisedConvolution(inputs, maps, size, stride=stride, padding=(size - 1) // 2)
    return nn.Sequential(convolution, nn.ReLU(inplace=True))


def _doubled(maps: Tensor) -> Tensor:
    return F.interpolate(maps, scale_factor=2.0)


class Spotter(nn.Module):
    """Tells all that the pen wrote from paper, rules, borders and dust, and one character from several."""

    def __init__(self) -> None:
        super().__init__()
        self.at_12 = nn.Sequential(_block(3, 16, size=6, stride=4), _block(16, 16))
        self.at_6 = nn.Sequential(_block(16, 32, stride=2), _block(32, 32))
        self.at_3 = nn.Sequential(_block(32, 32, stride=2), _block(32, 32), _block(32, 32))
        self.back_at_6 = _block(32, 16)
        self.back_at_12 = _block(16, 16)
        self.head = nn.Conv2d(16, 16, 1)
        nn.init.constant_(self.head.bias, -3)  # type: ignore[arg-type]
        self.down_again = _block(16, 32, stride=2)
        self.several = nn.Sequential(NormalisedConvolution(32, 48, 3), nn.ReLU(), nn.Conv2d(48, 1, 1))

    def forward(self, marks: Tensor) -> tuple[Tensor, Tensor]:
        """The log-odds [N, 1, 48, 48] that a pixel is ink, and those [N, 1, 1, 1] of several characters."""
        fine = self.at_12(marks)
        middle = self.at_6(fine)
        middle = self.back_at_6(middle + _doubled(coarse := self.at_3(middle)))
        ink = F.pixel_shuffle(self.head(self.back_at_12(fine + _doubled(middle))), 4)
        return ink, self.several(self.down_again(middle) + coarse)
