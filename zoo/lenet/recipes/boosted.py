"""`lenet4-boosted.mnist`: each LeNet-4 learns what those before it got wrong."""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor

from lenet.nets.lenet4 import BoostedLeNet4
from lenet.nets.paper_network import PaperNetwork
from lenet.recipes.assessment import MNIST
from lenet.recipes.mnist_papers import AFFINE, LENET4, LENET4_SCHEDULE, distort
from lenet.training import boosting
from lenet.training.passes import Passes, fit_by_passes, in_fixed_order
from lenet.training.recipe import Run

Filter = Callable[[boosting.Stream], tuple[Tensor, Tensor]]


def train(network: BoostedLeNet4, run: Run[Passes]) -> None:
    ink, labels = map(torch.from_numpy, MNIST.load("train"))
    ink, labels = in_fixed_order(ink, labels, run.seed)

    def fit_filtered(member: PaperNetwork, place: int, choose: Filter) -> None:
        @cache  # Filtering takes minutes, so it runs only if a pass is left to do.
        def patterns() -> tuple[Tensor, Tensor]:
            with torch.random.fork_rng(devices=[]):
                torch.manual_seed(run.seed + place)
                return in_fixed_order(*choose(boosting.distorted_stream(ink, labels, AFFINE)), run.seed)

        fit_by_passes(member, lambda number: patterns(), *run.stage(f"network-{place}"), MNIST.watch(member))

    first, second = network.first, network.second
    fit_by_passes(
        first, lambda number: (distort(ink, number), labels), *run.stage("network-1"), MNIST.watch(first)
    )
    fit_filtered(second, 2, lambda stream: boosting.half_wrong(stream, first, len(ink)))
    fit_filtered(network.third, 3, lambda stream: boosting.disputed(stream, first, second, len(ink)))


RECIPE = MNIST.recipe(
    name="lenet4-boosted.mnist",
    description="Three LeNet-4s boosted by filtering, the best classifier of the 1998 paper.",
    schedule=LENET4_SCHEDULE,
    train=train,
    paper_error=0.007,
    fidelity=(
        "From Drucker, Schapire and Simard (1993) and the 1998 paper: the second network learns from "
        "distorted digits of which the first gets half wrong, and the third from those on which the two "
        "disagree. Their outputs are added.",
        *LENET4,
        "Not as in the papers: model.onnx always runs all three networks, and each trains for a fixed "
        "number of passes. The amounts of distortion are ours.",
    ),
)
RECIPES = (RECIPE,)
