"""Finds a data set's files: under LENET_DATA, else in the cache, else upstream."""

import gzip
import hashlib
import os
import urllib.request
import zlib
from http.client import HTTPException
from pathlib import Path

from lenet.errors import DataError
from lenet.files import cache_folder, write_atomically

ADVICE = "delete or replace that file"


def find(name: str) -> Path | None:
    roots = [Path(root)] if (root := os.environ.get("LENET_DATA")) else []
    return next((root / name for root in [*roots, cache_folder() / "data"] if (root / name).exists()), None)


def download(name: str, url: str) -> bytes:
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            return bytes(response.read())
    except (OSError, HTTPException) as error:
        raise DataError(
            f"{name} is missing, and {url} could not be downloaded ({error}); "
            "get it another way and put it at that path under the folder that LENET_DATA names"
        ) from error


def keep(name: str, content: bytes) -> Path:
    path = cache_folder() / "data" / name
    write_atomically(path, content)
    return path


def gunzip(packed: bytes, origin: object, md5: str | None = None) -> bytes:
    """Unpack and check. The hash is of the unpacked bytes, because mirrors compress them anew."""
    try:
        content = gzip.decompress(packed)
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"{origin} is damaged ({error}); {ADVICE}") from error
    return check_hash(content, origin, md5) if md5 else content


def check_hash(content: bytes, origin: object, md5: str) -> bytes:
    if hashlib.md5(content, usedforsecurity=False).hexdigest() != md5:
        raise DataError(f"{origin} is damaged (its hash is wrong); {ADVICE}")
    return content


def read_gzipped(name: str, url: str, md5: str) -> bytes:
    if path := find(name):
        return gunzip(path.read_bytes(), path, md5)
    packed = download(name, url)
    content = gunzip(packed, url, md5)
    keep(name, packed)
    return content
