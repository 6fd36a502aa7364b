"""MNIST, and the IDX format that it shares with EMNIST."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lenet.data.sources import read_gzipped

UPSTREAM = "https://ossci-datasets.s3.amazonaws.com/mnist/"
FILES = {
    "train": {
        "train-images-idx3-ubyte.gz": "6bbc9ace898e44ae57da46a324031adb",
        "train-labels-idx1-ubyte.gz": "a25bea736e30d166cdddb491f175f624",
    },
    "test": {
        "t10k-images-idx3-ubyte.gz": "2646ac647ad5339dbf082846283269ea",
        "t10k-labels-idx1-ubyte.gz": "27ae3e4e09519cfbb04c329615203637",
    },
}


def parse_idx(content: bytes) -> NDArray[np.uint8]:
    rank = content[3]
    shape = np.frombuffer(content, ">u4", rank, offset=4)
    return np.frombuffer(content, np.uint8, offset=4 + 4 * rank).reshape(shape)


def load_mnist(split: Literal["train", "test"]) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """Images [N, 28, 28], 0 paper to 255 ink, and their digits."""
    images, labels = (
        parse_idx(read_gzipped(f"mnist/{name}", UPSTREAM + name, md5)) for name, md5 in FILES[split].items()
    )
    return images.copy(), labels.astype(np.int64)


def load_mnist_ink(split: Literal["train", "test"]) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """The networks' input [N, 1, 28, 28], from 0 to 1, and the digits."""
    images, digits = load_mnist(split)
    return np.divide(images[:, None], 255, dtype=np.float32), digits
