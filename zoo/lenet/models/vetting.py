"""Checks that someone else's graph only computes: it reads no file, and has no loops or foreign operators."""

from collections.abc import Iterator

import onnx
from google.protobuf.message import DecodeError, Message

from lenet.errors import ModelError

CONTROL_FLOW = ("Loop", "Scan", "SequenceMap")


def _parts(message: Message) -> Iterator[Message]:
    """At any depth, since a tensor can hide in an attribute, a subgraph or a function."""
    yield message
    for field, value in message.ListFields():
        if field.message_type:
            for part in [value] if isinstance(value, Message) else value:
                yield from _parts(part)


def vet(graph: bytes, origin: object) -> None:
    try:
        model = onnx.load_from_string(graph)
    except DecodeError as error:
        raise ModelError(f"{origin} is not an ONNX file, or it is damaged") from error
    domains = {
        "",
        "ai.onnx",
        *(function.domain for function in model.functions if function.domain == "lenet"),
    }
    for part in _parts(model):
        if isinstance(part, onnx.TensorProto) and (part.external_data or part.data_location):
            raise ModelError(f"{origin} is refused: it asks for external data from another file")
        if isinstance(part, onnx.NodeProto) and (part.domain not in domains or part.op_type in CONTROL_FLOW):
            raise ModelError(f"{origin} is refused: no lenet model uses the operator {part.op_type}")
