"""Classifies a folder with Ray Data, and writes a row for each image as Parquet. It needs the extra `ray`.

It joins the cluster in RAY_ADDRESS, or else starts a local one. Every node must see both folders.

python examples/with_ray.py IMAGES OUTPUT [WORKERS]
"""

import os
import sys
from pathlib import Path

os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")

import pyarrow as pa
import ray

import lenet

SUFFIXES = {
    ".png", ".jpg", ".jpeg", ".jfif", ".webp", ".bmp", ".gif", ".tif", ".tiff",
    ".pgm", ".pbm", ".ppm", ".pnm", ".avif", ".heic", ".heif",
}  # fmt: skip
# Stated, since a batch in which nothing is rejected would otherwise have a column without a type.
SCHEMA = pa.schema(
    (name, pa.float64() if name in ("confidence", "margin") else pa.string())
    for name in ("source", "model", "label", "best", "confidence", "margin", "reject", "error")
)


class Worker:
    def __init__(self, classifier: lenet.Classifier) -> None:
        self.classifier = classifier  # It arrives with its model, so no node needs the model's folder.

    def __call__(self, batch: pa.Table) -> pa.Table:
        results = self.classifier.classify_many(batch["item"].to_pylist())
        return pa.Table.from_pylist([result.to_dict() for result in results], SCHEMA)


def main(images: str, output: str, workers: str = "2") -> None:
    files = sorted(Path(images).resolve().rglob("[!.]*"))
    paths = [str(path) for path in files if path.suffix.lower() in SUFFIXES and path.is_file()]
    if not paths or os.path.exists(output):
        sys.exit(f"{output} already exists" if paths else f"{images}: no image found")
    # A local instance needs a slot more than its workers, for the tasks that write.
    local = {"address": "local", "num_cpus": int(workers) + 1, "include_dashboard": False}
    ray.init(**({} if "RAY_ADDRESS" in os.environ else local))
    ray.data.from_items(paths).map_batches(
        Worker,
        fn_constructor_args=[lenet.Classifier("digits", threads=1)],
        compute=ray.data.ActorPoolStrategy(size=int(workers)),
        num_cpus=1,
        batch_size=min(256, -(-len(paths) // int(workers))),
        batch_format="pyarrow",
    ).write_parquet(str(Path(output).resolve()))


if __name__ == "__main__":
    main(*sys.argv[1:])
