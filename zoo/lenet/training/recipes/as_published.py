"""What the historical recipes share."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from lenet.data import credits
from lenet.nets.paper_network import PaperNetwork
from lenet.record import Notes
from lenet.training.assessment import MNIST, DigitSet
from lenet.training.passes import Passes, fit_by_passes, in_fixed_order
from lenet.training.recipe import DIGITS, ModelRecipe, Run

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
    arguments: dict[str, Any] | None = None,
    alter: Alteration = lambda ink, number: ink,
    choose: Callable[[Tensor], Tensor | slice] = lambda labels: slice(None),
) -> ModelRecipe[Passes]:
    """`choose` picks the training images from their labels, and `alter` changes them for each pass."""

    def train(network: PaperNetwork, run: Run[Passes]) -> None:
        ink, labels = map(torch.from_numpy, data.load("train"))
        chosen = choose(labels)
        ink, labels = in_fixed_order(ink[chosen], labels[chosen], run.seed)
        checkpoint = run.workspace / "training.pt"
        fit_by_passes(
            network, lambda number: (alter(ink, number), labels), run.schedule, run.seed, checkpoint
        )

    return ModelRecipe(
        name=name,
        description=description,
        arguments=arguments or {},
        labels=DIGITS,
        rubbish_class=False,
        framing=data.framing,
        dataset=data.title.lower(),
        schedule=schedule,
        train=train,
        assess=data.assess,
        paper_error=paper_error,
        notes=Notes(
            use="It is for teaching, for history and for testing compilers and runtimes. For photos, take "
            "the model named digits.",
            fidelity=fidelity,
            failures=(
                f"It knows only {data.title}'s handwriting, so it may misread European forms and print.",
                "It reads letters, doodles and pairs of digits as digits, often with high confidence.",
            ),
            credits=(credits.MNIST if data is MNIST else credits.USPS,),
        ),
    )
