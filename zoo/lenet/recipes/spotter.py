"""`spotter`: the front end's network, on two views of each scene."""

import math
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from lenet.nets import glances
from lenet.nets.frontend import closer
from lenet.nets.glances import VIEW_SIDE
from lenet.nets.spotter import Spotter, marks_in
from lenet.nets.viewport import Viewport
from lenet.nets.weights import SPOTTER_WEIGHTS
from lenet.training.loop import Schedule, fit
from lenet.training.precision import fast_arithmetic, round_kernels
from lenet.training.recipe import WeightsRecipe
from lenet.training.shards import Arrays, in_shards
from lenet.training.synthetic import framed, glyphs, pens
from lenet.training.synthetic.chance import Chance, Plane
from lenet.training.synthetic.scenes import Scene, paste

SHARDS, SCENES_PER_SHARD = 72, 2500
BLANK_SHARE, SMALLEST_SHARE = 0.12, 0.025
GREY_LEVELS = 255 * 12  # A mean of several pixels needs more than 8 bits.


def _pair(y: float, x: float) -> Tensor:
    return torch.tensor([y, x], dtype=torch.float32).reshape(1, 2, 1, 1)


def _window(scene: Scene, extent: Tensor, chance: Chance) -> Viewport:
    """Where a first look might point. On a blank page that is anywhere, and often its boldest mark."""
    left, top, width, height = pens.ink_box(scene.ink)
    if not width:
        grey = scene.grey.astype(np.float32)
        boldest = np.unravel_index(np.abs(pens.blur(grey, 1) - np.median(grey)).argmax(), grey.shape)
        centre = (
            _pair(*map(float, boldest))
            if chance.happens(0.5)
            else extent * _pair(chance.random(), chance.random())
        )
        return closer(Viewport(centre, extent * chance.log_uniform(0.04, 0.9)), extent)
    error = 0.15 if chance.happens(0.2) else 0.04
    slip = _pair(chance.gauss(), chance.gauss()) * (error * max(width, height) + 0.3 * extent / VIEW_SIDE)
    size = _pair(height, width) * math.exp(chance.gauss(0, 2 * error)) + extent / VIEW_SIDE
    return closer(Viewport(_pair(top + height / 2, left + width / 2) + slip, size), extent)


@torch.inference_mode()
def views_of(scene: Scene, chance: Chance) -> list[Plane]:
    """Two of [3, 48, 48]: the grey, what is inside the picture, and the ink to mark."""
    image = torch.from_numpy(scene.grey)[..., None]
    extent, lattice, views = glances.extent_of(image), glances.lattice_for(image), []
    for centre, size in (Viewport(extent / 2, extent), _window(scene, extent, chance)):
        corner, size = (centre - size / 2).round(), size.ceil()
        box, ink = Viewport(corner + size / 2, size), np.zeros(size.flatten().int().tolist(), np.float32)
        paste(ink, scene.ink, *(-corner).flatten().int().tolist())
        wanted = cv2.resize(ink, (VIEW_SIDE, VIEW_SIDE), interpolation=cv2.INTER_AREA)
        grey = glances.pixels_at(image, box, lattice).numpy().reshape(-1, VIEW_SIDE, VIEW_SIDE).mean(0)
        inside = glances.inside(extent, box)[0, 0].numpy()
        views.append(np.stack([grey / 255, inside, (wanted / (0.45 * wanted.max() + 0.01)).clip(0, 1)]))
    return views


def _loss(odds: Tensor, wanted: Tensor, inside: Tensor) -> Tensor:
    by_pixel = F.binary_cross_entropy_with_logits(odds, wanted, inside, reduction="none").sum((2, 3))
    # The box is set by the surest pixel of each row and column, so one stray pixel or lost stroke counts.
    odds = odds - 30 * (1 - inside)
    by_line = sum(
        F.binary_cross_entropy_with_logits(odds.max(axis).values, wanted.amax(axis)) for axis in (2, 3)
    )
    whether = F.binary_cross_entropy_with_logits(odds.flatten(1).max(1).values, wanted.flatten(1).amax(1))
    return (by_pixel / (wanted.sum((2, 3)) + 100)).mean() + 2 * by_line + 0.3 * whether


def train(spotter: Spotter, schedule: Schedule, seed: int, workspace: Path) -> None:
    sources = glyphs.load_sources(held_out=False)

    def shard(number: int) -> Arrays:
        chance = Chance(f"{seed}/spotter/{number}")
        scenes = (
            framed.any_scene(sources, chance, SMALLEST_SHARE, BLANK_SHARE)[0] for _ in range(SCENES_PER_SHARD)
        )
        views = torch.from_numpy(np.stack([view for scene in scenes for view in views_of(scene, chance)]))
        return {
            "grey": (views[:, :1] * GREY_LEVELS).round().short(),
            "truth": (views[:, 1:] * 255).round().byte(),
        }

    made = in_shards(SHARDS, shard, workspace / "scenes")
    greys, truths = torch.from_numpy(made["grey"]), torch.from_numpy(made["truth"])

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        inside, wanted = (truths[batch] / 255).chunk(2, 1)
        marks = marks_in(greys[batch] / GREY_LEVELS, inside).contiguous(memory_format=torch.channels_last)
        with fast_arithmetic():
            odds = spotter.log_odds(marks)
        return _loss(odds.float().contiguous(), wanted, inside)

    fit(spotter, batch_loss, len(greys), schedule, seed, workspace / "training.pt")
    round_kernels(spotter)


SCHEDULE = Schedule(epochs=11, batch_size=128, learning_rate=0.008, weight_decay=0.04)
RECIPES = (WeightsRecipe("spotter", SCHEDULE, Spotter, train, SPOTTER_WEIGHTS),)
