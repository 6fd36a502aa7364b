"""Atomic writes, hashes and the user's cache."""

import hashlib
import os
import shutil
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


def link_or_copy(source: str | Path, target: str | Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # Some file systems have no hard links.
        shutil.copy2(source, target)


def exchange(first: Path, second: Path) -> None:
    """Swap two folders, in one step where the system can: Linux and macOS, on most local file systems."""
    import ctypes

    here, swap = -100, 2  # AT_FDCWD; RENAME_EXCHANGE and RENAME_SWAP
    library, paths = ctypes.CDLL(None) if os.name == "posix" else None, (bytes(first), bytes(second))
    if (
        hasattr(library, "renameat2")
        and library
        and library.renameat2(here, paths[0], here, paths[1], swap) == 0
    ):
        return
    if hasattr(library, "renamex_np") and library and library.renamex_np(*paths, swap) == 0:
        return
    # A kill between these steps leaves the old folder whole, under a name that the user will notice.
    aside = second.with_name(f"{second.name}.{os.urandom(3).hex()}.old")
    second.rename(aside)
    try:
        first.rename(second)
    except BaseException:
        aside.rename(second)
        raise
    aside.rename(first)
