"""The US Postal Service's digits, as the 1989 paper used them."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lenet.data.sources import read_gzipped

UPSTREAM = "https://hastie.su.domains/ElemStatLearn/datasets/"
MD5 = {"train": "a2d376ecc766edab27f0c4621f180f99", "test": "ec27c60f11cf4a80de34679dd9108b4d"}


def load_usps(split: Literal["train", "test"]) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Ink [N, 1, 16, 16], from 0 to 1, and the digits."""
    name = f"zip.{split}.gz"
    # A line is the digit, then 256 pixels from -1 for paper to 1 for ink.
    rows = np.array(read_gzipped(f"usps/{name}", UPSTREAM + name, MD5[split]).split(), np.float32).reshape(
        -1, 257
    )
    return np.divide(rows[:, 1:] + 1, 2, dtype=np.float32).reshape(-1, 1, 16, 16), rows[:, 0].astype(np.int64)
