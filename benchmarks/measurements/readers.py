"""The readers and PP-OCRv6, on every measuring set of whole numbers.

python -m benchmarks readers [NAME ...]

With names, it measures only those readers again, and keeps the figures of the others and of PP-OCRv6.
"""

import logging
import re
import sys
from functools import cache
from typing import Any

from rapidocr import RapidOCR

import lenet
from benchmarks.common import load, save
from benchmarks.measurements.number_sets import (
    SETS,
    Truths,
    at_wanted_error,
    crops_of,
    figures_on,
    hard_numbers,
)
from benchmarks.measurements.peers import PPOCRv6, only_digits
from lenet.models.catalogue import shipped_of
from lenet.models.model import ModelName
from lenet.models.opening import open_reader


def on_hard_numbers(model: ModelName) -> dict[str, int]:
    reader, cases = cache(lenet.Reader), hard_numbers()
    labels = [
        [item.label for item in reader(str(model), **each.options).read(each.path) if item.label]
        for each in cases
    ]
    return {
        "images": len(cases),
        "accepted_wrong": sum(
            bool({*found} - {*each.right}) for found, each in zip(labels, cases, strict=True)
        ),
        "to_read": sum(each.must_be_read for each in cases),
        "read": sum(
            each.must_be_read and found == each.right for found, each in zip(labels, cases, strict=True)
        ),
    }


def _ours(name: str, sets: dict[str, Truths]) -> dict[str, Any]:
    model = open_reader(name)
    return {
        "sha256": model.record.sha256,
        "bytes": len(model.network) + len(model.frontend),
        "hard": on_hard_numbers(name),
        **{title: figures_on(lenet.Reader(name, **SETS[title][2]), truths) for title, truths in sets.items()},
    }


def _peer(sets: dict[str, Truths]) -> dict[str, Any]:
    """Through its makers' own preprocessing. On the photos it also has its detector."""
    engine: Any = RapidOCR()
    figures: dict[str, Any] = {"bytes": PPOCRv6().path.stat().st_size}
    for title, truths in sets.items():
        outputs = [engine(image, use_det=title == "photos", use_cls=False) for image, _ in truths]
        texts = ["".join(each.txts or ()) for each in outputs]
        answers = [
            re.sub("[^-0-9.]", "", text.replace(",", ".")).strip(".")
            if SETS[title][2].get("grammar") == "decimal"
            else only_digits(text)
            for text in texts
        ]
        right = [answer == truth for answer, (_, truth) in zip(answers, truths, strict=True)]
        sureness = [min(each.scores or (0,)) for each in outputs]
        figures[title] = {"right": sum(right), "at_wanted_error": at_wanted_error(sureness, right)}
    return figures


def main(names: list[str]) -> None:
    logging.disable(logging.WARNING)
    sets = {title: crops_of(title) for title in SETS}
    if names:
        result = load("readers")
    else:
        images = {title: len(truths) for title, truths in sets.items()}
        result = {"images": images, "models": {}, "peers": {"PP-OCRv6 small": _peer(sets)}}
    for name in names or shipped_of(lenet.ReaderRecord):
        result["models"][lenet.model_info(name).name] = _ours(name, sets)
    save("readers", result)


if __name__ == "__main__":
    main(sys.argv[1:])
