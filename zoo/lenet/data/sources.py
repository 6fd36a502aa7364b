"""Finds a data set's files: under LENET_DATA, else in the cache, else upstream."""

import gzip
import hashlib
import logging
import os
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lenet.errors import DataError
from lenet.files import cache_folder, temporary_beside

ADVICE = "delete or replace that file"
RGB_CHANNELS = 3

Check = Callable[[bytes], object]
Split = Literal["train", "test"]


@dataclass(frozen=True)
class Pictures:
    pixels: NDArray[np.uint8]  # [N, channels, H, W]
    labels: NDArray[np.int64]
    is_copy: bool = False  # saved as JPEG, so its figures do not compare with the papers'

    def levels(self) -> NDArray[np.float32]:
        """From 0 to 1, as a network takes them."""
        return np.divide(self.pixels, 255, dtype=np.float32)

    def images(self) -> NDArray[np.uint8]:
        """As a user would have them: grey, in colour, or two views side by side."""
        if self.pixels.shape[1] == RGB_CHANNELS:
            return self.pixels.transpose(0, 2, 3, 1).copy()
        return np.concatenate(list(self.pixels.swapaxes(0, 1)), 2)

    def __getitem__(self, chosen: NDArray[Any] | slice) -> "Pictures":
        return replace(self, pixels=self.pixels[chosen], labels=self.labels[chosen])


def find(name: str) -> Path | None:
    roots = [Path(root)] if (root := os.environ.get("LENET_DATA")) else []
    return next((root / name for root in [*roots, cache_folder() / "data"] if (root / name).exists()), None)


def fetch(name: str, url: str, known_hash: str | None = None, check: Check | None = None) -> Path:
    """The file, which is downloaded if it is not found, and kept only if it passes `check`."""
    if path := find(name):
        return path
    import pooch.hashes

    logging.getLogger("lenet").info(f"downloading {name}, once")
    pooch.get_logger().setLevel(logging.WARNING)
    path = cache_folder() / "data" / name
    try:
        with temporary_beside(path) as folder:
            downloaded = Path(pooch.retrieve(url, None, path.name, folder))
            if not pooch.hashes.hash_matches(downloaded, known_hash):
                raise DataError(f"{url} arrived damaged (its hash is wrong); try again")
            if check:
                check(downloaded.read_bytes())
            return downloaded.replace(path)
    except (OSError, ValueError) as error:  # A malformed address, such as a proxy's, raises ValueError.
        raise DataError(
            f"{name} is missing, and {url} could not be downloaded ({error}); "
            "get it another way and put it at that path under the folder that LENET_DATA names"
        ) from error


def gunzip(packed: bytes, origin: object, md5: str | None = None) -> bytes:
    """Unpack and check. The hash is of the unpacked bytes, because mirrors compress them anew."""
    try:
        content = gzip.decompress(packed)
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"{origin} is damaged ({error}); {ADVICE}") from error
    return check_hash(content, origin, md5)


def check_hash(content: bytes, origin: object, md5: str | None) -> bytes:
    if md5 and hashlib.md5(content, usedforsecurity=False).hexdigest() != md5:
        raise DataError(f"{origin} is damaged (its hash is wrong); {ADVICE}")
    return content


def read_gzipped(name: str, url: str, md5: str | None) -> bytes:
    path = fetch(name, url, check=lambda packed: gunzip(packed, url, md5))
    return gunzip(path.read_bytes(), path, md5)
