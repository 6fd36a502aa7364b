"""The one file of `lenet export numbers --image-input`, beside the command, on crops of one number.

python -m benchmarks.measurements.reader_file
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from onnxruntime import InferenceSession

import lenet
from benchmarks.common import save
from benchmarks.measurements.number_sets import Truths, crops_of
from benchmarks.measurements.peers import only_digits
from lenet.images.decoding import decode
from lenet.inference.runtime import open_session

# The file has no grammar, so these are the sets that are judged by their digits alone.
TITLES = ("cheques", "tallies", "parish")


def figures_of(session: InferenceSession, truths: Truths) -> dict[str, int]:
    right, accepted = [], []
    for path, truth in truths:
        text, reject = session.run(["text", "reject"], {"image": decode(path)})
        right.append(only_digits("".join(map(chr, text))) == truth)
        accepted.append(not reject[0])
    pairs = list(zip(right, accepted, strict=True))
    return {
        "right": sum(right),
        "accepted_right": pairs.count((True, True)),
        "accepted_wrong": pairs.count((False, True)),
    }


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        content = lenet.export_onnx("numbers", Path(folder, "numbers.onnx"), image_input=True).read_bytes()
    figures = {title: figures_of(open_session(content), crops_of(title)) for title in TITLES}
    save("reader_file", {"bytes": len(content), **figures})
