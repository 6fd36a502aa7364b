"""The two stages of training the space displacement network."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.reading.recognising.sweep import STEP, WINDOW
from lenet.training.precision import fast_arithmetic
from lenet.training.strings.rows import GAP_CLASS, Rows, wobbled

IGNORED = -100


def _scores(network: nn.Module, rows: Rows, batch: Tensor, wobble: float) -> Tensor:
    # With one map, only explicit strides tell PyTorch to keep the fast layout.
    ink = wobbled(rows, batch, wobble).clone(memory_format=torch.channels_last)
    with fast_arithmetic():
        return network(ink).float()


def character_loss(network: nn.Module, rows: Rows, batch: Tensor, wobble: float) -> Tensor:
    """A window centred on a character must name it. One that is well off every centre is a gap."""
    scores = _scores(network, rows, batch, wobble)
    classes, spans = torch.from_numpy(rows.classes)[batch], torch.from_numpy(rows.spans)[batch]
    centres = spans.mean(2).masked_fill(classes == GAP_CLASS, torch.inf)
    windows = WINDOW / 2 + STEP * torch.arange(scores.shape[2])
    distance, nearest = (windows[:, None] - centres[:, None]).abs().min(2)
    wanted = torch.where(distance <= STEP / 2, classes.gather(1, nearest), GAP_CLASS)
    return F.cross_entropy(scores, wanted.masked_fill((distance > STEP / 2) & (distance < STEP), IGNORED))


def discriminative_loss(scores: Tensor, classes: Tensor) -> Tensor:
    """The discriminative forward loss, summed over the rows.

    Under our character model it equals the CTC loss, which PyTorch computes much faster than our graphs do.
    """
    columns, lengths = torch.full([len(scores)], scores.shape[2]), (classes != GAP_CLASS).sum(1)
    chances = scores.permute(2, 0, 1).log_softmax(2)
    return F.ctc_loss(chances, classes, columns, lengths, GAP_CLASS, reduction="sum", zero_infinity=True)


def string_loss(network: nn.Module, rows: Rows, batch: Tensor, wobble: float) -> Tensor:
    classes = torch.from_numpy(rows.classes)[batch]
    characters = (classes != GAP_CLASS).sum().clamp(1)
    return discriminative_loss(_scores(network, rows, batch, wobble), classes) / characters
