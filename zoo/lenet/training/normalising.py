"""Batch normalisation that serves training alone, and leaves no layer in the finished network."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

# The statistics that are folded in are averages over about a hundred batches, as one batch is few lines.
MOMENTUM = 0.01


@contextmanager
def batch_normalised(network: nn.Module, names: Iterable[str]) -> Iterator[None]:
    """Normalises the output of each named convolution. At the end, folds that into its kernels and biases."""
    pairs = {}
    for name in names:
        convolution = network.get_submodule(name)
        assert isinstance(convolution, nn.Conv2d)
        normalisation = nn.BatchNorm2d(convolution.out_channels, momentum=MOMENTUM)
        pairs[name] = convolution, normalisation
        network.set_submodule(name, nn.Sequential(convolution, normalisation))
    yield
    for name, (convolution, normalisation) in pairs.items():
        network.set_submodule(name, fuse_conv_bn_eval(convolution.eval(), normalisation.eval()))
