"""Writes an ONNX graph as arithmetic in Python. Exporting must work without PyTorch."""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
import onnx.compose
from onnx import helper, numpy_helper

OPSET, IR_VERSION = 18, 8
FLOAT, INT64 = onnx.TensorProto.FLOAT, onnx.TensorProto.INT64


class Builder:
    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def _fresh_name(self) -> str:
        return f"{self.prefix}/{len(self.nodes) + len(self.constants)}"

    def __getitem__(self, name: str) -> "Value":
        return Value(self, name)

    def constant(self, values: Any) -> "Value":
        """A list is of whole numbers, such as axes or a shape. Anything else becomes float32."""
        array = np.asarray(values, np.int64 if isinstance(values, list) else np.float32)
        self.constants.append(numpy_helper.from_array(array, self._fresh_name()))
        return self[self.constants[-1].name]

    def table(self, array: "np.typing.NDArray[Any]") -> "Value":
        """A constant that keeps its type."""
        self.constants.append(numpy_helper.from_array(array, self._fresh_name()))
        return self[self.constants[-1].name]

    def axis(self, number: int) -> "Value":
        return self.table(np.array(number, np.int64))

    def node(self, operator: str, *inputs: Any, outputs: int = 1, **settings: Any) -> "Value":
        """Returns the first output."""
        given = [(each if isinstance(each, Value) else self.constant(each)).name for each in inputs]
        names = [self._fresh_name() + "'" * place for place in range(outputs)]
        self.nodes.append(helper.make_node(operator, given, names, **settings))
        return self[names[0]]

    def include(self, model: onnx.ModelProto, prefix: str) -> None:
        """Its inputs and outputs keep their names, and so meet the tensors of those names."""
        graph = onnx.compose.add_prefix_graph(
            model.graph, f"{prefix}/", rename_inputs=False, rename_outputs=False
        )
        self.nodes += graph.node
        self.constants += graph.initializer

    def model(self, name: str, inputs: Any, outputs: Any, seams: Any) -> onnx.ModelProto:
        """`seams` are the tensors at which the parts can be taken apart again."""
        graph = helper.make_graph(self.nodes, name, inputs, outputs, self.constants, value_info=seams)
        model = helper.make_model(
            graph,
            ir_version=IR_VERSION,
            opset_imports=[helper.make_opsetid("", OPSET)],
            producer_name="lenet-zoo",
        )
        onnx.checker.check_model(model, full_check=True)
        return model


def _operator(name: str, swapped: bool = False) -> Callable[["Value", Any], "Value"]:
    def apply(value: "Value", other: Any) -> "Value":
        return value.builder.node(name, *((other, value) if swapped else (value, other)))

    return apply


class Value:
    __array_ufunc__ = None  # So that an array on the left leaves the operation to us.

    def __init__(self, builder: Builder, name: str) -> None:
        self.builder, self.name = builder, name

    __add__ = __radd__ = _operator("Add")
    __mul__ = __rmul__ = _operator("Mul")
    __sub__, __rsub__ = _operator("Sub"), _operator("Sub", swapped=True)
    __truediv__, __rtruediv__ = _operator("Div"), _operator("Div", swapped=True)
    __matmul__, __rmatmul__ = _operator("MatMul"), _operator("MatMul", swapped=True)
    # These give and take booleans, so a graph for ncnn must do without them.
    __lt__, __gt__ = _operator("Less"), _operator("Greater")
    __and__, __or__ = _operator("And"), _operator("Or")

    def __invert__(self) -> "Value":
        return self.op("Not")

    def where(self, if_true: Any, if_false: Any) -> "Value":
        return self.op("Where", if_true, if_false)

    def as_float(self) -> "Value":
        return self.op("Cast", to=FLOAT)

    def as_index(self) -> "Value":
        return self.op("Cast", to=INT64)

    def op(self, operator: str, *others: Any, **settings: Any) -> "Value":
        return self.builder.node(operator, self, *others, **settings)

    def reduce(self, how: str, *axes: int) -> "Value":
        """`how` is Sum, Mean, Max or Min. The axes stay, with a length of 1."""
        return self.op(f"Reduce{how}", list(axes))

    def side(self, axis: int) -> "Value":
        """The length of an axis, as a float."""
        return self.op("Shape", start=axis, end=axis + 1).op("Cast", to=FLOAT)

    def reshape(self, *shape: int) -> "Value":
        return self.op("Reshape", list(shape))

    def part(self, axis: int, start: int, end: int) -> "Value":
        return self.op("Slice", [start], [end], [axis])

    def clip(self, low: float = 0, high: float = 1) -> "Value":
        return self.op("Clip", low, high)

    # These three have PyTorch's names, for the rules that both share.
    def abs(self) -> "Value":
        return self.op("Abs")

    def relu(self) -> "Value":
        return self.op("Relu")

    def clamp(self, min: float) -> "Value":
        return self.op("Max", min)

    def is_positive(self) -> "Value":
        """1 or 0. It is arithmetic, because ncnn cannot compare."""
        return self.clip().op("Ceil")

    def choose(self, if_one: Any, if_zero: Any) -> "Value":
        chosen: Value = self * if_one + (1 - self) * if_zero
        return chosen

    def named(self, name: str) -> "Value":
        """For the value that was made last."""
        assert self.builder.nodes[-1].output[0] == self.name
        self.name = self.builder.nodes[-1].output[0] = name
        return self
