"""Writes a model as one ONNX file."""

import os
from dataclasses import replace
from pathlib import Path

import onnx

from lenet.classifying.sessions import open_sessions
from lenet.errors import ModelError, UsageError
from lenet.export import one_file
from lenet.export.functions import with_functions
from lenet.export.portable import OPSET
from lenet.export.quantising import quantise
from lenet.files import write_atomically
from lenet.images.formats import SUFFIXES
from lenet.inference.rejection import least_margin
from lenet.models.exported_file import set_shape
from lenet.models.folder import FOLDER_FILES, FRONTEND, NETWORK, TORCH_WEIGHTS, read_checked, read_record
from lenet.models.metadata import stamp
from lenet.models.model import ModelName
from lenet.models.opening import locate, open_as, open_model
from lenet.models.record import ImageRecord, ModelRecord, Record

MAX_BATCH, MAX_SIDE = 65_536, 8192
OTHER_FORMATS = {
    "LiteRT": ".tflite .lite .litertlm",
    "PyTorch": ".pt .pth .pt2 .pte .ptl .torchscript .ckpt .safetensors",
    "Core ML": ".mlmodel .mlpackage .mlmodelc",
    "Keras": ".h5 .hdf5 .keras",
    "TensorRT": ".engine .plan .trt",
    "onnxruntime's own format": ".ort",
    "ncnn": ".param",
    "MNN": ".mnn",
    "OpenVINO": ".xml",
    "Caffe": ".caffemodel",
    "ggml": ".gguf",
    "RKNN": ".rknn",
}


def _check_options(
    image_input: bool,
    has_rule: bool,
    int8: bool,
    functions: bool,
    batch: int | None,
    size: tuple[int, int] | None,
) -> None:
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


def _checked_output(source: Path, given: str | os.PathLike[str]) -> Path:
    output = Path(given)
    if os.path.basename(given) in ("", ".", "..") and not output.is_dir():
        raise UsageError(f"{os.fspath(given)} is a folder's name; give a file's, such as {output / NETWORK}")
    for runtime, suffixes in OTHER_FORMATS.items():
        if output.suffix.lower() in suffixes.split():
            raise UsageError(
                f"{output} would pass for a file of {runtime}, but export writes ONNX; end it in .onnx"
            )
    target = Path(os.path.realpath(output))
    in_a_folder = target.name in FOLDER_FILES and any(
        os.path.exists(target.parent / name) for name in (TORCH_WEIGHTS, FRONTEND)
    )
    if in_a_folder or target == source.resolve():
        raise UsageError(f"{output} is part of a model; write to another file")
    if os.path.exists(target) and target.name.lower().endswith((*SUFFIXES, ".csv", ".tsv")):
        raise UsageError(f"{output} is an image or a table; write to another file")
    return output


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
        return quantise(network, record.activation_ranges)
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(
            f"the model {source} is damaged: its activation ranges do not fit its network"
        ) from error


def export_onnx(
    model: ModelName,
    output: str | os.PathLike[str],
    *,
    image_input: bool = False,
    max_error: float | None = None,
    margin: float | None = None,
    reject: bool = True,
    int8: bool = False,
    functions: bool = False,
    batch: int | None = None,
    size: tuple[int, int] | None = None,
) -> Path:
    """Write the network alone or, with `image_input`, joined to its front end and its reject rule.

    `batch`, and `size` as (height, width), fix the input's shape.
    """
    has_rule = max_error is not None or margin is not None or not reject
    _check_options(image_input, has_rule, int8, functions, batch, size)
    source = locate(model)
    output = _checked_output(source, output)
    record, network = _network_of(source)
    if image_input or isinstance(record, ModelRecord):
        opened = open_model(source)
        open_sessions(opened)  # Refuses a graph that would not run.
    graph = onnx.load_from_string(network)
    if graph.functions:
        raise UsageError(f"{source} was exported with --functions; export from its model folder")
    if not image_input and graph.opset_import[0].version != OPSET:
        raise UsageError(f"{source} is an image-input file; export the plain network from its model folder")

    if int8:
        graph = _quantised(graph, record, source)
    if image_input:
        calibration = opened.record.calibration
        chosen = least_margin(calibration, max_error, margin, reject)
        record = replace(opened.record, calibration=replace(calibration, default_margin=chosen))
        graph = one_file.join(onnx.load_from_string(opened.frontend), graph, record)
        set_shape(graph.graph.input[0], *size or ())
    elif batch:
        for end in (*graph.graph.input, *graph.graph.output):
            set_shape(end, batch)
    if functions:
        graph = with_functions(graph, record)
    write_atomically(output, stamp(graph, record).SerializeToString())
    return output
