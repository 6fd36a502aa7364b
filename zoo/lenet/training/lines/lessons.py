"""Runs the training loop over bundles of lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from lenet.training.lines.bundles import BUNDLE_COLUMNS, NO_CHARACTER, Bundle
from lenet.training.loop import Schedule, fit

# Takes a bundle and how strongly to warp it, and sums over its lines.
Loss = Callable[[nn.Module, Bundle, float], Tensor]
ROW_COLUMNS = 448


@dataclass(frozen=True)
class LineSchedule(Schedule):
    """The batch size is in rows of ROW_COLUMNS, which hold about three lines each."""

    lines: int

    def in_bundles(self) -> Schedule:
        """With no device, because a reader's losses move their own tensors."""
        bundles = max(round(self.batch_size * ROW_COLUMNS / BUNDLE_COLUMNS), 1)
        return Schedule(self.epochs, bundles, self.learning_rate, self.weight_decay)


@dataclass(frozen=True)
class Lessons:
    network: nn.Module
    bundles: Sequence[Bundle]
    seed: int
    workspace: Path

    def teach(
        self, stage: str, loss: Loss, schedule: LineSchedule, wobble: float = 1, share: float = 1
    ) -> None:
        """Each `stage` has a checkpoint and an order of its own."""

        def batch_loss(batch: Tensor, done: float) -> Tensor:
            bundles = [self.bundles[place] for place in batch.tolist()]
            characters = sum(int((each.classes != NO_CHARACTER).sum()) for each in bundles)
            losses = [loss(self.network, each, wobble * (1 - done**2 / 2)) for each in bundles]
            return torch.stack(losses).sum() / max(characters, 1)

        examples, checkpoint = round(share * len(self.bundles)), self.workspace / f"{stage}.pt"
        fit(self.network, batch_loss, examples, schedule.in_bundles(), self.seed + len(stage), checkpoint)
