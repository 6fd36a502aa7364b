"""CIFAR-10: colour pictures of ten kinds of animal and vehicle, 32x32."""

import numpy as np

from lenet.data.archives import members, pixels
from lenet.data.sources import Pictures, Split, check_hash, fetch, find

ORIGINAL, MD5 = "cifar-10-binary.tar.gz", "c32a1d4ab5d03f1284b67883e8d87530"
UPSTREAM = f"https://www.cs.toronto.edu/~kriz/{ORIGINAL}"
COPY = "cifar10-jpeg.tar.gz"  # <split>/<class>/<number>.jpg
CLASSES = ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck")
SHAPE = (3, 32, 32)


def load_cifar10(split: Split) -> Pictures:
    # A copy that the user has put in the original's place saves the download.
    if find(ORIGINAL) or not (copy := find(COPY)):
        original = fetch(ORIGINAL, UPSTREAM, f"md5:{MD5}")
        check_hash(original.read_bytes(), original, MD5)
        stem = "test_batch" if split == "test" else "data_batch"
        batches = (batch for name, batch in members(original, ".bin").items() if name.name.startswith(stem))
        rows = np.frombuffer(b"".join(batches), np.uint8).reshape(-1, 1 + np.prod(SHAPE))
        return Pictures(rows[:, 1:].reshape(-1, *SHAPE).copy(), rows[:, 0].astype(np.int64))
    files = {name: file for name, file in members(copy, ".jpg").items() if name.parts[-3] == split}
    return Pictures(
        np.stack([pixels(file, "RGB", copy).transpose(2, 0, 1) for file in files.values()]),
        np.array([CLASSES.index(name.parent.name) for name in files]),
        is_copy=True,
    )
