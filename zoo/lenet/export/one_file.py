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
FAR = 1e30  # more than any margin


def _reject_code(blank: Value, not_a_character: Value, ambiguous: Value) -> Value:
    return blank.choose(BLANK, not_a_character.choose(NOT_A_CHARACTER, ambiguous * AMBIGUOUS))


def give(kinds: Mapping[str, int], **outputs: Value) -> list[onnx.ValueInfoProto]:
    """Makes each value an output of the graph, of shape [1] and of its type in `kinds`."""
    for name, value in outputs.items():
        single = value.reshape(1)
        if kinds[name] != FLOAT:
            single = single.op("Cast", to=kinds[name])
        single.named(name)
    return [make_tensor_value_info(name, kinds[name], [1]) for name in outputs]


def _first_best(scores: Value, count: int) -> tuple[Value, Value]:
    """The place of the first of the highest scores, and that score."""
    best = scores.op("ReduceMax")  # Over all axes, which is the only kind that ncnn's converter takes.
    is_lower = (best - scores).is_positive()
    return (is_lower * count + np.arange(count)[None]).op("ReduceMin"), best


def _judge(scores: Value, blank: Value, several: Value | int, record: ModelRecord) -> dict[str, Value]:
    """The graph of `classifying.judging.judge`. Flags are 1 or 0."""
    labels, classes = len(record.labels), len(record.classes)
    best_place, best_score = _first_best(scores, classes)
    is_best = 1 - (best_place - np.arange(classes)[None]).abs().clip()
    margin = (best_score - scores + is_best * FAR).op("ReduceMin")
    class_index, best_label_score = best_place, best_score
    if record.rubbish_class:
        class_index, best_label_score = _first_best(scores.part(1, 0, labels), labels)
    chances = (scores / record.calibration.temperature).op("Softmax", axis=1)
    confidence = chances.part(1, 0, labels).op("ReduceMax")

    least_margin = record.calibration.default_margin
    is_rubbish = (best_score - best_label_score + several).is_positive()
    is_close = ((least_margin or 0) - margin).is_positive()
    reject = _reject_code(blank, is_rubbish, is_close)
    outputs = {"class_index": class_index, "confidence": confidence, "margin": margin, "reject": reject}
    if least_margin is None:
        return outputs | {"reject": reject * 0}
    is_one_character = (1 - blank - several).relu()
    return outputs | {"confidence": confidence * is_one_character, "margin": margin * is_one_character}


def join(frontend: onnx.ModelProto, network: onnx.ModelProto, record: ModelRecord) -> onnx.ModelProto:
    builder = Builder("rule")
    findings = frontend.graph.output[1:]  # `blank`, and in most front ends `several`
    builder.include(frontend, "frontend")
    builder.include(onnx.version_converter.convert_version(network, OPSET), "network")
    blank, *several = (builder[each.name].op("Cast", to=FLOAT).reshape(1, 1) for each in findings)
    verdict = give(OUTPUTS, **_judge(builder["scores"], blank, several[0] if several else 0, record))
    scores = make_tensor_value_info("scores", FLOAT, [1, len(record.classes)])
    return builder.model(record.name, frontend.graph.input, [scores, *verdict], frontend.graph.output)
