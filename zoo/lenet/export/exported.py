"""Writes a model as one ONNX file."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import onnx

from lenet.classifying.sessions import open_sessions
from lenet.errors import ModelError, UsageError
from lenet.export import one_file, one_file_reader
from lenet.export.fixed_size import with_grid_sampling
from lenet.export.functions import with_functions
from lenet.export.portable import OPSET
from lenet.export.quantising import quantise
from lenet.inference.rejection import least_margin
from lenet.models.exported_file import set_shape
from lenet.models.folder import NETWORK, read_checked, read_record
from lenet.models.metadata import stamp
from lenet.models.model import Model
from lenet.models.opening import open_as
from lenet.models.record import ImageRecord, ModelRecord, ReaderRecord, Record
from lenet.reading.pipeline import Pipeline

MAX_BATCH, MAX_SIDE = 65_536, 8192
Size = tuple[int, int] | None


class Options(NamedTuple):
    """Those of `export_onnx`."""

    image_input: bool = False
    max_error: float | None = None
    margin: float | None = None
    reject: bool = True
    int8: bool = False
    functions: bool = False
    batch: int | None = None
    size: Size = None


def _check(options: Options) -> None:
    image_input, max_error, margin, reject, int8, functions, batch, size = options
    has_rule = max_error is not None or margin is not None or not reject
    refusals = {
        "only an image-input export holds a reject rule": has_rule and not image_input,
        "--size needs --image-input, as the network alone has its data set's size": size and not image_input,
        "--image-input takes one image a call, so it cannot have a larger --batch": image_input
        and batch not in (None, 1),
        "--int8 cannot go with --functions: a runtime finds no integer layer inside a function": int8
        and functions,
        f"the batch must be from 1 to {MAX_BATCH:,}": batch is not None and not 1 <= batch <= MAX_BATCH,
        f"the height and the width must be from 1 to {MAX_SIDE:,}": size
        and not 1 <= min(size) <= max(size) <= MAX_SIDE,
    }
    for reason, applies in refusals.items():
        if applies:
            raise UsageError(reason)


def _network_of(source: Path) -> tuple[Record, bytes]:
    if source.is_dir():
        return (record := read_record(source)), read_checked(source, NETWORK, record)
    model = open_as(source, ImageRecord)
    return model.record, model.network


def _quantised(network: onnx.ModelProto, record: Record, source: Path) -> onnx.ModelProto:
    if not record.activation_ranges:
        raise UsageError(
            f"--int8 needs the activation ranges that {source} lacks; give the model's own folder"
        )
    try:
        return quantise(network, record.activation_ranges, keep_sums=record.takes_pictures)
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(
            f"the model {source} is damaged: its activation ranges do not fit its network"
        ) from error


def require_joinable(model: Model[ImageRecord]) -> None:
    """Also refuses a graph that would not run."""
    if not isinstance(model.record, ReaderRecord):
        open_sessions(model.as_a(ModelRecord))
    elif model.record.method == "sweep":
        Pipeline.of(model.as_a(ReaderRecord))
    else:
        raise UsageError(
            f"{model.record.name} cuts its lines in Python, so it has no image-input file; take `numbers`"
        )


def joined(
    record: ImageRecord, frontend: onnx.ModelProto, network: onnx.ModelProto, size: Size = None
) -> onnx.ModelProto:
    """One graph from pixels to the verdict of the record's default rule."""
    if isinstance(record, ReaderRecord):
        graph = one_file_reader.join(frontend, network, record)
    else:
        frontend = with_grid_sampling(frontend) if size else frontend
        graph = one_file.join(frontend, network, record.as_a(ModelRecord))
    set_shape(graph.graph.input[0], *size or ())
    return graph


def exported(source: Path, options: Options) -> bytes:
    _check(options)
    image_input, max_error, margin, reject, int8, functions, batch, size = options
    record, network = _network_of(source)
    if image_input or isinstance(record, ModelRecord):
        require_joinable(opened := open_as(source, ImageRecord))
    graph = onnx.load_from_string(network)
    if graph.functions:
        raise UsageError(f"{source} was exported with --functions; export from its model folder")
    if not image_input and graph.opset_import[0].version != OPSET:
        raise UsageError(f"{source} is an image-input file; export the plain network from its model folder")

    if int8:
        graph = _quantised(graph, record, source)
    if image_input:
        if max_error is not None and isinstance(record, ReaderRecord):
            logging.getLogger("lenet").warning(
                "the maximum error was calibrated for `lenet read`, so this file does not promise it"
            )
        least = least_margin(opened.record.calibration, max_error, margin, reject)
        record = replace(opened.record, calibration=replace(opened.record.calibration, default_margin=least))
        graph = joined(record, onnx.load_from_string(opened.frontend), graph, size)
    elif batch:
        for end in (*graph.graph.input, *graph.graph.output):
            set_shape(end, batch)
    if functions:
        graph = with_functions(graph, record)
    return stamp(graph, record).SerializeToString()
