"""Counts a network's parameters and connections the way the papers do."""

import copy
import math

import torch
from torch import Tensor, nn

from lenet.models.record import LayerRow
from lenet.nets.layers import Layer


def layer_table(network: nn.Module, input_shape: tuple[int, ...]) -> tuple[LayerRow, ...]:
    network = copy.deepcopy(network).eval()
    names = {layer: name for name, layer in network.named_modules() if isinstance(layer, Layer)}
    rows = []

    def add_row(layer: Layer, inputs: object, output: Tensor) -> None:
        parameters = sum(weight.numel() for weight in layer.parameters())
        connections = layer.links_per_position() * math.prod(output.shape[2:])
        rows.append(
            LayerRow(names[layer], layer.describe(), tuple(output.shape[1:]), parameters, connections)
        )

    for layer in names:
        layer.register_forward_hook(add_row)
    network(torch.zeros(1, *input_shape))
    return tuple(rows)
