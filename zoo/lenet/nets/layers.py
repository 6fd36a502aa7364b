"""The layers of the papers. Each gives weighted sums, and can count its links."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.nets import ops

AMPLITUDE, SLOPE = 1.7159, 2 / 3
# What a link reads past the edge of a map: the background level of the 1989 networks.
OUTSIDE_LEVEL = -1.0
COLOUR_GAIN = 4.0  # It gives photos a variance near 1.

Padding = tuple[int, int]


def squash(weighted_sum: Tensor) -> Tensor:
    """The scaled tanh, with f(1) = 1 and f(-1) = -1."""
    return AMPLITUDE * torch.tanh(weighted_sum * SLOPE)


def at_32x32(ink: Tensor) -> Tensor:
    """A character of 28x28 gets a margin of paper. A colour picture has that size, and is centred on 0."""
    return F.pad(ink, (2, 2, 2, 2)) if ink.shape[1] == 1 else ink * COLOUR_GAIN - COLOUR_GAIN / 2


def _paper_start(fan_in: int, *shape: int) -> Tensor:
    return torch.empty(shape).uniform_(-2.4 / fan_in, 2.4 / fan_in)


def _bias_shape(unit_biases: int) -> tuple[int, ...]:
    """Of one map's biases."""
    return (unit_biases, unit_biases) if unit_biases else ()


def _place(values: Tensor, slots: Tensor) -> Tensor:
    """values[slot - 1] for each slot, and zeros where it is 0. Export folds this into a constant."""
    with_zero = torch.cat([torch.zeros_like(values[:1]), values])
    return with_zero.index_select(0, slots.flatten()).reshape(*slots.shape, *values.shape[1:])


class Layer(nn.Module):
    """A row of the layer table."""

    def describe(self) -> str:
        raise NotImplementedError

    def links_per_position(self) -> int:
        """Connections into one position of all maps together, a bias link per unit included."""
        raise NotImplementedError


class Windowed(Layer):
    """Each unit reads a square window. `padding` is the rows and columns added before and after a map."""

    bias: Tensor

    def __init__(self, size: int, stride: int, padding: Padding) -> None:
        super().__init__()
        self.size, self.stride, self.padding = size, stride, padding

    def padded(self, maps: Tensor) -> Tensor:
        return F.pad(maps, self.padding * 2, value=OUTSIDE_LEVEL) if any(self.padding) else maps

    def taps(self, inputs: int, side: int) -> Tensor:
        """[inputs * size * size, positions]: the unit that each link reads; outside, one past the last."""
        units = torch.arange(inputs * side * side, dtype=torch.float64).view(1, inputs, side, side)
        padded = F.pad(units, self.padding * 2, value=units.numel())
        return F.unfold(padded, self.size, stride=self.stride)[0].long()

    def _window(self) -> str:
        return f"{self.size}x{self.size}" + (f", stride {self.stride}" if self.stride > 1 else "")


class _SharedKernels(Windowed):
    def dense_weight(self) -> Tensor:
        raise NotImplementedError

    def forward(self, maps: Tensor) -> Tensor:
        if self.bias.ndim == 1:
            return F.conv2d(self.padded(maps), self.dense_weight(), self.bias, self.stride)
        return F.conv2d(self.padded(maps), self.dense_weight(), None, self.stride) + self.bias

    def describe(self) -> str:
        return f"convolution {self._window()}" + (", a bias per unit" if self.bias.ndim > 1 else "")


class Convolution(_SharedKernels):
    """With `unit_biases`, the side of its output, each unit has its own bias, as in 1989.

    A window as large as the input makes a fully connected layer.
    """

    def __init__(
        self,
        inputs: int,
        maps: int,
        size: int,
        *,
        stride: int = 1,
        padding: Padding = (0, 0),
        unit_biases: int = 0,
    ) -> None:
        super().__init__(size, stride, padding)
        fan_in = inputs * size * size
        self.weight = nn.Parameter(_paper_start(fan_in, maps, inputs, size, size))
        self.bias = nn.Parameter(_paper_start(fan_in, maps, *_bias_shape(unit_biases)))

    def dense_weight(self) -> Tensor:
        return self.weight

    def links_per_position(self) -> int:
        return self.weight.numel() + len(self.bias)


