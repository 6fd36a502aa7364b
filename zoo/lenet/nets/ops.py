"""LeNet-5's two unusual layers as `torch.library` ops, with gradients and ONNX translations."""

from collections.abc import Callable
from typing import Any

import torch
from onnxscript import FLOAT, opset18
from torch import Tensor
from torch.nn import functional as F


def _window_sums(maps: Tensor, size: int) -> Tensor:
    return F.avg_pool2d(maps, size, divisor_override=1)


@torch.library.custom_op("lenet::subsample", mutates_args=())
def subsample(maps: Tensor, coefficient: Tensor, bias: Tensor, size: int) -> Tensor:
    """Sum each size x size window of maps [N, C, H, W], then scale and shift each map."""
    return _window_sums(maps, size) * coefficient[:, None, None] + bias[:, None, None]


@subsample.register_fake
def _subsample_shape(maps: Tensor, coefficient: Tensor, bias: Tensor, size: int) -> Tensor:
    # Pooling, and not `new_empty`, so that the strides of channels-last maps come out right too.
    return _window_sums(maps, size)


def _subsample_remember(ctx: Any, inputs: tuple[Tensor, Tensor, Tensor, int], output: Tensor) -> None:
    maps, coefficient, _, ctx.size = inputs
    ctx.save_for_backward(maps, coefficient)


def _subsample_backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
    maps, coefficient = ctx.saved_tensors
    window = [ctx.size, ctx.size]
    by_maps = torch.ops.aten.avg_pool2d_backward(
        gradient * coefficient[:, None, None], maps, window, window, [0, 0], False, True, 1
    )
    by_coefficient = (gradient * _window_sums(maps, ctx.size)).sum((0, 2, 3))
    return by_maps, by_coefficient, gradient.sum((0, 2, 3)), None


subsample.register_autograd(_subsample_backward, setup_context=_subsample_remember)


@torch.library.custom_op("lenet::rbf", mutates_args=())
def rbf(states: Tensor, centres: Tensor) -> Tensor:
    """Squared Euclidean distances [N, K] from states [N, D] to centres [K, D]."""
    return (states[:, None] - centres).square().sum(2)


@rbf.register_fake
def _rbf_shape(states: Tensor, centres: Tensor) -> Tensor:
    return states.new_empty(states.shape[0], centres.shape[0])


def _rbf_remember(ctx: Any, inputs: tuple[Tensor, Tensor], output: Tensor) -> None:
    ctx.save_for_backward(*inputs)


def _rbf_backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
    states, centres = ctx.saved_tensors
    by_states = 2 * (gradient.sum(1, keepdim=True) * states - gradient @ centres)
    by_centres = 2 * (gradient.sum(0)[:, None] * centres - gradient.T @ states)
    return by_states, by_centres


rbf.register_autograd(_rbf_backward, setup_context=_rbf_remember)


op: Any = opset18  # Its stubs cannot tell which type a Constant has.


# The exporter reads these annotations to tell tensors from attributes.
def _subsample_to_onnx(maps: FLOAT, coefficient: FLOAT, bias: FLOAT, size: int) -> FLOAT:
    per_map = op.Constant(value_ints=[1, -1, 1, 1])
    means = op.AveragePool(maps, kernel_shape=[size, size], strides=[size, size])
    gain = op.Mul(op.Reshape(coefficient, per_map), op.Constant(value_float=float(size * size)))
    return op.Add(op.Mul(means, gain), op.Reshape(bias, per_map))


def _rbf_to_onnx(states: FLOAT, centres: FLOAT) -> FLOAT:
    # |x|^2 - 2 x.w + |w|^2. Subtracting by broadcast runs with a wrong shape in OpenCV 4 and ncnn.
    rows = op.Constant(value_ints=[1])
    centre_norms = op.ReduceSum(op.Mul(centres, centres), rows, keepdims=0)
    cross_terms = op.Gemm(states, op.Mul(centres, op.Constant(value_float=-2.0)), centre_norms, transB=1)
    return op.Add(cross_terms, op.ReduceSum(op.Mul(states, states), rows, keepdims=1))


ONNX_TRANSLATIONS: dict[Callable[..., Any], Callable[..., Any]] = {
    torch.ops.lenet.subsample.default: _subsample_to_onnx,
    torch.ops.lenet.rbf.default: _rbf_to_onnx,
}
