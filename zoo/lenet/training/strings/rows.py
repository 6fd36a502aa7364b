"""The readers' training set: strips of composed lines, packed into rows of one width."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor
from torch.nn import functional as F

from lenet.models.record import GAP, RUBBISH, StripGeometry
from lenet.reading.line import Line, Plane
from lenet.reading.recognising.strips import HEIGHT, cut_strip
from lenet.training.shards import Arrays, in_shards
from lenet.training.strings import pages
from lenet.training.strings.shapes import Shapes
from lenet.training.strings.texts import LABELS
from lenet.training.synthetic.chance import Chance
from lenet.training.synthetic.strokes import Points

CLASSES = (*LABELS, GAP, RUBBISH)
GAP_CLASS, RUBBISH_CLASS = len(LABELS), len(LABELS) + 1
WIDTH, MOST_CHARACTERS = 448, 48
LINES_PER_SHARD = 4000
BLANK_SHARE, CLOSE_UP_SHARE, CROWDED_SHARE = 0.02, 0.005, 0.08
OVERLAP = 8  # Neighbouring strips share some of their padding.


@dataclass(frozen=True)
class Rows:
    ink: NDArray[np.uint8]  # [N, HEIGHT, WIDTH]
    classes: NDArray[np.int64]  # [N, MOST_CHARACTERS], filled up with GAP_CLASS
    spans: NDArray[np.float32]  # [N, MOST_CHARACTERS, 2]: each character's left and right


def _roughly(line: Line, chance: Chance) -> Line:
    """With the errors of the line finder."""
    shift = chance.gauss(0, 0.05) + chance.gauss(0, 0.04) * np.array([-1, 1])
    return Line(
        line.xs, line.ys + shift * line.height, line.height * np.exp(chance.gauss(0, 0.08)), line.is_light
    )


def composed_strip(
    shapes: Shapes, geometry: StripGeometry, chance: Chance
) -> tuple[Plane, list[int], Points]:
    height, count = chance.log_uniform(13, 40), 3 if chance.happens(CROWDED_SHARE) else 1
    height = max(height, chance.uniform(13, 30))
    writings = [pages.any_writing(height, shapes, chance) for _ in range(count)]
    room = 0.25 if chance.happens(0.55) else 0.6
    margins = tuple(chance.uniform(-0.07, most) for most in (2.5 * room, room, 2.5 * room, room))
    page = pages.compose(writings, margins, chance, blank=chance.happens(BLANK_SHARE))
    if chance.happens(CLOSE_UP_SHARE):
        page = pages.ruled_close_up(height * chance.uniform(0.5, 1), chance)
    size = np.array(page.grey.shape, float)
    # What the edge of a shadow leaves is clutter to learn from.
    cut = partial(cut_strip, Image.fromarray(page.grey), geometry=geometry, keep_shade=True)
    if not page.lines:
        line = Line(np.array([0, size[1]]), size[[0, 0]] / 2, height, chance.happens(0.2))
        return cut(line).ink, [], np.zeros((0, 2))
    written = page.lines[count // 2]
    if written.line.xs[-1] > pages.LARGEST_SIDE - height:
        return composed_strip(shapes, geometry, chance)
    strip = cut(_roughly(written.line, chance))
    classes = [LABELS.index(each) if each in LABELS else RUBBISH_CLASS for each in written.text]
    return strip.ink, classes, (written.spans - strip.left) * strip.across


def _packed(strips: Iterator[tuple[Plane, list[int], Points]]) -> Rows:
    """The widest first, each into the first row that has room."""
    fitting = sorted(
        (each for each in strips if each[0].shape[1] <= WIDTH), key=lambda each: -each[0].shape[1]
    )
    ink = np.zeros((len(fitting), HEIGHT, WIDTH), np.uint8)
    classes = np.full((len(fitting), MOST_CHARACTERS), GAP_CLASS)
    spans = np.zeros((len(fitting), MOST_CHARACTERS, 2), np.float32)
    filled, counts = np.zeros((2, len(fitting)), int)
    for strip, own_classes, own_spans in fitting:
        row = np.argmax((filled + strip.shape[1] <= WIDTH) & (counts + len(own_classes) <= MOST_CHARACTERS))
        left, places = filled[row], slice(counts[row], counts[row] + len(own_classes))
        ink[row, :, left : left + strip.shape[1]] |= (strip * 255 + 0.5).astype(np.uint8)
        classes[row, places], spans[row, places] = own_classes, own_spans + left
        filled[row], counts[row] = left + strip.shape[1] - OVERLAP, places.stop
    return Rows(ink[filled > 0], classes[filled > 0], spans[filled > 0])


def training_rows(lines: int, geometry: StripGeometry, seed: int, workspace: Path) -> Rows:
    shapes = Shapes(held_out=False)

    def shard(number: int) -> Arrays:
        chance = Chance(f"{seed}/rows-{number:03}")
        return vars(_packed(composed_strip(shapes, geometry, chance) for _ in range(LINES_PER_SHARD)))

    return Rows(**in_shards(math.ceil(lines / LINES_PER_SHARD), shard, workspace / "rows"))


def wobbled(rows: Rows, batch: Tensor, strength: float) -> Tensor:
    """Ink [N, 1, HEIGHT, WIDTH]. Each row's slant, height and level drift along it, and its strokes bend."""
    every = torch.from_numpy(rows.ink)[batch, None] / 255
    ink = every[len(every) // 4 :]  # Warping blurs, so some rows stay as sharp as they were cut.

    def drift(spread: float, *knots: int) -> Tensor:
        coarse = torch.randn(len(ink), 1, *knots) * (spread * strength)
        return F.interpolate(coarse, (HEIGHT if knots[0] > 1 else 1, WIDTH), mode="bilinear")[:, 0]

    down, across = torch.arange(HEIGHT)[:, None] - (HEIGHT - 1) / 2, torch.arange(WIDTH) - (WIDTH - 1) / 2
    xs = across + down * drift(0.13, 1, 8) + drift(1.3, 4, 40)
    ys = down * (1 + drift(0.07, 1, 12)) + drift(1.0, 1, 12) + drift(1.0, 4, 40)
    warped = F.grid_sample(ink, torch.stack([xs * (2 / WIDTH), ys * (2 / HEIGHT)], 3), align_corners=False)
    gamma = drift(0.45, 1, 4).exp()[:, None]
    ink.copy_(warped / (warped + gamma * (1 - warped)))
    return every
