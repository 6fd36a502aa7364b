"""`lenet5.mnist-tuned`: the 1998 network and loss, with modern distortions and a modern optimiser.

The settings were chosen on 15,000 images held out of the training set. The shipped run uses all 60,000.
"""

import torch
from torch import Tensor, nn

from lenet.nets.layers import start_as_averages
from lenet.recipes.assessment import MNIST
from lenet.training.distortions import Distortions
from lenet.training.loop import Schedule, fit
from lenet.training.losses import PENALTY_SCALE, map_loss
from lenet.training.recipe import Run

DISTORTIONS = Distortions(
    rotation_degrees=12, shear=0.2, log_scale=0.13, shift_pixels=1.5, elastic_pixels=1.6, log_gamma=0.8
)
RUBBISH_PENALTY = 60.0


def train(network: nn.Module, run: Run[Schedule]) -> None:
    ink, labels = map(torch.from_numpy, MNIST.load("train"))
    start_as_averages(network)

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        penalties = -network(DISTORTIONS(ink[batch], strength=1 - done**2 / 2))
        return map_loss(penalties / PENALTY_SCALE, labels[batch], RUBBISH_PENALTY / PENALTY_SCALE)

    fit(network, batch_loss, len(ink), *run.stage(), MNIST.watch(network))


RECIPE = MNIST.recipe(
    name="lenet5.mnist-tuned",
    description="LeNet-5 as printed in 1998, trained on MNIST by a modern recipe.",
    schedule=Schedule(epochs=120, batch_size=128, learning_rate=0.005, weight_decay=0.04),
    train=train,
    fidelity=(
        "From LeCun, Bottou, Bengio and Haffner (1998): every layer and count, the scaled tanh, the C3 "
        "table, the pixel levels and the form of the MAP loss.",
        "A reconstruction: the ten 7x12 RBF codes are our own drawings, because the paper shows its "
        "codes only as a figure. The loss's rubbish constant is ours too.",
        "Not as in the paper: the Muon optimiser, minibatches, elastic distortions, and penalties that "
        "are scaled down inside the loss. So the paper's error is no figure to compare with.",
    ),
)
RECIPES = (RECIPE,)
