"""The readers' training set: strips of composed lines, in bundles of one width."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress, groupby, islice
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
from lenet.reading.recognising.slant import UPRIGHT, more_upright
from lenet.reading.recognising.strips import HEIGHT, cut_strip
from lenet.reading.symbols import BREAK, SYMBOLS
from lenet.synthetic.camera.picture import Page, Written
from lenet.synthetic.chance import Chance
from lenet.synthetic.cuts.lines import line_cuts
from lenet.synthetic.cuts.rare import rare_cut
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.lines.texts import as_labelled
from lenet.synthetic.planes import Points
from lenet.training.shards import Arrays, shards_of

# Widths come in steps, because each new shape costs a new plan for every convolution.
WIDTH_STEP, WIDEST = 16, 512
TYPICAL_WIDTH = 208
BUNDLE_COLUMNS, MOST_CHARACTERS = 1800, 24
NO_CHARACTER = -1
LINES_PER_SHARD = 4000
BADLY_FRAMED_SHARE = 0.25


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
    """With the errors of the line finder, which on some lines are twice the usual size."""
    spread = 2 if chance.happens(BADLY_FRAMED_SHARE) else 1
    tilt = chance.gauss(0, 0.04) * np.linspace(-1, 1, len(line.ys))
    shift = (spread * (chance.gauss(0, 0.05) + tilt)).clip(-0.25, 0.25)
    height = line.height * np.exp(np.clip(spread * chance.gauss(0, 0.1), -0.3, 0.45))
    return Line(line.xs, line.ys + shift * line.height, height, line.is_light)


@dataclass(frozen=True)
class Composer:
    """Makes strips for a reader with these labels. Its next two classes are the gap and rubbish."""

    sources: Sources
    geometry: StripGeometry
    labels: tuple[str, ...]
    rare_share: float = 0  # of its lines, which are of the kinds in `synthetic.cuts.rare`

    def strip(self, page: Page, written: Written | None, chance: Chance) -> MarkedStrip:
        # What the edge of a shadow leaves is clutter to learn from.
        keep_shade = chance.happens(0.5)
        cut = partial(cut_strip, Image.fromarray(page.grey), geometry=self.geometry, keep_shade=keep_shade)
        if not written:
            (rows, columns), height = page.grey.shape, chance.uniform(14, 36)
            line = Line(np.array([0.0, columns]), np.full(2, rows / 2), height, chance.happens(0.2))
            return MarkedStrip(cut(line).ink, [], np.zeros((0, 2)))
        strip, rubbish = cut(roughly(written.line, chance)), len(self.labels) + 1
        text = as_labelled(written.text)
        # A symbol of the layout is left out if this reader has no class for it.
        is_said = [each in self.labels or each not in SYMBOLS for each in text]
        said = compress(text, is_said)
        classes = [self.labels.index(each) if each in self.labels else rubbish for each in said]
        is_righted = BREAK in self.labels and chance.happens(0.7)
        ink = more_upright(strip.ink, chance.uniform(0.7, 1.2) * UPRIGHT) if is_righted else strip.ink
        return MarkedStrip(ink, classes, (written.spans[is_said] - strip.left) * strip.across)

    def bundles(self, lines: int, name: str) -> Iterator[Bundle]:
        """Composes so many lines, which follow from the `name`. Any that is too wide is left out."""
        chance = Chance(name)
        is_plain = not set(SYMBOLS) <= set(self.labels)
        rare_count = round(self.rare_share * lines)
        usual = islice(line_cuts(self.sources, chance, is_plain), lines - rare_count)
        rare = (rare_cut(self.sources, chance) for _ in range(rare_count))
        return bundled(self.strip(page, written, chance) for page, written in chain(usual, rare))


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


def stored_lines(
    composer: Composer, lines: int, seed: int, workspace: Path
) -> Callable[[str, int], list[Bundle]]:
    """The same bundles for every stage and epoch. They stay in the workspace for a resumed run."""

    def shard(number: int) -> Arrays:
        bundles = composer.bundles(LINES_PER_SHARD, f"{seed}/lines-{number:03}")
        return {str(place): part for place, part in enumerate(part for bundle in bundles for part in bundle)}

    shards = shards_of(math.ceil(lines / LINES_PER_SHARD), shard, workspace / "lines")
    parts = (part for each in shards for part in each.values())
    bundles = list(map(Bundle, parts, parts, parts))  # Each takes the next three arrays.
    return lambda stage, epoch: bundles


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
