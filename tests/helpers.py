"""Pictures to test with, and a way to run the command."""

import hashlib
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

import numpy as np
import onnx
import pillow_heif
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

import lenet
from lenet.models.catalogue import shipped_of

ROOT = Path(__file__).parent.parent
SAMPLE, SAMPLE_LABEL = ROOT / "examples" / "digit.png", "7"
LENET = Path(sys.executable).with_name("lenet")

_SHEET = np.asarray(Image.open(ROOT / "tests" / "fixtures" / "mnist-digits.png"))
MNIST_DIGITS = _SHEET.reshape(2, 28, 10, 28).transpose(0, 2, 1, 3).reshape(20, 28, 28)
MNIST_LABELS = list("0123456789" * 2)
DIGIT_MODELS = [name for name in shipped_of(lenet.ModelRecord) if "7" in lenet.model_info(name).labels]


def heed_ctrl_c():
    """For `preexec_fn`. A shell's background job ignores SIGINT, and its children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def handwritten(digit, size=112):
    """Black on white, mode L."""
    return ImageOps.invert(Image.fromarray(MNIST_DIGITS[digit])).resize(
        (size, size), Image.Resampling.BICUBIC
    )


def typed(text):
    image = Image.new("L", (60 + 50 * len(text), 110), 255)
    ImageDraw.Draw(image).text((image.width / 2, 55), text, 0, ImageFont.load_default(80), anchor="mm")
    return image


def handwritten_number(digits, size=56):
    """MNIST's digits side by side."""
    step = size * 3 // 4
    line = Image.new("L", (step * len(digits) + size // 2, size), 255)
    for place, digit in enumerate(digits):
        line.paste(0, (size // 8 + step * place, 0), ImageOps.invert(handwritten(int(digit), size)))
    return line


def blank():
    return Image.new("L", (90, 120), 235)


def encoded(image, image_format="PNG", **options):
    content = BytesIO()
    image.save(content, image_format, **options)
    return content.getvalue()


def heic(image, **options):
    content = BytesIO()
    pillow_heif.from_pillow(image.convert("RGB")).save(content, **options)
    return content.getvalue()


def saved(image, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encoded(image))
    return path


def run_lenet(*arguments, stdin=b"", **options):
    done = subprocess.run(
        [LENET, *map(str, arguments)], input=stdin, capture_output=True, timeout=600, **options
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def run_lenet_on_a_full_disk(*arguments, **options):
    return run_lenet(
        *arguments,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        # Python would cache half of a large module, and every later import of it would fail.
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        **options,
    )


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def with_network(folder, change):
    """Edits a folder's model.onnx, and makes its hash fit, as someone else's folder might."""
    graph = onnx.load(folder / "model.onnx")
    change(graph)
    (folder / "model.onnx").write_bytes(content := graph.SerializeToString())
    config = json.loads((folder / "config.json").read_text())
    config["sha256"]["model.onnx"] = hashlib.sha256(content).hexdigest()
    (folder / "config.json").write_text(json.dumps(config))


def labelled_folder(folder, labels="0123456789", sizes=(56, 84)):
    """Two digits at each size for each label, which names digit 0, 1 and so on in turn."""
    for digit, label in enumerate(labels):
        for size in sizes:
            for row in (0, 10):
                saved(handwritten(digit + row, size), folder / label / f"{size}-{row}.png")
    return folder


def needs(*names):
    for name in names:
        if not shutil.which(name) and not find_spec(name.replace("-", "_")):
            pytest.skip(f"needs {name}; see docs/guides/development.md")


def example(path, *arguments):
    command = [sys.executable, ROOT / "examples" / path, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=400).stdout
