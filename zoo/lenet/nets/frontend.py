"""The front end: a look at the whole picture, a closer one at its writing, and the frame from that.

Every shape after the views is static, and every choice is arithmetic, so that small runtimes take it.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.images.grey import GREY_WEIGHTS, STEEP, TINY, backdrop
from lenet.images.resampling import resampler
from lenet.models.record import Framing
from lenet.nets import glances
from lenet.nets.glances import VIEW_SIDE
from lenet.nets.spotter import Spotter, sign
from lenet.nets.viewport import Viewport, positions

# Below this, a mark in the held-out scenes is more often noise or a rule than a digit.
LEAST_CHANCE_OF_INK = 0.8
LEAST_CONTRAST = 1.5 / 255
THINNEST_STROKE_PIXELS = 2.2
RIM_PIXELS = 2.4  # how much wider a 3x3 maximum makes a stroke, over all directions
# A lone upright stroke: the least contrast, the least share of the height, and the clear share at each side.
STROKE_CONTRAST, STROKE_HEIGHT, STROKE_MARGIN = 0.35, 0.8, 0.2


def _row_sums(planes: Tensor) -> Tensor:
    """ncnn's converter gets a sum or a maximum along one axis wrong at opset 18, so this file has none."""
    return planes @ torch.ones(planes.shape[-1], 1)


def _longer(size: Tensor) -> Tensor:
    return torch.maximum(*size.chunk(2, 1))


def _profiles(plane: Tensor) -> Tensor:
    """[1, 2, 1, 48]: the most in each row, and in each column."""
    rows, columns = F.max_pool2d(plane, (1, VIEW_SIDE)), F.max_pool2d(plane, (VIEW_SIDE, 1))
    return torch.cat([rows.reshape(columns.shape), columns], 1)


def closer(box: Viewport, extent: Tensor) -> Viewport:
    """A square around `box`, with room for the first look's error."""
    side = _longer(1.35 * box.size + extent * (1.2 / VIEW_SIDE))
    return Viewport(box.centre, torch.cat([side, side], 1))


def _mean(planes: Tensor) -> Tensor:
    return F.adaptive_avg_pool2d(planes, 1)


def _glance(image: Tensor, box: Viewport, lattice: Tensor) -> list[Tensor]:
    """Grey times opacity, and opacity, each [1, 1, 48, 48]."""
    mixer = torch.tensor([[*GREY_WEIGHTS, 0], [0, 0, 0, 1]]) / 255
    planes = F.linear(mixer, glances.pixels_at(image, box, lattice))
    grey, alpha = planes.reshape(1, 2, -1, VIEW_SIDE**2).chunk(2, 1)
    ones = torch.ones(1, lattice.shape[2])  # A product is several times as fast as a mean along that axis.
    return [(ones / ones.sum() @ each).reshape(1, 1, VIEW_SIDE, VIEW_SIDE) for each in (grey * alpha, alpha)]


def _backdrop(shown: Tensor, alpha: Tensor) -> Tensor:
    spanned = torch.mul(*_mean(_profiles(alpha)).chunk(2, 1))
    return backdrop(_mean(alpha), _mean(shown), _mean(shown * shown / (alpha + TINY)), spanned)


def _lone_stroke(view: Tensor) -> tuple[Tensor, Tensor]:
    """The paper's tone, and a gain that makes a mask of a bold upright stroke on clear paper, or else 0.

    The spotter takes such a stroke for a rule when it spans the picture. With nothing beside it, it is a 1.
    """
    is_margin = ((positions(VIEW_SIDE) / VIEW_SIDE - 0.5).abs() > 0.5 - STROKE_MARGIN).float()
    down = torch.full((1, VIEW_SIDE), 1 / VIEW_SIDE)
    tone = down @ view @ (is_margin / is_margin.sum())[:, None]
    depth = (view - tone).abs()
    boldest_column = F.max_pool2d(down @ depth, (1, VIEW_SIDE))
    to_exceed = F.max_pool2d(depth * (STROKE_HEIGHT + 3 * is_margin), VIEW_SIDE).clamp(min=STROKE_CONTRAST)
    return tone, (STEEP * (boldest_column - to_exceed)).clamp(0.0, 1.0) / (boldest_column + TINY)


def _ink_box(mask: Tensor) -> tuple[Viewport, Tensor]:
    """The box of all that is marked, and the highest chance. Soft edges let it move smoothly."""
    profiles = _profiles(mask)
    highest = F.max_pool2d(profiles, (1, VIEW_SIDE))
    # Relative to the surest mark, so that a faint hint still gets its closer look.
    profiles = ((profiles / (highest + TINY) - 0.3) / 0.35).clamp(0.0, 1.0)
    upto = torch.ones(VIEW_SIDE, VIEW_SIDE).triu()
    before, after = (_row_sums((1 - profiles @ order).relu()) for order in (upto, upto.T))
    size = (VIEW_SIDE - before - after).clamp(min=2.0)
    return Viewport((VIEW_SIDE + before - after) / 2, size), highest[:, :1]


