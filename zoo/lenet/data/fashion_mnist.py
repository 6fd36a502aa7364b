"""Fashion-MNIST: grey pictures of ten kinds of clothing, 28x28, in MNIST's format."""

from pathlib import Path

import numpy as np

from lenet.data.mnist import FILES, parse_idx
from lenet.data.sources import Pictures, Split, gunzip, read_gzipped

UPSTREAM = "https://github.com/zalandoresearch/fashion-mnist/raw/master/data/fashion/"
DEBIAN = Path("/usr/share/datasets/fashion-mnist")  # from its package dataset-fashion-mnist
CLASSES = (
    "T-shirt/top", "Trouser", "Pullover", "Dress", "Coat", "Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot",
)  # fmt: skip
MD5 = {
    "t10k-images-idx3-ubyte.gz": "8181f5470baa50b63fa0f6fddb340f0a",
    "t10k-labels-idx1-ubyte.gz": "15d484375f8d13e6eb1aabb0c3f46965",
    "train-images-idx3-ubyte.gz": "f4a8712d7a061bf5bd6d2ca38dc4d50a",
    "train-labels-idx1-ubyte.gz": "9018921c3c673c538a1fc5bad174d6f9",
}


def _read(name: str) -> bytes:
    if (installed := DEBIAN / name).exists():
        return gunzip(installed.read_bytes(), installed, MD5[name])
    return read_gzipped(f"fashion-mnist/{name}", UPSTREAM + name, MD5[name])


def load_fashion_mnist(split: Split) -> Pictures:
    images, labels = (parse_idx(_read(name)) for name in FILES[split])
    return Pictures(images[:, None].copy(), labels.astype(np.int64))
