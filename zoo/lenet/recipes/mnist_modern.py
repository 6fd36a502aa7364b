"""Later networks on MNIST, trained by one modern recipe: distortions, Muon and cross entropy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.recipes.assessment import MNIST
from lenet.recipes.mnist_tuned import DISTORTIONS
from lenet.training.loop import Schedule, fit
from lenet.training.recipe import ModelRecipe, Run

OUR_TRAINING = (
    "The training is ours: the Muon optimiser, label smoothing, and affine and elastic distortions."
)


@dataclass(frozen=True)
class Regularisation:
    first_distortion: float = 1.0
    last_distortion: float = 0.5
    # Some of MNIST's labels are wrong, and distortion makes a few more so.
    label_smoothing: float = 0.05

    def distortion(self, done: float) -> float:
        return self.first_distortion + (self.last_distortion - self.first_distortion) * done**2


USUAL = Regularisation()


def fit_digits(
    network: nn.Module,
    ink: Tensor,
    labels: Tensor,
    schedule: Schedule,
    seed: int,
    checkpoint: Path,
    regularisation: Regularisation = USUAL,
) -> None:
    def batch_loss(batch: Tensor, done: float) -> Tensor:
        scores = network(DISTORTIONS(ink[batch], strength=regularisation.distortion(done)))
        return F.cross_entropy(scores, labels[batch], label_smoothing=regularisation.label_smoothing)

    fit(network, batch_loss, len(ink), schedule, seed, checkpoint, MNIST.watch(network))


def _recipe(
    name: str,
    description: str,
    arguments: dict[str, Any],
    schedule: Schedule,
    fidelity: tuple[str, ...],
    regularisation: Regularisation = USUAL,
) -> ModelRecipe[Schedule]:
    def train(network: nn.Module, run: Run[Schedule]) -> None:
        ink, labels = map(torch.from_numpy, MNIST.load("train"))
        checkpoint = run.workspace / "training.pt"
        fit_digits(network, ink, labels, run.schedule, run.seed, checkpoint, regularisation)

    return MNIST.recipe(
        name, description, (*fidelity, OUR_TRAINING), arguments=arguments, schedule=schedule, train=train
    )


RECIPES = (
    _recipe(
        "lenet5-modern.mnist",
        "The LeNet-5 of most tutorials, with ReLU and max pooling.",
        {},
        Schedule(epochs=50, batch_size=128, learning_rate=0.005, weight_decay=0.04),
        fidelity=(
            "No paper describes this network. It keeps LeNet-5's map counts, and drops the C3 table, the "
            "trainable subsampling, the scaled tanh and the RBF layer.",
        ),
    ),
    _recipe(
        "lenet5-wide.mnist",
        "Our best network for MNIST within 1 MB.",
        {"classes": 10, "c1": 24, "c3": 56, "c5": 128, "f6": 84},
        Schedule(epochs=90, batch_size=256, learning_rate=0.007, weight_decay=0.06),
        # Batch normalisation keeps the statistics of the last digits that it saw, so those must be plain.
        regularisation=Regularisation(last_distortion=0, label_smoothing=0.2),
        fidelity=(
            "Our own network, from no paper: LeNet-5's seven layers with more maps, ReLU, max pooling and "
            "batch normalisation.",
        ),
    ),
    _recipe(
        "tree3.mnist",
        "Tree-3 of 2023, in which each weight after the one convolution has a single route to an output.",
        {"filters": 15, "branches": 16},
        Schedule(epochs=30, batch_size=128, learning_rate=0.005, weight_decay=0.04),
        regularisation=Regularisation(first_distortion=0.6, last_distortion=0.3),
        fidelity=(
            "From Meir et al. (2023), by way of a figure's caption and a reprint of the methods: 5x5 "
            "filters, max pooling, three units a branch, the sigmoid and the He start.",
            "A reconstruction: the four rows that each unit reads, the biases, and the choice of 15 filters "
            "and 16 branches among the paper's sizes.",
            "The paper's result is on CIFAR-10. This run on MNIST does not reproduce it.",
        ),
    ),
)
