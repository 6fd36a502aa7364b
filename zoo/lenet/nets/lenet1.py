"""LeNet-1, from "Handwritten digit recognition with a back-propagation network" (1990)."""

import torch
from torch import Tensor, nn

from lenet.nets.architectures import architecture
from lenet.nets.layers import Convolution, Subsampling, TableConvolution
from lenet.nets.paper_network import PaperNetwork, Retina

# Table 1: the H2 maps that each H3 map reads.
H3_TABLE = ((0,), (0, 1), (0, 1), (1,), (0, 1), (0, 1), (2,), (2, 3), (2, 3), (3,), (2, 3), (2, 3))
DIGIT_SIDE = 16


class Reduction(nn.Module):
    """Shrinks the middle `window` pixels of an image to 16x16 by area."""

    shares: Tensor

    def __init__(self, side: int, window: int) -> None:
        super().__init__()
        step = window / DIGIT_SIDE
        starts = (side - window) / 2 + torch.arange(DIGIT_SIDE)[:, None] * step
        pixels = torch.arange(side)
        overlap = torch.minimum(starts + step, pixels + 1) - torch.maximum(starts, pixels)
        shares = overlap.clamp(min=0) / step
        self.register_buffer("shares", shares, persistent=False)

    def forward(self, ink: Tensor) -> Tensor:
        return self.shares @ ink @ self.shares.T


@architecture("lenet1")
class LeNet1(PaperNetwork):
    def __init__(self, side: int = DIGIT_SIDE, window: int | None = None, classes: int = 10) -> None:
        retina = Retina(margin=6)
        super().__init__(
            retina
            if side == DIGIT_SIDE
            else nn.Sequential(Reduction(side, window or side), retina),  # 1x28x28
            H1=Convolution(1, 4, size=5),  # 4x24x24
            H2=Subsampling(4),  # 4x12x12
            H3=TableConvolution(H3_TABLE, size=5),  # 12x8x8
            H4=Subsampling(12),  # 12x4x4
            OUTPUT=Convolution(12, classes, size=4),
        )
