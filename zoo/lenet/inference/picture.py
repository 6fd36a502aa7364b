"""What the pictures of `--show` share: a part for each input, under a heading, in one PNG."""

import os
from collections.abc import Callable, Iterable
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps, PngImagePlugin

from lenet.errors import UsageError
from lenet.files import write_atomically
from lenet.images.formats import FORMATS
from lenet.inference.outcome import Item, Outcome

MAX_INPUTS = 100
SIGNATURE = "lenet-zoo"
WIDTH, GAP = 858, 20
TEXT, FAINT, ACCEPTED, REJECTED = "#1f2328", "#8c959f", "#1a7f37", "#cf222e"
BACKDROP = "#b6c4d2"  # Both black and white strokes show against it, where an image is transparent.

Input = TypeVar("Input")


def colour_of(outcome: Outcome) -> str:
    return REJECTED if outcome.label is None else ACCEPTED


def band(height: int) -> Image.Image:
    return Image.new("RGB", (WIDTH, height), "white")


def write(row: Image.Image, left: float, top: float, text: str, size: int = 14, colour: str = TEXT) -> None:
    # The built-in font has little beyond ASCII.
    ImageDraw.Draw(row).text((left, top), ascii(text)[1:-1], colour, ImageFont.load_default(size))


def heading(outcome: Outcome, with_verdict: bool = True) -> Image.Image:
    row, name = band(44), Path(outcome.source).name[-40:] if outcome.source else "image"
    if with_verdict:
        write(row, GAP, 12, f"{name}: {outcome.describe()}", 20, colour_of(outcome))
    else:
        write(row, GAP, 12, name, 20)
    return row


def framed(image: Image.Image, width: float, height: float) -> Image.Image:
    """At this size, and with a border."""
    size = max(round(width), 1), max(round(height), 1)
    smoothing = Image.Resampling.NEAREST if width > 2 * image.width else Image.Resampling.LANCZOS
    backed = Image.alpha_composite(
        Image.new("RGBA", size, BACKDROP), image.resize(size, smoothing).convert("RGBA")
    )
    return ImageOps.expand(backed, 1, FAINT)


def as_band(image: Image.Image) -> Image.Image:
    return ImageOps.expand(image.convert("RGB"), (GAP, 0, WIDTH - GAP - image.width, 10), "white")


def _holds_other_content(path: Path) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        with Image.open(path, formats=FORMATS) as image:
            return bool(image.info.get("Software") != SIGNATURE)
    except Exception:
        return path.stat().st_size > 0 and path.suffix.lower() != ".png"


def show(
    inputs: Iterable[Input],
    output: Path,
    draw: Callable[[Input], tuple[list[Item], list[Image.Image]]],
    most_inputs: int = MAX_INPUTS,
) -> list[Item]:
    """Writes the picture, and returns all the items. `draw` gives one input's items and bands."""
    taken = list(islice(inputs, most_inputs + 1))
    if not 1 <= len(taken) <= most_inputs:
        raise UsageError(f"a picture shows from 1 to {most_inputs} images")
    # In `--show *.png` the shell makes the user's first image the output.
    if _holds_other_content(output):
        raise UsageError(f"the picture would overwrite {output}; give it a new file name")
    drawn, signed = list(map(draw, taken)), PngImagePlugin.PngInfo()
    signed.add_text("Software", SIGNATURE)
    items = [item for items, _ in drawn for item in items]
    if not all(item.error for item in items):
        pixels = np.concatenate([np.asarray(each) for _, bands in drawn for each in bands])
        Image.fromarray(pixels).save(content := BytesIO(), "PNG", pnginfo=signed)
        write_atomically(output, content.getvalue())
    return items
