"""Reads a folder with Ray Data, and writes Parquet. It needs the extra `ray`.

Images of one character give a row each. PDFs of tables, which also need the extra `documents`, give the rows
of `lenet table --csv --long`. It joins the cluster in RAY_ADDRESS, or else starts a local one.
Every node must see both folders.

python examples/with_ray.py IMAGES OUTPUT [WORKERS]
python examples/with_ray.py PDFS OUTPUT [WORKERS [TEMPLATE]]
"""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")

import pyarrow as pa
import ray

import lenet

SUFFIXES = {
    ".png", ".jpg", ".jpeg", ".jfif", ".webp", ".bmp", ".gif", ".tif", ".tiff",
    ".pgm", ".pbm", ".ppm", ".pnm", ".avif", ".heic", ".heif",
}  # fmt: skip
# Stated, since a batch in which nothing is rejected would otherwise have a column without a type.
TYPES = dict.fromkeys(("confidence", "margin"), pa.float64()) | dict.fromkeys(
    ("page", "table", "row", "column"), pa.int64()
)


def table_of(rows: Iterable[list]) -> pa.Table:
    header, *body = rows
    schema = pa.schema((name, TYPES.get(name, pa.string())) for name in header)
    return pa.Table.from_pylist([dict(zip(header, row, strict=True)) for row in body], schema)


class Classifying:
    def __init__(self, classifier: lenet.Classifier) -> None:
        self.classifier = classifier  # It arrives with its model, so no node needs the model's folder.

    def __call__(self, batch: pa.Table) -> pa.Table:
        return table_of(lenet.Result.rows(self.classifier.classify_many(batch["item"].to_pylist())))


class Reading:
    def __init__(self, reader: Any) -> None:
        self.reader = reader

    def __call__(self, batch: pa.Table) -> pa.Table:
        return table_of(lenet.Cell.long_rows(self.reader.read_many(batch["item"].to_pylist())))


def main(inputs: str, output: str, workers: str = "2", template: str | None = None) -> None:
    files = [path for path in sorted(Path(inputs).resolve().rglob("[!.]*")) if path.is_file()]
    images, pdfs = (
        [str(path) for path in files if path.suffix.lower() in each] for each in (SUFFIXES, {".pdf"})
    )
    if bool(images) == bool(pdfs) or os.path.exists(output):
        sys.exit(
            f"{output} already exists" if os.path.exists(output) else f"{inputs}: give either images or PDFs"
        )
    if pdfs:
        from lenet.documents.tables.reader import TableReader

    loaded = TableReader(template=template, threads=1) if pdfs else lenet.Classifier("digits", threads=1)
    # A local instance needs a slot more than its workers, for the tasks that write.
    local = {"address": "local", "num_cpus": int(workers) + 1, "include_dashboard": False}
    ray.init(**({} if "RAY_ADDRESS" in os.environ else local))
    ray.data.from_items(images or pdfs).map_batches(
        Reading if pdfs else Classifying,
        fn_constructor_args=[loaded],
        compute=ray.data.ActorPoolStrategy(size=int(workers)),
        num_cpus=1,
        batch_size=1 if pdfs else min(256, -(-len(images) // int(workers))),
        batch_format="pyarrow",
    ).write_parquet(str(Path(output).resolve()))


if __name__ == "__main__":
    main(*sys.argv[1:])
