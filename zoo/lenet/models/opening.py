"""Opens a model by name, folder, exported file or place on the Hub."""

import logging
import os
from functools import cache
from pathlib import Path

from lenet.errors import UsageError
from lenet.models.folder import CONFIG, FRONTEND, NETWORK, read_checked, read_folder, read_record
from lenet.models.model import Model, ModelName, R
from lenet.models.names import (
    ALIASES,
    DEFAULT_MODEL,
    EARLIER_DEFAULT_MODEL,
    HUB_PREFIX,
    nearest,
    shipped_models,
)
from lenet.models.record import (
    ImageRecord,
    ModelRecord,
    ReaderRecord,
    Record,
)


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


def able_to_promise(name: ModelName, max_error: float | None) -> ModelName:
    """`digits` keeps every maximum error that it ever took, by going back to the model that it named then."""
    if name != DEFAULT_MODEL or max_error is None:
        return name
    tightest, earlier = (
        read_record(locate(each)).as_a(ModelRecord).calibration.tightest_limit
        for each in (name, EARLIER_DEFAULT_MODEL)
    )
    if not earlier <= max_error < tightest:
        return name
    logging.getLogger("lenet").warning(
        f"using {EARLIER_DEFAULT_MODEL}, since {ALIASES[DEFAULT_MODEL]} promises no less than "
        f"{tightest:.2%}; it may read 17 as 7"
    )
    return EARLIER_DEFAULT_MODEL


def open_as(name: ModelName, kind: type[R]) -> Model[R]:
    path = locate(name)
    if not path.is_dir():
        from lenet.models.exported_file import open_exported  # Imports onnx, which is slow.

        return open_exported(path, kind)
    record = read_record(path).as_a(kind)
    return Model(record, read_checked(path, NETWORK, record), read_checked(path, FRONTEND, record), path)


def open_model(name: ModelName) -> Model[ModelRecord]:
    return open_as(name, ModelRecord)


def open_reader(name: ModelName) -> Model[ReaderRecord]:
    return open_as(name, ReaderRecord)


def read_binaries(path: Path) -> tuple[Record, dict[str, bytes]]:
    """Of a folder, each checked against its hash; or of an exported file, which holds no PyTorch weights."""
    if not path.is_dir():
        model = open_as(path, ImageRecord)
        return model.record, {NETWORK: model.network, FRONTEND: model.frontend}
    return read_folder(path)
