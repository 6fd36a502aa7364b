"""Learning from whole pictures, such as CIFAR-10's and NORB's."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.data.sources import Pictures
from lenet.training.history import error_on
from lenet.training.loop import Schedule, fit
from lenet.training.precision import fast_arithmetic

SQUASHED_GAIN = 3.0  # It spreads the scores of a network that ends in the papers' tanh.
TEACHING_TEMPERATURE = 1.5

# Takes pictures from 0 to 1, and the share of training that is done.
Variation = Callable[[Tensor, float], Tensor]


@dataclass(frozen=True)
class ShiftsAndFlips:
    pixels: int
    halved_after: float = 1.0  # share of the training

    def __call__(self, pictures: Tensor, done: float) -> Tensor:
        count, side = len(pictures), pictures.shape[-1]
        reach = self.pixels // 2 if done > self.halved_after else self.pixels
        windows = F.pad(pictures, [reach] * 4, mode="reflect").unfold(2, side, 1).unfold(3, side, 1)
        down, across = torch.randint(2 * reach + 1, (2, count))
        shifted = windows[torch.arange(count), :, down, across]
        shifted[::2] = shifted[::2].flip(3)
        return shifted


def _draw(limit: float, *shape: int) -> Tensor:
    return (2 * torch.rand(shape) - 1) * limit


def _warped(pictures: Tensor, scale: Tensor, skew: float, shift: Tensor) -> Tensor:
    """`scale` [N, 2] is what a side of the result spans, and `shift` [N, 2] is in halves of a side."""
    count, side = len(pictures), pictures.shape[-1]
    linear = torch.diag_embed(scale) + _draw(skew, count, 2, 2) * (1 - torch.eye(2))
    axis = (2 * torch.arange(side) + 1) / side - 1
    # Rows and columns apart, which is several times as fast as `affine_grid`.
    across = (axis[:, None] * linear[:, None, :, 0] + shift[:, None]).flatten(1)
    down = (axis[:, None] * linear[:, None, :, 1]).repeat(1, 1, side)
    grid = (across[:, None] + down).view(count, side, side, 2)
    return F.grid_sample(pictures, grid, padding_mode="border", align_corners=False)


def slightly_turned(pictures: Tensor, done: float) -> Tensor:
    """It only ever steps back, so that nothing near an edge is cut off."""
    room = torch.rand(len(pictures), 2) * 0.2
    return _warped(pictures, 1.02 + room, 0.09, room * _draw(1, len(pictures), 2))


def other_toys(pairs: Tensor, done: float) -> Tensor:
    """NORB's test toys differ in build and in paint. Both views of a pair change alike."""
    count = len(pairs)
    # In a mirror, the cameras change places.
    pairs = torch.cat([pairs[: count // 2].flip(1, 3), pairs[count // 2 :]])
    warped = _warped(pairs, (_draw(0.12, count, 1) + _draw(0.1, count, 2)).exp(), 0.1, _draw(0.1, count, 2))
    ground = warped[:, :, :4].mean((1, 2, 3), keepdim=True)
    toy = warped - ground
    toy += toy.clamp(min=0) * _draw(0.8, count, 1, 1, 1)  # Highlights change apart from shadows.
    patches = F.interpolate(_draw(0.8, count, 1, 8, 8).exp(), size=toy.shape[-1], mode="bilinear")
    contrast = patches * _draw(0.4, count, 1, 1, 1).exp()
    return torch.addcmul(ground + _draw(0.08, count, 1, 1, 1), toy, contrast)


def fit_pictures(
    network: nn.Module,
    learned: Pictures,
    held_out: Pictures | None,
    vary: Variation,
    schedule: Schedule,
    seed: int,
    checkpoint: Path,
    smoothing: float = 0.0,
    gain: float = 1.0,
    teacher: nn.Module | None = None,
) -> None:
    """`gain` spreads scores that a last squashing keeps too close for a softmax.

    A `teacher`'s opinion of each varied picture takes the place of its label.
    """
    pictures, labels = torch.from_numpy(learned.pixels), torch.from_numpy(learned.labels)

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        varied = vary(pictures[batch] / 255, done).contiguous(memory_format=torch.channels_last)
        with fast_arithmetic():
            scores = gain * network(varied).float()
        if teacher is None:
            return F.cross_entropy(scores, labels[batch], label_smoothing=smoothing)
        with torch.no_grad():
            opinion = (teacher(varied) / TEACHING_TEMPERATURE).softmax(1)
        return F.cross_entropy(scores / TEACHING_TEMPERATURE, opinion)

    watched = None
    if held_out is not None:
        watched = error_on(network, torch.from_numpy(held_out.pixels), torch.from_numpy(held_out.labels))
    fit(network, batch_loss, len(pictures), schedule, seed, checkpoint, watched)
