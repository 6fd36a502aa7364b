"""Tree-3, from Meir et al., Scientific Reports (2023)."""

import torch
from torch import Tensor, nn

from lenet.nets.architectures import architecture
from lenet.nets.layers import Convolution, Layer, MaxPooling

SIDE, ROWS = 12, 4


class TreeSampling(Layer):
    """Each branch has a unit for every band of four whole rows. No two units share a weight."""

    def __init__(self, maps: int, branches: int) -> None:
        super().__init__()
        self.bands = nn.ModuleList(nn.Conv2d(maps, branches, (ROWS, SIDE)) for _ in range(SIDE // ROWS))

    def forward(self, maps: Tensor) -> Tensor:
        units = [band(maps[:, :, ROWS * at : ROWS * (at + 1)]) for at, band in enumerate(self.bands)]
        return torch.cat(units, 1)

    def describe(self) -> str:
        return f"tree sampling, {len(self.bands)} units a branch"

    def links_per_position(self) -> int:
        return sum(weight.numel() for weight in self.parameters())


@architecture("tree3")
class Tree3(nn.Module):
    """The paper calls the filters K and the branches M."""

    def __init__(self, filters: int = 15, branches: int = 16, classes: int = 10) -> None:
        super().__init__()
        self.CONV = Convolution(1, filters, size=5)
        self.POOL = MaxPooling(filters)
        self.TREE = TreeSampling(filters, branches)
        self.FC = Convolution(branches * SIDE // ROWS, classes, size=1)
        for weight in self.parameters():
            if weight.ndim > 1:
                nn.init.kaiming_normal_(weight)

    def forward(self, ink: Tensor) -> Tensor:
        x = torch.sigmoid(self.POOL(self.CONV(ink)))  # Kx12x12
        x = torch.sigmoid(self.TREE(x))  # 3M
        return self.FC(x).flatten(1)
