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
    maps, coefficients = len(kernels) // 4, index.constants[pooling.input[1]].sum(1, keepdims=True) / 4
    index.add(first.input[1], kernels[:maps, :, :-1, :-1])
    index.add(first.input[2], biases[:maps])
    index.add(pooling.input[1], np.tile(coefficients, (2, 2)))
    for node, settings in (
        (first, {"pads": attributes(first).get("pads", [0] * 4)}),
        (pooling, {"strides": [2, 2], "group": len(coefficients)}),
    ):
        del node.attribute[:]
        node.attribute.extend(onnx.helper.make_attribute(*setting) for setting in settings.items())
    if (copies := len(coefficients) // maps) == 1:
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


def with_functions(model: onnx.ModelProto, record: Record) -> onnx.ModelProto:
    """`model` is a network, alone or joined to its front end."""
    index = Index(model.graph)
    nodes, rbf = list(model.graph.node), index.rbf_nodes()
    if any(node.op_type == "DequantizeLinear" for node in nodes):
        raise UsageError(f"--functions needs a float network, and this {record.name} is int8")
    weighted = [node for node in nodes if node.op_type in ("Conv", "Gemm") and node not in rbf[1:]]
    weighted = weighted[-len(record.layers) :]
    # Tree-3's units in colour are grouped convolutions too.
    is_subsampled = any(layer.kind.startswith(SUBSAMPLING) for layer in record.layers)
    if not (is_subsampled and any(map(_is_subsampling, weighted))):
        raise UsageError(f"--functions needs folded subsampling layers, and this {record.name} has none")
    for node, layer in zip(weighted, record.layers, strict=True):
        node.name = layer.name
    for at, layer in enumerate(record.layers):
        if layer.kind.startswith(SUBSAMPLING) and not _is_subsampling(pooling := weighted[at]):
            place = nodes.index(pooling)
            nodes[place:place] = _rejoin_first_layer(index, weighted[at - 1], pooling)

    rewritten = []
    for node in nodes:
        if node not in rbf:
            rewritten.append(_subsampling(index, node) if _is_subsampling(node) else node)
        elif node == rbf[-1]:
            rewritten += _rbf(index, rbf[0])
    index.rebuild(rewritten)
    header = f'<domain: "{DOMAIN}", opset_import: ["": {model.opset_import[0].version}]>'
    for name, definition in DEFINITIONS.items():
        if any(node.op_type == name for node in rewritten):
            model.functions.append(onnx.parser.parse_function(f"{header} {name} {definition}"))
    model.opset_import.append(onnx.helper.make_opsetid(DOMAIN, 1))
    model.ir_version = FUNCTIONS_IR_VERSION
    return model
