"""Both readers and PP-OCRv6, on real cheque amounts, photos of numbers and strings of MNIST's digits.

python benchmarks/readers.py
"""

import logging
from pathlib import Path
from typing import Any

from common import data_path, save
from peers import PPOCRv6, only_digits
from rapidocr import RapidOCR

import lenet
from lenet.data.tables import read_table
from lenet.models.catalogue import shipped_of
from lenet.models.opening import locate
from lenet.models.record import reading_lines
from lenet.training.strings.held_out import mnist_strings

Truths = list[tuple[Any, str]]


def real_strings(part: str) -> Truths:
    rows = read_table(data_path("real-strings/labels.tsv"))
    return [(path, label) for path, label, _ in rows if Path(path).parent.name == part]


def _answers(reader: lenet.Reader, truths: Truths, key: str) -> tuple[int, int]:
    """How many are right and wrong. An image is right only if all its items together spell its label."""
    answers = ["".join(getattr(item, key) or "" for item in reader.read(image)) for image, _ in truths]
    right = sum(answer == truth for answer, (_, truth) in zip(answers, truths, strict=True))
    return right, sum(map(bool, answers)) - right


def _ours(name: str, sets: dict[str, Truths]) -> dict[str, Any]:
    figures: dict[str, Any] = {"sha256": lenet.model_info(name).sha256}
    tight = max(0.01, reading_lines(lenet.model_info(name)).calibration.tightest_limit)
    for title, truths in sets.items():
        reader, strict = (
            lenet.Reader(name, ignore_marks=title == "cheques", max_error=limit) for limit in (None, tight)
        )
        figures[title] = {
            "right": _answers(reader, truths, "best")[0],
            "default": _answers(reader, truths, "label"),
            "strict": _answers(strict, truths, "label"),
        }
    return figures | {"bytes": (locate(name) / "model.onnx").stat().st_size}


def _peer(sets: dict[str, Truths]) -> dict[str, Any]:
    """Through its makers' own preprocessing. On the photos it also has its detector."""
    engine: Any = RapidOCR()

    def read(image: Any, detect: bool) -> str:
        return only_digits("".join(engine(image, use_det=detect, use_cls=False).txts or ()))

    figures = {
        title: {"right": sum(read(image, detect=title == "photos") == truth for image, truth in truths)}
        for title, truths in sets.items()
    }
    return figures | {"bytes": PPOCRv6().path.stat().st_size}


def main() -> None:
    logging.disable(logging.INFO)
    sets = {part: real_strings(part) for part in ("cheques", "photos")}
    sets["mnist"] = [(sample.grey, str(sample.truth)) for sample in mnist_strings()]
    save(
        "readers",
        {
            "images": {title: len(truths) for title, truths in sets.items()},
            "models": {name: _ours(name, sets) for name in shipped_of(lenet.ReaderRecord)},
            "peers": {"PP-OCRv6 small": _peer(sets)},
        },
    )


if __name__ == "__main__":
    main()
