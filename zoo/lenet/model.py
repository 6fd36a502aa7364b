"""Opens a model by name, folder or exported file."""

import json
import logging
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

from lenet.errors import ModelError, UsageError
from lenet.files import sha256
from lenet.names import ALIASES, nearest, shipped_networks
from lenet.record import (
    FINETUNE,
    ModelRecord,
    ReaderRecord,
    Record,
    reading_characters,
    reading_lines,
    record_from,
)

CONFIG, CARD = "config.json", "README.md"
NETWORK, FRONTEND, TORCH_WEIGHTS = "model.onnx", "frontend.onnx", "model.safetensors"
BINARIES = (NETWORK, FRONTEND, TORCH_WEIGHTS)
FOLDER_FILES = (CONFIG, CARD, *BINARIES)
MAX_FILE_BYTES = 50_000_000
HUB_PREFIX = "hf://"

ModelName = str | os.PathLike[str]
R = TypeVar("R", bound=ModelRecord | ReaderRecord, covariant=True)


@dataclass(frozen=True)
class Model(Generic[R]):
    """All that inference needs, in memory."""

    record: R
    network: bytes
    frontend: bytes
    path: Path  # its folder or exported file


@cache  # A command may look a name up several times.
def _warn_of_namesake(name: str) -> None:
    logging.getLogger("lenet").warning(f"'{name}' is the shipped model; for the folder here, write ./{name}")


def locate(name: ModelName) -> Path:
    """A shipped name wins over a path, since a user's folder called `digits` most likely holds images."""
    shipped = shipped_networks()
    if isinstance(name, str) and (folder := shipped.get(ALIASES.get(name, name))):
        if os.path.isfile(Path(name, CONFIG)) and Path(name).resolve() != folder.resolve():
            _warn_of_namesake(name)
        return folder
    text = os.fspath(name)
    if text.startswith(HUB_PREFIX):
        from lenet.hub.download import download  # Imports the Hub's client, which is slow.

        return download(text)
    if os.path.exists(text):  # Path.exists would raise on an overlong name.
        return Path(text)
    if not isinstance(name, str) or os.sep in text or text.endswith(".onnx"):
        raise UsageError(f"there is no model folder or file at {text}")
    raise UsageError(f"unknown model '{text}'; the nearest names are {nearest(text, [*shipped, *ALIASES])}")


def _damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(f"the model folder {folder} is damaged: {cause}")


def too_large(name: object) -> ModelError:
    return ModelError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB for a model's file")


def read_limited(path: Path) -> bytes:
    if os.path.exists(path) and not path.is_file():  # A pipe or a device might never end.
        raise ModelError(f"{path} is not a plain file")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise too_large(path)
    return path.read_bytes()


def require_self_contained(graph: bytes, origin: object) -> None:
    """onnxruntime would read a tensor's external data from any file that the graph names."""
    if b"location" in graph:  # The key of that name. Few graphs hold it, and importing onnx is slow.
        from lenet.export.vetting import vet

        vet(graph, origin)


def _read(folder: Path, name: str) -> bytes:
    # The Hub's cache and some installers keep all the files elsewhere, together, and link to each.
    homes = {os.path.realpath(folder), os.path.dirname(os.path.realpath(folder / CONFIG))}
    if os.path.dirname(os.path.realpath(folder / name)) not in homes:
        raise _damaged(folder, f"{name} is a link that leads out of the folder")
    try:
        return read_limited(folder / name)
    except OSError as error:
        raise _damaged(folder, f"cannot read {name} ({error.strerror})") from error


def read_record(folder: Path) -> Record:
    if not any(os.path.exists(folder / name) for name in (CONFIG, NETWORK)):
        raise ModelError(f"{folder} is not a model folder: it has no {CONFIG}")
    try:
        record = record_from(json.loads(_read(folder, CONFIG)), folder / CONFIG)
    except (ValueError, RecursionError, OverflowError) as error:
        raise _damaged(folder, f"{CONFIG} is not valid ({error})") from error
    if foreign := [name for name in record.sha256 if os.path.basename(name) != name or "\\" in name]:
        raise _damaged(folder, f"{CONFIG} names the file {foreign[0]}, which is not in the folder")
    return record


def read_checked(folder: Path, name: str, record: Record) -> bytes:
    if not record.has_weights:
        raise UsageError(f"{record.name} has no weights; `lenet train {record.training.recipe}` makes them")
    if name == TORCH_WEIGHTS and name not in record.sha256:
        raise ModelError(f"{folder} holds no PyTorch weights, as it was made from an exported file")
    content = _read(folder, name)
    if content.startswith(b"version https://git-lfs"):
        raise _damaged(folder, f"{name} is a Git LFS pointer; run `git lfs pull` there")
    if sha256(content) != record.sha256.get(name):
        raise _damaged(folder, f"{name} does not match its SHA-256 in {CONFIG}")
    if name != TORCH_WEIGHTS:
        require_self_contained(content, folder / name)
    return content


def open_as(name: ModelName, of_its_kind: Callable[[Record], R]) -> Model[R]:
    path = locate(name)
    if not path.is_dir():
        from lenet.export.opening import open_exported  # Imports onnx, which is slow.

        return open_exported(path, of_its_kind)
    record = of_its_kind(read_record(path))
    return Model(record, read_checked(path, NETWORK, record), read_checked(path, FRONTEND, record), path)


def open_model(name: ModelName) -> Model[ModelRecord]:
    return open_as(name, reading_characters)


def open_reader(name: ModelName) -> Model[ReaderRecord]:
    return open_as(name, reading_lines)


def warn_if_training_files_unknown(model: Model[ModelRecord]) -> None:
    if model.record.training.recipe == FINETUNE and not model.record.training_files:
        logging.getLogger("lenet").warning(
            f"{model.path} does not record the images that it was trained on, so none can be left out"
        )
