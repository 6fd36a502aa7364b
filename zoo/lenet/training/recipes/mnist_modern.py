"""Later networks on MNIST, trained by one modern recipe: distortions, Muon and cross entropy."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.training.assessment import MNIST
from lenet.training.loop import Schedule, fit
from lenet.training.recipe import DIGITS, ModelRecipe, Run
from lenet.training.recipes.mnist_tuned import DISTORTIONS

# Some of MNIST's labels are wrong, and distortion makes a few more so.
LABEL_SMOOTHING = 0.05
OUR_TRAINING = (
    "The training is ours: the Muon optimiser, label smoothing, and affine and elastic distortions."
)


def fit_digits(
    network: nn.Module,
    ink: Tensor,
    labels: Tensor,
    schedule: Schedule,
    seed: int,
    checkpoint: Path,
    distortion: float = 1.0,
) -> None:
    def batch_loss(batch: Tensor, done: float) -> Tensor:
        scores = network(DISTORTIONS(ink[batch], strength=distortion * (1 - done**2 / 2)))
        return F.cross_entropy(scores, labels[batch], label_smoothing=LABEL_SMOOTHING)

    fit(network, batch_loss, len(ink), schedule, seed, checkpoint, MNIST.watch(network))


def _recipe(
    name: str,
    description: str,
    arguments: dict[str, Any],
    epochs: int,
    fidelity: tuple[str, ...],
    distortion: float = 1.0,
) -> ModelRecipe[Schedule]:
    def train(network: nn.Module, run: Run[Schedule]) -> None:
        ink, labels = map(torch.from_numpy, MNIST.load("train"))
        fit_digits(network, ink, labels, run.schedule, run.seed, run.workspace / "training.pt", distortion)

    return ModelRecipe(
        name=name,
        description=description,
        arguments=arguments,
        labels=DIGITS,
        rubbish_class=False,
        framing=MNIST.framing,
        dataset="mnist",
        schedule=Schedule(epochs, batch_size=128, learning_rate=0.005, weight_decay=0.04),
        train=train,
        assess=MNIST.assess,
        notes=MNIST.notes((*fidelity, OUR_TRAINING)),
    )


RECIPES = (
    _recipe(
        "lenet5-modern.mnist",
        "The LeNet-5 of most tutorials, with ReLU and max pooling.",
        {},
        epochs=50,
        fidelity=(
            "No paper describes this network. It keeps LeNet-5's map counts, and drops the C3 table, the "
            "trainable subsampling, the scaled tanh and the RBF layer.",
        ),
    ),
    _recipe(
        "lenet5-wide.mnist",
        "Our best network for MNIST within 1 MB.",
        {"classes": 10, "c1": 24, "c3": 56, "c5": 128, "f6": 84},
        epochs=90,
        fidelity=(
            "Our own network, from no paper: LeNet-5's seven layers with more maps, ReLU, max pooling and "
            "batch normalisation.",
        ),
    ),
    _recipe(
        "tree3.mnist",
        "Tree-3 of 2023, in which each weight after the one convolution has a single route to an output.",
        {"filters": 15, "branches": 16},
        epochs=30,
        distortion=0.6,
        fidelity=(
            "From Meir et al. (2023), by way of a figure's caption and a reprint of the methods: 5x5 "
            "filters, max pooling, three units a branch, the sigmoid and the He start.",
            "A reconstruction: the four rows that each unit reads, the biases, and the choice of 15 filters "
            "and 16 branches among the paper's sizes.",
            "The paper's result is on CIFAR-10. This run on MNIST does not reproduce it.",
        ),
    ),
)
