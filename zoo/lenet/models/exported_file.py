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
from lenet.models.names import WEIGHTS, shipped_models
from lenet.models.picture_frontend import picture_frontend
from lenet.models.record import ImageRecord, ModelRecord, ReaderRecord
from lenet.models.vetting import vet

Ends = dict[str, tuple[int | str | None, ...]]
OLD_FRONTENDS = WEIGHTS / "old-frontends"  # Plain exports of earlier releases were calibrated with these.


def _shipped_frontend(record: ImageRecord) -> bytes | None:
    kind = "lines"
    if isinstance(record, ModelRecord):
        kind = f"{record.framing.size}-{record.framing.box:g}-{record.framing.centre}"
    if (old := OLD_FRONTENDS / f"{record.frontend_version}-{kind}.onnx").exists():
        return old.read_bytes()
    for folder in shipped_models().values():
        if getattr(shipped := read_record(folder), "frontend_kind", None) == record.frontend_kind:
            return read_checked(folder, FRONTEND, shipped)
    return None


def taking_several(frontend: bytes) -> bytes:
    """The same front end, but it never says `several`."""
    model = onnx.load_from_string(frontend)
    del model.graph.output[2:]
    return bytes(model.SerializeToString())


def _borrowed_frontend(record: ImageRecord, path: Path) -> bytes:
    if isinstance(record, ModelRecord) and record.takes_pictures:
        return bytes(picture_frontend(record.framing).SerializeToString())
    if frontend := _shipped_frontend(record):
        return taking_several(frontend) if getattr(record, "takes_several", False) else frontend
    raise ModelError(
        f"{path} needs a front end of version {record.frontend_version} that this release does not ship; "
        "give its model folder, or upgrade lenet-zoo"
    )


def open_exported(path: Path, kind: type[R], content: bytes | None = None) -> Model[R]:
    """A plain network has no front end of its own, and borrows the shipped one of its framing and version."""
    try:
        content = content or read_limited(path)
        vet(content, path)
        graph = onnx.load_from_string(content)
        record = read_stamp(graph, path).as_a(kind)
        if graph.graph.input[0].name == "ink":
            for end in (*graph.graph.input, *graph.graph.output):
                set_shape(end, "N")  # It may have been exported with --batch.
            return Model(record, graph.SerializeToString(), _borrowed_frontend(record, path), path)
        frontend, network = part(graph, record)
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


def _between(extractor: onnx.utils.Extractor, inputs: Ends, outputs: Ends) -> onnx.ModelProto:
    model = extractor.extract_model(list(inputs), list(outputs))
    del model.graph.value_info[:]
    for end in (*model.graph.input, *model.graph.output):
        end.type.CopyFrom(
            onnx.helper.make_tensor_type_proto(end.type.tensor_type.elem_type, (inputs | outputs)[end.name])
        )
    return model


def part(joined: onnx.ModelProto, record: ImageRecord) -> tuple[onnx.ModelProto, onnx.ModelProto]:
    """The front end and the network, with the shapes free again that --size and the joining fixed."""
    extractor, classes = onnx.utils.Extractor(joined), len(record.classes)
    if isinstance(record, ReaderRecord):
        finder = _between(extractor, {"grey": (1, 1, "H", "W")}, {"maps": (1, None, None, None)})
        strip = "N", *record.input_shape[:2], "W"
        return finder, _between(extractor, {"ink": strip}, {"scores": ("N", classes, "T")})
    shape = record.as_a(ModelRecord).input_shape
    findings: Ends = {
        each.name: (1,) for each in joined.graph.value_info if each.name in ("blank", "several")
    }
    frontend = _between(extractor, {"image": ("H", "W", 4)}, {"ink": (1, *shape), **findings})
    return frontend, _between(extractor, {"ink": ("N", *shape)}, {"scores": ("N", classes)})
