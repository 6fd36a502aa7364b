"""Hand-designed templates for the 1988 network. All are our own: the paper shows only a few of its set.

As there, ink scores +1 on a wanted cell and -5 on a forbidden one, and a template fires at a threshold.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor

FORBIDDEN = -5
# The neighbours of a pixel, clockwise from north.
RING = ((0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0), (0, 0))


class Template(NamedTuple):
    cells: Tensor
    threshold: int


def thinning_templates() -> list[Template]:
    """Each 3x3 window whose centre is on a top edge, and can go without parting or shortening a stroke."""
    templates = []
    for code in range(0, 256, 2):
        ring = [code >> bit & 1 for bit in range(8)]
        pieces = sum(not ring[side] and (ring[side + 1] or ring[(side + 2) % 8]) for side in (0, 2, 4, 6))
        if pieces == 1 and sum(ring) >= 3:
            cells = torch.ones(3, 3)
            for cell, inked in zip(RING, ring, strict=True):
                cells[cell] = 1 if inked else FORBIDDEN
            templates.append(Template(cells, 1 + sum(ring)))
    return templates


def _axes(degrees: float) -> tuple[Tensor, Tensor]:
    """Each cell's distance from the centre of a 7x7 window, along a direction and across it."""
    y, x = torch.meshgrid(torch.arange(-3.0, 4), torch.arange(-3.0, 4), indexing="ij")
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cos + y * sin, y * cos - x * sin


def _stroke(degrees: float) -> Template:
    along, across = _axes(degrees)
    wanted = (across.abs() < 0.65) & (along.abs() < 3.1)
    return Template(wanted.float(), 5)


def _end(degrees: float) -> Template:
    """An inked core, inside a horseshoe that is open where the stroke leaves."""
    along, across = _axes(degrees)
    radius = along.hypot(across)
    horseshoe = (radius > 1.9) & (radius < 3.3) & (along < 0.75 * radius)
    cells = ((along > 0.4) & (across.abs() < 1.1)).float() + FORBIDDEN * horseshoe
    cells[3, 3] = 3  # The tip itself counts most.
    return Template(cells, 6)


def _arc(degrees: float) -> Template:
    """A bend around a hollow."""
    along, across = _axes(degrees)
    from_middle = (along - 2).hypot(across)
    wanted = ((from_middle - 3.2).abs() < 0.8) & (along < 2.2)
    return Template(wanted.float() + FORBIDDEN * (from_middle < 1.6), 7)


def _crossing(degrees: float) -> Template:
    along, across = _axes(degrees)
    return Template((along.abs().minimum(across.abs()) < 0.75).float(), 10 if degrees == 0 else 13)


def feature_templates() -> list[list[Template]]:
    """49 templates, grouped by the 18 maps that they are merged into."""
    return [
        *([_stroke(36 * group + turn) for turn in (-12, 0, 12)] for group in range(5)),
        *([_end(90 * group + turn) for turn in (-34, -11, 11, 34)] for group in range(4)),
        *([_arc(45 * group + turn) for turn in (-11, 11)] for group in range(8)),
        [_crossing(0), _crossing(45)],
    ]
