"""Training as the papers did: passes of one update per pattern, resumable after each pass."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from lenet.nets.paper_network import PaperNetwork
from lenet.training import checkpoints
from lenet.training.history import HeldOutError, History
from lenet.training.levenberg_marquardt import DiagonalLevenbergMarquardt

CURVATURE_PATTERNS = 500

# Gives the ink and the labels of the pass with this number, in the order in which to learn them.
Patterns = Callable[[int], tuple[Tensor, Tensor]]


@dataclass(frozen=True)
class Passes:
    epochs: int
    rates: tuple[float, ...]  # spread evenly over the passes, as the dampings are
    dampings: tuple[float, ...]
    one_sided: bool = False


def in_fixed_order(ink: Tensor, labels: Tensor, seed: int) -> tuple[Tensor, Tensor]:
    order = torch.randperm(len(ink), generator=torch.Generator().manual_seed(seed))
    return ink[order], labels[order]


def fit_by_passes(
    network: PaperNetwork,
    patterns: Patterns,
    schedule: Passes,
    seed: int,
    checkpoint: Path | None,
    held_out_error: HeldOutError | None = None,
) -> None:
    """Train `network` in place. With a checkpoint it resumes from there, and shows progress."""
    optimiser = DiagonalLevenbergMarquardt(network, one_sided=schedule.one_sided)
    history = History(network, checkpoint, held_out_error) if checkpoint else None
    first = checkpoints.restore(checkpoint, [network, history]) if checkpoint and history else 0
    with tqdm(
        desc="training", unit="pattern", unit_scale=True, mininterval=1, disable=not checkpoint
    ) as progress:
        for number in range(first, schedule.epochs):
            torch.default_generator.manual_seed(seed * 10_000_019 + number)
            ink, labels = patterns(number)
            if number == first:
                progress.total = schedule.epochs * len(ink)
                progress.n = progress.initial = progress.last_print_n = first * len(ink)
            optimiser.estimate_curvature(ink[torch.randperm(len(ink))[:CURVATURE_PATTERNS]])
            rate, optimiser.damping = (
                values[number * len(values) // schedule.epochs]
                for values in (schedule.rates, schedule.dampings)
            )
            loss = optimiser.train_pass(ink, labels, rate, on_progress=progress.update)
            progress.set_postfix_str(f"pass {number + 1}/{schedule.epochs}, loss {loss:.4f}", refresh=False)
            if checkpoint and history:
                history.add(loss)
                history.end_epoch()
                checkpoints.save(checkpoint, number + 1, [network, history])
    network.eval()
