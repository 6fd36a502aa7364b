"""Opens an exported file as a model."""

from pathlib import Path

import onnx
import onnx.compose
import onnx.parser
import onnx.utils
import onnx.version_converter
from google.protobuf.message import DecodeError

from lenet.errors import ModelError
from lenet.models.folder import FRONTEND, read_checked, read_limited, read_record
from lenet.models.metadata import read_stamp
from lenet.models.model import Model, R
from lenet.models.names import shipped_models
from lenet.models.record import ImageRecord
from lenet.models.vetting import vet


def _shipped_frontend(record: ImageRecord, path: Path) -> bytes:
    # A shipped model's own comes first, since it was calibrated with that one.
    for folder in sorted(shipped_models().values(), key=lambda folder: folder.name != record.name):
        if getattr(shipped := read_record(folder), "frontend_kind", None) == record.frontend_kind:
            return read_checked(folder, FRONTEND, shipped)
    raise ModelError(
        f"{path} needs a front end of version {record.frontend_version} that this release does not ship; "
        "give its model folder, or upgrade lenet-zoo"
    )


def open_exported(path: Path, kind: type[R]) -> Model[R]:
    """A plain network has no front end of its own, and borrows the shipped one of its framing and version."""
    try:
        content = read_limited(path)
        vet(content, path)
        graph = onnx.load_from_string(content)
        record = read_stamp(graph, path).as_a(kind)
        if graph.graph.input[0].name == "ink":
            for end in (*graph.graph.input, *graph.graph.output):
                set_shape(end, "N")  # It may have been exported with --batch.
            return Model(record, graph.SerializeToString(), _shipped_frontend(record, path), path)
        frontend, network = part(graph)
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from error
    except DecodeError as error:
        raise ModelError(f"{path} is not an ONNX file, or it is damaged") from error
    except (ValueError, LookupError, RecursionError) as error:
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
