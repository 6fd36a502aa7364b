"""Counts a network's parameters and connections the way the papers do."""

import copy
import math

import torch
from torch import Tensor, nn

from lenet.models.record import LayerRow
from lenet.nets.layers import Layer


def _named_layers(module: nn.Module, prefix: str = "") -> dict[nn.Module, str]:
    """The zoo's layers, and each of PyTorch's that has weights and is no part of one."""
    if isinstance(module, Layer) or next(module.parameters(recurse=False), None) is not None:
        return {module: prefix.removesuffix(".") or type(module).__name__}
    return {
        layer: name
        for part, child in module.named_children()
        for layer, name in _named_layers(child, f"{prefix}{part}.").items()
    }


def layer_table(network: nn.Module, input_shape: tuple[int, ...]) -> tuple[LayerRow, ...]:
    network = copy.deepcopy(network).cpu().eval()
    names, rows = _named_layers(network), {}

    def add_row(layer: nn.Module, inputs: object, output: Tensor) -> None:
        parameters = sum(weight.numel() for weight in layer.parameters())
        kind, links = (
            (layer.describe(), layer.links_per_position())
            if isinstance(layer, Layer)
            else (type(layer).__name__, parameters)
        )
        shape = tuple(output.shape[1:]) if isinstance(output, Tensor) else ()
        rows[layer] = LayerRow(names[layer], kind, shape, parameters, links * math.prod(shape[1:]))

    for layer in names:
        layer.register_forward_hook(add_row)
    network(torch.zeros(1, *input_shape))
    return tuple(rows.values())
