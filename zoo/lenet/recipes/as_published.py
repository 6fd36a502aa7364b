"""What the historical recipes share."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from lenet.nets.paper_network import PaperNetwork
from lenet.recipes.assessment import DigitSet
from lenet.training.passes import Passes, fit_by_passes, in_fixed_order
from lenet.training.recipe import ModelRecipe, Run

# Takes the training ink and the number of the pass.
Alteration = Callable[[Tensor, int], Tensor]


def published_recipe(
    name: str,
    description: str,
    data: DigitSet,
    schedule: Passes,
    paper_error: float | None,
    fidelity: tuple[str, ...],
    *,
    start: Callable[[PaperNetwork], None] = lambda network: None,
    alter: Alteration = lambda ink, number: ink,
    choose: Callable[[Tensor], Tensor | slice] = lambda labels: slice(None),
    **own: Any,
) -> ModelRecipe[Passes]:
    """`start` sets initial weights, `choose` picks images by their labels, and `alter` changes each pass."""

    def train(network: PaperNetwork, run: Run[Passes]) -> None:
        start(network)
        ink, labels = map(torch.from_numpy, data.load("train"))
        chosen = choose(labels)
        ink, labels = in_fixed_order(ink[chosen], labels[chosen], run.seed)
        fit_by_passes(network, lambda number: (alter(ink, number), labels), *run.stage(), data.watch(network))

    return data.recipe(
        name, description, fidelity, schedule=schedule, train=train, paper_error=paper_error, **own
    )
