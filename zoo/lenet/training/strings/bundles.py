"""The readers' training set: strips of composed lines, in bundles of one width."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor
from torch.nn import functional as F

from lenet.models.record import Method, StripGeometry
from lenet.reading.line import Line, Plane
from lenet.reading.recognising.segmentation import frames_of, segments_of
from lenet.reading.recognising.strips import HEIGHT, cut_strip
from lenet.reading.symbols import SYMBOLS
from lenet.training.shards import Arrays, shards_of
from lenet.training.strings import pages
from lenet.training.strings.company import any_writing
from lenet.training.strings.shapes import Shapes
from lenet.training.synthetic.chance import Chance
from lenet.training.synthetic.strokes import Points

# Widths come in steps, because each new shape costs a new plan for every convolution.
WIDTH_STEP, WIDEST = 16, 512
TYPICAL_WIDTH = 208
BUNDLE_COLUMNS, MOST_CHARACTERS = 1800, 24
NO_CHARACTER = -1
LINES_PER_SHARD = 4000
BLANK_SHARE, CLOSE_UP_SHARE, CROWDED_SHARE, CUT_SHARE = 0.015, 0.004, 0.07, 0.03


class MarkedStrip(NamedTuple):
    ink: Plane
    classes: list[int]
    spans: Points  # each character's left and right


class Bundle(NamedTuple):
    """Lines are not packed end to end, since what stands beside a number changes its reading."""

    ink: NDArray[np.uint8]  # [N, HEIGHT, W]
    classes: NDArray[np.int64]  # [N, MOST_CHARACTERS], filled up with NO_CHARACTER
    spans: NDArray[np.float32]  # [N, MOST_CHARACTERS, 2]


def roughly(line: Line, chance: Chance) -> Line:
    """With the errors of the line finder."""
    shift = chance.gauss(0, 0.05) + chance.gauss(0, 0.04) * np.linspace(-1, 1, len(line.ys))
    return Line(
        line.xs, line.ys + shift * line.height, line.height * np.exp(chance.gauss(0, 0.1)), line.is_light
    )


@dataclass(frozen=True)
class Composer:
    """Makes strips for a reader with these labels. Its next two classes are the gap and rubbish."""

    shapes: Shapes
    geometry: StripGeometry
    labels: tuple[str, ...]

    def strip(self, chance: Chance) -> MarkedStrip:
        plain = not set(SYMBOLS) <= set(self.labels)
        height = max(chance.log_uniform(13, 38), chance.uniform(12, 32))
        writings = [any_writing(height, self.shapes, chance, plain)]
        if writings[0].medium in ("paper", "register") and chance.happens(CROWDED_SHARE):
            above, below = (any_writing(height, self.shapes, chance, plain=True) for _ in range(2))
            writings = [above, *writings, below]
        room = 0.25 if chance.happens(0.55) else 0.6
        margins = tuple(chance.uniform(-0.07, most) for most in (2.5 * room, room, 2.5 * room, room))
        page = pages.compose(writings, margins, chance, blank=chance.happens(BLANK_SHARE))
        if not plain and len(page.lines) == 1 and chance.happens(CUT_SHARE):
            page = pages.cut_short(page, chance)
        if chance.happens(CLOSE_UP_SHARE):
            page = pages.ruled_close_up(height * chance.uniform(0.5, 1), chance)
        size = np.array(page.grey.shape, float)
        # What the edge of a shadow leaves is clutter to learn from.
        cut = partial(
            cut_strip, Image.fromarray(page.grey), geometry=self.geometry, keep_shade=chance.happens(0.5)
        )
        if not page.lines:
            line = Line(np.array([0, size[1]]), size[[0, 0]] / 2, height, chance.happens(0.2))
            return MarkedStrip(cut(line).ink, [], np.zeros((0, 2)))
        written = page.lines[len(writings) // 2]
        if written.line.xs[-1] > pages.LARGEST_SIDE - height or written.line.ys.max() > size[0] + height / 4:
            return self.strip(chance)
        strip, rubbish = cut(roughly(written.line, chance)), len(self.labels) + 1
        classes = [self.labels.index(each) if each in self.labels else rubbish for each in written.text]
        return MarkedStrip(strip.ink, classes, (written.spans - strip.left) * strip.across)

    def bundles(self, lines: int, name: str) -> Iterator[Bundle]:
        """The same for the same `name`."""
        chance = Chance(name)
        return bundled(self.strip(chance) for _ in range(lines))


def bundle_of(strips: list[MarkedStrip]) -> Bundle:
    width = WIDTH_STEP * math.ceil(max(strip.ink.shape[1] for strip in strips) / WIDTH_STEP)
    places = max(MOST_CHARACTERS, *(len(strip.classes) for strip in strips))
    bundle = Bundle(
        np.zeros((len(strips), HEIGHT, width), np.uint8),
        np.full((len(strips), places), NO_CHARACTER),
        np.zeros((len(strips), places, 2), np.float32),
    )
    for row, (ink, classes, spans) in enumerate(strips):
        bundle.ink[row, :, : ink.shape[1]] = ink * 255 + 0.5
        bundle.classes[row, : len(classes)], bundle.spans[row, : len(spans)] = classes, spans
    return bundle


def bundled(strips: Iterable[MarkedStrip]) -> Iterator[Bundle]:
    def steps(strip: MarkedStrip) -> int:
        return math.ceil(strip.ink.shape[1] / WIDTH_STEP)

    fitting = (
        each for each in strips if each.ink.shape[1] <= WIDEST and len(each.classes) <= MOST_CHARACTERS
    )
    for width, group in groupby(sorted(fitting, key=steps), steps):
        alike, count = list(group), round(BUNDLE_COLUMNS / WIDTH_STEP / width)
        yield from (bundle_of(alike[start : start + count]) for start in range(0, len(alike), count))


def training_bundles(composer: Composer, lines: int, seed: int, workspace: Path) -> list[Bundle]:
    def shard(number: int) -> Arrays:
        bundles = composer.bundles(LINES_PER_SHARD, f"{seed}/lines-{number:03}")
        return {str(place): part for place, part in enumerate(part for bundle in bundles for part in bundle)}

    shards = shards_of(math.ceil(lines / LINES_PER_SHARD), shard, workspace / "lines")
    parts = (part for each in shards for part in each.values())
    return list(map(Bundle, parts, parts, parts))


def wobbled(bundle: Bundle, strength: float) -> Tensor:
    """Ink [N, 1, HEIGHT, W]. Each line's slant, height and level drift along it, and its strokes bend."""
    ink, width = torch.from_numpy(bundle.ink)[:, None] / 255, bundle.ink.shape[2]

    def drift(spread: float, rows: int, every: int) -> Tensor:
        coarse = torch.randn(len(ink), 1, rows, 1 + width // every) * (spread * strength)
        return F.interpolate(coarse, (HEIGHT if rows > 1 else 1, width), mode="bilinear")[:, 0]

    down, across = torch.arange(HEIGHT)[:, None] - (HEIGHT - 1) / 2, torch.arange(width) - (width - 1) / 2
    xs = across + down * drift(0.13, 1, 64) + drift(1.3, 4, 11)
    ys = down * (1 + drift(0.07, 1, 40)) + drift(1.0, 1, 40) + drift(1.0, 4, 11)
    warped = F.grid_sample(ink, torch.stack([xs * (2 / width), ys * (2 / HEIGHT)], 3), align_corners=False)
    gamma = drift(0.45, 1, 128).exp()[:, None]
    # Warping blurs and bends what print and displays keep straight, so some lines stay as they were cut.
    is_warped = torch.rand(len(ink), 1, 1, 1) < 0.6 * (strength > 0)
    return torch.where(is_warped, warped / (warped + gamma * (1 - warped)), ink)


def typical_ink(bundles: Iterable[Bundle], method: Method) -> Plane:
    """What the network gets from some of these lines."""
    wide = [each.ink[0, :, :TYPICAL_WIDTH] for each in bundles if each.ink.shape[2] >= TYPICAL_WIDTH]
    strips = np.divide(wide[:: len(wide) // 200 + 1], 255, dtype=np.float32)
    if method == "sweep":
        return strips[:, None]
    return np.concatenate([frames_of(ink, segments_of(ink)[1][::8]) for ink in strips])
