"""Writes a model as one ONNX file, and opens such a file as a model."""

import os
from dataclasses import replace
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError

from lenet.errors import ModelError, UsageError
from lenet.export import one_file
from lenet.export.metadata import read_stamp, stamp
from lenet.export.portable import OPSET
from lenet.files import write_atomically
from lenet.inference.rejection import least_margin
from lenet.inference.runtime import open_sessions
from lenet.model import (
    FOLDER_FILES,
    FRONTEND,
    NETWORK,
    TORCH_WEIGHTS,
    Model,
    ModelName,
    locate,
    open_model,
    read_checked,
    read_limited,
    read_record,
    require_self_contained,
)
from lenet.names import shipped_models
from lenet.record import ModelRecord, NetworkRecord, reading_characters


def export_onnx(
    model: ModelName,
    output: str | os.PathLike[str],
    *,
    image_input: bool = False,
    max_error: float | None = None,
    margin: float | None = None,
    reject: bool = True,
) -> Path:
    """Write the network alone or, with `image_input`, joined to its front end and its reject rule."""
    source, output = locate(model), Path(output)
    if not image_input and (max_error is not None or margin is not None or not reject):
        raise UsageError("only an image-input export holds a reject rule")
    target = Path(os.path.realpath(output))
    in_a_folder = target.name in FOLDER_FILES and os.path.exists(target.parent / TORCH_WEIGHTS)
    if in_a_folder or target == source.resolve():
        raise UsageError(f"{output} is part of a model; write to another file")
    if source.is_dir() and not image_input and isinstance(bare := read_record(source), NetworkRecord):
        write_atomically(output, read_checked(source, NETWORK, bare))
        return output
    opened = open_model(source)
    open_sessions(opened)  # Refuses a graph that would not run.
    graph, record = onnx.load_from_string(opened.network), opened.record
    if image_input:
        chosen = least_margin(record.calibration, max_error, margin, reject)
        record = replace(record, calibration=replace(record.calibration, default_margin=chosen))
        graph = one_file.join(onnx.load_from_string(opened.frontend), graph, record)
    elif graph.opset_import[0].version != OPSET:
        raise UsageError(
            f"{opened.path} is an image-input file; export the plain network from its model folder"
        )
    write_atomically(output, stamp(graph, record).SerializeToString())
    return output


def _shipped_frontend(record: ModelRecord, path: Path) -> bytes:
    for folder in shipped_models().values():
        if (shipped := reading_characters(read_record(folder))).framing == record.framing:
            return read_checked(folder, FRONTEND, shipped)
    raise ModelError(f"no shipped front end frames images as {path} needs; give its model folder")


def open_exported(path: Path) -> Model:
    """A plain network has no front end of its own, and borrows the shipped one of the same framing."""
    try:
        content = read_limited(path)
        require_self_contained(content, path)
        graph = onnx.load_from_string(content)
        record = reading_characters(read_stamp(graph, path))
        if graph.graph.input[0].name == "ink":
            return Model(record, content, _shipped_frontend(record, path), path)
        frontend, network = one_file.part(graph)
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from error
    except DecodeError as error:
        raise ModelError(f"{path} is not an ONNX file, or it is damaged") from error
    except (ValueError, LookupError) as error:
        raise ModelError(f"the model file {path} is damaged: {error}") from error
    return Model(record, network.SerializeToString(), frontend.SerializeToString(), path)
