"""Opens an exported file as a model."""

from collections.abc import Callable
from pathlib import Path

import onnx
import onnx.compose
import onnx.parser
import onnx.utils
import onnx.version_converter
from google.protobuf.message import DecodeError

from lenet.errors import ModelError
from lenet.models.folder import FRONTEND, read_checked, read_limited, read_record, require_self_contained
from lenet.models.metadata import read_stamp
from lenet.models.model import Model, R
from lenet.models.names import shipped_models
from lenet.models.record import ModelRecord, ReaderRecord, Record


def _shipped_frontend(record: ModelRecord | ReaderRecord, path: Path) -> bytes:
    for folder in shipped_models().values():
        # All readers share the line finder, and none has a framing.
        if getattr(shipped := read_record(folder), "framing", None) == getattr(record, "framing", None):
            return read_checked(folder, FRONTEND, shipped)
    raise ModelError(f"no shipped front end frames images as {path} needs; give its model folder")


def open_exported(path: Path, of_its_kind: Callable[[Record], R]) -> Model[R]:
    """A plain network has no front end of its own, and borrows the shipped one of the same framing."""
    try:
        content = read_limited(path)
        require_self_contained(content, path)
        graph = onnx.load_from_string(content)
        record = of_its_kind(read_stamp(graph, path))
        if graph.graph.input[0].name == "ink":
            for end in (*graph.graph.input, *graph.graph.output):
                set_shape(end, "N")  # It may have been exported with --batch.
            return Model(record, graph.SerializeToString(), _shipped_frontend(record, path), path)
        frontend, network = part(graph)
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from error
    except DecodeError as error:
        raise ModelError(f"{path} is not an ONNX file, or it is damaged") from error
    except (ValueError, LookupError) as error:
        raise ModelError(f"the model file {path} is damaged: {error}") from error
    return Model(record, network.SerializeToString(), frontend.SerializeToString(), path)


def set_shape(value: onnx.ValueInfoProto, *leading: int | str) -> None:
    for dimension, size in zip(value.type.tensor_type.shape.dim, leading, strict=False):
        setattr(dimension, "dim_value" if isinstance(size, int) else "dim_param", size)


def part(joined: onnx.ModelProto) -> tuple[onnx.ModelProto, onnx.ModelProto]:
    """The front end, and the network with a free batch size."""
    extractor = onnx.utils.Extractor(joined)
    frontend = extractor.extract_model(["image"], ["ink", "blank"])
    network = extractor.extract_model(["ink"], ["scores"])
    del frontend.graph.value_info[:], network.graph.value_info[:]
    for end in (*network.graph.input, *network.graph.output):
        set_shape(end, "N")
    set_shape(frontend.graph.input[0], "H", "W")  # It may have been exported with --size.
    return frontend, network
