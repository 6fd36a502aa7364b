"""Rewrites a paper's network to compute the same scores in fewer steps, for export.

The pixel levels, the tanh's two scales, the subsampling coefficients and the RBF's constant terms move into
the neighbouring weights. Each layer is then one convolution or matrix product, and a plain tanh.
"""

import copy
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.nets.layers import (
    AMPLITUDE,
    OUTSIDE_LEVEL,
    SLOPE,
    Convolution,
    EuclideanRBF,
    Layer,
    LocallyConnected,
    Subsampling,
    TableConvolution,
    Windowed,
)
from lenet.nets.paper_network import PaperNetwork, Retina


class Levels(NamedTuple):
    """The paper's states are `gain` times the tensor that we compute, plus `offset`."""

    gain: float
    offset: float


SQUASHED = Levels(AMPLITUDE, 0.0)


class Dense(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor, shape: tuple[int, ...] = ()) -> None:
        super().__init__()
        self.weight, self.bias, self.shape = nn.Parameter(weight.contiguous()), nn.Parameter(bias), shape

    def forward(self, x: Tensor) -> Tensor:
        sums = F.linear(x.flatten(1) if x.ndim > 2 else x, self.weight, self.bias)
        return sums.view(-1, *self.shape) if self.shape else sums


class Maps(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor, stride: int, margin: int = 0, copies: int = 0) -> None:
        """With `copies` it is a subsampling layer, in which each map reads one input map."""
        super().__init__()
        self.weight, self.bias = nn.Parameter(weight), nn.Parameter(bias)
        self.stride, self.margin, self.copies = stride, margin, copies

    def forward(self, x: Tensor) -> Tensor:
        x = torch.cat([x] * self.copies, 1) if self.copies > 1 else x
        shared, groups = self.bias.ndim == 1, len(self.weight) if self.copies else 1
        sums = F.conv2d(
            x, self.weight, self.bias if shared else None, self.stride, self.margin, groups=groups
        )
        return sums if shared else sums + self.bias


class NegatedRBF(nn.Module):
    """2 x.w - |w|^2 - |x|^2. Subtracting by broadcast runs with a wrong shape in OpenCV 4 and ncnn."""

    def __init__(self, centres: Tensor) -> None:
        super().__init__()
        self.cross = Dense(2 * AMPLITUDE * centres, -centres.square().sum(1))
        self.length = Dense(torch.full_like(centres[:1], -(AMPLITUDE**2)), torch.zeros(1))

    def forward(self, x: Tensor) -> Tensor:
        return self.cross(x) + self.length(x * x)


class Scores(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return AMPLITUDE * (x.flatten(1) if x.ndim > 2 else x)


def _absorb(weight: Tensor, bias: Tensor, levels: Levels) -> tuple[Tensor, Tensor]:
    offsets = levels.offset * weight.flatten(1).sum(1).view(-1, *[1] * (bias.ndim - 1))
    return SLOPE * levels.gain * weight, SLOPE * (bias + offsets)


def _fold_layer(layer: Layer, levels: Levels, margin: int, sums: Tensor) -> list[nn.Module]:
    """`sums` is an example of the layer's output."""
    steps: list[nn.Module] = []
    if isinstance(layer, Windowed) and any(layer.padding):
        outside = (OUTSIDE_LEVEL - levels.offset) / levels.gain
        steps.append(nn.ConstantPad2d((*layer.padding, *layer.padding), outside))
    if isinstance(layer, Subsampling):
        kernels = layer.coefficient.view(-1, 1, 1, 1).expand(-1, 1, layer.size, layer.size)
        steps.append(Maps(*_absorb(kernels, layer.bias, levels), layer.size, copies=layer.copies))
    elif isinstance(layer, LocallyConnected):
        steps.append(Dense(*_absorb(layer.matrix().T, layer.bias.flatten(), levels), tuple(sums.shape[1:])))
    else:
        assert isinstance(layer, Convolution | TableConvolution)
        weight, bias = _absorb(layer.dense_weight(), layer.bias, levels)
        is_dense = sums.shape[2:] == (1, 1)
        steps.append(Dense(weight.flatten(1), bias) if is_dense else Maps(weight, bias, layer.stride, margin))
    return [*steps, nn.Tanh()]


def _split_first_layer(steps: list[nn.Module]) -> None:
    """Computes the four units under each subsampling window as four maps, at a stride of 2.

    A few maps leave most of a processor's vector lanes idle, so this is faster though it multiplies more.
    """
    match [step for step in steps if isinstance(step, Maps)]:
        case [first, pooling, *_] if pooling.copies and pooling.stride == 2:
            corners = [F.pad(first.weight, (x, 1 - x, y, 1 - y)) for y in (0, 1) for x in (0, 1)]
            sources = torch.eye(len(first.weight)).repeat(pooling.copies, 4)[..., None, None]
            steps[steps.index(first)] = Maps(torch.cat(corners), first.bias.repeat(4), 2, first.margin)
            steps[steps.index(pooling)] = Maps(sources * pooling.weight[..., :1, :1], pooling.bias, 1)


def _fold(network: PaperNetwork, example: Tensor) -> nn.Sequential:
    steps = list(network.retina) if isinstance(network.retina, nn.Sequential) else [network.retina]
    levels, margin = Levels(1.0, 0.0), 0
    if isinstance(retina := steps[-1], Retina):
        levels, margin = Levels(retina.ink - retina.paper, retina.paper), retina.margin
        steps.pop()
    states = network.retina(example)
    for layer in network.layers:
        if isinstance(layer, EuclideanRBF):
            steps.append(NegatedRBF(layer.centres))
            break
        states = layer(states)
        steps += _fold_layer(layer, levels, margin, states)
        levels, margin = SQUASHED, 0
    else:
        steps.append(Scores())
    _split_first_layer(steps)
    return nn.Sequential(*steps)


@torch.no_grad()
def folded(network: nn.Module, example: Tensor) -> nn.Module:
    """For the zoo's own architectures. A later network has nothing to fold but its batch norm."""
    if isinstance(network, PaperNetwork):
        return _fold(network, example)
    network = copy.deepcopy(network)
    for name, member in network.named_children():
        if isinstance(member, PaperNetwork):
            setattr(network, name, _fold(member, example))
    return network
