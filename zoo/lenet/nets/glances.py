"""Views of a picture from a few of its pixels, so that a large photo costs little more than a small one.

Points and sizes are [1, 2, 1, 1]: y, then x, in pixels.
"""

import torch
from torch import Tensor

from lenet.nets import ops
from lenet.nets.viewport import Viewport, positions

VIEW_SIDE = 48
# Where the picks lie in a cell of the view, in eighths. Sobol's order spreads any first few of them evenly.
PICKS = ((0, 0), (4, 4), (2, 6), (6, 2), (1, 5), (5, 1), (3, 3), (7, 7))
FEWEST_PICKS, PIXELS_A_PICK = 2, 90  # A cell gets one pick for each 90 pixels of the picture's longer side.
GOLDEN, SILVER = 0.6180339887, 0.4142135624


def _lattice() -> Tensor:
    """[1, 2, picks, cells], from 0 to 1.

    Along a row the points rise and fall, and likewise along a column. So a thin straight stroke, which
    could lie between the lines of an even grid, is at worst dotted.
    """
    row, column = torch.cartesian_prod(*[torch.arange(VIEW_SIDE)] * 2).T
    down, across = torch.tensor(PICKS).T[..., None] / 8
    points = torch.stack([row + (down + column * GOLDEN) % 1, column + (across + row * SILVER) % 1])
    return points[None] / VIEW_SIDE


LATTICE = _lattice()


def extent_of(image: Tensor) -> Tensor:
    return torch.stack([torch.scalar_tensor(side) for side in image.shape[:2]]).reshape(1, 2, 1, 1)


def lattice_for(image: Tensor) -> Tensor:
    # With the division between the two limits, export makes no Clip, which OpenCV gets wrong on integers.
    longer_side = torch.sym_max(torch.sym_max(*image.shape[:2]), FEWEST_PICKS * PIXELS_A_PICK)
    return LATTICE.narrow(2, 0, torch.sym_min(longer_side // PIXELS_A_PICK, len(PICKS)))


def pixels_at(image: Tensor, box: Viewport, lattice: Tensor) -> Tensor:
    """[picks * cells, channels] from an image [H, W, channels]. Past an edge, its pixels repeat."""
    points = box.centre - box.size / 2 + box.size * lattice
    return ops.pick(image, torch.minimum(points.relu(), extent_of(image) - 0.5))


def inside(extent: Tensor, box: Viewport) -> Tensor:
    """[1, 1, 48, 48]: 1 where a view of `box` shows the picture, 0 past its edges."""
    points = box.centre + box.size * (positions(VIEW_SIDE) / VIEW_SIDE - 0.5)
    rows, columns = (
        (torch.minimum(points, extent - points) * (VIEW_SIDE / box.size) + 0.5).clamp(0.0, 1.0).chunk(2, 1)
    )
    return rows.reshape(1, 1, -1, 1) @ columns
