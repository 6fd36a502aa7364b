"""Checks that someone else's graph only computes, and with about the memory and time that a LeNet needs."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import onnx
import onnx.inliner
from google.protobuf.message import DecodeError, Message
from numpy.typing import NDArray
from onnx import numpy_helper

from lenet.errors import ModelError

# The shapes of their outputs do not tell how long these run.
UNBOUNDED = {
    "Loop", "Scan", "If", "SequenceMap", "RNN", "GRU", "LSTM", "Einsum", "Attention", "DFT", "STFT", "Det",
    "LRN", "RoiAlign", "DeformConv",
}  # fmt: skip
# A graph is costed on one such input. The limits are at least twice what any shipped model then needs.
TRIAL_SHAPES = {"image": (320, 240, 4), "grey": (1, 1, 320, 240), "ink": (1, 1, 32, 512)}
MOST_NODES, MOST_VALUES, MOST_PRODUCTS = 5000, 40_000_000, 3_000_000_000
LONGEST_SHAPE = 64  # No larger tensor can say what shape another has.

Values = NDArray[Any]
# What exporters use to work out shapes as a graph runs. onnx's inference does not follow all of it.
SHAPE_ARITHMETIC: dict[str, Callable[..., Values]] = {
    "Identity": np.asarray,
    "Cast": np.asarray,
    "Squeeze": lambda values, *_: values,
    "Unsqueeze": lambda values, *_: values,
    "Reshape": lambda values, *_: values,
    "Concat": lambda *parts: np.concatenate(parts),
    "Gather": np.take,
    "Slice": lambda values, starts, ends, *_: values[starts[0] : ends[0]],
    "Mul": np.multiply,
    "Add": np.add,
    "Div": lambda above, below: above / below,  # Whole numbers are then cut off, by the cast to their type.
    "ReduceMax": lambda values, *_: values.max(),
    "Max": np.maximum,
    "Min": np.minimum,
}


class _Refused(Exception):
    pass


def _parts(message: Message) -> Iterator[Message]:
    """At any depth, since a tensor can hide in an attribute or a function."""
    yield message
    for field, value in message.ListFields():
        if field.message_type:
            for part in [value] if isinstance(value, Message) else value:
                yield from _parts(part)


def _check_parts(model: onnx.ModelProto) -> None:
    functions = {
        (each.domain, each.name): len(each.node) for each in model.functions if each.domain == "lenet"
    }
    nodes = [*model.graph.node, *(node for each in model.functions for node in each.node)]
    if sum(1 + functions.get((node.domain, node.op_type), 0) for node in nodes) > MOST_NODES:
        raise _Refused(f"it has more than {MOST_NODES:,} steps")
    for place, node in enumerate(nodes):
        is_call = place < len(model.graph.node) and (node.domain, node.op_type) in functions
        if node.op_type in UNBOUNDED or not (is_call or node.domain in ("", "ai.onnx")):
            raise _Refused(f"no lenet model uses the operator {node.op_type}")
    for part in _parts(model):
        if isinstance(part, onnx.TensorProto) and (part.external_data or part.data_location):
            raise _Refused("it asks for external data from another file")
        if isinstance(part, onnx.SparseTensorProto):
            raise _Refused("no lenet model has sparse tensors")
    if any(each.domain != "lenet" for each in model.functions):
        raise _Refused("no lenet model has functions of another domain")


class _Costing:
    """Follows every tensor's shape, and the value of those that decide one. Nothing large is made."""

    def __init__(self, model: onnx.ModelProto) -> None:
        self.opset = max(each.version for each in model.opset_import if each.domain in ("", "ai.onnx"))
        self.types: dict[str, onnx.TypeProto] = {}
        self.shapes: dict[str, list[int]] = {}
        self.known: dict[str, onnx.TensorProto] = {}
        self.only_bounded: set[str] = (
            set()
        )  # Their shapes may be smaller, so nothing is worked out from them.
        self.values = self.products = 0
        for end in model.graph.input:
            tensor = end.type.tensor_type
            trial = TRIAL_SHAPES.get(end.name, (1,) * len(tensor.shape.dim))
            sides = [side.dim_value or free for side, free in zip(tensor.shape.dim, trial, strict=True)]
            if end.name in TRIAL_SHAPES:  # --batch and --size fix a shape, which opening frees again.
                sides[0] = trial[0]
                sides[1] = trial[1] if end.name == "image" else sides[1]
            self._add(end.name, tensor.elem_type, sides)
        for constant in model.graph.initializer:
            self._add(constant.name, constant.data_type, list(constant.dims))
            if math.prod(constant.dims) <= LONGEST_SHAPE:
                self.known[constant.name] = constant

    def _add(self, name: str, kind: int, shape: list[int]) -> None:
        self.types[name], self.shapes[name] = onnx.helper.make_tensor_type_proto(kind, shape), shape
        self.values += math.prod(max(side, 1) for side in shape)
        if self.values > MOST_VALUES or min(shape, default=0) < 0:
            raise _Refused("it needs far more memory than any lenet model")

    def _products_per_value(self, node: onnx.NodeProto, settings: dict[str, Any]) -> int:
        shapes = [self.shapes[name] for name in node.input if name]
        if "Conv" in node.op_type:
            kernels = shapes[3 if node.op_type == "QLinearConv" else 1]
            return math.prod(kernels) // (1 if node.op_type == "ConvTranspose" else max(kernels[0], 1))
        if "MatMul" in node.op_type or node.op_type == "Gemm":
            return int(shapes[0][0 if settings.get("transA") else -1])
        return int(math.prod(settings.get("kernel_shape", ())))

    def _value_of(self, node: onnx.NodeProto, settings: dict[str, Any]) -> Any:
        if node.op_type == "Constant":
            (value,) = settings.values()
            return numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else value
        if node.op_type == "Shape" and node.input[0] not in self.only_bounded:
            return self.shapes[node.input[0]][settings.get("start") : settings.get("end")]
        given = [self.known.get(name) for name in node.input]
        if node.op_type in SHAPE_ARITHMETIC and all(
            each is not None and len(each.dims) <= 1 for each in given
        ):
            return SHAPE_ARITHMETIC[node.op_type](*(numpy_helper.to_array(each) for each in given if each))
        return None

    def step(self, node: onnx.NodeProto) -> None:
        settings = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
        found = onnx.shape_inference.infer_node_outputs(
            onnx.defs.get_schema(node.op_type, self.opset),
            node,
            {name: self.types[name] for name in node.input if name},
            {name: self.known[name] for name in node.input if name in self.known},
        )
        if node.op_type == "NonZero":  # It finds at most all.
            searched = self.shapes[node.input[0]]
            most = [max(len(searched), 1), math.prod(searched)]
            found = {node.output[0]: onnx.helper.make_tensor_type_proto(onnx.TensorProto.INT64, most)}
        if node.op_type == "NonZero" or self.only_bounded.intersection(node.input):
            self.only_bounded.update(filter(None, node.output))
        for name in filter(None, node.output):
            tensor = found.get(name, onnx.TypeProto()).tensor_type
            if not tensor.HasField("shape") or not all(
                side.HasField("dim_value") for side in tensor.shape.dim
            ):
                raise _Refused(f"the size of what its {node.op_type} makes cannot be told before it runs")
            self._add(name, tensor.elem_type, shape := [side.dim_value for side in tensor.shape.dim])
            self.products += math.prod(shape) * self._products_per_value(node, settings)
            if math.prod(shape) <= LONGEST_SHAPE and (value := self._value_of(node, settings)) is not None:
                kind = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
                self.known[name] = numpy_helper.from_array(
                    np.asarray(value).astype(kind).reshape(shape), name
                )
        if self.products > MOST_PRODUCTS:
            raise _Refused("it needs far more time than any lenet model")


def vet(graph: bytes, origin: object) -> None:
    try:
        model = onnx.load_from_string(graph)
        _check_parts(model)
        model = onnx.inliner.inline_local_functions(model) if model.functions else model
        costing = _Costing(model)
        for node in model.graph.node:
            costing.step(node)
    except _Refused as cause:
        raise ModelError(f"{origin} is refused: {cause}") from None
    except DecodeError as error:
        raise ModelError(f"{origin} is not an ONNX file, or it is damaged") from error
    except Exception as error:  # onnx's checks share no other base.
        detail = " ".join(str(error).split())[:200]
        raise ModelError(f"{origin} is not a lenet model, or it is damaged ({detail})") from error
