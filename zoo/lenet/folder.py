"""Writes model folders."""

import shutil
from dataclasses import replace
from pathlib import Path

from lenet.errors import LenetError, UsageError
from lenet.files import sha256, temporary_beside, write_atomically
from lenet.hub.card import render_card
from lenet.model import CARD, CONFIG
from lenet.record import Record


def require_free(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and next(folder.iterdir(), None) is None):
        raise UsageError(f"{folder} already exists; remove it or choose another folder")


def record_files(record: Record) -> dict[str, bytes]:
    return {CONFIG: record.to_json().encode(), CARD: render_card(record).encode()}


def model_files(record: Record, binaries: dict[str, bytes]) -> dict[str, bytes]:
    hashes = {name: sha256(content) for name, content in binaries.items()}
    return binaries | record_files(replace(record, sha256=hashes))


def write_folder(folder: Path, files: dict[str, bytes]) -> None:
    """The folder appears whole or not at all, and never replaces anything."""
    require_free(folder)
    temporary = temporary_beside(folder.resolve())
    try:
        for name, content in files.items():
            write_atomically(temporary / name, content)
        temporary.rename(folder.resolve())
    except OSError as error:
        raise LenetError(f"cannot write {folder}: {error.strerror}") from error
    finally:
        shutil.rmtree(temporary, ignore_errors=True)
