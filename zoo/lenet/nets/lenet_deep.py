"""Our own network for photos: LeNet-5's plan, with each large convolution split into small ones."""

from torch import Tensor, nn
from torch.nn import functional as F

from lenet.nets.architectures import architecture
from lenet.nets.layers import Convolution, MaxPooling
from lenet.nets.lenet5_wide import NormalisedConvolution


@architecture("lenet-deep")
class LeNetDeep(nn.Module):
    def __init__(self, classes: int = 11, c1: int = 32, c5: int = 64, f7: int = 96) -> None:
        super().__init__()
        self.C1 = NormalisedConvolution(1, c1, size=6, stride=2, padding=2)
        self.C2 = NormalisedConvolution(c1, c1, size=3)
        self.C3 = NormalisedConvolution(c1, c1, size=3)
        self.S4 = MaxPooling(c1)
        self.C5 = NormalisedConvolution(c1, c5, size=3, padding=1)
        self.C6 = NormalisedConvolution(c5, c5, size=3)
        self.F7 = NormalisedConvolution(c5, f7, size=3)
        self.OUTPUT = Convolution(f7, classes, size=1)

    def forward(self, ink: Tensor) -> Tensor:
        x = F.relu(self.C1(ink))  # c1 x 14x14
        x = F.relu(self.C2(x))  # c1 x 12x12
        x = F.relu(self.S4(self.C3(x)))  # c1 x 5x5
        x = F.relu(self.C5(x))  # c5 x 5x5
        x = F.relu(self.C6(x))  # c5 x 3x3
        x = F.relu(self.F7(x))  # f7 x 1x1
        scores: Tensor = self.OUTPUT(x)
        return scores.flatten(1)
