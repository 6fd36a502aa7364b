"""LeNet-4, a reconstruction from section III.C.8 of the 1998 paper.

The paper gives the maps of each layer, about 17,000 parameters and about 260,000 connections, but no kernel
sizes or tables. With 5x5 kernels, 120 fully connected units alone would need 48,120 parameters. We keep the
totals, and let each of those units read four or five maps.
"""

from torch import Tensor, nn

from lenet.nets.architectures import architecture
from lenet.nets.layers import Convolution, Subsampling, TableConvolution
from lenet.nets.lenet5 import mnist_retina
from lenet.nets.paper_network import PaperNetwork

# 60 kernels, as in LeNet-5. S2's maps i and i + 4 both come from C1's map i.
C3_TABLE = tuple(
    tuple(sorted((first + step) % 8 for step in steps))
    for firsts, steps in (
        (range(8), (0, 1, 2, 3)),
        (range(0, 8, 2), (0, 2, 5, 7)),
        (range(0, 8, 2), (0, 3, 6)),
    )
    for first in firsts
)
# 80 units read five maps and 40 read four, evenly spaced at strides 1, 3, 5 and 7 in turn.
F5_TABLE = tuple(
    tuple(sorted((unit + (1 + 2 * (unit // 16 % 4)) * step) % 16 for step in range(5 if unit < 80 else 4)))
    for unit in range(120)
)


@architecture("lenet4")
class LeNet4(PaperNetwork):
    def __init__(self, classes: int = 10) -> None:
        super().__init__(
            mnist_retina(),  # 1x32x32
            C1=Convolution(1, 4, size=5),  # 4x28x28
            S2=Subsampling(4, copies=2),  # 8x14x14
            C3=TableConvolution(C3_TABLE, size=5),  # 16x10x10
            S4=Subsampling(16),  # 16x5x5
            F5=TableConvolution(F5_TABLE, size=5),  # 120
            OUTPUT=Convolution(120, classes, size=1),
        )


@architecture("lenet4-boosted")
class BoostedLeNet4(nn.Module):
    """Three LeNet-4s whose outputs are added, from section III.C.9."""

    def __init__(self, classes: int = 10) -> None:
        super().__init__()
        self.first, self.second, self.third = (LeNet4(classes) for _ in range(3))

    def forward(self, ink: Tensor) -> Tensor:
        return self.first(ink) + self.second(ink) + self.third(ink)
