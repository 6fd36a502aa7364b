"""The model record inside an ONNX file, a JSON value per key, so that the file stands alone."""

import dataclasses
import json

import onnx

from lenet.models.record import FORMAT_VERSION, ModelRecord, ReaderRecord, Record, parse_json, record_from

# Only a model folder holds these.
FOLDER_ONLY = ("results", "notes", "activation_ranges", "training_files", "sha256")
INPUTS = {
    "ink": "ink: float32 [N, {shape}], {levels}",
    "image": "image: uint8 [H, W, 4], RGBA, upright",
}


def stamp(graph: onnx.ModelProto, record: Record) -> onnx.ModelProto:
    fields = {key: value for key, value in record.to_fields().items() if key not in FOLDER_ONLY}
    fields["format_version"] = FORMAT_VERSION
    fields["input"] = INPUTS[graph.graph.input[0].name].format(
        shape=record.input_axes, levels=record.input_levels
    )
    onnx.helper.set_model_props(
        graph, {key: json.dumps(value, separators=(",", ":")) for key, value in sorted(fields.items())}
    )
    graph.doc_string = record.description
    return graph


def read_stamp(graph: onnx.ModelProto, origin: object) -> Record:
    """Raises ValueError where the metadata is damaged."""
    ours = {
        "format_version",
        *(each.name for kind in (ModelRecord, ReaderRecord) for each in dataclasses.fields(kind)),
    }
    properties = {entry.key: entry.value for entry in graph.metadata_props if entry.key in ours}
    fields = {key: parse_json(value) for key, value in properties.items() if "format_version" in properties}
    return record_from(fields, origin)
