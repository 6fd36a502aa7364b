"""A convolution of any shape for the readers, whose backward step is quick on a CPU."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.nets.layers import Layer

Pair = tuple[int, int]


class _KernelsByOneProduct(torch.autograd.Function):
    """Without AVX-512, PyTorch's gradient by the kernels takes three times as long as this."""

    @staticmethod
    def forward(
        ctx: Any, maps: Tensor, kernels: Tensor, biases: Tensor, geometry: tuple[Pair, Pair, Pair]
    ) -> Tensor:
        ctx.save_for_backward(maps, kernels)
        ctx.geometry = geometry
        return F.conv2d(maps, kernels, biases, *geometry)

    @staticmethod
    def backward(ctx: Any, by_sums: Tensor) -> tuple[Tensor | None, ...]:
        (maps, kernels), (stride, padding, dilation) = ctx.saved_tensors, ctx.geometry
        by_sums = by_sums.contiguous(memory_format=torch.channels_last)
        by_maps = None
        if ctx.needs_input_grad[0]:
            settings = (None, *ctx.geometry, False, (0, 0), 1, (True, False, False))
            by_maps = torch.ops.aten.convolution_backward(by_sums, maps, kernels, *settings)[0]
        windows = maps.permute(0, 2, 3, 1)
        if any(padding):
            windows = F.pad(windows, (0, 0, padding[1], padding[1], padding[0], padding[0]))
        for axis, size in enumerate(kernels.shape[2:]):
            windows = windows.unfold(axis + 1, (size - 1) * dilation[axis] + 1, stride[axis])
        windows = windows[..., :: dilation[0], :: dilation[1]].permute(0, 1, 2, 4, 5, 3)
        by_units = by_sums.permute(0, 2, 3, 1).flatten(0, 2)
        by_kernels = (by_units.T @ windows.reshape(len(by_units), -1)).unflatten(1, windows.shape[3:])
        return by_maps, by_kernels.permute(0, 3, 1, 2), by_units.sum(0), None


class SweptConvolution(nn.Conv2d, Layer):
    def forward(self, maps: Tensor) -> Tensor:
        is_plain = maps.is_cpu and maps.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
        if self.training and is_plain and torch.backends.cpu.get_cpu_capability() == "AVX2":
            geometry = self.stride, self.padding, self.dilation
            return _KernelsByOneProduct.apply(maps, self.weight, self.bias, geometry)  # type: ignore[no-untyped-call]
        return super().forward(maps)

    def describe(self) -> str:
        (height, width), stride, reach = self.kernel_size, self.stride[0], self.dilation[1]
        steps = f", stride {stride}" * (stride > 1) + f", dilation {reach}" * (reach > 1)
        return f"convolution {height}x{width}{steps}"

    def links_per_position(self) -> int:
        return self.weight.numel() + self.out_channels
