"""The layers of the 1998 paper. Each knows how many links end at one position of its output."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.nets import ops


def squash(weighted_sum: Tensor) -> Tensor:
    """The scaled tanh, with f(1) = 1 and f(-1) = -1."""
    return 1.7159 * torch.tanh(weighted_sum * (2 / 3))


def _paper_start(fan_in: int, *shape: int) -> Tensor:
    return torch.empty(shape).uniform_(-2.4 / fan_in, 2.4 / fan_in)


class Layer(nn.Module):
    """A row of the layer table."""

    def describe(self) -> str:
        raise NotImplementedError

    def links_per_position(self) -> int:
        """Connections into one position of all maps together, a bias link per unit included."""
        raise NotImplementedError


class Convolution(Layer):
    def __init__(self, inputs: int, maps: int, size: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(_paper_start(inputs * size * size, maps, inputs, size, size))
        self.bias = nn.Parameter(_paper_start(inputs * size * size, maps))

    def forward(self, maps: Tensor) -> Tensor:
        return F.conv2d(maps, self.weight, self.bias)

    def describe(self) -> str:
        return "convolution {}x{}".format(*self.weight.shape[2:])

    def links_per_position(self) -> int:
        return self.weight.numel() + self.bias.numel()


class TableConvolution(Layer):
    """A convolution whose map i reads only the input maps in table[i]. Absent kernels are not parameters."""

    slots: Tensor

    def __init__(self, table: Sequence[Sequence[int]], size: int) -> None:
        super().__init__()
        fan_ins = [len(row) * size * size for row in table]
        kernels = [_paper_start(n, len(row), size, size) for n, row in zip(fan_ins, table, strict=True)]
        self.kernels = nn.Parameter(torch.cat(kernels))
        self.bias = nn.Parameter(torch.cat([_paper_start(n, 1) for n in fan_ins]))
        pairs = [(output, source) for output, row in enumerate(table) for source in row]
        slots = torch.zeros(len(table), 1 + max(source for _, source in pairs), dtype=torch.long)
        for slot, pair in enumerate(pairs, start=1):
            slots[pair] = slot
        self.register_buffer("slots", slots, persistent=False)

    def dense_weight(self) -> Tensor:
        with_zero_kernel = F.pad(self.kernels, (0, 0, 0, 0, 1, 0))
        return with_zero_kernel.index_select(0, self.slots.flatten()).unflatten(0, self.slots.shape)

    def forward(self, maps: Tensor) -> Tensor:
        return F.conv2d(maps, self.dense_weight(), self.bias)

    def describe(self) -> str:
        return "convolution {1}x{2}, table of {0} kernels".format(*self.kernels.shape)

    def links_per_position(self) -> int:
        return self.kernels.numel() + self.bias.numel()


class Subsampling(Layer):
    """Sums each window, with one trainable coefficient and bias per map."""

    def __init__(self, maps: int, size: int = 2) -> None:
        super().__init__()
        self.size = size
        self.coefficient = nn.Parameter(_paper_start(size * size, maps))
        self.bias = nn.Parameter(_paper_start(size * size, maps))

    def forward(self, maps: Tensor) -> Tensor:
        subsampled: Tensor = ops.subsample(maps, self.coefficient, self.bias, self.size)
        return subsampled

    def describe(self) -> str:
        return f"trainable subsampling {self.size}x{self.size}"

    def links_per_position(self) -> int:
        return (self.size * self.size + 1) * self.bias.numel()


class EuclideanRBF(Layer):
    """A penalty per class: the squared distance to that class's fixed code."""

    centres: Tensor

    def __init__(self, codes: Tensor) -> None:
        super().__init__()
        self.register_buffer("centres", codes.flatten(1))

    def forward(self, states: Tensor) -> Tensor:
        penalties: Tensor = ops.rbf(states, self.centres)
        return penalties

    def describe(self) -> str:
        return "Euclidean RBF, fixed codes"

    def links_per_position(self) -> int:
        return self.centres.numel()
