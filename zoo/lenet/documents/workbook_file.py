"""Saves a workbook without losing the run's results, or overwriting what a person has edited.

A saved workbook ends in a seal: a zip comment that holds the hash of all bytes before it. A program that
saves the file again drops the comment or changes those bytes, so a valid seal shows that nobody has.
"""

import logging
import os
from itertools import count
from pathlib import Path

from lenet.errors import LenetError, UsageError
from lenet.files import require_replaceable_file, sha256, write_atomically

NO_COMMENT = b"\0\0"  # A zip file ends in the length of its comment, and then the comment.


def _seal_for(body: bytes) -> bytes:
    comment = f"lenet sha256 {sha256(body)}".encode()
    return len(comment).to_bytes(len(NO_COMMENT), "little") + comment


def _sealed(content: bytes) -> bytes:
    body = content.removesuffix(NO_COMMENT)
    return body + _seal_for(body)


def _is_sealed(content: bytes) -> bool:
    seal_length = len(_seal_for(b""))  # the same for every body
    body = content[:-seal_length]
    return content.endswith(_seal_for(body))


def require_replaceable_workbook(path: Path, force: bool) -> None:
    """Raises unless `path` is free, or a workbook of ours that nobody has saved since, or `force` is set."""
    require_replaceable_file(path)
    if path.exists() and not force and not _is_sealed(path.read_bytes()):
        raise UsageError(
            f"{path} may hold someone's work, as it is not just as lenet wrote it; "
            "choose another name, or replace it with --force"
        )


def free_name(path: Path, tag: str) -> Path:
    """The first path among NAME-TAG.xlsx, NAME-TAG-2.xlsx and so on at which there is no file."""
    tags = (tag if number == 1 else f"{tag}-{number}" for number in count(1))
    names = (path.with_stem(f"{path.stem}-{numbered}") for numbered in tags)
    return next(name for name in names if not os.path.lexists(name))


def save_partial(content: bytes, path: Path) -> Path:
    """Saves the workbook of a run that was stopped, and returns where. It never replaces a file."""
    if os.path.lexists(path):
        path = free_name(path, "partial")
    write_atomically(path, _sealed(content))
    return path


def save_whole(content: bytes, path: Path, force: bool) -> Path:
    """Saves the workbook of a finished run, and returns where.

    If someone saved or locked `path` during the run, the workbook goes beside it under a free name.
    """
    try:
        require_replaceable_workbook(path, force)
        write_atomically(path, _sealed(content))
    except LenetError as error:
        logging.getLogger("lenet").error(str(error))
        path = free_name(path, "new")
        write_atomically(path, _sealed(content))
    return path
