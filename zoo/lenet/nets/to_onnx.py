"""From PyTorch to ONNX."""

import copy
import logging
import warnings
from typing import Any

import onnx
import onnxscript.optimizer
import torch
from torch import Tensor, nn

from lenet.export.portable import strip_provenance, to_opset_13
from lenet.nets.folding import folded
from lenet.nets.line_finder import LineFinder
from lenet.nets.ops import ONNX_TRANSLATIONS
from lenet.nets.readers import SpaceDisplacement, SweepWithContext


def _export(module: nn.Module, example: Tensor, free_axes: dict[int, str], **options: Any) -> onnx.ModelProto:
    # The exporter logs each torchvision operator that it skips, and warns of its own deprecations.
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                copy.deepcopy(module).eval(),
                (example,),
                dynamo=True,
                dynamic_shapes=(free_axes,),
                custom_translation_table=ONNX_TRANSLATIONS,
                verbose=False,
                **options,
            )
            assert program is not None
            # Past the default size limits, so that C3's table becomes one plain kernel tensor.
            graph = onnxscript.optimizer.optimize(
                program.model_proto, input_size_limit=2**20, output_size_limit=2**20
            )
    finally:
        logging.disable(logging.NOTSET)
    return strip_provenance(graph)


def _sweep_to_onnx(network: nn.Module) -> onnx.ModelProto:
    ends = {"input_names": ["ink"], "output_names": ["scores"]}
    graph = _export(network, torch.zeros(2, 1, 32, 80), {0: "N", 3: "W"}, **ends, opset_version=17)
    graph.graph.output[0].type.tensor_type.shape.dim[2].dim_param = "T"
    return to_opset_13(graph)


def network_to_onnx(network: nn.Module, input_shape: tuple[int, ...], fold: bool = True) -> onnx.ModelProto:
    if isinstance(network, SpaceDisplacement | SweepWithContext):
        return _sweep_to_onnx(network)
    example = torch.zeros(2, *input_shape)
    network = folded(network, example) if fold else network
    # Asked for less than 17, the exporter silently stays at 18.
    return to_opset_13(
        _export(network, example, {0: "N"}, input_names=["ink"], output_names=["scores"], opset_version=17)
    )


def _at_opset_18(
    module: nn.Module, example: Tensor, free_axes: dict[int, str], **ends: Any
) -> onnx.ModelProto:
    graph = _export(module, example, free_axes, **ends, opset_version=18)
    graph.ir_version = 8  # The oldest that opset 18 allows.
    onnx.checker.check_model(graph, full_check=True)
    return graph


def frontend_to_onnx(frontend: nn.Module) -> onnx.ModelProto:
    example = torch.zeros(70, 50, 4, dtype=torch.uint8)
    return _at_opset_18(
        frontend, example, {0: "H", 1: "W"}, input_names=["image"], output_names=["ink", "blank", "several"]
    )


def line_finder_to_onnx(finder: LineFinder) -> onnx.ModelProto:
    example = torch.zeros(1, 1, 64, 96)
    return _at_opset_18(finder, example, {2: "H", 3: "W"}, input_names=["grey"], output_names=["maps"])
