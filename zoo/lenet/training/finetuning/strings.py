"""How a reader learns from crops and their labels alone, and keeps what it knew."""

import string
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.errors import DataError
from lenet.models.record import ReaderRecord
from lenet.reading.symbols import RAISED, SPOILT
from lenet.synthetic.cuts.rare import RARE_SHARE
from lenet.synthetic.glyphs.sources import Sources
from lenet.training.lines.bundles import MOST_CHARACTERS, NO_CHARACTER, Composer, MarkedStrip, bundled
from lenet.training.lines.lessons import LineSchedule
from lenet.training.lines.sweeping import GAP_CLASS, discriminative_loss, scores_of
from lenet.training.loop import fit

REHEARSAL_WEIGHT = 1.0
WOBBLE = 1.2  # stronger than in training from composed lines, since the crops are few


class Rehearsal:
    """Composed lines of every kind, which a network should go on scoring as it does now.

    They are made from templates and Pillow's own font, so that fine-tuning needs no data set.
    """

    def __init__(self, network: nn.Module, base: ReaderRecord, schedule: LineSchedule, seed: int) -> None:
        composer = Composer(Sources(), base.strip, base.labels, RARE_SHARE)
        self.bundles = list(composer.bundles(schedule.lines, f"{seed}/rehearsal"))
        with torch.no_grad():
            network.to(schedule.device).eval()
            self._chances = [scores_of(network, each, 0).softmax(1) for each in self.bundles]

    def forgotten(self, network: nn.Module, place: int) -> Tensor:
        scores = scores_of(network, self.bundles[place], 0)
        return F.kl_div(scores.log_softmax(1), self._chances[place], reduction="sum")


@dataclass(frozen=True)
class Spelling:
    """How labels speak of the classes. A mark that no label has may stand around a number, like a gap."""

    labels: tuple[str, ...]
    marks: frozenset[str]  # those that the labels spell out
    ignores_marks: bool  # whether the others may stand between its digits too

    def classes_of(self, answer: str) -> list[int]:
        return [self.labels.index(each) for each in answer if each.isalnum() or each in self.marks]

    def merged(self, scores: Tensor) -> Tensor:
        """As log-probabilities, with each class counted for what a label would call it."""
        into = torch.arange(count := scores.shape[1])
        for column, label in enumerate(self.labels):
            if label == "," and "," not in self.marks and "." in self.marks:
                into[column] = self.labels.index(".")
            elif not (label.isalnum() or label in {*self.marks, RAISED, SPOILT}):
                into[column] = count + GAP_CLASS
        own = scores.softmax(1)
        chances = torch.zeros_like(scores).index_add(1, into.to(scores.device), own)
        if not self.ignores_marks:
            digits = (own[:, : len(string.digits)].sum(1, keepdim=True) > 0.5).cumsum(2)
            is_between = (digits > 0) & (digits < digits[..., -1:])
            is_gap = (torch.arange(count) == count + GAP_CLASS).to(scores.device)[:, None]
            chances = torch.where(is_between & is_gap, own, chances)
        return (chances + 1e-30).log()


def adapt(
    network: nn.Module,
    strips: Sequence[MarkedStrip],
    spelling: Spelling,
    rehearsal: Rehearsal,
    schedule: LineSchedule,
    seed: int,
    checkpoint: Path,
) -> None:
    """Beside each batch of `strips` comes a bundle of the rehearsal."""
    if not (bundles := list(bundled(strips))):
        raise DataError(f"every crop is too long to learn from; the limit is {MOST_CHARACTERS} characters")

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        for layer in network.modules():
            if isinstance(layer, nn.BatchNorm2d):  # A few lines must not replace the statistics of many.
                layer.eval()
        chosen = [bundles[each] for each in batch.tolist()]
        place = int(torch.randint(len(rehearsal.bundles), ()))
        loss = REHEARSAL_WEIGHT * rehearsal.forgotten(network, place)
        for each in chosen:
            scores = spelling.merged(scores_of(network, each, WOBBLE - done / 2))
            loss = loss + discriminative_loss(scores, torch.from_numpy(each.classes))
        characters = sum(
            np.count_nonzero(each.classes != NO_CHARACTER) for each in (*chosen, rehearsal.bundles[place])
        )
        return loss / max(int(characters), 1)

    fit(network.to(schedule.device), batch_loss, len(bundles), schedule.in_bundles(), seed, checkpoint)
    network.cpu()
