"""Our own network for microcontrollers: from a whole grey picture of 64x64 to scores, with no front end."""

from torch import Tensor, nn
from torch.nn import functional as F

from lenet.nets.architectures import architecture
from lenet.nets.layers import Convolution, MaxPooling
from lenet.nets.lenet5_wide import NormalisedConvolution

# Added to the picture's range of grey, so that mere noise is not stretched into strokes.
RANGE_FLOOR = 8 / 255
CEILING = 6  # of ReLU6


def _largest(levels: Tensor) -> Tensor:
    return F.max_pool2d(levels, levels.shape[2:])  # ncnn and LiteRT's quantiser take no `amax` or `amin`.


def stretched(grey: Tensor) -> Tensor:
    """To full contrast, around a mean of 0. The differences from the darkest pixel are exact in 8 bits."""
    darkness = 1 - grey
    lifted = _largest(darkness) - darkness
    spread = lifted / (_largest(lifted) + RANGE_FLOOR)
    return spread - spread.mean((2, 3), keepdim=True)


class HalvingConvolution(NormalisedConvolution):
    """With an even kernel the margins are equal, so LiteRT needs no padded copy of the maps."""

    def __init__(self, inputs: int, maps: int, size: int) -> None:
        super().__init__(inputs, maps, size, stride=2, padding=size // 2 - 1)


@architecture("lenet-tiny")
class LeNetTiny(nn.Module):
    """Every state lies from 0 to 6, so 8 bits hold it whatever the picture."""

    def __init__(self, classes: int = 11) -> None:
        super().__init__()
        self.C1 = HalvingConvolution(1, 16, size=4)  # 32x32
        self.C2 = HalvingConvolution(16, 16, size=4)  # 16x16
        self.C3 = NormalisedConvolution(16, 32, size=3, padding=1)
        self.C4 = HalvingConvolution(32, 32, size=4)  # 8x8
        self.C5 = NormalisedConvolution(32, 48, size=3, padding=1)
        self.C6 = HalvingConvolution(48, 48, size=4)  # 4x4
        self.C7 = NormalisedConvolution(48, 80, size=3, padding=1)
        self.S8 = MaxPooling(80, size=4)
        self.F9 = NormalisedConvolution(80, 64, size=1)
        self.OUTPUT = Convolution(64, classes, size=1)

    def forward(self, ink: Tensor) -> Tensor:
        x = stretched(ink)
        for layer in (self.C1, self.C2, self.C3, self.C4, self.C5, self.C6, self.C7):
            x = F.relu6(layer(x), inplace=True)
        scores: Tensor = self.OUTPUT(F.relu6(self.F9(self.S8(x))))
        return scores.flatten(1)
