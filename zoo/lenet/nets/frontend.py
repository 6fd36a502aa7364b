"""The front end: a look at the whole picture, a closer one at its writing, and the frame from that.

Every shape after the views is static, and every choice is arithmetic, so that small runtimes take it.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.images.grey import GREY_WEIGHTS, TINY, backdrop
from lenet.images.resampling import resampler
from lenet.models.record import Framing
from lenet.nets import glances, ops
from lenet.nets.glances import VIEW_SIDE
from lenet.nets.spotter import Spotter, marks_in, sign
from lenet.nets.viewport import Viewport, positions

# From close up, the grain of empty paper can pass for writing. So the less the first look saw, as of a small
# digit on a large page, the surer the second must be.
LEAST_CHANCE_OF_INK, MORE_IF_UNSEEN = 0.93, 0.06
LEAST_CONTRAST = 1.5 / 255
THINNEST_STROKE_PIXELS = 2.2
RIM_PIXELS = 2.4  # how much wider a 3x3 maximum makes a stroke, over all directions
# A wrong rejection costs less than a 17 that is read as 7, but most pictures hold one character.
LEAST_ODDS_OF_SEVERAL = 0.5  # as log-odds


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
    return Viewport(box.centre, _longer(1.35 * box.size + extent * (1.2 / VIEW_SIDE)))


def _mean(planes: Tensor) -> Tensor:
    return F.adaptive_avg_pool2d(planes, 1)


def _grey_and_opacity(pixels: Tensor) -> list[Tensor]:
    """Each [1, 1, picks, cells]."""
    mixer = torch.tensor([[*GREY_WEIGHTS, 0], [0, 0, 0, 1]]) / 255
    return list(F.linear(mixer, pixels).reshape(1, 2, -1, VIEW_SIDE**2).chunk(2, 1))


def _backdrop(shown: Tensor, alpha: Tensor) -> Tensor:
    spanned = torch.mul(*_mean(_profiles(alpha)).chunk(2, 1))
    return backdrop(_mean(alpha), _mean(shown), _mean(shown * shown / (alpha + TINY)), spanned)


def _ink_box(profiles: Tensor) -> tuple[Viewport, Tensor]:
    """The box of all that is marked, and the highest chance."""
    highest = F.max_pool2d(profiles, (1, VIEW_SIDE))
    # Relative to the surest mark, so that a faint hint still gets its closer look. Soft edges move smoothly.
    profiles = (profiles / (0.35 * highest + TINY) - 0.3 / 0.35).clamp(0.0, 1.0)
    upto = torch.ones(VIEW_SIDE, VIEW_SIDE).triu()
    # What is clear before the first mark, then after the last.
    clear = (1 - profiles @ torch.cat([upto, upto.T], 1)).relu()
    effects = torch.tensor([[0.5, -1.0], [-0.5, -1.0]]).repeat_interleave(VIEW_SIDE, 0)
    centre, size = (clear @ effects + torch.tensor([VIEW_SIDE / 2, VIEW_SIDE])).chunk(2, 3)
    return Viewport(centre, size.clamp(min=2.0)), highest[:, :1]


def _centre_of_mass(mask: Tensor) -> Tensor:
    places = torch.cartesian_prod(*[positions(VIEW_SIDE)] * 2)
    return ((mask.reshape(1, -1) @ places) / (_total(mask).reshape(1, 1) + TINY)).reshape(1, 2, 1, 1)


def _cut(planes: Tensor, frame: Viewport, side: int) -> list[Tensor]:
    """Each plane of a view, antialiased to `side`."""
    points = (frame.centre + frame.size * (positions(side)[:, None] / side - 0.5)).clamp(0.5, VIEW_SIDE - 0.5)
    rows, columns = resampler(points, positions(VIEW_SIDE), frame.size * (0.8 / side), _row_sums).chunk(2, 1)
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


def _is_positive(value: Tensor) -> Tensor:
    return value.clamp(0.0, 1.0).ceil().reshape(1).bool()


class FrontEnd(nn.Module):
    def __init__(self, spotter: Spotter, framing: Framing) -> None:
        super().__init__()
        self.spotter = spotter
        self.framing = framing

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Ink [1, 1, S, S] from 0 to 1, whether the image is blank [1], and whether it holds several [1]."""
        extent, lattice = glances.extent_of(image), glances.lattice_for(image)
        even = torch.ones(1, lattice.shape[2])  # A product is several times as fast as a mean.
        even = even / even.sum()

        def view_of(picks: Tensor) -> Tensor:
            return (even @ picks).reshape(1, 1, VIEW_SIDE, VIEW_SIDE)

        grey, alpha = _grey_and_opacity(ops.pick(image, extent * lattice))
        shown, alpha = view_of(grey * alpha), view_of(alpha)
        # Only differences of brightness count, so the views are measured from the backdrop.
        behind = _backdrop(shown, alpha)
        odds, _ = self.spotter(marks_in(shown - alpha * behind, torch.ones(1, 1, VIEW_SIDE, VIEW_SIDE)))
        box, hint = _ink_box(_profiles(odds).sigmoid())

        step = extent / VIEW_SIDE
        window = closer(Viewport(box.centre * step, box.size * step), extent)
        grey, alpha = _grey_and_opacity(glances.pixels_at(image, window, lattice))
        view, inside = view_of((grey - behind) * alpha), glances.inside(extent, window)
        odds, several = self.spotter(marks_in(view, inside))
        mask = odds.sigmoid() * inside
        box, chance = _ink_box(_profiles(mask))
        if self.framing.centre == "mass":
            box = box._replace(centre=_centre_of_mass(mask))
        ink, contrast = self._frame(torch.cat([view, mask, inside], 1), box)
        lack = torch.maximum(
            LEAST_CHANCE_OF_INK + MORE_IF_UNSEEN * (1 - hint) - chance, LEAST_CONTRAST - contrast
        )
        return ink, _is_positive(lack), _is_positive(several - LEAST_ODDS_OF_SEVERAL)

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
