"""Small NORB: stereo pairs of five kinds of toy."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lenet.data.sources import check_hash, find, read_gzipped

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

Split = Literal["train", "test"]


def parse_matrix(content: bytes) -> NDArray[np.integer]:
    """The header is a magic number, the rank, and the sizes, of which at least three are stored."""
    magic, rank = np.frombuffer(content, "<i4", 2).tolist()
    shape = np.frombuffer(content, "<i4", rank, offset=8)
    return np.frombuffer(content, ELEMENT_TYPES[magic], offset=8 + 4 * max(rank, 3)).reshape(shape)


def read_matrix(split: Split, kind: Literal["dat", "cat"]) -> NDArray[np.integer]:
    name, md5 = f"{STEMS[split]}-{kind}.mat", MD5[split, kind]
    if unpacked := find(f"smallnorb/{name}"):
        return parse_matrix(check_hash(unpacked.read_bytes(), unpacked, md5))
    return parse_matrix(read_gzipped(f"smallnorb/{name}.gz", f"{UPSTREAM}{name}.gz", md5))


def load_norb(split: Split) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Pairs [N, 2, 96, 96], from 0 for black to 1 for white, and their classes."""
    return np.divide(read_matrix(split, "dat"), 255, dtype=np.float32), read_matrix(split, "cat").astype(
        np.int64
    )
