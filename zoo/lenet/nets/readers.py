"""The networks of the readers. Their last two classes are the gap between characters, and rubbish."""

from torch import Tensor, nn
from torch.nn import functional as F

from lenet.nets.architectures import architecture
from lenet.nets.layers import Convolution
from lenet.nets.lenet5_wide import LeNet5Wide, NormalisedConvolution
from lenet.nets.swept_convolution import SweptConvolution


@architecture("lenet5-sdnn")
class SpaceDisplacement(nn.Module):
    """A wide LeNet-5 swept along a line: a 32x32 window every 4 pixels, all computed at once.

    S2 is the stride of C1, and S4 a strided convolution. C4 and the width of F6 are our additions, which let
    a window see its neighbours.
    """

    def __init__(self, classes: int, c1: int, c3: int, s4: int, c5: int) -> None:
        super().__init__()
        self.C1 = NormalisedConvolution(1, c1, size=6, stride=2)
        self.C3 = NormalisedConvolution(c1, c3, size=3)
        self.S4 = NormalisedConvolution(c3, s4, size=4, stride=2)
        self.C4 = NormalisedConvolution(s4, s4, size=3, padding=1)
        self.C5 = NormalisedConvolution(s4, c5, size=5)
        self.F6 = NormalisedConvolution(c5, c5, size=(1, 5), padding=(0, 2))
        self.OUTPUT = Convolution(c5, classes, size=1)

    def forward(self, ink: Tensor) -> Tensor:
        x = self.C1(ink).relu_()  # c1 x 14 x (2T + 12)
        x = self.C3(x).relu_()  # c3 x 12 x (2T + 10)
        x = self.S4(x).relu_()  # s4 x 5 x (T + 4)
        x = (x + self.C4(x)).relu_()
        x = self.C5(x).relu_()  # c5 x 1 x T
        x = (x + self.F6(x)).relu_()
        scores: Tensor = self.OUTPUT(x)
        return scores.squeeze(2)


@architecture("lenet5-context")
class SweepWithContext(nn.Module):
    """`SpaceDisplacement` with one more layer at C4, and three after F6 that reach further and further.

    A column then sees about four digits each way, which tells a letter from a digit, a wall from a 1 and a
    line through a number from a rule under it.
    """

    def __init__(self, classes: int, c1: int, c3: int, s4: int, c5: int) -> None:
        super().__init__()
        self.C1 = SweptConvolution(1, c1, 6, stride=2)
        self.C3 = SweptConvolution(c1, c3, 3)
        self.S4 = SweptConvolution(c3, s4, 4, stride=2)
        self.C4, self.C4b = (SweptConvolution(s4, s4, 3, padding=1) for _ in range(2))
        self.C5 = SweptConvolution(s4, c5, 5)
        self.F6 = SweptConvolution(c5, c5, (1, 5), padding=(0, 2))
        self.F7, self.F8, self.F9 = (
            SweptConvolution(c5, c5, (1, 3), padding=(0, reach), dilation=(1, reach)) for reach in (3, 9, 5)
        )
        self.OUTPUT = SweptConvolution(c5, classes, 1)

    def forward(self, ink: Tensor) -> Tensor:
        x = self.S4(self.C3(self.C1(ink).relu_()).relu_()).relu_()  # s4 x 5 x (T + 4)
        for layer in (self.C4, self.C4b):
            x = (x + layer(x)).relu_()
        x = self.C5(x).relu_()  # c5 x 1 x T
        for layer in (self.F6, self.F7, self.F8, self.F9):
            x = (x + layer(x)).relu_()
        scores: Tensor = self.OUTPUT(x)
        return scores.squeeze(2)


@architecture("lenet5-segmenter")
class SegmentRecogniser(LeNet5Wide):
    """A wide LeNet-5 for the ink between two cuts.

    Its scores are log-probabilities against one more rival of fixed score, like the j of the paper's
    equation 9. That rival takes a bad segment, so that every class can be unlikely at once.
    """

    def forward(self, ink: Tensor) -> Tensor:
        scores = super().forward(ink).float()
        return F.pad(scores, (0, 1)).log_softmax(1)[:, :-1]
