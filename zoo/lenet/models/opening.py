"""Opens a model by name, folder, exported file or place on the Hub."""

import logging
import os
from functools import cache
from pathlib import Path

from lenet.errors import UsageError
from lenet.models.folder import CONFIG, FRONTEND, HELPERS, NETWORK, read_checked, read_folder, read_record
from lenet.models.model import Model, ModelName, R
from lenet.models.names import ALIASES, HUB_PREFIX, nearest, shipped_models
from lenet.models.record import ImageRecord, ModelRecord, ReaderRecord, Record


@cache  # A command may look a name up several times.
def _warn_of_namesake(name: str) -> None:
    logging.getLogger("lenet").warning(f"'{name}' is the shipped model; for the folder here, write ./{name}")


def locate(name: ModelName) -> Path:
    """A shipped name wins over a path, since a user's folder called `digits` most likely holds images."""
    shipped = shipped_models()
    if isinstance(name, str) and (folder := shipped.get(ALIASES.get(name, name))):
        if os.path.isfile(Path(name, CONFIG)) and Path(name).resolve() != folder.resolve():
            _warn_of_namesake(name)
        return folder
    text = os.fspath(name)
    if text.startswith(HUB_PREFIX):
        from lenet.models.hub.download import download  # Imports the Hub's client, which is slow.

        return download(text)
    if os.path.exists(text):  # Path.exists would raise on an overlong name.
        return Path(text)
    if not isinstance(name, str) or os.sep in text or text.endswith(".onnx"):
        raise UsageError(f"there is no model folder or file at {text}")
    raise UsageError(f"unknown model '{text}'; the nearest names are {nearest(text, [*shipped, *ALIASES])}")


def open_as(name: ModelName, kind: type[R]) -> Model[R]:
    path = locate(name)
    if not path.is_dir():
        from lenet.models.exported_file import open_exported  # Imports onnx, which is slow.

        return open_exported(path, kind)
    record = read_record(path).as_a(kind)
    network, frontend = (read_checked(path, name, record) for name in (NETWORK, FRONTEND))
    helpers = {name: read_checked(path, name, record) for name in HELPERS if name in record.sha256}
    return Model(record, network, frontend, path, helpers)


def open_model(name: ModelName | Model[ModelRecord]) -> Model[ModelRecord]:
    return name if isinstance(name, Model) else open_as(name, ModelRecord)


def open_reader(name: ModelName) -> Model[ReaderRecord]:
    return open_as(name, ReaderRecord)


def read_binaries(path: Path) -> tuple[Record, dict[str, bytes]]:
    """Of a folder, each checked against its hash; or of an exported file, which holds no PyTorch weights."""
    if not path.is_dir():
        model = open_as(path, ImageRecord)
        return model.record, {NETWORK: model.network, FRONTEND: model.frontend}
    return read_folder(path)
