"""Writes examples/reference: inputs, and PyTorch's scores on them, for anyone to replay in another language.

python benchmarks/references.py
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from common import SAMPLE
from PIL import Image

import lenet
from lenet.files import write_atomically
from lenet.models.catalogue import shipped_of
from lenet.models.record import ModelRecord, ReaderRecord
from lenet.nets.frontend import FrontEnd
from lenet.nets.weights import load_locator

FOLDER = SAMPLE.with_name("reference")
MNIST_SHEET = Path(__file__).parent.parent / "tests" / "fixtures" / "mnist-digits.png"


def _rounded(values: Any) -> Any:
    return np.asarray(values, np.float64).round(6).tolist()


@torch.no_grad()
def main() -> None:
    sheet = Image.open(MNIST_SHEET)
    digits = [sheet.crop((28 * digit, 0, 28 * digit + 28, 28)) for digit in (2, 5, 9)]
    small = [digit.crop((4, 4, 24, 24)).resize((16, 16)) for digit in digits]
    inks = {
        len(ink[0, 0]): ink.round(3) for ink in (np.array(each)[:, None] / 255 for each in (digits, small))
    }
    image = np.asarray(Image.open(SAMPLE).convert("RGBA").resize((40, 48), Image.Resampling.LANCZOS))

    scores = {}
    for name in shipped_of(ModelRecord):
        framing, network = lenet.model_info(name).as_a(lenet.ModelRecord).framing, lenet.load_torch(name)
        framed, _ = FrontEnd(load_locator(), framing)(torch.tensor(image))
        scores[name] = {
            f"ink-{framing.size}.json": _rounded(network(torch.tensor(inks[framing.size]).float())),
            "image.json": _rounded(network(framed)),
        }
    two_digits = np.hstack([np.asarray(digit) for digit in digits[:2]]) / 255
    inks[32] = np.pad(two_digits, 2)[None, None].round(3)  # a strip, for a sweep
    for name in shipped_of(ReaderRecord):
        height = lenet.model_info(name).as_a(ReaderRecord).input_shape[1]
        scores[name] = {
            f"ink-{height}.json": _rounded(lenet.load_torch(name)(torch.tensor(inks[height]).float()))
        }
    files = {f"ink-{size}": ink.tolist() for size, ink in inks.items()} | {
        "image": image.tolist(),
        "scores": scores,
    }
    for name, content in files.items():
        write_atomically(FOLDER / f"{name}.json", json.dumps(content, separators=(",", ":")).encode() + b"\n")


if __name__ == "__main__":
    main()
