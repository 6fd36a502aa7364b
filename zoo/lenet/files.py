"""Atomic writes, hashes and the user's cache."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from lenet.errors import LenetError


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lenet"


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def temporary_beside(path: Path) -> Path:
    """A fresh name on the same file system, so that renaming it to `path` is atomic."""
    return path.absolute().parent / f".lenet-{os.urandom(6).hex()}.tmp"


@contextmanager
def atomic_writer(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that replaces `path` only once it is whole."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise LenetError(f"cannot write {path}: it is a folder, a pipe or a device")
    target = Path(os.path.realpath(path))  # Write through a link, and keep the link.
    temporary = temporary_beside(target)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise LenetError(f"cannot write {path}: {error.strerror or error}") from error


def write_atomically(path: Path, content: bytes) -> None:
    with atomic_writer(path) as file:
        file.write(content)
