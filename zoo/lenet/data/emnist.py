"""The letters of EMNIST ByMerge. Its digits share writers with MNIST's test set, so they are left out."""

import numpy as np
from numpy.typing import NDArray

from lenet.data.mnist import parse_idx
from lenet.data.sources import find, gunzip
from lenet.errors import DataError

UPSTREAM = "https://biometrics.nist.gov/cs_links/EMNIST/gzip.zip"
CLASSES = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabdefghnqrt"


def _read(split: str, kind: str) -> NDArray[np.uint8]:
    name = f"emnist/emnist-bymerge-{split}-{kind}-ubyte.gz"
    path = find(name.replace("emnist-", "subset-")) or find(name)
    if path is None:
        raise DataError(f"{name} is missing; take it from {UPSTREAM} and put it under LENET_DATA")
    return parse_idx(gunzip(path.read_bytes(), path))


def load_emnist_letters(split: str = "train") -> tuple[NDArray[np.uint8], NDArray[np.str_]]:
    """Images [N, 28, 28], 0 paper to 255 ink, and their letters."""
    images, classes = _read(split, "images-idx3"), _read(split, "labels-idx1")
    is_letter = classes >= CLASSES.index("A")
    return images[is_letter].transpose(0, 2, 1).copy(), np.array(list(CLASSES))[classes[is_letter]]
