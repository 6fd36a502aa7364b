"""Steps of another size for one layer. The network itself, once trained, is as it was designed."""

from collections.abc import Iterator
from contextlib import contextmanager

from torch import Tensor, nn
from torch.nn.utils import parametrize


class _Amplified(nn.Module):
    def __init__(self, gain: float, sum_to_zero: bool) -> None:
        super().__init__()
        self.gain, self.sum_to_zero = gain, sum_to_zero

    def forward(self, weights: Tensor) -> Tensor:
        return self.gain * (weights - weights.mean((-2, -1), keepdim=True) if self.sum_to_zero else weights)

    def right_inverse(self, weights: Tensor) -> Tensor:
        return weights / self.gain


@contextmanager
def amplified(layer: nn.Module, name: str, gain: float, sum_to_zero: bool = False) -> Iterator[None]:
    """Meanwhile, the layer's parameter of that name learns `gain` times as fast."""
    parametrize.register_parametrization(layer, name, _Amplified(gain, sum_to_zero))
    try:
        yield
    finally:
        parametrize.remove_parametrizations(layer, name)
