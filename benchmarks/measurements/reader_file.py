"""The one file of `lenet export numbers --image-input`, beside the command, on crops of one number.

python -m benchmarks reader_file
"""

import time
from collections import Counter
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import onnx
from onnxruntime import InferenceSession

import lenet
from benchmarks.common import machine, save
from benchmarks.measurements.number_sets import SETS, crops_of, hard_numbers
from lenet.images.decoding import decode
from lenet.inference.runtime import open_session

TITLES = ("cheques", "cells", "receipts", "lcd", "tallies", "parish", "dida")
REASONS = (None, "blank", "not-a-character", "ambiguous", "no-match")


@cache
def _content(**flags: Any) -> bytes:
    with TemporaryDirectory() as folder:
        return lenet.export_onnx("numbers", Path(folder, "one.onnx"), image_input=True, **flags).read_bytes()


@cache
def _both(**flags: Any) -> tuple[InferenceSession, lenet.Reader]:
    return open_session(_content(**flags)), lenet.Reader(threads=1, **flags)


def _compared(path: Any, right: list[str], flags: dict[str, Any]) -> Counter[str]:
    """The counts for one crop. The command has a label for it only if it gives just one item."""
    session, reader = _both(**flags or {"grammar": "digits"})
    start = time.process_time_ns()
    codes, (reject,) = session.run(["text", "reject"], {"image": decode(path)})
    between = time.process_time_ns()
    first, *others = reader.read(path)
    end = time.process_time_ns()
    text = "".join(map(chr, codes)) or None
    label, reason = (None, "ambiguous") if others else (first.label, first.reject)
    return Counter(
        images=1,
        same_label=int(text == label),
        same_reason=int(text == label and REASONS[reject] == reason),
        accepted_right=int(text in right),
        accepted_wrong=int(text not in (None, *right)),
        file_nanoseconds=between - start,
        command_nanoseconds=end - between,
    )


def main() -> None:
    cases = {title: [(path, [truth], SETS[title][2]) for path, truth in crops_of(title)] for title in TITLES}
    cases["hard numbers"] = [(case.path, case.right, case.options) for case in hard_numbers()]
    sets = {title: sum((_compared(*case) for case in own), Counter()) for title, own in cases.items()}
    content = _content(grammar="digits")
    nodes = len(onnx.load_from_string(content).graph.node)
    save("reader_file", {"machine": machine(), "bytes": len(content), "nodes": nodes, "sets": sets})


if __name__ == "__main__":
    main()
