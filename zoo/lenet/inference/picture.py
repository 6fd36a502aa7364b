"""What the pictures of `--show` share."""

import os
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from lenet.errors import UsageError
from lenet.files import atomic_writer
from lenet.images.decoding import FORMATS, ImageSource

MAX_ROWS = 100
SIGNATURE = "lenet-zoo"
PANEL, GAP, TOP = 224, 20, 66
WIDTH = 2 * PANEL + 330 + 4 * GAP
TEXT, FAINT, ACCEPTED, REJECTED = "#1f2328", "#8c959f", "#1a7f37", "#cf222e"


def check_inputs(images: Iterable[ImageSource], output: Path) -> list[ImageSource]:
    taken = list(islice(images, MAX_ROWS + 1))
    if not 1 <= len(taken) <= MAX_ROWS:
        raise UsageError(f"a picture shows from 1 to {MAX_ROWS} images")
    # In `--show *.png` the shell makes the user's first image the output.
    if _holds_other_content(output):
        raise UsageError(f"the picture would overwrite {output}; give it a new file name")
    return taken


def _holds_other_content(path: Path) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        with Image.open(path, formats=FORMATS) as image:
            return bool(image.info.get("Software") != SIGNATURE)
    except Exception:
        return path.stat().st_size > 0 and path.suffix.lower() != ".png"


def write(row: Image.Image, left: float, top: float, text: str, size: int = 14, colour: str = TEXT) -> None:
    # The built-in font has little beyond ASCII.
    ImageDraw.Draw(row).text((left, top), ascii(text)[1:-1], colour, ImageFont.load_default(size))


def save(rows: list[Image.Image], output: Path) -> None:
    signed = PngImagePlugin.PngInfo()
    signed.add_text("Software", SIGNATURE)
    with atomic_writer(output) as file:
        Image.fromarray(np.concatenate([np.asarray(row) for row in rows])).save(file, "PNG", pnginfo=signed)
