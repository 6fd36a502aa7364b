"""The papers' layers and optimiser, for networks of your own. Using any of them needs the extra `train`."""

from importlib import import_module
from typing import TYPE_CHECKING

from lenet.errors import extra_needed_for

if TYPE_CHECKING:
    from lenet.nets.layers import (
        Convolution,
        EuclideanRBF,
        LocallyConnected,
        Subsampling,
        TableConvolution,
        squash,
    )
    from lenet.nets.paper_network import PaperNetwork, Retina
    from lenet.training.levenberg_marquardt import DiagonalLevenbergMarquardt
    from lenet.training.losses import map_loss

__all__ = [
    "Convolution",
    "DiagonalLevenbergMarquardt",
    "EuclideanRBF",
    "LocallyConnected",
    "PaperNetwork",
    "Retina",
    "Subsampling",
    "TableConvolution",
    "map_loss",
    "squash",
]
_HOMES = ("nets.layers", "nets.paper_network", "training.losses", "training.levenberg_marquardt")

if not TYPE_CHECKING:  # Imported on first use, so that `from lenet import *` works without PyTorch.

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'lenet.nn' has no attribute '{name}'")
        with extra_needed_for("lenet.nn", "train"):
            homes = [import_module(f"lenet.{home}") for home in _HOMES]
        return next(getattr(home, name) for home in homes if hasattr(home, name))
