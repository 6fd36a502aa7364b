"""Tree-3, from Meir et al., Scientific Reports (2023)."""

import torch
from torch import Tensor, nn

from lenet.nets.architectures import architecture
from lenet.nets.layers import Convolution, Layer, MaxPooling, TableConvolution, at_32x32

# By the number of colours: the side of a map after pooling, and the rows that a unit reads.
GEOMETRY = {1: (12, 4), 3: (14, 2)}


class TreeSampling(Layer):
    """Each branch has a unit for every colour and every band of whole rows. No two units share a weight."""

    def __init__(self, maps: int, branches: int, colours: int = 1) -> None:
        super().__init__()
        side, self.rows = GEOMETRY[colours]
        self.bands = nn.ModuleList(
            nn.Conv2d(colours * maps, colours * branches, (self.rows, side), groups=colours)
            for _ in range(side // self.rows)
        )
        self.units = colours * len(self.bands)

    def forward(self, maps: Tensor) -> Tensor:
        units = [
            band(maps[:, :, self.rows * at : self.rows * (at + 1)]) for at, band in enumerate(self.bands)
        ]
        return torch.cat(units, 1)

    def describe(self) -> str:
        return f"tree sampling, {self.units} units a branch"

    def links_per_position(self) -> int:
        return sum(weight.numel() for weight in self.parameters())


@architecture("tree3")
class Tree3(nn.Module):
    """The paper calls the filters K and the branches M."""

    def __init__(self, filters: int = 15, branches: int = 16, classes: int = 10, colours: int = 1) -> None:
        super().__init__()
        self.CONV = (
            Convolution(1, filters, size=5)
            if colours == 1
            else TableConvolution([(colour,) for colour in range(colours) for _ in range(filters)], size=5)
        )
        self.POOL = MaxPooling(colours * filters)
        self.TREE = TreeSampling(filters, branches, colours)
        self.FC = Convolution(branches * self.TREE.units, classes, size=1)
        for weight in self.parameters():
            if weight.ndim > 1:
                nn.init.kaiming_normal_(weight)

    def forward(self, ink: Tensor) -> Tensor:
        x = ink if ink.shape[1] == 1 else at_32x32(ink)
        x = torch.sigmoid(self.POOL(self.CONV(x)))  # Kx12x12, or 3Kx14x14 in colour
        x = torch.sigmoid(self.TREE(x))  # 3M, or 21M in colour
        return self.FC(x).flatten(1)
