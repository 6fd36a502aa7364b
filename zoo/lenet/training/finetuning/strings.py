"""How a reader learns from crops and their labels alone, and keeps what it knew."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.models.record import ReaderRecord
from lenet.reading.symbols import RAISED, SPOILT
from lenet.training.loop import fit
from lenet.training.strings.bundles import NO_CHARACTER, Bundle, Composer, MarkedStrip, bundled
from lenet.training.strings.lessons import LineSchedule
from lenet.training.strings.shapes import Shapes
from lenet.training.strings.sweeping import GAP_CLASS, discriminative_loss, scores_of

REHEARSAL_WEIGHT = 1.0


def rehearsal_lines(base: ReaderRecord, lines: int, seed: int) -> list[Bundle]:
    """Composed from templates and Pillow's own font, so that fine-tuning needs no data set."""
    return list(Composer(Shapes.built_in(), base.strip, base.labels).bundles(lines, f"{seed}/rehearsal"))


@dataclass(frozen=True)
class Spelling:
    """How labels speak of the classes. A mark that no label has may stand anywhere, like a gap."""

    labels: tuple[str, ...]
    marks: frozenset[str]  # those that the labels spell out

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
        chances = torch.zeros_like(scores).index_add(1, into.to(scores.device), scores.softmax(1))
        return (chances + 1e-30).log()


def adapt(
    network: nn.Module,
    teacher: nn.Module,
    strips: Sequence[MarkedStrip],
    spelling: Spelling,
    rehearsal: Sequence[Bundle],
    schedule: LineSchedule,
    seed: int,
    checkpoint: Path,
) -> None:
    """Beside each batch of `strips` comes a bundle of composed lines, to be scored as `teacher` scores it."""
    bundles, teacher = list(bundled(strips)), copy.deepcopy(teacher).to(schedule.device).eval()
    old_answers: dict[int, Tensor] = {}

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        for layer in network.modules():
            if isinstance(layer, nn.BatchNorm2d):  # A few lines must not replace the statistics of many.
                layer.eval()
        chosen, place = [bundles[each] for each in batch.tolist()], int(torch.randint(len(rehearsal), ()))
        losses = [
            discriminative_loss(
                spelling.merged(scores_of(network, each, 1.2 - done / 2)), torch.from_numpy(each.classes)
            )
            for each in chosen
        ]
        if place not in old_answers:
            with torch.no_grad(), torch.random.fork_rng(devices=[]):
                old_answers[place] = scores_of(teacher, rehearsal[place], 0).softmax(1)
        forgotten = F.kl_div(
            scores_of(network, rehearsal[place], 0).log_softmax(1), old_answers[place], reduction="sum"
        )
        characters = sum(
            np.count_nonzero(each.classes != NO_CHARACTER) for each in (*chosen, rehearsal[place])
        )
        return (torch.stack(losses).sum() + REHEARSAL_WEIGHT * forgotten) / max(int(characters), 1)

    fit(network.to(schedule.device), batch_loss, len(bundles), schedule.in_bundles(), seed, checkpoint)
    network.cpu()
