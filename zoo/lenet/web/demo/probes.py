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


def _probe_hidden_layers(graph: onnx.ModelProto, record: ModelRecord) -> list[dict[str, Any]]:
    """Makes each layer's states an output of the graph, and describes all layers but the last."""
    return [
        {"name": layer.name, "kind": layer.kind, "shape": layer.shape, "output": output}
        for layer, output in add_layer_outputs(graph, record).items()
        if layer is not record.layers[-1]  # The page draws the scores apart.
    ]


def probed(model: Model[ImageRecord]) -> tuple[bytes, dict[str, Any]]:
    """The ONNX file that the page runs, and the description of it that page/types.js calls a Model.

    The file also gives the network's input, as `ink`. A classifier's file gives its layers' states too.
    """
    record = model.record
    network = onnx.inliner.inline_local_functions(onnx.load_from_string(model.network))
    is_our_classifier = isinstance(record, ModelRecord) and record.architecture != CUSTOM
    codes = _codes_of(network) if is_our_classifier else None
    graph = joined(record, onnx.load_from_string(model.frontend), network)
    layers = _probe_hidden_layers(graph, record) if isinstance(record, ModelRecord) else []
    graph.graph.output.append(onnx.helper.make_tensor_value_info("ink", onnx.TensorProto.FLOAT, None))
    about = {
        "description": record.description,
        "subject": _subject(record),
        "isInk": not record.takes_pictures,
        "classes": record.classes,
        "layers": layers,
        "codes": codes,
    }
    return graph.SerializeToString(), about
