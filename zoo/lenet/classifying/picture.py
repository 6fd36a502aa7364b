"""The picture of `classify --show`: for each input, the image, what the network saw and the scores."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from lenet.inference.picture import FAINT, GAP, band, colour_of, framed, write

if TYPE_CHECKING:
    from lenet.classifying.classifier import Seen

PANEL, TOP = 224, 22
COLOURS = 3


def _draw_scores(row: Image.Image, left: int, scores: dict[str, float], colour: str) -> None:
    shown = sorted(scores, key=lambda label: -scores[label])[:11]
    best, low = scores[shown[0]], scores[shown[-1]]
    for place, label in enumerate(label for label in scores if label in shown):
        top, length = TOP + place * 20.5, 2 + 200 * (scores[label] - low) / ((best - low) or 1)
        bar = (left + 62, top + 2, left + 62 + length, top + 15)
        ImageDraw.Draw(row).rectangle(bar, colour if label == shown[0] else FAINT)
        write(row, left, top, label[:8])
        write(row, left + 68 + length, top, f"{scores[label]:.1f}")


def as_pixels(ink: NDArray[np.float32]) -> NDArray[np.uint8]:
    """A network's input [C, S, S] as an image: grey, in colour, or two views side by side."""
    planes = ink.transpose(1, 2, 0) if len(ink) == COLOURS else np.hstack(list(ink))
    return np.asarray((planes * 255).round().astype(np.uint8))


def draw_result(seen: "Seen") -> Image.Image:
    result = seen.result
    row, lefts = band(TOP + PANEL + GAP), (GAP, PANEL + 2 * GAP, 2 * PANEL + 3 * GAP)
    for left, title in zip(
        lefts, ("input", "what the network saw", f"scores of {result.model}"), strict=True
    ):
        write(row, left, 0, title)
    for left, plane in zip(lefts, (seen.pixels, as_pixels(seen.ink)), strict=False):
        image, scale = Image.fromarray(plane), PANEL / max(plane.shape[:2])
        shown = framed(image, image.width * scale, image.height * scale)
        row.paste(shown, (left + (PANEL - shown.width) // 2, TOP + (PANEL - shown.height) // 2))
    _draw_scores(row, lefts[2], result.scores or {}, colour_of(result))
    return row
