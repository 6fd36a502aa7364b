"""A model's image-input file, with each layer's states as further outputs for the page to draw."""

import math
import string
from contextlib import suppress
from typing import Any

import onnx
import onnx.inliner

from lenet.errors import UsageError
from lenet.export.exported import joined
from lenet.export.functions import with_functions
from lenet.export.graphs import Index
from lenet.models.model import Model
from lenet.models.record import ImageRecord, LayerRow, ModelRecord

LAYER_STARTS = ("Conv", "Gemm", "MatMul", "MaxPool", "AveragePool", "Concat")
LAYER_MIDDLES = ("Add", "Mul", "Reshape", "QuantizeLinear", "DequantizeLinear")
SQUASHES = ("Tanh", "Relu", "Sigmoid", "Clip")


def _states(graph: onnx.ModelProto, layers: tuple[LayerRow, ...]) -> list[tuple[LayerRow, str]]:
    """Finds each layer's tensor by its size, in order."""
    index = Index(graph.graph)
    sizes = {
        value.name: math.prod(side.dim_value for side in value.type.tensor_type.shape.dim[1:])
        for value in onnx.shape_inference.infer_shapes(graph, data_prop=True).graph.value_info
    }
    nodes = list(graph.graph.node)
    remaining = iter(nodes[nodes.index(index.makers["ink"]) + 1 :])
    found = []
    for layer in layers:
        size = math.prod(layer.shape)
        node = next(
            (n for n in remaining if n.op_type in LAYER_STARTS and sizes.get(n.output[0]) == size), None
        )
        if node is None:
            break
        while (
            node.op_type not in SQUASHES
            and (after := index.next(node))
            and after.op_type in LAYER_MIDDLES + SQUASHES
        ):
            node = after
        found.append((layer, node.output[0]))
    return found


def _subject(record: ImageRecord) -> str:
    """What the page asks its visitor for."""
    if not isinstance(record, ModelRecord):
        return "number"
    if all(label in set(string.digits) for label in record.labels):
        return "digit"
    return "picture" if record.takes_pictures else "character"


def probed(model: Model[ImageRecord]) -> tuple[bytes, dict[str, Any]]:
    """The file, and what the page must know of it. Of a reader it shows only the strip."""
    record, states, centres = model.record, [], None
    network = onnx.inliner.inline_local_functions(onnx.load_from_string(model.network))
    graph = joined(record, onnx.load_from_string(model.frontend), network)
    if isinstance(record, ModelRecord):
        with suppress(
            UsageError
        ):  # Folding splits the first layer's maps, and this puts them together again.
            graph = with_functions(graph, record)
        centres = Index(graph.graph).constants.get("centres")
        graph = onnx.inliner.inline_local_functions(graph)
        states = _states(graph, record.layers[:-1])
    for tensor in ("ink", *(tensor for _, tensor in states)):
        graph.graph.output.append(onnx.helper.make_tensor_value_info(tensor, onnx.TensorProto.FLOAT, None))
    return graph.SerializeToString(), {
        "description": record.description,
        "subject": _subject(record),
        "isInk": not record.takes_pictures,
        "classes": record.classes,
        "layers": [
            {"name": row.name, "kind": row.kind, "shape": row.shape, "output": at} for row, at in states
        ],
        "codes": None if centres is None else centres.round().tolist(),
    }
