"""Reads a model folder's files, and checks them."""

import os
from pathlib import Path

from lenet.errors import ModelError, UsageError
from lenet.files import sha256
from lenet.models.names import WEIGHTS
from lenet.models.record import Record, parse_json, record_from

CONFIG, CARD = "config.json", "README.md"
NETWORK, FRONTEND, TORCH_WEIGHTS = "model.onnx", "frontend.onnx", "model.safetensors"
# The weights that `read --one` and `table` use beside a reader's. Without them, it takes the shipped ones.
FIELD_LOCATOR = "field-locator.json"
HELPERS = (FIELD_LOCATOR, "lone-digits.onnx")  # Stored folders list the second, which nothing runs.
LITERT_FILE = "model.int8.tflite"
BINARIES = (NETWORK, FRONTEND, TORCH_WEIGHTS, *HELPERS, LITERT_FILE)
ONE_FILE = "model.image-input.onnx"  # It is made from the others and never read, so it has no hash.
FOLDER_FILES = (CONFIG, CARD, *BINARIES, ONE_FILE)
MAX_FILE_BYTES = 50_000_000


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


def _is_at_home(folder: Path, name: str) -> bool:
    """Some installers keep all the files elsewhere, together, and link to each. So does the Hub's cache,
    which also has one store for the files that its repositories share."""
    real, place = Path(os.path.realpath(folder)), Path(os.path.realpath(folder / name))
    homes = [real, Path(os.path.realpath(folder / CONFIG)).parent]
    if real.parent.name == "snapshots":
        homes += [real.parent.parent / "blobs", real.parent.parent.parent / "blobs" / place.parent.name]
    return place.parent in homes


def _read(folder: Path, name: str) -> bytes:
    if not _is_at_home(folder, name):
        raise _damaged(folder, f"{name} is a link that leads out of the folder")
    try:
        return read_limited(folder / name)
    except OSError as error:
        raise _damaged(folder, f"cannot read {name} ({error.strerror})") from error


def read_record(folder: Path) -> Record:
    if not any(os.path.exists(folder / name) for name in (CONFIG, NETWORK)):
        raise ModelError(f"{folder} is not a model folder: it has no {CONFIG}")
    try:
        record = record_from(parse_json(_read(folder, CONFIG)), folder / CONFIG)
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
    if name.endswith(".onnx") and folder.parent != WEIGHTS:
        from lenet.models.vetting import vet  # Imports onnx, which is slow. The tests vet the shipped graphs.

        vet(content, folder / name)
    return content


def read_folder(folder: Path) -> tuple[Record, dict[str, bytes]]:
    """The record, and each binary file checked against its hash."""
    record = read_record(folder)
    names = [name for name in BINARIES if name in record.sha256 or name == NETWORK]
    return record, {name: read_checked(folder, name, record) for name in names}
