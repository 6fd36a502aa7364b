"""LeNet-5 as printed in LeCun, Bottou, Bengio and Haffner (1998), section II.B."""

from torch import Tensor, nn
from torch.nn import functional as F

from lenet.nets.codes import digit_codes
from lenet.nets.layers import Convolution, EuclideanRBF, Subsampling, TableConvolution, squash

# Table I: the S2 maps that each C3 map reads.
C3_TABLE = (
    (0, 1, 2), (1, 2, 3), (2, 3, 4), (3, 4, 5), (0, 4, 5), (0, 1, 5),
    (0, 1, 2, 3), (1, 2, 3, 4), (2, 3, 4, 5), (0, 3, 4, 5), (0, 1, 4, 5), (0, 1, 2, 5),
    (0, 1, 3, 4), (1, 2, 4, 5), (0, 2, 3, 5),
    (0, 1, 2, 3, 4, 5),
)  # fmt: skip

# These levels give MNIST a mean near 0 and a variance near 1.
PAPER_LEVEL, INK_LEVEL = -0.1, 1.175


class LeNet5(nn.Module):
    """LeNet-5 as printed in 1998."""

    def __init__(self) -> None:
        super().__init__()
        self.C1 = Convolution(1, 6, size=5)
        self.S2 = Subsampling(6)
        self.C3 = TableConvolution(C3_TABLE, size=5)
        self.S4 = Subsampling(16)
        self.C5 = Convolution(16, 120, size=5)
        self.F6 = Convolution(120, 84, size=1)
        self.OUTPUT = EuclideanRBF(digit_codes())

    def forward(self, ink: Tensor) -> Tensor:
        x = F.pad(ink, (2, 2, 2, 2)) * (INK_LEVEL - PAPER_LEVEL) + PAPER_LEVEL  # 1x32x32
        x = squash(self.C1(x))  # 6x28x28
        x = squash(self.S2(x))  # 6x14x14
        x = squash(self.C3(x))  # 16x10x10
        x = squash(self.S4(x))  # 16x5x5
        x = squash(self.C5(x))  # 120x1x1
        x = squash(self.F6(x))  # 84x1x1
        penalties: Tensor = self.OUTPUT(x.flatten(1))
        return -penalties
