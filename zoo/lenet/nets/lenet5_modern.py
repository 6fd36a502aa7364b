"""What most tutorials call LeNet-5: ReLU, max pooling, no C3 table and a plain output layer."""

from torch import Tensor, nn
from torch.nn import functional as F

from lenet.nets.architectures import architecture
from lenet.nets.layers import Convolution, MaxPooling, at_32x32


@architecture("lenet5-modern")
class LeNet5Modern(nn.Module):
    def __init__(self, c1: int = 6, c3: int = 16, classes: int = 10, colours: int = 1) -> None:
        super().__init__()
        self.C1 = Convolution(colours, c1, size=5)
        self.S2 = MaxPooling(c1)
        self.C3 = Convolution(c1, c3, size=5)
        self.S4 = MaxPooling(c3)
        self.C5 = Convolution(c3, 120, size=5)
        self.F6 = Convolution(120, 84, size=1)
        self.OUTPUT = Convolution(84, classes, size=1)

    def forward(self, ink: Tensor) -> Tensor:
        # ReLU commutes with max pooling, and has a quarter of the work after it.
        x = F.relu(self.S2(self.C1(at_32x32(ink))))  # 6x14x14
        x = F.relu(self.S4(self.C3(x)))  # 16x5x5
        x = F.relu(self.C5(x))  # 120x1x1
        x = F.relu(self.F6(x))  # 84x1x1
        return self.OUTPUT(x).flatten(1)
