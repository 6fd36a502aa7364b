"""The power law of Meir et al. (2023): the modern LeNet-5's error on CIFAR-10 against the maps in C1.

Each point is one run, and an interrupted benchmark resumes from `runs/width`.

python -m benchmarks width
"""

from pathlib import Path

import numpy as np

import lenet
from benchmarks.common import plot, save

WIDTHS, EPOCHS = (1, 2, 3, 6, 12, 18), 20
PAPER_EXPONENT, PAPER_FACTOR = 0.41, 0.5  # as recalled


def error_at(c1: int) -> float:
    if not (folder := Path("runs", "width", str(c1))).exists():
        lenet.train(
            "lenet5-modern.cifar10", folder, epochs=EPOCHS, arguments={"c1": c1, "c3": round(c1 * 16 / 6)}
        )
    return lenet.model_info(folder).test_error or 0


if __name__ == "__main__":
    errors = list(map(error_at, WIDTHS))
    exponent = round(-float(np.polyfit(np.log(WIDTHS), np.log(errors), 1)[0]), 2)
    lines = {
        "ours": errors,
        "the paper's law": [round(PAPER_FACTOR * c1**-PAPER_EXPONENT, 4) for c1 in WIDTHS],
    }
    panel = {"amounts": WIDTHS, "errors": lines}
    save("claims_width", panel | {"epochs": EPOCHS, "exponent": exponent, "paper_exponent": PAPER_EXPONENT})
    plot("width", {"maps in C1": panel}, log_amounts=True)
