"""What fine-tuning `numbers` on a set's training crops gains on its test crops, and what it forgets.

python -m benchmarks readers_finetuning
"""

import csv
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import lenet
from benchmarks.common import LENET, machine, plain_environment, plot, save
from benchmarks.measurements.number_sets import SETS, crops_of, figures_on
from benchmarks.measurements.readers import on_hard_numbers
from lenet.inference.streaming import usable_cores

# The set, how many of its crops, and whether with their labels.
CASES = (("cheques", 300, True), ("cheques", 300, False), ("cheques", 100, True))


def trial(name: str, count: int, labelled: bool) -> dict[str, Any]:
    crops = crops_of(name, "train")[:count]
    with TemporaryDirectory() as folder:
        data, tuned = Path(folder, "crops.csv" if labelled else "crops"), Path(folder, "tuned")
        if labelled:
            with data.open("w", newline="") as file:
                csv.writer(file).writerows(crops)
        else:
            data.mkdir()
            for path, _ in crops:
                shutil.copy(path, data)
        flags = [
            "--data" if labelled else "--unlabelled",
            str(data),
            *["--ignore-marks"] * (name == "cheques"),
        ]
        command = [str(LENET), "train", "finetune", "--from", "numbers", *flags, "-o", str(tuned)]
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, env=plain_environment())
        seconds = round(time.perf_counter() - start)
        after = {
            each: figures_on(lenet.Reader(tuned, **SETS[each][2]), crops_of(each))
            for each in (name, "cheques", "lcd")
        }
        return {
            "set": name,
            "crops": count,
            "labelled": labelled,
            "seconds": seconds,
            "hard": on_hard_numbers(tuned),
            **after,
        }


if __name__ == "__main__":
    with ThreadPoolExecutor(usable_cores()) as pool:  # Each run takes one thread.
        cases = list(pool.map(lambda case: trial(*case), CASES))
    save(
        "readers_finetuning",
        {"machine": machine(), "sha256": lenet.model_info("numbers").sha256, "cases": cases},
    )
    curve, total = (
        [each for each in cases[::-1] if each["set"] == "cheques" and each["labelled"]],
        len(crops_of("cheques")),
    )
    errors = {
        title: [1 - each["cheques"][key] / total for each in curve]
        for key, title in (
            ("right", "wrong, with no rejection"),
            ("at_wanted_error", "rejected, at 1% error"),
        )
    }
    plot(
        "finetuning",
        {"labelled crops": {"amounts": [each["crops"] for each in curve], "errors": errors}},
        log_amounts=True,
    )
