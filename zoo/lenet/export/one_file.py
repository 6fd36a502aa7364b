"""Joins a character model's front end, its network and its reject rule into one graph."""

from collections.abc import Mapping

import numpy as np
import onnx
import onnx.version_converter
from onnx.helper import make_tensor_value_info

from lenet.inference.rejection import AMBIGUOUS, BLANK, NOT_A_CHARACTER
from lenet.models.graph_builder import FLOAT, INT64, OPSET, Builder, Value
from lenet.models.record import ModelRecord

OUTPUTS = {"class_index": INT64, "confidence": FLOAT, "margin": FLOAT, "reject": INT64}
FAR = 1e30


def reject_code(blank: Value, not_a_character: Value, ambiguous: Value) -> Value:
    return blank.choose(BLANK, not_a_character.choose(NOT_A_CHARACTER, ambiguous * AMBIGUOUS))


def give(kinds: Mapping[str, int], **outputs: Value) -> list[onnx.ValueInfoProto]:
    """Makes each a graph's output of one number."""
    for name, value in outputs.items():
        single = value.reshape(1)
        (single if kinds[name] == FLOAT else single.op("Cast", to=kinds[name])).named(name)
    return [make_tensor_value_info(name, kinds[name], [1]) for name in outputs]


def _first_best(scores: Value, count: int) -> tuple[Value, Value]:
    """Its place and its score."""
    best = scores.op("ReduceMax")  # Over all axes, which is the only kind that ncnn's converter takes.
    return ((best - scores).is_positive() * count + np.arange(count)[None]).op("ReduceMin"), best


def _judge(scores: Value, blank: Value, several: Value | int, record: ModelRecord) -> dict[str, Value]:
    """The graph of `classifying.judging.judge`."""
    labels, classes, least_margin = len(record.labels), len(record.classes), record.calibration.default_margin
    place, first = _first_best(scores, classes)
    margin = (first - scores + (1 - (place - np.arange(classes)[None]).abs().clip()) * FAR).op("ReduceMin")
    class_index, best_real = (
        _first_best(scores.part(1, 0, labels), labels) if labels < classes else (place, first)
    )
    temperature = record.calibration.temperature
    confidence = (scores / temperature).op("Softmax", axis=1).part(1, 0, labels).op("ReduceMax")
    is_rubbish, is_close = (first - best_real + several).is_positive(), (least_margin or 0) - margin
    reject = reject_code(blank, is_rubbish, is_close.is_positive())
    outputs = {"class_index": class_index, "confidence": confidence, "margin": margin, "reject": reject}
    if least_margin is None:
        return outputs | {"reject": reject * 0}
    is_one = (1 - blank - several).relu()
    return outputs | {"confidence": confidence * is_one, "margin": margin * is_one}


def join(frontend: onnx.ModelProto, network: onnx.ModelProto, record: ModelRecord) -> onnx.ModelProto:
    builder, findings = Builder("rule"), frontend.graph.output[1:]
    builder.include(frontend, "frontend")
    builder.include(onnx.version_converter.convert_version(network, OPSET), "network")
    blank, *several = (builder[each.name].op("Cast", to=FLOAT).reshape(1, 1) for each in findings)
    verdict = give(OUTPUTS, **_judge(builder["scores"], blank, several[0] if several else 0, record))
    scores = make_tensor_value_info("scores", FLOAT, [1, len(record.classes)])
    return builder.model(record.name, frontend.graph.input, [scores, *verdict], frontend.graph.output)
