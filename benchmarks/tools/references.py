"""Writes examples/reference: inputs, and PyTorch's scores on them, for anyone to replay in another language.

python -m benchmarks references
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageOps

import lenet
from benchmarks.common import ROOT, SAMPLE
from lenet.classifying.sessions import FrontEndSession
from lenet.files import write_atomically
from lenet.inference.runtime import open_session
from lenet.models.catalogue import shipped_of
from lenet.models.opening import open_model
from lenet.models.record import ModelRecord, ReaderRecord

FOLDER = SAMPLE.with_name("reference")
MNIST_SHEET = ROOT / "tests" / "fixtures" / "mnist-digits.png"


def _rounded(values: Any) -> Any:
    return np.asarray(values, np.float64).round(6).tolist()


def _text_and_confidence(name: str, image: Any) -> dict[str, Any]:
    """From onnxruntime, since a reader's one file has no twin in PyTorch."""
    with TemporaryDirectory() as folder:
        file = lenet.export_onnx(name, Path(folder, "reader.onnx"), image_input=True)
        text, confidence, reject = open_session(file.read_bytes()).run(None, {"image": image})
    return {"text": text.tolist(), "confidence": _rounded(confidence), "reject": reject.tolist()}


@torch.no_grad()
def main() -> None:
    sheet = Image.open(MNIST_SHEET)
    digits = [sheet.crop((28 * digit, 0, 28 * digit + 28, 28)) for digit in (2, 5, 9)]
    small = [digit.crop((4, 4, 24, 24)).resize((16, 16)) for digit in digits]
    inks = {
        len(ink[0, 0]): ink.round(3) for ink in (np.array(each)[:, None] / 255 for each in (digits, small))
    }
    image = np.asarray(Image.open(SAMPLE).convert("RGBA").resize((40, 48), Image.Resampling.LANCZOS))

    files: dict[str, Any] = {"image": image.tolist()}
    scores = {}
    for name in shipped_of(ModelRecord):
        model, network = open_model(name), lenet.load_torch(name)
        framing = model.record.framing
        framed = torch.tensor(FrontEndSession(model.frontend)(image)[0])[None]
        if framing.content == "ink":
            given, ink = f"ink-{framing.size}", inks[framing.size]
        else:
            given, ink = f"{framing.content}-{framing.size}", framed.double().numpy().round(2)
        files[given] = ink.tolist()
        scores[name] = {
            f"{given}.json": _rounded(network(torch.tensor(ink).float())),
            "image.json": _rounded(network(framed)),
        }
    two_digits = np.hstack([np.asarray(digit) for digit in digits[:2]]) / 255
    inks[32] = np.pad(two_digits, 2)[None, None].round(3)  # a strip, for a sweep
    number = ImageOps.invert(
        Image.fromarray(np.pad(np.hstack([each[:, 3:25] for each in map(np.asarray, digits)]), 3))
    )
    files |= {"ink-32": inks[32].tolist(), "number": np.asarray(number.convert("RGBA")).tolist()}
    for name in shipped_of(ReaderRecord):
        record = lenet.model_info(name).as_a(ReaderRecord)
        ink = torch.tensor(inks[height := record.input_shape[1]]).float()
        scores[name] = {f"ink-{height}.json": _rounded(lenet.load_torch(name)(ink))}
        if record.method == "sweep":
            scores[name]["number.json"] = _text_and_confidence(name, np.array(files["number"], np.uint8))
    files["scores"] = scores
    for name, content in files.items():
        write_atomically(FOLDER / f"{name}.json", json.dumps(content, separators=(",", ":")).encode() + b"\n")


if __name__ == "__main__":
    main()
