"""Makes each layer's states an output of a graph, for `layers_of` and for the demo.

Export has folded the network, so its nodes are not the layers of the record. Each layer is found by the
size of its output, and what the folding changed is undone.
"""

import math
from typing import Any

import numpy as np
import onnx

from lenet.export.functions import AMPLITUDE
from lenet.export.graphs import Index
from lenet.models.record import CUSTOM, LayerRow, ModelRecord

LAYER_STARTS = ("Conv", "Gemm", "MatMul", "MaxPool", "AveragePool", "Concat")
LAYER_MIDDLES = ("Add", "Mul", "Reshape", "BatchNormalization", "QuantizeLinear", "DequantizeLinear")
SQUASHES = ("Tanh", "Relu", "Sigmoid", "Clip")
SPLIT_STRIDE = 2  # `nets.folding` computes each map of a first layer as 2x2 maps of half the side.


def _shapes_of(model: onnx.ModelProto) -> dict[str, list[int]]:
    """Of each tensor, without the batch."""
    graph = onnx.shape_inference.infer_shapes(model, data_prop=True).graph
    return {
        value.name: [side.dim_value for side in value.type.tensor_type.shape.dim[1:]]
        for value in (*graph.value_info, *graph.output)
    }


def _last_node_of_layer(index: Index, node: onnx.NodeProto) -> onnx.NodeProto:
    while node.op_type not in SQUASHES:
        following = index.next(node)
        if following is None or following.op_type not in LAYER_MIDDLES + SQUASHES:
            break
        node = following
    return node


def _squash_after_pooling(index: Index, last: onnx.NodeProto) -> onnx.NodeProto | None:
    """The later networks pool before they squash, which gives the same with a quarter of the work."""
    pooling = index.next(last)
    if last.op_type in SQUASHES or pooling is None or pooling.op_type != "MaxPool":
        return None
    squash = index.next(pooling)
    return squash if squash is not None and squash.op_type in SQUASHES else None


def _is_scaled_tanh(index: Index, last: onnx.NodeProto, record: ModelRecord) -> bool:
    """Whether the layer ends in the papers' tanh, whose amplitude the graph applies later."""
    if last.op_type != "Tanh":
        return False
    if record.architecture != CUSTOM:
        return True
    following = index.next(last)
    if following is None or following.op_type != "Mul":
        return False
    return any(np.allclose(index.constants.get(name, 0), AMPLITUDE) for name in following.input)


class _Branch:
    """Further steps from a tensor, which leave the rest of the graph as it is."""

    def __init__(self, graph: onnx.GraphProto, tensor: str, name: str) -> None:
        self.graph, self.tensor, self.name = graph, tensor, name

    def apply(self, operator: str, *others: str, **settings: Any) -> None:
        result = f"{self.name}.{operator}"
        self.graph.node.append(onnx.helper.make_node(operator, [self.tensor, *others], [result], **settings))
        self.tensor = result

    def constant(self, role: str, values: Any) -> str:
        self.graph.initializer.append(onnx.numpy_helper.from_array(values, f"{self.name}.{role}"))
        return f"{self.name}.{role}"


def add_layer_outputs(model: onnx.ModelProto, record: ModelRecord) -> dict[LayerRow, str]:
    """Adds an output `[N, *shape]` for each layer, and returns the outputs' names, in the layers' order.

    `model` is a network without local functions, alone or joined to its front end. A layer that leaves no
    node of its own, such as a user's batch normalisation, is left out. An RBF layer gives the scores.
    """
    index, shapes, nodes = Index(model.graph), _shapes_of(model), list(model.graph.node)
    if "ink" in index.makers:
        del nodes[: nodes.index(index.makers["ink"]) + 1]
    starts = [node for node in nodes if node.op_type in LAYER_STARTS]
    outputs = {}
    for place, layer in enumerate(record.layers):
        size = math.prod(layer.shape)
        first = next((node for node in starts if math.prod(shapes.get(node.output[0], [0])) == size), None)
        branch = _Branch(model.graph, "scores", f"layer.{place}")
        if first is not None and "Norm" not in layer.kind:
            del starts[: starts.index(first) + 1]
            last = _last_node_of_layer(index, first)
            branch.tensor = last.output[0]
            if squash := _squash_after_pooling(index, last):
                branch.apply(squash.op_type, *squash.input[1:])
            if _is_scaled_tanh(index, last, record):
                branch.apply("Mul", branch.constant("amplitude", np.array(AMPLITUDE, np.float32)))
            if shapes[first.output[0]][0] == SPLIT_STRIDE**2 * layer.shape[0] and first.op_type == "Conv":
                branch.apply("DepthToSpace", blocksize=SPLIT_STRIDE)
        elif layer is not record.layers[-1] or size != len(record.classes):
            continue
        branch.apply("Reshape", branch.constant("shape", np.array([-1, *layer.shape], np.int64)))
        outputs[layer] = branch.tensor
    for tensor in outputs.values():
        model.graph.output.append(onnx.helper.make_tensor_value_info(tensor, onnx.TensorProto.FLOAT, None))
    return outputs
