"""LeNet-5's two unusual layers, and the picking of pixels, as `torch.library` ops with their ONNX forms."""

from collections.abc import Callable
from typing import Any

import onnx
import torch
from onnxscript import FLOAT, UINT8, opset18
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
        (gradient * coefficient[:, None, None]).to(maps.dtype), maps, window, window, [0, 0], False, True, 1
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


def subsample_for_onnx(maps: Tensor, coefficient: Tensor, bias: Tensor, size: int) -> Tensor:
    return F.avg_pool2d(maps, size) * (coefficient * size**2)[:, None, None] + bias[:, None, None]


def rbf_for_onnx(states: Tensor, centres: Tensor) -> Tensor:
    """|x|^2 - 2 x.w + |w|^2. Subtracting by broadcast runs with a wrong shape in OpenCV 4 and ncnn."""
    cross_terms = F.linear(states, -2 * centres, (centres * centres).sum(1))
    return cross_terms + (states * states).sum(1, keepdim=True)


@torch.library.custom_op("lenet::pick", mutates_args=())
def pick(image: Tensor, points: Tensor) -> Tensor:
    """The pixels [N, C], as floats, of an image [H, W, C] that hold N points [1, 2, ...]."""
    rows, columns = points.reshape(2, -1).int()
    return image.flatten(0, 1).index_select(0, rows * image.shape[1] + columns).float()


@pick.register_fake
def _pick_shape(image: Tensor, points: Tensor) -> Tensor:
    return points.new_empty(points.numel() // 2, image.shape[2])


op: Any = opset18  # Its stubs cannot tell which type a Constant has.


# The exporter reads these annotations to tell tensors from attributes.
def _pick_to_onnx(image: UINT8, points: FLOAT) -> FLOAT:
    # `export.fixed_size` follows these nodes. GatherND would be one, but takes twice as long.
    rows, columns = op.Split(op.Cast(points, to=onnx.TensorProto.INT32), axis=1, num_outputs=2)
    width = op.Cast(op.Shape(image, start=1, end=2), to=onnx.TensorProto.INT32)
    places = op.Reshape(op.Add(op.Mul(rows, width), columns), op.Constant(value_ints=[-1]))
    return op.Cast(
        op.Gather(op.Reshape(image, op.Constant(value_ints=[-1, 4])), places), to=onnx.TensorProto.FLOAT
    )


ONNX_TRANSLATIONS: dict[Callable[..., Any], Callable[..., Any]] = {
    torch.ops.lenet.pick.default: _pick_to_onnx,
}