class TableConvolution(_SharedKernels):
    """A convolution whose map i reads only the input maps in table[i]. Absent kernels are not parameters."""

    slots: Tensor

    def __init__(
        self,
        table: Sequence[Sequence[int]],
        size: int,
        *,
        stride: int = 1,
        padding: Padding = (0, 0),
        unit_biases: int = 0,
    ) -> None:
        super().__init__(size, stride, padding)
        fan_ins = [len(row) * size * size for row in table]
        kernels = [_paper_start(n, len(row), size, size) for n, row in zip(fan_ins, table, strict=True)]
        self.kernels = nn.Parameter(torch.cat(kernels))
        self.bias = nn.Parameter(torch.cat([_paper_start(n, 1, *_bias_shape(unit_biases)) for n in fan_ins]))
        pairs = [(output, source) for output, row in enumerate(table) for source in row]
        slots = torch.zeros(len(table), 1 + max(source for _, source in pairs), dtype=torch.long)
        for slot, pair in enumerate(pairs, start=1):
            slots[pair] = slot
        self.register_buffer("slots", slots, persistent=False)

    def dense_weight(self) -> Tensor:
        return _place(self.kernels, self.slots)

    def describe(self) -> str:
        return f"{super().describe()}, table of {len(self.kernels)} kernels"

    def links_per_position(self) -> int:
        return self.kernels.numel() + len(self.bias)


class LocallyConnected(Windowed):
    """One map over `inputs` maps of the given side. No two units share a weight."""

    slots: Tensor

    def __init__(
        self, inputs: int, side: int, size: int, *, stride: int = 1, padding: Padding = (0, 0)
    ) -> None:
        super().__init__(size, stride, padding)
        taps = self.taps(inputs, side)
        output_side = (side + sum(padding) - size) // stride + 1
        self.weight = nn.Parameter(_paper_start(len(taps), *taps.shape))
        self.bias = nn.Parameter(_paper_start(len(taps), 1, output_side, output_side))
        # As one sparse matrix over the padded input, because ONNX has no such layer.
        padded_side = side + sum(padding)
        sources = Windowed(size, stride, (0, 0)).taps(inputs, padded_side)
        slots = torch.zeros(inputs * padded_side**2, taps.shape[1], dtype=torch.long)
        slots.scatter_(0, sources, 1 + torch.arange(taps.numel()).view(taps.shape))
        self.register_buffer("slots", slots, persistent=False)

    def matrix(self) -> Tensor:
        return _place(self.weight.flatten(), self.slots)

    def forward(self, maps: Tensor) -> Tensor:
        sums = self.padded(maps).flatten(1) @ self.matrix()
        return sums.view(-1, *self.bias.shape) + self.bias

    def describe(self) -> str:
        return f"locally connected {self._window()}"

    def links_per_position(self) -> int:
        return len(self.weight) + 1


class Subsampling(Layer):
    """Sums each window, with one trainable coefficient and bias per map.

    With `copies`, each input map feeds that many maps: first all the inputs' first copies, and so on.
    """

    def __init__(self, inputs: int, size: int = 2, *, copies: int = 1) -> None:
        super().__init__()
        self.size, self.copies = size, copies
        self.coefficient = nn.Parameter(_paper_start(size * size, inputs * copies))
        self.bias = nn.Parameter(_paper_start(size * size, inputs * copies))

    def forward(self, maps: Tensor) -> Tensor:
        maps = torch.cat([maps] * self.copies, 1) if self.copies > 1 else maps
        subsample = ops.subsample_for_onnx if torch.onnx.is_in_onnx_export() else ops.subsample
        return subsample(maps, self.coefficient, self.bias, self.size)

    def describe(self) -> str:
        return f"trainable subsampling {self.size}x{self.size}"

    def links_per_position(self) -> int:
        return (self.size * self.size + 1) * self.bias.numel()


def start_as_averages(network: nn.Module) -> None:
    """Sets every subsampling layer to a plain average. A random coefficient near 0 mutes its map."""
    for layer in network.modules():
        if isinstance(layer, Subsampling):
            nn.init.constant_(layer.coefficient, 1 / layer.size**2)
            nn.init.zeros_(layer.bias)


class MaxPooling(Layer):
    def __init__(self, maps: int, size: int = 2) -> None:
        super().__init__()
        self.maps, self.size = maps, size

    def forward(self, maps: Tensor) -> Tensor:
        return F.max_pool2d(maps, self.size)

    def describe(self) -> str:
        return f"max pooling {self.size}x{self.size}"

    def links_per_position(self) -> int:
        return self.size**2 * self.maps


class EuclideanRBF(Layer):
    """A penalty per class: the squared distance to that class's fixed code."""

    centres: Tensor

    def __init__(self, codes: Tensor) -> None:
        super().__init__()
        self.register_buffer("centres", codes.flatten(1))

    def forward(self, states: Tensor) -> Tensor:
        rbf = ops.rbf_for_onnx if torch.onnx.is_in_onnx_export() else ops.rbf
        return rbf(states.flatten(1), self.centres)

    def describe(self) -> str:
        return "Euclidean RBF, fixed codes"

    def links_per_position(self) -> int:
        return self.centres.numel()
