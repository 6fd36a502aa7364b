"""Opens a model by name, folder or exported file."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from lenet.errors import ModelError, UsageError
from lenet.files import sha256
from lenet.names import ALIASES, nearest, shipped_networks
from lenet.record import ModelRecord, Record, reading_characters, record_from

CONFIG, CARD = "config.json", "README.md"
NETWORK, FRONTEND, TORCH_WEIGHTS = "model.onnx", "frontend.onnx", "model.safetensors"
FOLDER_FILES = (CONFIG, CARD, NETWORK, FRONTEND, TORCH_WEIGHTS)

ModelName = str | os.PathLike[str]


@dataclass(frozen=True)
class Model:
    """All that inference needs, in memory."""

    record: ModelRecord
    network: bytes
    frontend: bytes
    path: Path  # its folder or exported file


def locate(name: ModelName) -> Path:
    """A shipped name wins over a path, since a user's folder called `digits` most likely holds images."""
    shipped = shipped_networks()
    if isinstance(name, str) and (folder := shipped.get(ALIASES.get(name, name))):
        return folder
    text = os.fspath(name)
    if os.path.exists(text):  # Path.exists would raise on an overlong name.
        return Path(text)
    if text.startswith("hf://"):
        raise UsageError(f"this release cannot download {text}; download its files and give their folder")
    if not isinstance(name, str) or os.sep in text or text.endswith(".onnx"):
        raise UsageError(f"there is no model folder or file at {text}")
    raise UsageError(f"unknown model '{text}'; the nearest names are {nearest(text, [*shipped, *ALIASES])}")


def _damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(f"the model folder {folder} is damaged: {cause}")


def _read(folder: Path, name: str) -> bytes:
    try:
        return (folder / name).read_bytes()
    except OSError as error:
        raise _damaged(folder, f"cannot read {name} ({error.strerror})") from error


def read_record(folder: Path) -> Record:
    if not any(os.path.exists(folder / name) for name in (CONFIG, NETWORK)):
        raise ModelError(f"{folder} is not a model folder: it has no {CONFIG}")
    try:
        return record_from(json.loads(_read(folder, CONFIG)), folder / CONFIG)
    except (ValueError, RecursionError, OverflowError) as error:
        raise _damaged(folder, f"{CONFIG} is not valid ({error})") from error


def read_checked(folder: Path, name: str, record: Record) -> bytes:
    if not record.sha256:
        raise UsageError(f"{record.name} has no weights; `lenet train {record.training.recipe}` makes them")
    content = _read(folder, name)
    if content.startswith(b"version https://git-lfs"):
        raise _damaged(folder, f"{name} is a Git LFS pointer; run `git lfs pull` there")
    if sha256(content) != record.sha256.get(name):
        raise _damaged(folder, f"{name} does not match its SHA-256 in {CONFIG}")
    return content


def open_model(name: ModelName) -> Model:
    path = locate(name)
    if not path.is_dir():
        from lenet.export.exported import open_exported  # Imports onnx, which is slow.

        return open_exported(path)
    record = reading_characters(read_record(path))
    return Model(record, read_checked(path, NETWORK, record), read_checked(path, FRONTEND, record), path)
