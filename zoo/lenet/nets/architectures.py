"""The architectures by name. A class in this package enters itself, with `@architecture`."""

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from torch import nn

Network = TypeVar("Network", bound=type[nn.Module])
_ENTERED: dict[str, Callable[..., nn.Module]] = {}


def architecture(name: str) -> Callable[[Network], Network]:
    def enter(network: Network) -> Network:
        _ENTERED[name] = network
        return network

    return enter


@cache
def architectures() -> dict[str, Callable[..., nn.Module]]:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if not module.name.startswith("to_"):  # The converters hold no network, and one needs an extra.
            import_module(f"{__package__}.{module.name}")
    return _ENTERED
