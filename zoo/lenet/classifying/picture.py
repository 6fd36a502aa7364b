"""The picture of `--show`: for each input, the image, what the network saw and the scores."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps

from lenet.classifying.result import Result
from lenet.inference.picture import ACCEPTED, FAINT, GAP, PANEL, REJECTED, TOP, WIDTH, write


def _draw_input(row: Image.Image, pixels: NDArray[np.uint8]) -> None:
    image = Image.fromarray(pixels)
    scale = PANEL / max(image.size)
    size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    image = image.resize(size, Image.Resampling.NEAREST if scale > 2 else Image.Resampling.LANCZOS)
    # Both black and white strokes show against this, where the image is transparent.
    backed = Image.alpha_composite(Image.new("RGBA", size, "#b6c4d2"), image)
    row.paste(ImageOps.expand(backed, 1, FAINT), (GAP + (PANEL - size[0]) // 2, TOP + (PANEL - size[1]) // 2))


def _draw_scores(row: Image.Image, left: int, scores: dict[str, float], colour: str) -> None:
    shown = sorted(scores, key=lambda label: -scores[label])[:11]
    best, low = scores[shown[0]], scores[shown[-1]]
    for place, label in enumerate(label for label in scores if label in shown):
        top, length = TOP + place * 20.5, 2 + 200 * (scores[label] - low) / ((best - low) or 1)
        bar = (left + 62, top + 2, left + 62 + length, top + 15)
        ImageDraw.Draw(row).rectangle(bar, colour if label == shown[0] else FAINT)
        write(row, left, top, label[:8])
        write(row, left + 68 + length, top, f"{scores[label]:.1f}")


def draw_row(
    result: Result, pixels: NDArray[np.uint8] | None = None, ink: NDArray[np.float32] | None = None
) -> Image.Image:
    row = Image.new("RGB", (WIDTH, TOP if pixels is None else TOP + PANEL + GAP), "white")
    colour = REJECTED if result.label is None else ACCEPTED
    name = Path(result.source).name[-40:] if result.source else "image"
    write(row, GAP, 12, f"{name}: {result.error or result.describe()}", 20, colour)
    if pixels is None or ink is None or result.scores is None:
        return row
    lefts = (GAP, PANEL + 2 * GAP, 2 * PANEL + 3 * GAP)
    for left, title in zip(
        lefts, ("input", "what the network saw", f"scores of {result.model}"), strict=True
    ):
        write(row, left, TOP - 22, title)
    _draw_input(row, pixels)
    seen = Image.fromarray((ink * 255).round().astype(np.uint8)).resize(
        (PANEL, PANEL), Image.Resampling.NEAREST
    )
    row.paste(seen, (lefts[1], TOP))
    _draw_scores(row, lefts[2], result.scores, colour)
    return row
