"""From PyTorch to LiteRT, through Google's converter and quantiser."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")  # The converter reads this once, as it loads.

import numpy as np
import torch
from ai_edge_litert.schema_py_generated import BuiltinOperator, ModelT
from ai_edge_litert.tools import flatbuffer_utils
from ai_edge_quantizer import quantizer, recipe
from torch import nn

from lenet.models.record import ModelRecord
from lenet.nets.folding import folded
from lenet.nets.lenet_tiny import CEILING, RANGE_FLOOR

Range = tuple[float, ...]


@contextmanager
def _quietly() -> Iterator[None]:
    """Both tools print their progress, and warn of their own deprecations."""
    logging.disable(logging.WARNING)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            redirect_stdout(StringIO()),
            redirect_stderr(StringIO()),
        ):
            yield
    finally:
        logging.disable(logging.NOTSET)


def _ranges(model: ModelT, scores: Range) -> dict[str, Range]:
    """Of each tensor of `lenet-tiny`. Its design bounds all but the scores, so no images are needed."""
    (graph,) = model.subgraphs
    kinds = [model.operatorCodes[step.opcodeIndex].builtinCode for step in graph.operators]
    layers = [
        at
        for at, kind in enumerate(kinds)
        if kind in (BuiltinOperator.CONV_2D, BuiltinOperator.DEPTHWISE_CONV_2D)
    ]
    ranges: dict[int, Range] = {graph.inputs[0]: (0, 1)}
    for at, step in enumerate(graph.operators):
        if at >= layers[0]:
            ranges[step.outputs[0]] = scores if at >= layers[-1] else (0, CEILING)
        elif kinds[at] == BuiltinOperator.ADD:
            ranges[step.outputs[0]] = (0, 1 + RANGE_FLOOR)
        else:
            ranges[step.outputs[0]] = (
                -1 if kinds[at] == BuiltinOperator.SUB and BuiltinOperator.MEAN in kinds[:at] else 0,
                1,
            )
    return {graph.tensors[number].name.decode(): ends for number, ends in ranges.items()}


def _quantised(content: bytes, scores: Range) -> bytes:
    ranges = _ranges(flatbuffer_utils.read_model_from_bytearray(bytearray(content)), scores)
    given = {
        name: {"min": np.array([low], np.float32), "max": np.array([high], np.float32)}
        for name, (low, high) in ranges.items()
    }
    return bytes(
        quantizer.Quantizer(bytearray(content), recipe.static_wi8_ai8()).quantize(given).quantized_model
    )


def _renamed(content: bytes) -> bytes:
    """The converter names each tensor by the Python classes around it, which is a tenth of a small file."""
    model = flatbuffer_utils.read_model_from_bytearray(bytearray(content))
    (graph,), (signature,) = model.subgraphs, model.signatureDefs
    for number, tensor in enumerate(graph.tensors):
        tensor.name = str(number).encode()
    for end, name in ((signature.inputs[0], b"ink"), (signature.outputs[0], b"scores")):
        end.name = graph.tensors[end.tensorIndex].name = name
    return bytes(flatbuffer_utils.convert_object_to_bytearray(model))


def network_to_litert(network: nn.Module, record: ModelRecord) -> bytes:
    example = torch.zeros(1, *record.input_shape)
    with _quietly(), TemporaryDirectory() as folder:
        import litert_torch  # Here, because it warns as it loads.

        channels_last = litert_torch.to_channel_last_io(folded(network, example), args=[0]).eval()
        litert_torch.convert(channels_last, (example.permute(0, 2, 3, 1),)).export(
            path := f"{folder}/model.tflite"
        )
        content = Path(path).read_bytes()
        if record.is_for_microcontrollers:
            content = _quantised(content, record.activation_ranges["scores"])
    return _renamed(content)
