"""Bounded reads, atomic writes, hashes and the user's cache."""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lenet.errors import DataError, LenetError

ANYONE_WRITES = 0o222
SAMPLED_BYTES = 65_536


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lenet"


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def fingerprint_of(path: str | None) -> str | None:
    """Tells two files of one name apart, and is quick however large they are. None for a pipe."""
    with suppress(OSError):
        if path and os.path.isfile(path):
            with open(path, "rb") as file:
                size, start = os.path.getsize(path), file.read(SAMPLED_BYTES)
                file.seek(size // 2)
                return sha256(str(size).encode() + start + file.read(SAMPLED_BYTES))[:16]
    return None


def read_bounded(path: Path, most_bytes: int) -> bytes:
    """The content of a user's file or pipe. Raises DataError if it is unreadable or too large."""
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror}") from error
    if len(content) > most_bytes:
        raise DataError(f"{path} is larger than the limit of {most_bytes // 10**6} MB")
    return content


def _lock(file: BinaryIO) -> None:
    """Until it is closed, or its process dies. Windows needs no lock, as it deletes no open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove(path: Path) -> None:
    with suppress(OSError):
        if os.path.lexists(path):
            (shutil.rmtree if path.is_dir() else os.unlink)(path)


def _clear_abandoned(folder: Path) -> None:
    """What a killed run has left. A living one holds the lock."""
    for path in folder.glob(f".lenet-{'[0-9a-f]' * 12}.*"):
        with suppress(OSError):
            if (lock := path.with_suffix(".lock")).exists():
                with lock.open("r+b") as file:
                    if not file.read():  # Its run is about to take it.
                        continue
                    _lock(file)
                lock.unlink()
            _remove(path.with_suffix(".tmp"))


@contextmanager
def temporary_beside(path: Path) -> Iterator[Path]:
    """A fresh name on the same file system, so that renaming it to `path` is atomic. It goes afterwards."""
    (folder := path.absolute().parent).mkdir(parents=True, exist_ok=True)
    _clear_abandoned(folder)
    temporary = folder / f".lenet-{os.urandom(6).hex()}.tmp"
    try:
        with temporary.with_suffix(".lock").open("xb", buffering=0) as lock:
            with suppress(OSError):  # Where there are no locks, nothing is cleared either.
                _lock(lock)
            lock.write(b"held")
            yield temporary
    finally:
        _remove(temporary)
        _remove(temporary.with_suffix(".lock"))


def require_writable(path: Path) -> None:
    """Renaming over a file needs no right to write to it, and root has every right, so we look."""
    if os.path.exists(path) and not (os.access(path, os.W_OK) and path.stat().st_mode & ANYONE_WRITES):
        raise LenetError(f"cannot write {path}: it is write-protected")


def require_replaceable_file(path: Path) -> None:
    """Also for before a long run, which should not fail at its end."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise LenetError(f"cannot write {path}: it is a folder, a pipe or a device")
    require_writable(path)
    folder = next(each for each in Path(os.path.realpath(path)).parents if os.path.exists(each))
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise LenetError(f"cannot write {path}: {folder} is no folder that you may write in")


def copy_permissions(old: Path, new: Path) -> None:
    if old.exists():
        if hasattr(os, "chown"):
            with suppress(OSError):  # Only root may give a file away.
                os.chown(new, old.stat().st_uid, old.stat().st_gid)
        with suppress(PermissionError):  # Some file systems have no modes.
            shutil.copymode(old, new)


def write_new(path: Path, content: bytes, like: Path) -> None:
    with path.open("xb") as file:
        copy_permissions(like, path)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def write_atomically(path: Path, content: bytes) -> None:
    """It replaces `path` only once it is whole, and keeps its permissions."""
    require_replaceable_file(path)
    target = Path(os.path.realpath(path))  # Write through a link, and keep the link.
    try:
        with temporary_beside(target) as temporary:
            write_new(temporary, content, like=target)
            temporary.replace(target)
    except OSError as error:
        raise LenetError(f"cannot write {path}: {error.strerror or error}") from error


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
