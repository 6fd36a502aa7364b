"""Accuracy and rejection on real images and on MNIST saved as files, beside the peers.

python -m benchmarks accuracy
"""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL import Image

import lenet
from benchmarks.common import data_path, save
from benchmarks.measurements.peers import Mnist8, PPOCRv6
from benchmarks.measurements.sudoku_cells import sudoku_cells
from lenet.data.folders import images_under
from lenet.data.mnist import load_mnist
from lenet.models.folder import FRONTEND, NETWORK

MODELS = ("lenet-deep.photos", "lenet-tiny.camera", "lenet5-wide.photos", "lenet5.mnist-tuned")

# Each figure is a count and the total that it is out of.
Figures = dict[str, Any]


def images_in(name: str) -> list[Path]:
    return [Path(path) for path in images_under(str(data_path(name)), print)]


def share(flags: Sequence[bool]) -> list[int]:
    return [sum(flags), len(flags)]


def top_1(paths: list[Path], answers: Sequence[str | None]) -> Figures:
    right = {path: answer == path.parent.name for path, answer in zip(paths, answers, strict=True)}
    sources = sorted({path.parent.parent.name for path in paths})

    def among(prefix: str) -> list[int]:
        return share(
            [is_right for path, is_right in right.items() if path.parent.parent.name.startswith(prefix)]
        )

    return {
        "real_right": among(""),
        "photos_right": among("cs114-"),
        "by_source": {name: among(name) for name in sources},
    }


def save_mnist(folder: Path, dark_ink: bool) -> list[Path]:
    paths = []
    for number, (image, digit) in enumerate(zip(*load_mnist("test"), strict=True)):
        paths.append(folder / str(dark_ink) / str(digit) / f"{number}.png")
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(255 - image if dark_ink else image).save(paths[-1])
    return paths


def on_hard_kinds(classifier: lenet.Classifier) -> Figures:
    pairs = classifier.classify_many(images_in("hard-numbers/not-one-digit"))
    cells, digits = zip(*sudoku_cells(), strict=True)
    read = [(each.label, digit) for each, digit in zip(classifier.classify_many(cells), digits, strict=True)]
    return {
        "pairs_accepted": share([result.reject is None for result in pairs]),
        "cells_right": share([label == digit for label, digit in read if digit]),
        "cells_wrong": share([label not in (digit, None) for label, digit in read]),
    }


def measure(
    model: lenet.ModelSummary, real: list[Path], others: list[Path], mnist: dict[str, list[Path]]
) -> Figures:
    classifier = lenet.Classifier(model.name)
    results = list(classifier.classify_many(real))
    answered = [
        result.label == path.parent.name for path, result in zip(real, results, strict=True) if result.label
    ]
    figures = {
        "sha256": lenet.model_info(model.name).sha256,
        "bytes": sum(Path(str(model.path), name).stat().st_size for name in (NETWORK, FRONTEND)),
        # An image that is taken for blank has no best class, and counts as wrong.
        **top_1(real, [result.best for result in results]),
        "real_accepted": [len(answered), len(real)],
        "real_accepted_wrong": share([not is_right for is_right in answered]),
        "non_digits_rejected": share(
            [result.reject is not None for result in classifier.classify_many(others)]
        ),
        **on_hard_kinds(classifier),
    }
    for name, paths in mnist.items():
        answers = zip(paths, classifier.classify_many(paths), strict=True)
        figures[name] = share([result.best != path.parent.name for path, result in answers])
    return figures


def main() -> None:
    real, others = images_in("real-digits"), images_in("non-digits")
    shipped = {model.name: model for model in lenet.list_models()}
    with tempfile.TemporaryDirectory() as folder:
        mnist = {
            "mnist_light_wrong": save_mnist(Path(folder), False),
            "mnist_dark_wrong": save_mnist(Path(folder), True),
        }
        ours = {name: measure(shipped[name], real, others, mnist) for name in MODELS}
    mnist8, ocr = Mnist8(), PPOCRv6()
    peers = {
        name: {"bytes": path.stat().st_size, **top_1(real, [read(image) for image in real])}
        for name, path, read in (
            ("PP-OCRv6 small, cropped", ocr.path, ocr.cropped),
            ("mnist-8, cropped", mnist8.path, mnist8.cropped),
            ("mnist-8, resized", mnist8.path, mnist8.resized),
        )
    }
    save("accuracy", {"models": ours, "peers": peers})


if __name__ == "__main__":
    main()
