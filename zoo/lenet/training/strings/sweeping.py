"""The two stages of training the space displacement network."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.reading.strips import HEIGHT
from lenet.reading.sweep import STEP, WINDOW
from lenet.training.precision import fast_arithmetic
from lenet.training.strings.rows import GAP_CLASS, WIDTH, Rows

IGNORED = -100


def _wobbled(ink: Tensor, strength: float) -> Tensor:
    """Each row's slant, height and level drift along it, and its strokes bend."""

    def drift(spread: float, *knots: int) -> Tensor:
        coarse = torch.randn(len(ink), 1, *knots) * (spread * strength)
        return F.interpolate(coarse, (HEIGHT if knots[0] > 1 else 1, WIDTH), mode="bilinear")[:, 0]

    down, across = torch.arange(HEIGHT)[:, None] - (HEIGHT - 1) / 2, torch.arange(WIDTH) - (WIDTH - 1) / 2
    xs = across + down * drift(0.13, 1, 8) + drift(1.3, 4, 40)
    ys = down * (1 + drift(0.07, 1, 12)) + drift(1.0, 1, 12) + drift(1.0, 4, 40)
    warped = F.grid_sample(ink, torch.stack([xs * (2 / WIDTH), ys * (2 / HEIGHT)], 3), align_corners=False)
    gamma = drift(0.45, 1, 4).exp()[:, None]
    return warped / (warped + gamma * (1 - warped))


def scores_on(network: nn.Module, rows: Rows, batch: Tensor, done: float) -> Tensor:
    ink = torch.from_numpy(rows.ink)[batch, None] / 255
    # Warping blurs, so some rows stay as sharp as they were cut.
    ink[len(ink) // 4 :] = _wobbled(ink[len(ink) // 4 :], strength=1 - done**2 / 2)
    with fast_arithmetic():
        # With one map, only explicit strides tell PyTorch to keep the fast layout.
        return network(ink.clone(memory_format=torch.channels_last)).float()


def character_loss(scores: Tensor, rows: Rows, batch: Tensor) -> Tensor:
    """A window centred on a character must name it. One that is well off every centre is a gap."""
    classes, spans = torch.from_numpy(rows.classes)[batch], torch.from_numpy(rows.spans)[batch]
    centres = spans.mean(2).masked_fill(classes == GAP_CLASS, torch.inf)
    windows = WINDOW / 2 + STEP * torch.arange(scores.shape[2])
    distance, nearest = (windows[:, None] - centres[:, None]).abs().min(2)
    wanted = torch.where(distance <= STEP / 2, classes.gather(1, nearest), GAP_CLASS)
    return F.cross_entropy(scores, wanted.masked_fill((distance > STEP / 2) & (distance < STEP), IGNORED))


def string_loss(scores: Tensor, classes: Tensor) -> Tensor:
    """The discriminative forward loss, summed over the rows.

    Under our character model it equals the CTC loss, which PyTorch computes much faster than our graphs do.
    """
    columns, lengths = torch.full([len(scores)], scores.shape[2]), (classes != GAP_CLASS).sum(1)
    chances = scores.permute(2, 0, 1).log_softmax(2)
    return F.ctc_loss(chances, classes, columns, lengths, GAP_CLASS, reduction="sum", zero_infinity=True)
