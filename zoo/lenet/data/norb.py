"""Small NORB: stereo pairs of five kinds of toy."""

from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lenet.data.archives import members, pixels
from lenet.data.sources import Pictures, Split, check_hash, find, read_gzipped

UPSTREAM = "https://cs.nyu.edu/~ylclab/data/norb-v1.0-small/"
CLASSES = ("animal", "human", "plane", "truck", "car")
STEMS = {
    "train": "smallnorb-5x46789x9x18x6x2x96x96-training",
    "test": "smallnorb-5x01235x9x18x6x2x96x96-testing",
}
MD5 = {
    ("train", "dat"): "8138a0902307b32dfa0025a36dfa45ec",
    ("test", "dat"): "e9920b7f7b2869a8f1a12e945b2c166c",
    ("train", "cat"): "fd5120d3f770ad57ebe620eb61a0b633",
    ("test", "cat"): "fd5120d3f770ad57ebe620eb61a0b633",
}
ELEMENT_TYPES = {0x1E3D4C55: "u1", 0x1E3D4C54: "<i4"}


def parse_matrix(content: bytes) -> NDArray[np.integer]:
    """The header is a magic number, the rank, and the sizes, of which at least three are stored."""
    magic, rank = np.frombuffer(content, "<i4", 2).tolist()
    shape = np.frombuffer(content, "<i4", rank, offset=8)
    return np.frombuffer(content, ELEMENT_TYPES[magic], offset=8 + 4 * max(rank, 3)).reshape(shape)


def read_matrix(split: Split, kind: Literal["dat", "cat", "info"]) -> NDArray[np.integer]:
    name, md5 = f"{STEMS[split]}-{kind}.mat", MD5.get((split, kind))
    if unpacked := find(f"smallnorb/{name}"):
        return parse_matrix(check_hash(unpacked.read_bytes(), unpacked, md5))
    return parse_matrix(read_gzipped(f"smallnorb/{name}.gz", f"{UPSTREAM}{name}.gz", md5))


def _copy(split: Split) -> Path | None:
    """The JPEG copy, if the user has put it in the original's place."""
    original = f"smallnorb/{STEMS[split]}-dat.mat"
    return None if find(original) or find(f"{original}.gz") else find(f"smallnorb/{split}-jpeg.tar.gz")


def load_norb(split: Split) -> tuple[Pictures, NDArray[np.int64]]:
    """Pairs [N, 2, 96, 96], and which of its class's ten toys each shows."""
    if not (copy := _copy(split)):
        pairs, classes = read_matrix(split, "dat").astype(np.uint8), read_matrix(split, "cat")
        return Pictures(pairs, classes.astype(np.int64)), read_matrix(split, "info")[:, 0].astype(np.int64)
    files = members(copy, ".jpg")  # <index>_<class>_<toy>_lt.jpg, then _rt.jpg
    _, kinds, toys, _ = zip(*(name.stem.split("_") for name in list(files)[::2]), strict=True)
    pairs = np.stack([pixels(file, "L", copy) for file in files.values()]).reshape(-1, 2, 96, 96)
    labels = np.array([CLASSES.index(kind.removeprefix("air")) for kind in kinds], np.int64)
    return Pictures(pairs, labels, is_copy=True), np.array(toys, np.int64)
