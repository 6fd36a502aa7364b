"""`lenet5.mnist-tuned`: the 1998 network and loss, with modern distortions and a modern optimiser.

The settings were chosen on 15,000 images held out of the training set. The shipped run uses all 60,000.
"""

from pathlib import Path

import torch
from torch import Tensor, nn

from lenet.data.mnist import load_mnist
from lenet.nets.layers import Subsampling
from lenet.training.distortions import Distortions
from lenet.training.loop import Schedule, fit
from lenet.training.losses import map_loss

SCHEDULE = Schedule(epochs=120, batch_size=128, learning_rate=0.005, weight_decay=0.04)
DISTORTIONS = Distortions(
    rotation_degrees=12, shear=0.2, log_scale=0.13, shift_pixels=1.5, elastic_pixels=1.6, log_gamma=0.8
)
# Penalties run into the hundreds. Unsoftened, the classes in the loss would hardly ever compete.
PENALTY_SCALE = 20.0
RUBBISH_PENALTY = 60.0


def train(network: nn.Module, schedule: Schedule, seed: int, workspace: Path) -> None:
    images, digits = load_mnist("train")
    ink, labels = torch.from_numpy(images)[:, None] / 255, torch.from_numpy(digits)
    for layer in network.modules():
        if isinstance(layer, Subsampling):  # Start as a plain average: a coefficient near 0 mutes its map.
            nn.init.constant_(layer.coefficient, 1 / layer.size**2)
            nn.init.zeros_(layer.bias)

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        penalties = -network(DISTORTIONS(ink[batch], strength=1 - done**2 / 2))
        return map_loss(penalties / PENALTY_SCALE, labels[batch], RUBBISH_PENALTY / PENALTY_SCALE)

    fit(network, batch_loss, len(ink), schedule, seed, workspace / "training.pt")
