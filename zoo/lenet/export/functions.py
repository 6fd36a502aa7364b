"""Turns folded subsampling and RBF layers back into named ONNX local functions, for viewers and compilers."""

import numpy as np
import onnx
import onnx.parser
from onnx.helper import make_node

from lenet.errors import UsageError
from lenet.export.graphs import Index, attributes
from lenet.models.record import Record

DOMAIN = "lenet"
FUNCTIONS_IR_VERSION = 8
SUBSAMPLING = "trainable subsampling"
AMPLITUDE = 1.7159
DEFINITIONS = {
    "Subsampling": """<window> (maps, coefficient, bias) => (sums) {
        means = AveragePool <kernel_shape: ints = @window, strides: ints = @window> (maps)
        scaled = Mul (means, coefficient)
        sums = Add (scaled, bias)
    }""",
    "EuclideanRBF": """(states, centres) => (penalties) {
        last = Constant <value_ints = [2]> ()
        middle = Constant <value_ints = [1]> ()
        rows = Unsqueeze (states, middle)
        offsets = Sub (rows, centres)
        squares = Mul (offsets, offsets)
        penalties = ReduceSum <keepdims = 0> (squares, last)
    }""",
}


def _is_subsampling(node: onnx.NodeProto) -> bool:
    return node.op_type == "Conv" and attributes(node).get("group", 1) > 1


def _rejoin_first_layer(index: Index, first: onnx.NodeProto, pooling: onnx.NodeProto) -> list[onnx.NodeProto]:
    """Undoes `nets.folding`'s split into four maps. Returns the steps that must come before `pooling`."""
    kernels, biases = (index.constants[name] for name in first.input[1:])
    maps = len(kernels) // 4
    coefficients = index.constants[pooling.input[1]].sum(1, keepdims=True) / 4
    index.add(first.input[1], kernels[:maps, :, :-1, :-1])
    index.add(first.input[2], biases[:maps])
    index.add(pooling.input[1], np.tile(coefficients, (2, 2)))
    for node, settings in (
        (first, {"pads": attributes(first).get("pads", [0] * 4)}),
        (pooling, {"strides": [2, 2], "group": len(coefficients)}),
    ):
        del node.attribute[:]
        node.attribute.extend(onnx.helper.make_attribute(*setting) for setting in settings.items())
    copies = len(coefficients) // maps
    if copies == 1:
        return []
    source, pooling.input[0] = pooling.input[0], f"{pooling.name}.copies"
    return [make_node("Concat", [source] * copies, pooling.input[:1], axis=1)]


def _subsampling(index: Index, node: onnx.NodeProto) -> onnx.NodeProto:
    source, kernels, bias = node.input
    coefficient = index.add(
        f"{node.name}.coefficient", index.constants[kernels].sum((2, 3)).reshape(-1, 1, 1)
    )
    bias = index.add(f"{node.name}.bias", index.constants[bias].reshape(-1, 1, 1))
    window = attributes(node)["strides"]
    return make_node(
        "Subsampling", [source, coefficient, bias], node.output, node.name, domain=DOMAIN, window=window
    )


def _rbf(index: Index, cross: onnx.NodeProto) -> list[onnx.NodeProto]:
    centres = index.add("centres", index.constants[cross.input[1]] / np.float32(2 * AMPLITUDE))
    return [
        make_node("Mul", [cross.input[0], index.add("amplitude", np.float32(AMPLITUDE))], ["states"]),
        make_node("EuclideanRBF", ["states", centres], ["penalties"], cross.name, domain=DOMAIN),
        make_node("Neg", ["penalties"], ["scores"]),
    ]


def _weighted_layers(index: Index, record: Record) -> list[onnx.NodeProto]:
    """The node that begins each of the record's layers. A front end's own come before them."""
    weighted = [node for node in index.graph.node if node.op_type in ("Conv", "Gemm")]
    rest_of_rbf = index.rbf_nodes()[1:]
    return [node for node in weighted if node not in rest_of_rbf][-len(record.layers) :]


def _named_and_rejoined(index: Index, record: Record) -> list[onnx.NodeProto]:
    """The graph's nodes, with the paper's names for its layers and the paper's maps in the first."""
    nodes, weighted = list(index.graph.node), _weighted_layers(index, record)
    for place, (node, layer) in enumerate(zip(weighted, record.layers, strict=True)):
        node.name = layer.name
        if layer.kind.startswith(SUBSAMPLING) and not _is_subsampling(node):
            before = nodes.index(node)
            nodes[before:before] = _rejoin_first_layer(index, weighted[place - 1], node)
    return nodes


def _define_functions(model: onnx.ModelProto) -> None:
    header = f'<domain: "{DOMAIN}", opset_import: ["": {model.opset_import[0].version}]>'
    called = {node.op_type for node in model.graph.node}
    for name, definition in DEFINITIONS.items():
        if name in called:
            model.functions.append(onnx.parser.parse_function(f"{header} {name} {definition}"))
    model.opset_import.append(onnx.helper.make_opsetid(DOMAIN, 1))
    model.ir_version = FUNCTIONS_IR_VERSION


def with_functions(model: onnx.ModelProto, record: Record) -> onnx.ModelProto:
    """Rewrites a network in place, whether it stands alone or is joined to its front end."""
    index = Index(model.graph)
    if any(node.op_type == "DequantizeLinear" for node in model.graph.node):
        raise UsageError(f"--functions needs a float network, and this {record.name} is int8")
    # Tree-3's units in colour are grouped convolutions too.
    is_subsampled = any(layer.kind.startswith(SUBSAMPLING) for layer in record.layers)
    if not (is_subsampled and any(map(_is_subsampling, _weighted_layers(index, record)))):
        raise UsageError(f"--functions needs folded subsampling layers, and this {record.name} has none")

    rbf, rewritten = index.rbf_nodes(), []
    for node in _named_and_rejoined(index, record):
        if node not in rbf:
            rewritten.append(_subsampling(index, node) if _is_subsampling(node) else node)
        elif node == rbf[-1]:
            rewritten += _rbf(index, rbf[0])
    index.rebuild(rewritten)
    _define_functions(model)
    return model
