"""LeNet-5 as printed in LeCun, Bottou, Bengio and Haffner (1998), section II.B."""

from lenet.nets.architectures import architecture
from lenet.nets.codes import codes_for
from lenet.nets.layers import Convolution, EuclideanRBF, Subsampling, TableConvolution
from lenet.nets.paper_network import PaperNetwork, Retina

# Table I: the S2 maps that each C3 map reads.
C3_TABLE = (
    (0, 1, 2), (1, 2, 3), (2, 3, 4), (3, 4, 5), (0, 4, 5), (0, 1, 5),
    (0, 1, 2, 3), (1, 2, 3, 4), (2, 3, 4, 5), (0, 3, 4, 5), (0, 1, 4, 5), (0, 1, 2, 5),
    (0, 1, 3, 4), (1, 2, 4, 5), (0, 2, 3, 5),
    (0, 1, 2, 3, 4, 5),
)  # fmt: skip


def mnist_retina() -> Retina:
    """32x32, at levels that give MNIST a mean near 0 and a variance near 1."""
    return Retina(margin=2, paper=-0.1, ink=1.175)


@architecture("lenet5")
class LeNet5(PaperNetwork):
    """LeNet-5 as printed in 1998."""

    def __init__(self, classes: int = 10) -> None:
        super().__init__(
            mnist_retina(),  # 1x32x32
            C1=Convolution(1, 6, size=5),  # 6x28x28
            S2=Subsampling(6),  # 6x14x14
            C3=TableConvolution(C3_TABLE, size=5),  # 16x10x10
            S4=Subsampling(16),  # 16x5x5
            C5=Convolution(16, 120, size=5),  # 120x1x1
            F6=Convolution(120, 84, size=1),  # 84x1x1
            OUTPUT=EuclideanRBF(codes_for(classes)),  # 10
        )
