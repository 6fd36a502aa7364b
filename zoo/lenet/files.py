"""Atomic writes, hashes and the user's cache."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lenet.errors import LenetError

ANYONE_WRITES = 0o222


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lenet"


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def temporary_beside(path: Path) -> Path:
    """A fresh name on the same file system, so that renaming it to `path` is atomic."""
    return path.absolute().parent / f".lenet-{os.urandom(6).hex()}.tmp"


def require_writable(path: Path) -> None:
    """Renaming over a file needs no right to write to it, and root has every right, so we look."""
    if os.path.exists(path) and not (os.access(path, os.W_OK) and path.stat().st_mode & ANYONE_WRITES):
        raise LenetError(f"cannot write {path}: it is write-protected")


def copy_permissions(old: Path, new: Path) -> None:
    if old.exists():
        if hasattr(os, "chown"):
            with suppress(OSError):  # Only root may give a file away.
                os.chown(new, old.stat().st_uid, old.stat().st_gid)
        with suppress(PermissionError):  # Some file systems have no modes.
            shutil.copymode(old, new)


@contextmanager
def atomic_writer(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that replaces `path` only once it is whole, and that has its permissions."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise LenetError(f"cannot write {path}: it is a folder, a pipe or a device")
    require_writable(path)
    target = Path(os.path.realpath(path))  # Write through a link, and keep the link.
    temporary = temporary_beside(target)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("xb") as file:
                copy_permissions(target, temporary)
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


def aside_of(folder: Path) -> Path:
    """A fresh name for its old content, which the user will notice."""
    return folder.with_name(f"{folder.name}.{os.urandom(3).hex()}.old")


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
    aside = aside_of(second)  # A kill between these steps leaves the old folder whole there.
    second.rename(aside)
    try:
        first.rename(second)
    except BaseException:
        aside.rename(second)
        raise
    aside.rename(first)
