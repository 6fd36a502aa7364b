"""A model's image-input file, with each layer's states as further outputs for the page to draw."""

import string
from typing import Any

import onnx
import onnx.inliner

from lenet.export.exported import joined
from lenet.export.functions import AMPLITUDE
from lenet.export.graphs import Index
from lenet.export.layer_outputs import add_layer_outputs
from lenet.models.model import Model
from lenet.models.record import CUSTOM, ImageRecord, ModelRecord


def _subject(record: ImageRecord) -> str:
    """What the page asks its visitor for."""
    if not isinstance(record, ModelRecord):
        return "number"
    if all(label in set(string.digits) for label in record.labels):
        return "digit"
    return "picture" if record.takes_pictures else "character"


def _codes_of(network: onnx.ModelProto) -> list[list[float]] | None:
    """The fixed code of each class, if the network ends in an RBF layer whose weights are floats."""
    index = Index(network.graph)
    centres = index.constants.get("centres")  # An export with --functions names them.
    if (rbf := index.rbf_nodes()) and rbf[0].input[1] in index.constants:
        centres = index.constants[rbf[0].input[1]] / (2 * AMPLITUDE)
    return None if centres is None else list(centres.round().tolist())


def probed(model: Model[ImageRecord]) -> tuple[bytes, dict[str, Any]]:
    """The file, and what the page must know of it. Of a reader it shows only the strip."""
    record, layers, codes = model.record, [], None
    network = onnx.inliner.inline_local_functions(onnx.load_from_string(model.network))
    if isinstance(record, ModelRecord) and record.architecture != CUSTOM:
        codes = _codes_of(network)
    graph = joined(record, onnx.load_from_string(model.frontend), network)
    if isinstance(record, ModelRecord):
        layers = [
            {"name": layer.name, "kind": layer.kind, "shape": layer.shape, "output": output}
            for layer, output in add_layer_outputs(graph, record).items()
            if layer is not record.layers[-1]  # The page draws the scores apart.
        ]
    graph.graph.output.append(onnx.helper.make_tensor_value_info("ink", onnx.TensorProto.FLOAT, None))
    return graph.SerializeToString(), {
        "description": record.description,
        "subject": _subject(record),
        "isInk": not record.takes_pictures,
        "classes": record.classes,
        "layers": layers,
        "codes": codes,
    }
