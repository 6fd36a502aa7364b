"""The 7x12 pictures that LeNet-5's F6 layer learns to draw.

A reconstruction: the paper shows its codes only as a figure, so these are our own drawings.
"""

from pathlib import Path

import torch
from torch import Tensor

PRINTABLE = tuple(map(chr, range(32, 127)))


def ascii_codes() -> Tensor:
    """[96, 12, 7], +1 for ink and -1 for paper: the printable characters in order, then rubbish."""
    blocks = Path(__file__).with_suffix(".txt").read_text().strip().split("\n\n")
    pictures = [each for block in blocks for each in zip(*map(str.split, block.splitlines()), strict=True)]
    return torch.tensor(
        [[[1.0 if cell == "#" else -1.0 for cell in row] for row in rows] for rows in pictures]
    )


def digit_codes() -> Tensor:
    return ascii_codes()[[PRINTABLE.index(str(digit)) for digit in range(10)]]


def random_codes(count: int, seed: int = 0) -> Tensor:
    """For labels that have no drawing. Any two differ in about half their cells."""
    return 2.0 * torch.randint(2, (count, 12, 7), generator=torch.Generator().manual_seed(seed)) - 1


def codes_for(classes: int) -> Tensor:
    if classes == 10:
        return digit_codes()
    return ascii_codes() if classes == len(PRINTABLE) + 1 else random_codes(classes)
