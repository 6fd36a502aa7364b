"""What the parts of a reader's graph share.

A single number is a tensor [1, 1], a row is [1, n] and a column [n, 1], so that all broadcast together.
"""

from typing import Any

import numpy as np
import onnx
import onnx.compose

from lenet.images.grey import TINY
from lenet.models.graph_builder import Builder, Value

FAR = 1e6  # beyond any pixel
TO_THE_END = 2**63 - 1  # of an axis, for a slice


def total(values: Value) -> Value:
    return values.op("ReduceSum")


def highest(values: Value) -> Value:
    return values.op("ReduceMax")


def lowest(values: Value) -> Value:
    return values.op("ReduceMin")


def count(flags: Value) -> Value:
    return total(flags.as_float())


def is_any(flags: Value) -> Value:
    return count(flags) > 0


def mean(values: Value, weights: Value) -> Value:
    return total(values * weights) / (total(weights) + TINY)


def clipped(values: Value, low: Any, high: Any) -> Value:
    """Unlike `Value.clip`, it takes bounds that the graph works out."""
    return values.op("Max", low).op("Min", high)


def is_between(values: Value, low: Any, high: Any) -> Value:
    return values.op("Greater", low) & values.op("Less", high)


def transposed(values: Value) -> Value:
    return values.op("Transpose", perm=[1, 0])


def running_total(values: Value, axis: int, reverse: bool = False) -> Value:
    return values.op("CumSum", values.builder.axis(axis), reverse=int(reverse))


def largest(values: Value, most: int, axis: int) -> tuple[Value, Value]:
    """The `most` largest along an axis, the largest first, and their places."""
    found = values.op("TopK", [most], axis=axis, outputs=2)
    return found, found.builder[found.builder.nodes[-1].output[1]]


def looked_up(table: Any, places: Value) -> Value:
    """`table[places]`, for a table of floats or a tensor."""
    return places.builder.node("Gather", table, places)


def counted_up_to(limit: Value, candidates: Any) -> Value:
    """The row 0, 1, 2 and so on, below `limit`. `candidates` is the longest such range that may be needed.

    This is how the graph does only the work that a crop needs. Range would do the same, but then nobody
    could tell the graph's greatest cost before running it, and `models.vetting` would refuse it.
    """
    return limit.reshape(1).op("Greater", candidates).op("NonZero").as_float()


class Network:
    """A network that a graph applies several times, with one copy of its weights.

    The first use keeps the names of the network's input and output. A file is taken apart there again when
    it is opened as a model.
    """

    def __init__(self, builder: Builder, model: onnx.ModelProto, name: str) -> None:
        self._builder, self._uses = builder, 0
        self._graph = onnx.compose.add_prefix_graph(
            model.graph, f"{name}/", rename_inputs=False, rename_outputs=False
        )
        builder.constants += self._graph.initializer

    def __call__(self, plane: Value) -> Value:
        """Its output for one picture [H, W], without the batch's axis."""
        unchanged = {"", *(weights.name for weights in self._graph.initializer)}
        suffix = f"/use {self._uses}" if self._uses else ""
        self._uses += 1
        plane.op("Unsqueeze", [0, 1]).named(self._graph.input[0].name + suffix)
        for original in self._graph.node:
            node = onnx.NodeProto.FromString(original.SerializeToString())
            node.ClearField("name")
            for names in (node.input, node.output):
                names[:] = [name if name in unchanged else name + suffix for name in names]
            self._builder.nodes.append(node)
        return self._builder[self._graph.output[0].name + suffix].op("Squeeze", [0])


def row_of(length: int) -> "np.typing.NDArray[np.int_]":
    return np.arange(length)[None]


def column_of(length: int) -> "np.typing.NDArray[np.int_]":
    return np.arange(length)[:, None]
