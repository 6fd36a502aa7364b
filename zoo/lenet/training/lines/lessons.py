"""Runs the training loop over bundles of lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import torch
from torch import Tensor, nn

from lenet.training.lines.bundles import BUNDLE_COLUMNS, NO_CHARACTER, Bundle
from lenet.training.loop import Schedule, fit

# Takes a bundle and how strongly to warp it, and sums over its lines.
Loss = Callable[[nn.Module, Bundle, float], Tensor]
# Takes a stage's name and an epoch's number, and gives the bundles to learn from in that epoch.
Lines = Callable[[str, int], Sequence[Bundle]]
ROW_COLUMNS = 448


@dataclass(frozen=True)
class LineSchedule(Schedule):
    """The batch size is in rows of ROW_COLUMNS, which hold about three lines each."""

    lines: int  # that are composed: once for all epochs, or anew for each

    def in_bundles(self) -> Schedule:
        """With no device, because a reader's losses move their own tensors."""
        bundles = max(round(self.batch_size * ROW_COLUMNS / BUNDLE_COLUMNS), 1)
        return Schedule(self.epochs, bundles, self.learning_rate, self.weight_decay)


@dataclass(frozen=True)
class Lessons:
    network: nn.Module
    lines: Lines
    seed: int
    workspace: Path

    def teach(
        self, stage: str, loss: Loss, schedule: LineSchedule, wobble: float = 1, share: float = 1
    ) -> None:
        """Each `stage` has a checkpoint of its own. It takes that `share` of the bundles."""
        bundles_in = lru_cache(1)(partial(self.lines, stage))

        def batch_loss(batch: Tensor, done: float) -> Tensor:
            available = bundles_in(int(done * schedule.epochs))
            # Every epoch takes as many bundles as the first, though fresh lines may fill a few less.
            bundles = [available[place % len(available)] for place in batch.tolist()]
            characters = sum(int((each.classes != NO_CHARACTER).sum()) for each in bundles)
            losses = [loss(self.network, each, wobble * (1 - done**2 / 2)) for each in bundles]
            return torch.stack(losses).sum() / max(characters, 1)

        examples = round(share * len(bundles_in(0)))
        checkpoint = self.workspace / f"{stage}.pt"
        fit(self.network, batch_loss, examples, schedule.in_bundles(), self.seed + len(stage), checkpoint)
