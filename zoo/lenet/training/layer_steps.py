"""Each layer's forward and backward step for a single pattern, in numpy.

At one pattern a step, PyTorch spends several times longer on dispatch than on arithmetic. States are
[maps, positions]. Curvature goes back through a layer as a gradient does, but with the weights and inputs
squared, so one method serves for both.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lenet.errors import UsageError
from lenet.nets.layers import (
    OUTSIDE_LEVEL,
    Convolution,
    Layer,
    LocallyConnected,
    Subsampling,
    TableConvolution,
)

Array = NDArray[Any]
Power = Callable[[Array], Array]


def first_power(values: Array) -> Array:
    return values


class Stage:
    """`weights` is [kernels, biases], in whichever layout computes fastest."""

    weights: list[Array]

    def forward(self, states: Array) -> Array:
        raise NotImplementedError

    def by_weights(self, by_sums: Array, power: Power) -> list[Array]:
        """Fresh arrays, laid out as `weights`, for the pattern that went forward last."""
        raise NotImplementedError

    def by_inputs(self, by_sums: Array, power: Power) -> Array:
        raise NotImplementedError

    def trainable(self) -> list[Array]:
        """1 for each of `weights` that is a parameter, and 0 for a gap in a table."""
        return [np.ones_like(weight) for weight in self.weights]

    def as_parameters(self, arrays: list[Array]) -> list[Array]:
        """From the layout of `weights` to the order of the layer's parameters."""
        return arrays


def _copy(tensor: Tensor, rows: int) -> Array:
    return tensor.detach().reshape(rows, -1).numpy().copy()


class _WindowedStage(Stage):
    def __init__(self, layer: Convolution | TableConvolution | LocallyConnected, shape: torch.Size) -> None:
        self.taps = layer.taps(shape[0], shape[1]).contiguous().numpy()
        self.input_maps = shape[0]
        self.units = np.full(math.prod(shape) + 1, OUTSIDE_LEVEL, layer.bias.detach().numpy().dtype)
        self.reads_all = self.taps.shape[1] == 1 and np.array_equal(
            self.taps[:, 0], np.arange(math.prod(shape))
        )

    def gather(self, states: Array) -> Array:
        if self.reads_all:
            return states.reshape(-1, 1)
        self.units[:-1] = states.ravel()
        return self.units.take(self.taps, mode="wrap")  # The fastest mode; no tap is out of range.

    def scatter(self, by_taps: Array) -> Array:
        if not self.reads_all:
            by_taps = np.bincount(self.taps.ravel(), by_taps.ravel(), len(self.units))[:-1].astype(
                by_taps.dtype
            )
        return by_taps.reshape(self.input_maps, -1)


class ConvolutionStage(_WindowedStage):
    def __init__(self, layer: Convolution | TableConvolution, shape: torch.Size) -> None:
        super().__init__(layer, shape)
        self.weights = [_copy(layer.dense_weight(), len(layer.bias)), _copy(layer.bias, len(layer.bias))]
        self.shares_bias = self.weights[1].shape[1] < self.taps.shape[1]

    def forward(self, states: Array) -> Array:
        self.patches = self.gather(states)
        return self.weights[0].dot(self.patches) + self.weights[1]

    def by_weights(self, by_sums: Array, power: Power) -> list[Array]:
        by_biases = by_sums.sum(1, keepdims=True) if self.shares_bias else by_sums.copy()
        return [by_sums.dot(power(self.patches).T), by_biases]

    def by_inputs(self, by_sums: Array, power: Power) -> Array:
        return self.scatter(power(self.weights[0]).T.dot(by_sums))


class TableStage(ConvolutionStage):
    """Works on the dense kernels, whose gaps stay zero because their step size is."""

    def __init__(self, layer: TableConvolution, shape: torch.Size) -> None:
        super().__init__(layer, shape)
        self.slots = layer.slots.numpy()
        self.area = layer.size**2

    def trainable(self) -> list[Array]:
        kernels, biases = super().trainable()
        return [kernels * (self.slots > 0).repeat(self.area, 1), biases]

    def as_parameters(self, arrays: list[Array]) -> list[Array]:
        in_order = self.slots.ravel().argsort()[-self.slots.max() :]
        return [arrays[0].reshape(-1, self.area)[in_order], arrays[1]]


class LocalStage(_WindowedStage):
    def __init__(self, layer: LocallyConnected, shape: torch.Size) -> None:
        super().__init__(layer, shape)
        self.weights = [_copy(layer.weight, len(layer.weight)), _copy(layer.bias, 1)]

    def forward(self, states: Array) -> Array:
        self.patches = self.gather(states)
        return (self.weights[0] * self.patches).sum(0) + self.weights[1]

    def by_weights(self, by_sums: Array, power: Power) -> list[Array]:
        return [by_sums * power(self.patches), by_sums.copy()]

    def by_inputs(self, by_sums: Array, power: Power) -> Array:
        return self.scatter(power(self.weights[0]) * by_sums)


class SubsamplingStage(Stage):
    def __init__(self, layer: Subsampling, shape: torch.Size) -> None:
        self.weights = [_copy(layer.coefficient, len(layer.bias)), _copy(layer.bias, len(layer.bias))]
        self.copies, self.side = layer.copies, shape[1]
        # Which window each row, and each column, falls in. Products with it beat any strided sum.
        windows = np.arange(self.side)[:, None] // layer.size == np.arange(self.side // layer.size)
        self.windows = windows.astype(self.weights[0].dtype)
        self.windows_across = self.windows.T.copy()

    def _window_sums(self, states: Array) -> Array:
        across = states.reshape(-1, self.side).dot(self.windows).reshape(len(states), self.side, -1)
        sums = (self.windows_across @ across).reshape(len(states), -1)
        return sums if self.copies == 1 else np.concatenate([sums] * self.copies)

    def forward(self, states: Array) -> Array:
        self.states, self.sums = states, self._window_sums(states)
        return self.sums * self.weights[0] + self.weights[1]

    def by_weights(self, by_sums: Array, power: Power) -> list[Array]:
        # The coefficient sits on every link of a window, and curvature has no cross terms between links.
        inputs = self.sums if power is first_power else self._window_sums(power(self.states))
        return [np.vecdot(by_sums, inputs)[:, None], by_sums.sum(1, keepdims=True)]

    def by_inputs(self, by_sums: Array, power: Power) -> Array:
        by_windows = by_sums * power(self.weights[0])
        if self.copies > 1:
            by_windows = by_windows.reshape(self.copies, len(self.states), -1).sum(0)
        count = len(self.windows_across)
        across = by_windows.reshape(-1, count).dot(self.windows_across).reshape(-1, count, self.side)
        return (self.windows @ across).reshape(self.states.shape)


def stage_for(layer: Layer, shape: torch.Size) -> Stage:
    """`shape` is that of the layer's input for one pattern: [maps, side, side]."""
    match layer:
        case TableConvolution():
            return TableStage(layer, shape)
        case Convolution():
            return ConvolutionStage(layer, shape)
        case LocallyConnected():
            return LocalStage(layer, shape)
        case Subsampling():
            return SubsamplingStage(layer, shape)
    raise UsageError(f"the optimiser has no step for a {type(layer).__name__} at this place in a network")
