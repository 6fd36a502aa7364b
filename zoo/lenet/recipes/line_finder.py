"""The front end of `numbers`: its predecessor, which learns from whole pages what a table needs too."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

from lenet.nets.line_finder import LineFinder
from lenet.nets.weights import LINE_FINDER_WEIGHTS, load_line_finder
from lenet.reading.finding.votes import IS_LIGHT, LINE, PIECE, RIM, framed
from lenet.synthetic.camera.picture import Page, picture
from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.cuts.lines import any_page, cells_of_a_table, page_of
from lenet.synthetic.cuts.meters import meter_reading
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.lines import company, texts
from lenet.synthetic.lines.displays import any_display
from lenet.synthetic.pages.notes import any_margins, ruled_close_up
from lenet.training.lines.finder_targets import finder_loss, targets
from lenet.training.loop import Schedule, fit
from lenet.training.precision import fast_arithmetic, round_kernels
from lenet.training.recipe import WeightsRecipe
from lenet.training.shards import Arrays, in_shards

TILE = (80, 96)
SHARDS, TILES_PER_SHARD = 24, 3000
# For each kind of page, its share, and how many tiles it gives.
PAGES = {"note": (70, 2), "whole": (18, 10), "cells": (3, 1), "meter": (2, 1), "rule": (3, 2)}
MORE_DISPLAYS = 0.15  # than the recogniser gets, as their lines are the hardest to find


def _note(sources: Sources, chance: Chance) -> Page:
    count = chance.choices((1, 2, 4, 6), (74, 12, 9, 5))[0]
    height = chance.log_uniform(13, 70 if count == 1 else 28)
    heights = [height * chance.uniform(0.85, 1.15) for _ in range(count)]
    writings = [company.any_writing(each, sources, chance, plain=count > 1) for each in heights]
    if count == 1 and chance.happens(MORE_DISPLAYS):
        writings = [any_display(sources, chance).at_height(height)]
    if count == 1 and chance.happens(0.15):
        text = texts.easily_overlooked(chance) if chance.happens(0.5) else texts.digits_of(1, chance)
        writings = [company.write(text, sources, chance).at_height(height)]
    margins = tuple(min(margin, 90 / height) for margin in any_margins(chance))
    if count > 2 and chance.happens(0.6):  # A crop that cuts through the neighbouring lines.
        above, below = (-chance.uniform(0.5, 1) for _ in range(2))
        writings, margins = writings[:3], (margins[0], above, margins[2], below)
    page = page_of(writings, margins, chance, blank=chance.happens(0.1))
    if page.written or chance.happens(0.6):
        return page
    noise = chance.waves(page.grey.shape, chance.log_uniform(1, 8))
    blots = 2 * (noise > chance.uniform(0.8, 2))
    grey = page.grey - chance.uniform(20, 150) * (noise if chance.happens(0.5) else blots)
    return replace(page, grey=grey.clip(0, 255).astype(np.uint8))


def _pages(sources: Sources, chance: Chance) -> Iterator[Page]:
    """Each as often as it gives a tile."""
    makers = {
        "note": lambda: [_note(sources, chance)],
        "whole": lambda: [any_page(sources, chance)],
        "cells": lambda: [page for page, _ in cells_of_a_table(sources, chance)],
        "meter": lambda: [meter_reading(sources, chance)] if sources.meters else [],
        "rule": lambda: [picture(ruled_close_up(chance.log_uniform(10, 40), chance), chance)],
    }
    while True:
        kind = chance.among({name: share for name, (share, _) in PAGES.items()})
        yield from makers[kind]() * PAGES[kind][1]


def _tile(page: Page, chance: Chance) -> tuple[NDArray[np.uint8], Plane]:
    subject = chance.choice(page.written).line if page.written else None
    too_small_or_large = chance.choices(((2, 9), (27, 150)), (min(len(page.written), 4), 3))[0]
    wanted = chance.log_uniform(*(9.5, 26) if chance.happens(0.72) else too_small_or_large)
    scale = min(wanted / (subject.height if subject else 25), 2.6 if chance.happens(0.8) else 1)
    size = [max(round(side * scale), 2) for side in page.grey.shape[::-1]]
    smoothing = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    level = framed(Image.fromarray(cv2.resize(page.grey, size, interpolation=smoothing)))
    level = np.pad(level, [(0, lack) for lack in np.subtract(TILE, level.shape).clip(0)], "edge")
    room = np.subtract(level.shape, TILE)
    corner = room * (chance.random(), chance.random())
    if subject and chance.happens(0.7):  # Most of a large page is empty.
        place = np.array([subject.ys.mean(), chance.uniform(*subject.xs[[0, -1]])]) * scale + RIM
        corner = place - np.multiply(TILE, (chance.uniform(0.2, 0.8), chance.uniform(0.2, 0.8)))
    top, left = corner.clip(0, room).astype(int)
    tile = level[top : top + TILE[0], left : left + TILE[1]]
    return tile.astype(np.uint8), targets(page, scale, (top - RIM, left - RIM), TILE)


def _shard(sources: Sources, seed: int, number: int) -> Arrays:
    chance = Chance(f"{seed}/tiles-{number:02}")
    grey, maps = zip(
        *(_tile(page, chance) for page in islice(_pages(sources, chance), TILES_PER_SHARD)), strict=True
    )
    return {"grey": grey, "maps": np.array(maps, np.float16)}


@torch.no_grad()
def _grown() -> LineFinder:
    """New layers start at zero, and so change nothing at first. A piece starts as a line."""
    finder, learned = LineFinder(3), load_line_finder(2).state_dict()
    for name, weight in finder.state_dict().items():
        weight.fill_(-3 if name == "maps.bias" else 0)
        if name in learned:
            weight[: len(learned[name])] = learned[name]
        if name.startswith("maps"):
            weight[PIECE] = weight[LINE]
    return finder


def train(finder: LineFinder, schedule: Schedule, seed: int, workspace: Path) -> None:
    made = in_shards(SHARDS, partial(_shard, Sources.load(held_out=False), seed), workspace / "tiles")
    grey, maps = torch.from_numpy(made["grey"]), torch.from_numpy(made["maps"])

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        tiles, wanted = grey[batch, None].float(), maps[batch].float()
        tiles[::6], wanted[::6, IS_LIGHT] = 255 - tiles[::6], -wanted[::6, IS_LIGHT]
        with fast_arithmetic():
            found = finder(tiles)
        return finder_loss(found.float(), wanted)

    fit(finder, batch_loss, len(grey), schedule, seed, workspace / "training.pt")
    round_kernels(finder)


SCHEDULE = Schedule(epochs=3, batch_size=24, learning_rate=0.003, weight_decay=0.01)
RECIPES = (WeightsRecipe("line-finder-3", SCHEDULE, _grown, train, LINE_FINDER_WEIGHTS[3]),)
