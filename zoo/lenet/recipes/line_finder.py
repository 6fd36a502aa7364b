"""The front end of `numbers`, which learns from composed pages where their lines, pieces and rules are."""

from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from lenet.nets.line_finder import LineFinder
from lenet.reading.finding.votes import IS_LIGHT
from lenet.synthetic.glyphs.sources import Sources
from lenet.training.lines.finder_targets import finder_loss
from lenet.training.lines.finder_tiles import tiles
from lenet.training.loop import Schedule, fit
from lenet.training.normalising import batch_normalised
from lenet.training.precision import fast_arithmetic, round_kernels
from lenet.training.recipe import WeightsRecipe
from lenet.training.shards import Arrays, in_shards

VERSION = 4
NAME = f"line-finder-{VERSION}"
SHARDS, TILES_PER_SHARD = 48, 3000
INVERTED = slice(None, None, 6)  # the tiles of a batch that are shown as negatives


def train(finder: LineFinder, schedule: Schedule, seed: int, workspace: Path) -> None:
    sources = Sources.load(held_out=False)

    def shard(number: int) -> Arrays:
        return tiles(sources, TILES_PER_SHARD, f"{seed}/tiles-{number:02}")

    made = in_shards(SHARDS, shard, workspace / "tiles")
    greys = torch.from_numpy(made["grey"])
    maps = torch.from_numpy(made["maps"])

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        shown = greys[batch, None].float()
        wanted = maps[batch].float()
        shown[INVERTED] = 255 - shown[INVERTED]
        wanted[INVERTED, IS_LIGHT] *= -1
        with fast_arithmetic():
            found = finder(shown)
        return finder_loss(found.float(), wanted)

    convolutions = [name for name, layer in finder.named_modules() if isinstance(layer, nn.Conv2d)]
    with batch_normalised(finder, convolutions[:-1]):
        fit(finder, batch_loss, len(greys), schedule, seed, workspace / "training.pt")
    round_kernels(finder)


SCHEDULE = Schedule(epochs=12, batch_size=32, learning_rate=0.004, weight_decay=0.02)
RECIPES = (WeightsRecipe(NAME, SCHEDULE, partial(LineFinder, VERSION), train, f"{NAME}.safetensors"),)
