"""The front end of `numbers`: that of the 1998 readers, trained further on tiles of composed pages."""

from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor
from torch.nn import functional as F

from lenet.nets.line_finder import LineFinder
from lenet.nets.weights import LINE_FINDER_WEIGHTS, load_line_finder
from lenet.reading.finding.votes import CELL, RIM, USUAL_HEIGHT, framed
from lenet.reading.symbols import SPOILT
from lenet.synthetic.camera.picture import Page, Written, picture
from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.cuts.lines import any_page, page_of
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.lines import company
from lenet.synthetic.lines.displays import any_display
from lenet.synthetic.lines.writing import SMALL_MARKS
from lenet.synthetic.pages.notes import any_margins, ruled_close_up
from lenet.synthetic.planes import axes
from lenet.training.loop import Schedule, fit
from lenet.training.precision import fast_arithmetic, round_kernels
from lenet.training.recipe import WeightsRecipe
from lenet.training.shards import Arrays, in_shards

TILE = (64, 96)
SHARDS, PAGES_PER_SHARD = 30, 1000
# A level answers for an octave of heights. Near its ends, either level may.
OWN_HEIGHTS, TOLERATED_HEIGHTS = (10.5, 23.5), (8, 31)
UNSURE, WHOLE_PAGE_SHARE = -1, 0.1
MORE_DISPLAYS = 0.2  # than the recogniser gets, as their lines are the hardest to find


def _is_a_line(written: Written, page_height: int) -> bool:
    """Not if the page's edge takes half of it, or if it is one digit of a number on its side."""
    rim = written.line.height / 10
    return written.text != SPOILT and rim < written.line.ys.mean() < page_height - rim


def _page(sources: Sources, chance: Chance) -> Page:
    if chance.happens(0.05):
        return picture(ruled_close_up(chance.log_uniform(10, 40), chance), chance)
    if chance.happens(WHOLE_PAGE_SHARE):
        return any_page(sources, chance)
    count = chance.choices((1, 2, 4, 6), (66, 14, 12, 8))[0]
    height = chance.log_uniform(13, 90 if count == 1 else 28)
    heights = [height * chance.uniform(0.85, 1.15) for _ in range(count)]
    writings = [company.any_writing(each, sources, chance, plain=count > 1) for each in heights]
    if count == 1 and chance.happens(MORE_DISPLAYS):
        writings = [any_display(sources, chance).at_height(height)]
    if count == 1 and chance.happens(0.15):
        digits = "".join(chance.choices("01123456789", k=chance.choice((1, 1, 2))))
        writings = [company.write(digits, sources, chance).at_height(height)]
    margins = tuple(min(margin, 90 / height) for margin in any_margins(chance))
    if count > 2 and chance.happens(0.6):  # A crop that cuts through the neighbouring lines.
        above, below = (-chance.uniform(0.5, 1) for _ in range(2))
        writings, margins = writings[:3], (margins[0], above, margins[2], below)
    page = page_of(writings, margins, chance, blank=chance.happens(0.1))
    grey = page.grey.astype(np.float32)
    if not page.written and chance.happens(0.4):  # Noise, or a rash of blots.
        noise = chance.waves(grey.shape, chance.log_uniform(1, 8))
        blots = 2 * (noise > chance.uniform(0.8, 2))
        grey -= chance.uniform(20, 150) * (noise if chance.happens(0.5) else blots)
    lines = [each for each in page.written if _is_a_line(each, len(grey))]
    return Page(grey.clip(0, 255).astype(np.uint8), lines)


