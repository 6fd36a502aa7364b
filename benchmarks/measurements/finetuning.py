"""What fine-tuning on 500 files gains on data that the base model never saw, and what it forgets.

python -m benchmarks finetuning
"""

import os
import string
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image

import lenet
from benchmarks.common import LENET, data_path, machine, plain_environment, save
from lenet.data.folders import images_under
from lenet.data.labelled import public_set
from lenet.data.sources import Split
from lenet.models.model import ModelName

TRAINING_IMAGES, TEST_IMAGES = 500, 2007
CASES = (
    ("digits", "usps", string.digits),
    ("lenet5", "usps", string.digits),
    ("lenet5.mnist", "usps", string.digits),
    ("digits", "emnist-letters", string.ascii_uppercase),
)


def as_files(data: str, split: Split, labels: str, count: int, folder: Path) -> Path:
    examples = [each for each in public_set(data, split).examples if each.label in labels][:count]
    for number, example in enumerate(examples):
        assert example.pixels is not None
        (folder / example.label).mkdir(parents=True, exist_ok=True)
        Image.fromarray(255 - example.pixels).save(folder / example.label / f"{number}.png")
    return folder


def figures(model: ModelName, test: Path) -> dict[str, float | None]:
    """None where the model lacks the labels."""
    classifier = lenet.Classifier(model)
    others = list(classifier.classify_many(images_under(str(data_path("non-digits")), print)))
    knows_test, knows_digits = (label in classifier.labels for label in (min(test.iterdir()).name, "0"))
    return {
        "test_error": lenet.evaluate(model, test).error if knows_test else None,
        "real_digits_error": lenet.evaluate(model, data_path("real-digits")).error if knows_digits else None,
        "non_digits_rejected": sum(each.reject is not None for each in others) / len(others),
    }


def child_seconds() -> float:
    """Processor time, which other work on the machine does not lengthen."""
    return os.times().children_user + os.times().children_system


def trial(base: str, data: str, labels: str) -> dict[str, Any]:
    with TemporaryDirectory() as name:
        training = as_files(data, "train", labels, TRAINING_IMAGES, Path(name, "train"))
        test, tuned = as_files(data, "test", labels, TEST_IMAGES, Path(name, "test")), Path(name, "tuned")
        start = child_seconds()
        command: list[str | Path] = [
            LENET,
            "train",
            "finetune",
            "--from",
            base,
            "--data",
            training,
            "-o",
            tuned,
        ]
        subprocess.run(command, check=True, capture_output=True, env=plain_environment())
        seconds = round(child_seconds() - start)
        return {
            "base": base,
            "data": data,
            "seconds": seconds,
            "before": figures(base, test),
            "after": figures(tuned, test),
        }


if __name__ == "__main__":
    save("finetuning", {"machine": machine(), "cases": [trial(*case) for case in CASES]})