def _cut(planes: Tensor, frame: Viewport, side: int) -> list[Tensor]:
    """Each plane of a view, antialiased to `side`."""
    step = frame.size / side
    points = (frame.centre + step * (positions(side)[:, None] - side / 2)).clamp(0.5, VIEW_SIDE - 0.5)
    rows, columns = resampler(points, positions(VIEW_SIDE), 0.8 * step, _row_sums).chunk(2, 1)
    return list((rows @ planes @ columns.transpose(2, 3)).chunk(planes.shape[1], 1))


def _paper(grey: Tensor, gate: Tensor, inside: Tensor) -> Tensor:
    """The paper's brightness under each pixel: a local mean of what is not ink."""
    side = grey.shape[-1]
    nearness = 1 / (1 + ((positions(side)[:, None] - positions(side)) / (side / 7)) ** 4)
    clear = (1 - gate) * (1 - gate)
    weight = clear * clear * inside + TINY
    sums, counts = (nearness @ torch.cat([weight * grey, weight], 1) @ nearness).chunk(2, 1)
    return sums / counts


def _total(planes: Tensor) -> Tensor:
    return planes.sum((2, 3), keepdim=True)


def _thicken(ink: Tensor) -> Tensor:
    """A hairline shrinks to a faint trace, and no training set has such."""
    stroke_width = RIM_PIXELS * _total(ink) / (_total(F.max_pool2d(ink, 3, 1, 1) - ink) + TINY)
    lack = (THINNEST_STROKE_PIXELS - stroke_width).clamp(0.0, 1.0)
    return (ink + lack * F.avg_pool2d(ink, 3, 1, 1)).clamp(max=1.0)


def _at_full_contrast(ink: Tensor, marks: Tensor, surroundings: float) -> tuple[Tensor, Tensor]:
    """The ink from 0 to 1, with that share of the other marks, and the contrast that it had."""
    # Near the darkest stroke's contrast, but one dark spot does not set it.
    contrast = 1.08 * _total(ink * ink * ink) / (_total(ink * ink) + TINY)
    ink = ink + (marks - ink) * surroundings
    return _thicken((ink / (contrast + TINY)).clamp(max=1.0)), contrast


class FrontEnd(nn.Module):
    def __init__(self, spotter: Spotter, framing: Framing) -> None:
        super().__init__()
        self.spotter = spotter
        self.framing = framing

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """Ink [1, 1, S, S] from 0 to 1, and whether the image is blank [1]."""
        extent, lattice = glances.extent_of(image), glances.lattice_for(image)
        page = Viewport(extent / 2, extent)
        shown, alpha = _glance(image, page, lattice)
        behind = _backdrop(shown, alpha)
        view = shown + (1 - alpha) * behind
        tone, gain = _lone_stroke(view)
        mask = self.spotter(view, torch.ones(1, 1, VIEW_SIDE, VIEW_SIDE))
        box, _ = _ink_box(torch.maximum(mask, (view - tone).abs() * gain))

        window = closer(box.within(page, VIEW_SIDE), extent)
        shown, alpha = _glance(image, window, lattice)
        view, inside = shown + (1 - alpha) * behind, glances.inside(extent, window)
        mask = torch.maximum(self.spotter(view, inside), (view - tone).abs() * gain * inside)
        box, chance = _ink_box(mask)
        ink, contrast = self._frame(torch.cat([view, mask, inside], 1), box)
        lack = torch.maximum(LEAST_CHANCE_OF_INK - chance, LEAST_CONTRAST - contrast)
        return ink, lack.clamp(0.0, 1.0).ceil().reshape(1).bool()

    def _frame(self, planes: Tensor, box: Viewport) -> tuple[Tensor, Tensor]:
        """The mask only says where to look. The ink itself is cut from the view."""
        size = self.framing.size
        side = _longer(box.size) * (size / self.framing.box)
        grey, mask, inside = _cut(planes, Viewport(box.centre, side), size)
        gate = (1.3 * F.max_pool2d(mask, 3, 1, 1)).clamp(max=1.0)
        marks = grey - _paper(grey, gate, inside)
        marks = (marks * sign(_total(mask * mask * marks))).relu() * inside
        ink = marks * gate
        return _at_full_contrast(ink, marks, self.framing.surroundings)
