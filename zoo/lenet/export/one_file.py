"""Joins the front end, the network and the reject rule into one graph."""

import onnx
import onnx.compose
import onnx.parser
import onnx.utils
import onnx.version_converter

from lenet.inference.rejection import ACCEPTED, AMBIGUOUS, BLANK, NOT_A_CHARACTER
from lenet.models.record import ModelRecord

OPSET, IR_VERSION = 18, 8


def _reject_rule(record: ModelRecord) -> onnx.ModelProto:
    """The graph of `inference.rejection.judge`."""
    least_margin = record.calibration.default_margin
    if least_margin is None:
        verdict = "confidence = Identity (probability) margin = Identity (gap) reject = Identity (accepted)"
    else:
        verdict = f"""
            zero = Constant <value_floats = [0.0]> ()
            confidence = Where (blank, zero, probability)
            margin = Where (blank, zero, gap)
            least_margin = Constant <value_floats = [{least_margin:.9e}]> ()
            is_close = Less (gap, least_margin)
            best_real = ReduceMax <keepdims = 0> (real_scores, class_axis)
            is_rubbish = Less (best_real, first)
            if_blank = Constant <value_ints = [{BLANK}]> ()
            if_rubbish = Constant <value_ints = [{NOT_A_CHARACTER}]> ()
            if_close = Constant <value_ints = [{AMBIGUOUS}]> ()
            by_margin = Where (is_close, if_close, accepted)
            by_class = Where (is_rubbish, if_rubbish, by_margin)
            reject = Where (blank, if_blank, by_class)
        """
    return onnx.parser.parse_model(f"""
        <ir_version: {IR_VERSION}, opset_import: ["": {OPSET}]>
        reject_rule (float[1, {len(record.classes)}] scores, bool[1] blank)
            => (int64[1] class_index, float[1] confidence, float[1] margin, int64[1] reject)
        {{
            accepted = Constant <value_ints = [{ACCEPTED}]> ()
            class_axis = Constant <value_ints = [1]> ()
            start = Constant <value_ints = [0]> ()
            labels = Constant <value_ints = [{len(record.labels)}]> ()
            real_scores = Slice (scores, start, labels, class_axis)
            class_index = ArgMax <axis = 1, keepdims = 0> (real_scores)

            temperature = Constant <value_floats = [{record.calibration.temperature:.9e}]> ()
            tempered = Div (scores, temperature)
            probabilities = Softmax <axis = 1> (tempered)
            real_probabilities = Slice (probabilities, start, labels, class_axis)
            probability = ReduceMax <keepdims = 0> (real_probabilities, class_axis)

            two = Constant <value_ints = [2]> ()
            best_two, their_classes = TopK <axis = 1> (scores, two)
            first = ReduceMax <keepdims = 0> (best_two, class_axis)
            second = ReduceMin <keepdims = 0> (best_two, class_axis)
            gap = Sub (first, second)
            {verdict}
        }}
    """)


def join(frontend: onnx.ModelProto, network: onnx.ModelProto, record: ModelRecord) -> onnx.ModelProto:
    network = onnx.version_converter.convert_version(network, OPSET)
    rule = _reject_rule(record)
    # The parts meet at their inputs and outputs, which already agree by name. All else gets a prefix.
    parts = [
        onnx.compose.add_prefix_graph(part.graph, prefix, rename_inputs=False, rename_outputs=False)
        for part, prefix in ((frontend, "frontend/"), (network, "network/"), (rule, "rule/"))
    ]
    graph = onnx.helper.make_graph(
        [node for part in parts for node in part.node],
        record.name,
        frontend.graph.input,
        [rule.graph.input[0], *rule.graph.output],
        [tensor for part in parts for tensor in part.initializer],
        value_info=frontend.graph.output,
    )
    joined = onnx.helper.make_model(
        graph, ir_version=IR_VERSION, opset_imports=rule.opset_import, producer_name="lenet-zoo"
    )
    onnx.checker.check_model(joined, full_check=True)
    return joined
