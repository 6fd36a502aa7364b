"""The 7x12 pictures that LeNet-5's F6 layer learns to draw.

A reconstruction: the paper shows its codes only as a figure, so these are our own drawings.
"""

import torch
from torch import Tensor

_DIGITS = """
..###.. ...##.. .#####. ######. .....#. ####### ...###. ####### .#####. .#####.
.##.##. ..###.. ##...## .....## ....##. ##..... ..##... .....## ##...## ##...##
##...## .####.. ##...## .....## ...###. ##..... .##.... .....## ##...## ##...##
##...## ...##.. .....## .....## ..#.##. ##..... ##..... ....##. ##...## ##...##
##...## ...##.. .....## ....##. .##.##. ######. ##..... ....##. .##.##. ##...##
##...## ...##.. ....##. ..###.. .#..##. .....## ######. ...##.. ..###.. .######
##...## ...##.. ...##.. ....##. ##..##. .....## ##...## ...##.. .##.##. .....##
##...## ...##.. ..##... .....## ####### .....## ##...## ..##... ##...## .....##
##...## ...##.. .##.... .....## ####### .....## ##...## ..##... ##...## ....##.
##...## ...##.. ##..... .....## ....##. ##...## ##...## ..##... ##...## ...##..
.##.##. ...##.. ####### ##...## ....##. ##..##. ##...## ..##... ##...## ..##...
..###.. .###### ####### .#####. ....##. .####.. .#####. ..##... .#####. .##....
"""


def digit_codes() -> Tensor:
    """[10, 12, 7], +1 for ink and -1 for paper."""
    rows = [line.split() for line in _DIGITS.strip().splitlines()]
    return torch.tensor(
        [[[1.0 if cell == "#" else -1.0 for cell in row[digit]] for row in rows] for digit in range(10)]
    )


def random_codes(count: int, seed: int = 0) -> Tensor:
    """For labels that have no drawing. Any two differ in about half their cells."""
    return 2.0 * torch.randint(2, (count, 12, 7), generator=torch.Generator().manual_seed(seed)) - 1
