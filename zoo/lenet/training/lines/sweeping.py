"""The losses of a space displacement network, each summed over a bundle's lines."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.reading.recognising.sweep import STEP, WINDOW
from lenet.training.lines.bundles import NO_CHARACTER, Bundle, wobbled
from lenet.training.precision import fast_arithmetic

IGNORED = -100
GAP_CLASS = -2
# A little of the first stage's loss keeps a network that sees far from naming a character beside its ink.
ANCHORING = 0.008


def scores_of(network: nn.Module, bundle: Bundle, wobble: float) -> Tensor:
    # With one map, only explicit strides tell PyTorch to keep the fast layout.
    ink = wobbled(bundle, wobble).clone(memory_format=torch.channels_last)
    with fast_arithmetic():
        return network(ink.to(next(network.parameters()).device)).float()


def _centring_loss(scores: Tensor, bundle: Bundle) -> Tensor:
    """A window centred on a character must name it. One that is well off every centre is a gap."""
    classes, spans = torch.from_numpy(bundle.classes), torch.from_numpy(bundle.spans)
    centres = spans.mean(2).masked_fill(classes == NO_CHARACTER, torch.inf)
    windows = WINDOW / 2 + STEP * torch.arange(scores.shape[2])
    distance, nearest = (windows[:, None] - centres[:, None]).abs().min(2)
    wanted = torch.where(distance <= STEP / 2, classes.gather(1, nearest), scores.shape[1] + GAP_CLASS)
    wanted = wanted.masked_fill((distance > STEP / 2) & (distance < STEP), IGNORED)
    return F.cross_entropy(scores, wanted.to(scores.device), reduction="sum")


def discriminative_loss(scores: Tensor, classes: Tensor) -> Tensor:
    """The discriminative forward loss, summed over the lines.

    Under our character model it equals the CTC loss, which PyTorch computes much faster than our graphs do.
    """
    columns, lengths = torch.full([len(scores)], scores.shape[2]), (classes != NO_CHARACTER).sum(1)
    chances, gap = scores.permute(2, 0, 1).log_softmax(2), scores.shape[1] + GAP_CLASS
    targets = classes.clamp(0).to(scores.device)
    return F.ctc_loss(chances, targets, columns, lengths, gap, reduction="sum", zero_infinity=True)


def character_loss(network: nn.Module, bundle: Bundle, wobble: float) -> Tensor:
    return _centring_loss(scores_of(network, bundle, wobble), bundle)


def string_loss(network: nn.Module, bundle: Bundle, wobble: float, anchoring: float = 0) -> Tensor:
    scores = scores_of(network, bundle, wobble)
    loss = discriminative_loss(scores, torch.from_numpy(bundle.classes))
    return loss + anchoring * _centring_loss(scores, bundle) if anchoring else loss


def anchored_loss(network: nn.Module, bundle: Bundle, wobble: float) -> Tensor:
    return string_loss(network, bundle, wobble, ANCHORING)
