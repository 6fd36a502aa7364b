"""Static int8 quantisation, as QuantizeLinear and DequantizeLinear around each weighted layer."""

from collections.abc import Mapping

import numpy as np
import onnx
from onnx.helper import make_node

from lenet.export.graphs import Index, attributes

# Seven bits: on x86 without VNNI, onnxruntime adds pairs of products in 16 bits, which eight would overflow.
WEIGHT_STEPS = 63
# Past these, what follows a layer no longer tells its sums apart.
USEFUL_RANGES = {"Tanh": (-3.2, 3.2), "Sigmoid": (-6.4, 6.4), "Relu": (0.0, np.inf)}

Ranges = Mapping[str, tuple[float, ...]]


def _weighted_layers(index: Index) -> list[onnx.NodeProto]:
    nodes = list(index.graph.node)
    # The 1988 reader's fixed steps end in a Clip, and their thresholds need exact sums. So does the RBF.
    start = max((at for at, node in enumerate(nodes) if node.op_type == "Clip"), default=0)
    rbf = index.rbf_nodes()
    return [
        node
        for node in nodes[start:]
        if (node.op_type == "Conv" or (node.op_type == "Gemm" and attributes(node).get("transB")))
        and all(name in index.constants for name in node.input[1:])
        and node not in rbf
    ]


class _Rewriter:
    def __init__(self, index: Index, ranges: Ranges, keep_sums: bool) -> None:
        self.index, self.ranges, self.keep_sums = index, ranges, keep_sums
        self.nodes: list[onnx.NodeProto] = []
        self.names = 0

    def name(self) -> str:
        self.names += 1  # Short, because names are a tenth of a small file.
        return f"q{self.names}"

    def round_trip(self, source: str, target: str, low: float, high: float) -> float:
        """Takes the tensor `source` through uint8 and back, into `target`. Returns the size of a step."""
        low, high = min(low, 0), max(high, 1e-6)
        step = (high - low) / 255
        scale = self.index.add(self.name(), np.float32(step))
        zero, packed = self.index.add(self.name(), np.uint8(round(-low / step))), self.name()
        self.nodes += [
            make_node("QuantizeLinear", [source, scale, zero], [packed]),
            make_node("DequantizeLinear", [packed, scale, zero], [target]),
        ]
        return step

    def constant(
        self,
        values: np.typing.NDArray[np.float32],
        steps: np.typing.NDArray[np.float32],
        kind: type,
        keep_sums: bool = False,
    ) -> str:
        """Stores weights as whole numbers, with a step for each output map. Returns their name as floats."""
        exact = values.reshape(len(values), -1) / steps[:, None]
        rounded = np.diff(exact.cumsum(1).round(), prepend=0) if keep_sums else exact.round()
        whole: np.typing.NDArray[np.integer] = rounded.reshape(values.shape).astype(kind)
        parts = [self.index.add(self.name(), each) for each in (whole, steps, np.zeros(len(steps), kind))]
        name = self.name()
        self.nodes.append(make_node("DequantizeLinear", parts, [name], axis=0))
        return name

    def layer(self, node: onnx.NodeProto) -> None:
        """Adds a weighted layer, with its input, its weights and its sums quantised."""
        source, weight, *bias = node.input
        node.input[0] = self.name()
        input_step = self.round_trip(source, node.input[0], *self.ranges[source])
        kernels = self.index.constants[weight]
        largest = np.abs(kernels).reshape(len(kernels), -1).max(1)
        # The floor keeps the bias of an empty or nearly empty map within 32 bits.
        steps = np.maximum(largest, 1e-3 * largest.max() + 1e-12) / np.float32(WEIGHT_STEPS)
        node.input[1] = self.constant(kernels, steps, np.int8, self.keep_sums)
        if bias:
            node.input[2] = self.constant(
                self.index.constants[bias[0]], steps * np.float32(input_step), np.int32
            )
        self.nodes.append(node)

        # A runtime takes its integer convolution only if the sums are quantised too. A Gemm may give floats.
        follower = self.index.next(node)
        if node.op_type == "Conv" and follower and "scores" not in follower.output:
            follower = self.index.next(follower) if follower.op_type == "MaxPool" else follower
            floor, ceiling = USEFUL_RANGES.get(follower.op_type if follower else "", (-np.inf, np.inf))
            sums, node.output[0] = node.output[0], self.name()
            low, high = self.ranges[sums]
            self.round_trip(node.output[0], sums, max(low, floor), min(high, ceiling))


def quantise(network: onnx.ModelProto, ranges: Ranges, keep_sums: bool = False) -> onnx.ModelProto:
    """Rewrites the network in place. Raises KeyError where a range is missing.

    `keep_sums` is for whole pictures. Their ground is not 0, so it multiplies any drift in a kernel's sum.
    """
    index = Index(network.graph)
    layers = [node.output[0] for node in _weighted_layers(index)]
    rewriter = _Rewriter(index, ranges, keep_sums)
    for node in network.graph.node:
        if node.output[0] in layers:
            rewriter.layer(node)
        else:
            rewriter.nodes.append(node)
    index.rebuild(rewriter.nodes)
    return network
