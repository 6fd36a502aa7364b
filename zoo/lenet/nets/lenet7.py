"""LeNet7, which told five kinds of toy apart in NORB's stereo pairs. The geometry is EBLearn's."""

from itertools import combinations

from lenet.nets.architectures import architecture
from lenet.nets.layers import Convolution, Subsampling, TableConvolution
from lenet.nets.paper_network import PaperNetwork, Retina

# Two maps read each camera, and four read both.
C1_TABLE = ((0,), (0,), (1,), (1,), (0, 1), (0, 1), (0, 1), (0, 1))
# Each map reads a one-camera map of either side, and two of the two-camera maps.
C3_TABLE = tuple(
    (*one_camera, *two_cameras)
    for one_camera in ((0, 2), (1, 3), (1, 2), (0, 3))
    for two_cameras in combinations(range(4, 8), 2)
)


@architecture("lenet7")
class LeNet7(PaperNetwork):
    def __init__(self, classes: int = 5) -> None:
        super().__init__(
            Retina(),  # 2x96x96
            C1=TableConvolution(C1_TABLE, size=5),  # 8x92x92
            S2=Subsampling(8, size=4),  # 8x23x23
            C3=TableConvolution(C3_TABLE, size=6),  # 24x18x18
            S4=Subsampling(24, size=3),  # 24x6x6
            C5=Convolution(24, 100, size=6),  # 100
            OUTPUT=Convolution(100, classes, size=1),
        )