def _targets(page: Page, scale: float, top: int, left: int) -> Plane:
    """The four maps for a tile of the scaled and framed page."""
    down, across = axes((TILE[0] // CELL, TILE[1] // CELL))
    ys, xs = (down + 0.5) * CELL - RIM + top, (across + 0.5) * CELL - RIM + left
    maps = np.zeros((4, ys.size, xs.size), np.float32)
    for written in page.written:
        line, spans, height = written.line, written.spans * scale, written.line.height * scale
        if not TOLERATED_HEIGHTS[0] < height < TOLERATED_HEIGHTS[1]:
            continue
        below = (np.interp(xs, line.xs * scale, line.ys * scale) - ys) / height
        tall = spans[[character not in SMALL_MARKS for character in written.text]]
        outside = np.maximum(tall[:, :1] - xs, xs - tall[:, 1:]).min(0) / height
        near = (abs(below) < 0.45) & (xs > spans[0, 0] - 0.5 * height) & (xs < spans[-1, 1] + 0.5 * height)
        maps[0, near & (maps[0] == 0)] = UNSURE
        on_it = (abs(below) < 0.25) & (outside < 0.18)
        maps[0, on_it] = 1 if OWN_HEIGHTS[0] < height < OWN_HEIGHTS[1] else UNSURE
        maps[1, on_it], maps[2, on_it] = below[on_it], np.log(height / USUAL_HEIGHT)
        maps[3, on_it] = 1 if line.is_light else -1
    return maps


def _tile(page: Page, chance: Chance) -> tuple[NDArray[np.uint8], Plane]:
    height = page.written[0].line.height if page.written else 25
    too_small_or_large = chance.choices(((1.5, 9), (27, 150)), (len(page.written), 3))[0]
    wanted = chance.log_uniform(*(9, 27) if chance.happens(0.62) else too_small_or_large)
    scale = min(wanted / height, 1 if chance.happens(0.6) else 2.5)
    size = [max(round(side * scale), 2) for side in page.grey.shape[::-1]]
    smoothing = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    level = framed(Image.fromarray(cv2.resize(page.grey, size, interpolation=smoothing)))
    level = np.pad(level, [(0, lack) for lack in np.subtract(TILE, level.shape).clip(0)], "edge")
    top, left = (round((side - part) * chance.random()) for part, side in zip(TILE, level.shape, strict=True))
    tile = level[top : top + TILE[0], left : left + TILE[1]]
    return tile.astype(np.uint8), _targets(page, scale, top, left)


def _shard(sources: Sources, seed: int, number: int) -> Arrays:
    chance = Chance(f"{seed}/tiles-{number:02}")
    composed = (_page(sources, chance) for _ in range(PAGES_PER_SHARD))
    grey, maps = zip(*(_tile(page, chance) for page in composed for _ in range(5)), strict=True)
    return {"grey": grey, "maps": np.array(maps, np.float16)}


def _loss(found: Tensor, wanted: Tensor) -> Tensor:
    is_sure, on_a_line = wanted[:, 0] != UNSURE, wanted[:, 3] != 0
    presence = F.binary_cross_entropy_with_logits(found[:, 0], wanted[:, 0].clamp(0), is_sure.float())
    geometry = F.smooth_l1_loss(found[:, 1:3], wanted[:, 1:3], reduction="none", beta=0.05).sum(1)
    lightness = F.softplus(-found[:, 3] * wanted[:, 3])
    return presence + ((1.5 * geometry + 0.2 * lightness) * on_a_line).mean()


def train(finder: LineFinder, schedule: Schedule, seed: int, workspace: Path) -> None:
    made = in_shards(SHARDS, partial(_shard, Sources.load(held_out=False), seed), workspace / "tiles")
    grey, maps = torch.from_numpy(made["grey"]), torch.from_numpy(made["maps"])

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        finder.eval()  # Shipped weights have their normalisation folded in.
        tiles, wanted = grey[batch, None].float(), maps[batch].float()
        tiles[::4], wanted[::4, 3] = 255 - tiles[::4], -wanted[::4, 3]
        with fast_arithmetic():
            found = finder(tiles)
        return _loss(found.float(), wanted)

    fit(finder, batch_loss, len(grey), schedule, seed, workspace / "training.pt")
    round_kernels(finder)


SCHEDULE = Schedule(epochs=3, batch_size=64, learning_rate=0.004, weight_decay=0.01)
RECIPES = (
    WeightsRecipe("line-finder-2", SCHEDULE, partial(load_line_finder, 1), train, LINE_FINDER_WEIGHTS[2]),
)
