"""Boosting by filtering, from Drucker, Schapire and Simard (1993)."""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor, nn

# Endless batches of distorted ink and its labels.
Stream = Iterator[tuple[Tensor, Tensor]]
BATCH = 250


def distorted_stream(ink: Tensor, labels: Tensor, distort: Callable[[Tensor], Tensor]) -> Stream:
    while True:
        for batch in torch.randperm(len(ink)).split(BATCH):
            yield distort(ink[batch]), labels[batch]


@torch.no_grad()
def _draw(stream: Stream, wanted: Callable[[Tensor, Tensor], Tensor], count: int) -> tuple[Tensor, Tensor]:
    inks, labels, found = [], [], 0
    while found < count:
        ink, label = next(stream)
        kept = wanted(ink, label)
        inks.append(ink[kept])
        labels.append(label[kept])
        found += int(kept.sum())
    return torch.cat(inks)[:count], torch.cat(labels)[:count]


def half_wrong(stream: Stream, first: nn.Module, count: int) -> tuple[Tensor, Tensor]:
    """Patterns on which `first` does no better than a coin: the second network's training set."""
    wrong = _draw(stream, lambda ink, labels: first(ink).argmax(1) != labels, count // 2)
    right = _draw(stream, lambda ink, labels: first(ink).argmax(1) == labels, count - count // 2)
    return torch.cat([wrong[0], right[0]]), torch.cat([wrong[1], right[1]])


def disputed(stream: Stream, first: nn.Module, second: nn.Module, count: int) -> tuple[Tensor, Tensor]:
    """Patterns that the two label differently: the third network's training set."""
    return _draw(stream, lambda ink, _: first(ink).argmax(1) != second(ink).argmax(1), count)
