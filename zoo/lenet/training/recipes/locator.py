"""`locator`: the front end's two networks, on scenes that are made during the first epoch."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from lenet.nets.locator import FINDER_SIDE, TRACER_SIDE, Locator, cell_centres, tracer_window
from lenet.nets.resampling import Viewport, crop, inside, whole
from lenet.nets.weights import LOCATOR_WEIGHTS
from lenet.training.loop import Schedule, fit
from lenet.training.recipe import WeightsRecipe
from lenet.training.synthetic import glyphs, pens, scenes
from lenet.training.synthetic.chance import Chance, Plane

SCENES, GLYPHS = 140_000, 40_000
BLANK_SHARE, RUBBISH_SHARE = 0.12, 0.2
SMALLEST_SHARE = 0.015


@dataclass(frozen=True)
class Example:
    """What both networks see of a scene, and what they should answer."""

    page: Tensor
    centre: Tensor  # in the finder's pixels
    size: Tensor
    window: Tensor
    inside: Tensor
    ink: Tensor
    written: Tensor


def _pair(y: float, x: float) -> Tensor:
    return torch.tensor([y, x], dtype=torch.float32).reshape(2, 1, 1)


def make_example(any_glyph: Callable[[], Plane], chance: Chance) -> Example:
    scene = scenes.compose(any_glyph(), any_glyph, chance, SMALLEST_SHARE, blank=chance.happens(BLANK_SHARE))
    grey, ink = torch.from_numpy(scene.grey)[None] / 255, torch.from_numpy(scene.ink)[None]
    page = whole(grey)
    finder_pixel = page.size / FINDER_SIDE
    left, top, width, height = pens.ink_box(scene.ink)
    if written := width > 0:
        box = Viewport(_pair(top + height / 2, left + width / 2), _pair(height, width))
    else:  # The finder may point anywhere on a blank page.
        box = Viewport(
            page.size * _pair(chance.random(), chance.random()), page.size * chance.log_uniform(0.05, 0.9)
        )
    slip = _pair(chance.gauss(), chance.gauss()) * (0.07 * box.size.max() + 0.4 * finder_pixel)
    window = tracer_window(Viewport(box.centre + slip, box.size * math.exp(chance.gauss(0, 0.15))), page)
    view, ink_view = crop(torch.cat([grey, ink]), window, TRACER_SIDE).chunk(2)
    shown = inside(grey, window, TRACER_SIDE)
    return Example(
        page=crop(grey, page, FINDER_SIDE),
        centre=(box.centre / finder_pixel)[:, 0],
        size=(box.size / finder_pixel)[:, 0],
        window=view,
        inside=shown,
        ink=(ink_view * shown / (0.65 * ink_view.max() + 1e-6)).clamp(max=1),
        written=torch.tensor([float(written)]),
    )


def _finder_loss(odds: Tensor, centres: Tensor, sizes: Tensor, truth: Example) -> Tensor:
    longer_side = truth.size.amax(1, keepdim=True)
    distance = (cell_centres() - truth.centre) / (2 + 0.08 * longer_side)
    share = (-(distance**2).sum(1) / 2).softmax(1) * truth.written
    # A further class with log-odds 0 stands for "nothing is written".
    where = F.cross_entropy(F.pad(odds[:, 0], (0, 1)), torch.cat([share, 1 - truth.written], 1))
    slip = ((centres - truth.centre) / (longer_side + 4)).abs().sum(1)
    misfit = ((sizes + 0.3 * longer_side) / (truth.size + 0.3 * longer_side)).log().abs().sum(1)
    return where + (share * (4 * slip + 3 * misfit)).sum(1).mean()


def _tracer_loss(presence: Tensor, odds: Tensor, truth: Example) -> Tensor:
    by_pixel = F.binary_cross_entropy_with_logits(odds, truth.ink, reduction="none").sum((2, 3))
    # One stray pixel moves the box, so the worst one far from any ink counts by itself.
    far = F.max_pool2d(truth.ink, 5, 1, 2) < 0.05
    stray = F.softplus(odds.where(far, -20).amax((2, 3)))
    whether = F.binary_cross_entropy_with_logits(presence, truth.written)
    return (by_pixel / (truth.ink.sum((2, 3)) + 100) * 6 + 0.15 * stray).mean() + 0.5 * whether


def train(locator: Locator, schedule: Schedule, seed: int, workspace: Path) -> None:
    sources = glyphs.load_sources(held_out=False)

    @cache
    def glyph(number: int) -> Plane:
        chance = Chance(f"{seed}/glyph/{number}")
        return (
            glyphs.rubbish(sources, chance)
            if chance.happens(RUBBISH_SHARE)
            else glyphs.digit(sources, chance)[0]
        )

    @cache
    def example(number: int) -> dict[str, Tensor]:
        chance = Chance(f"{seed}/scene/{number}")
        made = make_example(lambda: glyph(chance.randrange(GLYPHS)), chance)
        return {name: tensor.half() for name, tensor in vars(made).items()}  # 5 GB in all

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        examples = [example(number) for number in batch.tolist()]
        each = Example(**{name: torch.stack([one[name] for one in examples]).float() for name in examples[0]})
        odds, centres, sizes = locator.finder(each.page)
        presence, ink_odds = locator.tracer(each.window, each.inside)
        return _finder_loss(odds, centres, sizes, each) + _tracer_loss(presence, ink_odds, each)

    fit(locator, batch_loss, SCENES, schedule, seed, workspace / "training.pt")


SCHEDULE = Schedule(epochs=7, batch_size=32, learning_rate=0.006, weight_decay=0.03)
RECIPES = (WeightsRecipe("locator", SCHEDULE, Locator, train, LOCATOR_WEIGHTS),)
