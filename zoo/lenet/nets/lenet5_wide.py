"""Our own network: LeNet-5's seven layers with more maps, ReLU, max pooling and batch normalisation."""

from typing import Any

from torch import Tensor, nn
from torch.nn import functional as F

from lenet.nets.architectures import architecture
from lenet.nets.layers import Convolution, Layer, MaxPooling, at_32x32


class NormalisedConvolution(Layer):
    """Export folds the normalisation into the kernels and a bias."""

    def __init__(self, inputs: int, maps: int, size: int | tuple[int, int], **geometry: Any) -> None:
        super().__init__()
        self.convolution = nn.Conv2d(inputs, maps, size, bias=False, **geometry)
        self.normalisation = nn.BatchNorm2d(maps)

    def forward(self, maps: Tensor) -> Tensor:
        normalised: Tensor = self.normalisation(self.convolution(maps))
        return normalised

    def describe(self) -> str:
        (height, width), stride = self.convolution.kernel_size, self.convolution.stride[0]
        return f"convolution {height}x{width}{f', stride {stride}' if stride > 1 else ''}, batch norm"

    def links_per_position(self) -> int:
        return self.convolution.weight.numel() + self.convolution.out_channels


@architecture("lenet5-wide")
class LeNet5Wide(nn.Module):
    """A wider LeNet-5 with modern units."""

    def __init__(
        self, classes: int = 10, c1: int = 24, c3: int = 56, c5: int = 128, f6: int = 84, colours: int = 1
    ) -> None:
        super().__init__()
        self.C1 = Convolution(colours, c1, size=5)
        self.S2 = MaxPooling(c1)
        self.C3 = NormalisedConvolution(c1, c3, size=5)
        self.S4 = MaxPooling(c3)
        self.C5 = NormalisedConvolution(c3, c5, size=5)
        self.F6 = NormalisedConvolution(c5, f6, size=1)
        self.OUTPUT = Convolution(f6, classes, size=1)

    def forward(self, ink: Tensor) -> Tensor:
        # ReLU commutes with max pooling, and has a quarter of the work after it.
        x = F.relu(self.S2(self.C1(at_32x32(ink))))  # c1 x 14x14
        x = F.relu(self.S4(self.C3(x)))  # c3 x 5x5
        x = F.relu(self.C5(x))  # c5 x 1x1
        x = F.relu(self.F6(x))  # f6 x 1x1
        scores: Tensor = self.OUTPUT(x)
        return scores.flatten(1)
