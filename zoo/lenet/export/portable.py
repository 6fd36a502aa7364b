"""Makes an exported graph fit old runtimes, and clears what it says about the machine that made it."""

import onnx
import onnx.version_converter

OPSET, IR_VERSION = 13, 7


def strip_provenance(model: onnx.ModelProto) -> onnx.ModelProto:
    """The exporter attaches stack traces, with their source paths, to everything."""
    graph = model.graph
    del graph.value_info[:]
    for part in (model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    for node in graph.node:
        node.ClearField("name")
    model.producer_name, model.producer_version = "lenet-zoo", ""
    standard = [opset for opset in model.opset_import if opset.domain == ""]
    del model.opset_import[:]
    model.opset_import.extend(standard)
    return model


def _drop_attribute(model: onnx.ModelProto, name: str) -> None:
    for node in model.graph.node:
        for attribute in [attribute for attribute in node.attribute if attribute.name == name]:
            node.attribute.remove(attribute)


def to_opset_13(model: onnx.ModelProto) -> onnx.ModelProto:
    _drop_attribute(model, "allowzero")  # It only matters for shapes that hold a zero.
    converted = onnx.version_converter.convert_version(model, OPSET)
    _drop_attribute(converted, "num_outputs")  # An older Split counts its outputs.
    converted.ir_version = IR_VERSION
    del converted.graph.value_info[:]
    onnx.checker.check_model(converted, full_check=True)
    return converted
