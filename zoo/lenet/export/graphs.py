"""Looks things up in a graph."""

from collections import defaultdict
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper


class Index:
    def __init__(self, graph: onnx.GraphProto) -> None:
        self.graph = graph
        self.constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
        self.makers = {name: node for node in graph.node for name in node.output}
        self.users: dict[str, list[onnx.NodeProto]] = defaultdict(list)
        for node in graph.node:
            for name in node.input:
                self.users[name].append(node)

    def next(self, node: onnx.NodeProto) -> onnx.NodeProto | None:
        """The node that alone reads this one's output."""
        users = self.users[node.output[0]]
        return users[0] if len(users) == 1 else None

    def add(self, name: str, values: NDArray[Any] | np.generic) -> str:
        self.constants[name] = np.asarray(values)
        return name

    def rebuild(self, nodes: list[onnx.NodeProto]) -> None:
        """Give the graph these nodes and the constants, less all that no output needs."""
        used = {output.name for output in self.graph.output}
        copies: list[onnx.NodeProto] = []
        for node in reversed(nodes):
            if used.intersection(node.output):
                used.update(node.input)
                copies.insert(0, onnx.NodeProto.FromString(node.SerializeToString()))
        del self.graph.node[:], self.graph.initializer[:]
        self.graph.node.extend(copies)
        self.graph.initializer.extend(
            numpy_helper.from_array(values, name) for name, values in self.constants.items() if name in used
        )

    def rbf_nodes(self) -> list[onnx.NodeProto]:
        """The folded RBF layer, if there is one: the cross terms, the square, its sum, and the total."""
        total = self.makers["scores"]
        parts = [self.makers.get(name) for name in total.input]
        match total.op_type, parts:
            case "Add", [onnx.NodeProto(op_type="Gemm") as cross, onnx.NodeProto(op_type="Gemm") as length]:
                return [cross, self.makers[length.input[0]], length, total]
        return []


def attributes(node: onnx.NodeProto) -> dict[str, Any]:
    return {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
