"""`spotter`: the front end's network, on two views of each scene."""

import math
from collections.abc import Iterator
from functools import partial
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
from lenet.synthetic import planes
from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.cuts import subjects
from lenet.synthetic.cuts.scenes import Scene, scenes_of
from lenet.synthetic.cuts.subjects import DOODLE, Subject
from lenet.synthetic.glyphs.sources import Sources
from lenet.training.loop import Schedule, fit
from lenet.training.precision import fast_arithmetic, round_kernels
from lenet.training.recipe import WeightsRecipe
from lenet.training.shards import Arrays, in_shards

SHARDS, SCENES_PER_SHARD, SCANS_PER_SHARD, METERS_PER_SHARD = 64, 2500, 200, 50
BLANK_SHARE, SMALLEST_SHARE = 0.1, 0.025
UNKNOWN, COUNTING_WEIGHT = -1, 1.5
LEVELS = 127  # Views are kept as signed bytes.

_entropy = partial(F.binary_cross_entropy_with_logits, reduction="none")


def _pair(y: float, x: float) -> Tensor:
    return torch.tensor([y, x], dtype=torch.float32).reshape(1, 2, 1, 1)


def _window(scene: Scene, extent: Tensor, chance: Chance) -> Viewport:
    """Where a first look might point. On a blank page that is anywhere, and often its boldest mark."""
    left, top, width, height = planes.ink_box(scene.ink)
    if not width:
        grey = scene.grey.astype(np.float32)
        boldest = np.unravel_index(np.abs(planes.blur(grey, 1) - np.median(grey)).argmax(), grey.shape)
        centre = _pair(*map(float, boldest))
        if not chance.happens(0.5):
            centre = extent * _pair(chance.random(), chance.random())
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
        corner, size = (centre - size / 2).round(), size.ceil().expand_as(extent)
        box, ink = Viewport(corner + size / 2, size), np.zeros(size.flatten().int().tolist(), np.float32)
        planes.paste(ink, scene.ink, *(-corner).flatten().int().tolist())
        wanted = cv2.resize(ink, (VIEW_SIDE, VIEW_SIDE), interpolation=cv2.INTER_AREA)
        grey = glances.pixels_at(image, box, lattice).numpy().reshape(-1, VIEW_SIDE, VIEW_SIDE).mean(0)
        inside = glances.inside(extent, box)[0, 0].numpy()
        views.append(np.stack([grey / 255, inside, (wanted / (0.45 * wanted.max() + 0.01)).clip(0, 1)]))
    return views


def _subject(sources: Sources, chance: Chance) -> Subject:
    any_letter = partial(subjects.letter, any_at_all=True)
    kind = chance.among({subjects.digit: 52, any_letter: 12, subjects.several: 28, subjects.doodle: 8})
    subject: Subject = kind(sources, chance)  # type: ignore[operator]
    return subject._replace(text="") if chance.happens(BLANK_SHARE) else subject


def _scenes(sources: Sources, chance: Chance) -> Iterator[tuple[Scene, bool]]:
    """Each with whether its ink is known. Of a meter's photo we only know that it holds one digit."""
    shown = (_subject(sources, chance) for _ in range(SCENES_PER_SHARD))
    yield from ((scene, True) for scene in scenes_of(shown, chance, SMALLEST_SHARE))
    for scans in chance.choices((sources.mnist, sources.usps, sources.letters), (5, 2, 2), k=SCANS_PER_SHARD):
        grey = chance.choice(scans[text := chance.choice(list(scans))])
        grey = grey[2:-2, 2:-2].copy() if scans is sources.usps else grey  # Its digits fill their pictures.
        yield Scene(grey, 1 - grey / np.float32(255), text), True
    for grey, text, _ in chance.choices(sources.meters, k=METERS_PER_SHARD):
        middle = np.zeros(grey.shape, np.float32)
        middle[len(grey) // 6 : -len(grey) // 6, grey.shape[1] // 5 : -grey.shape[1] // 5] = 1
        yield Scene(grey.copy(), middle, text), False


def _loss(odds: Tensor, wanted: Tensor, inside: Tensor, is_known: Tensor) -> Tensor:
    by_pixel = _entropy(odds, wanted, inside).sum((1, 2, 3)) / (wanted.sum((1, 2, 3)) + 100)
    # The box is set by the surest pixel of each row and column, so one stray pixel or lost stroke counts.
    odds = odds - 30 * (1 - inside)
    by_line = sum(_entropy(odds.max(axis).values, wanted.amax(axis)).mean((1, 2)) for axis in (2, 3))
    whether = _entropy(odds.flatten(1).max(1).values, wanted.flatten(1).amax(1))
    return (is_known * (by_pixel + 2 * by_line) + 0.3 * whether).mean()


def train(spotter: Spotter, schedule: Schedule, seed: int, workspace: Path) -> None:
    sources = Sources.load(held_out=False)

    def shard(number: int) -> Arrays:
        views, facts = [], []
        for scene, is_known in _scenes(sources, chance := Chance(f"{seed}/spotter/{number}")):
            views += views_of(scene, chance)
            # Only the closer view is asked. A doodle may be one thing or many.
            several = UNKNOWN if scene.text in ("", DOODLE) else len(scene.text) > 1
            facts += [(is_known, UNKNOWN), (is_known, several)]
        grey, inside, wanted = torch.from_numpy(np.stack(views)).chunk(3, 1)
        seen = torch.cat([marks_in(grey, inside), wanted], 1)
        return {"views": (seen * LEVELS).round().char(), "facts": np.array(facts, np.float32)}

    made = in_shards(SHARDS, shard, workspace / "scenes")
    views, facts = (torch.from_numpy(made[key]) for key in ("views", "facts"))

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        seen, (is_known, several) = views[batch].float().div_(LEVELS), facts[batch].T
        marks = seen[:, :3].contiguous(memory_format=torch.channels_last)
        inside, wanted = (each.contiguous() for each in seen[:, 2:].chunk(2, 1))
        with fast_arithmetic():
            odds, odds_of_several = (each.float().contiguous() for each in spotter(marks))
        counting = _entropy(odds_of_several.flatten(), several.relu(), (several >= 0).float()).mean()
        return _loss(odds, wanted, inside, is_known) + COUNTING_WEIGHT * counting

    fit(spotter, batch_loss, len(views), schedule, seed, workspace / "training.pt")
    round_kernels(spotter)


SCHEDULE = Schedule(epochs=10, batch_size=128, learning_rate=0.008, weight_decay=0.04)
RECIPES = (WeightsRecipe("spotter", SCHEDULE, Spotter, train, SPOTTER_WEIGHTS),)
