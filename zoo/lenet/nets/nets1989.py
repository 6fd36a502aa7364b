"""Net-1 to Net-5 of "Generalization and network design strategies", and the zip-code network, both of 1989.

The papers do not say on which side a map is padded, so that is our choice.
"""

from lenet.nets.architectures import architecture
from lenet.nets.layers import Convolution, LocallyConnected, TableConvolution
from lenet.nets.paper_network import PaperNetwork, Retina

# Which 8 of H1's 12 maps each H2 map reads was never published. Here three groups each leave out a third.
H2_TABLE = tuple(tuple(source for source in range(12) if source // 4 != output // 4) for output in range(12))


@architecture("net1")
class Net1(PaperNetwork):
    def __init__(self, classes: int = 10) -> None:
        super().__init__(Retina(), OUTPUT=Convolution(1, classes, size=16))


@architecture("net2")
class Net2(PaperNetwork):
    def __init__(self, classes: int = 10) -> None:
        super().__init__(Retina(), H1=Convolution(1, 12, size=16), OUTPUT=Convolution(12, classes, size=1))


@architecture("net3")
class Net3(PaperNetwork):
    def __init__(self, classes: int = 10) -> None:
        super().__init__(
            Retina(),  # 1x16x16
            H1=LocallyConnected(1, side=16, size=3, stride=2, padding=(1, 0)),  # 1x8x8
            H2=LocallyConnected(1, side=8, size=5, stride=2, padding=(2, 1)),  # 1x4x4
            OUTPUT=Convolution(1, classes, size=4),
        )


@architecture("net4")
class Net4(PaperNetwork):
    def __init__(self, classes: int = 10) -> None:
        super().__init__(
            Retina(),  # 1x16x16
            H1=Convolution(1, 2, size=3, stride=2, padding=(1, 0), unit_biases=8),  # 2x8x8
            H2=LocallyConnected(2, side=8, size=5, stride=2, padding=(2, 1)),  # 1x4x4
            OUTPUT=Convolution(1, classes, size=4),
        )


@architecture("net5")
class Net5(PaperNetwork):
    def __init__(self, classes: int = 10) -> None:
        super().__init__(
            Retina(),  # 1x16x16
            H1=Convolution(1, 2, size=3, stride=2, padding=(1, 0), unit_biases=8),  # 2x8x8
            H2=Convolution(2, 4, size=5, stride=2, padding=(2, 1), unit_biases=4),  # 4x4x4
            OUTPUT=Convolution(4, classes, size=4),
        )


@architecture("lenet1989")
class LeNet1989(PaperNetwork):
    """From "Backpropagation applied to handwritten zip code recognition"."""

    def __init__(self, classes: int = 10) -> None:
        super().__init__(
            Retina(),  # 1x16x16
            H1=Convolution(1, 12, size=5, stride=2, padding=(2, 1), unit_biases=8),  # 12x8x8
            H2=TableConvolution(H2_TABLE, size=5, stride=2, padding=(2, 1), unit_biases=4),  # 12x4x4
            H3=Convolution(12, 30, size=4),  # 30
            OUTPUT=Convolution(30, classes, size=1),
        )
