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

# The rest is for the networks that know only MNIST. The figures were chosen on composed pictures.
# With no rubbish class, they read any grain or speck as a digit. Below these odds that both looks saw
# writing, such misreadings outnumber a tenth of the real digits.
LEAST_ODDS_OF_WRITING = 3000
# Only a mark that is fainter than the median digit is doubted. A bold, straight 1 has low odds, like a rule.
BOLD_CONTRAST = 0.3
# Blur widens a stroke until it fills the loop of a 6 or an 8. About 1 in 50 of MNIST's digits is wider.
WIDEST_STROKE_PIXELS = 4.5
# Of the ink's full level, how much is taken off for each pixel of width beyond that, and at most.
TRIM_PER_PIXEL, MOST_TRIM = 0.3, 0.5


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


def _centre_of_mass(ink: Tensor) -> Tensor:
    places = torch.cartesian_prod(*[positions(VIEW_SIDE)] * 2)
    return ((ink.reshape(1, -1) @ places) / (_total(ink).reshape(1, 1) + TINY)).reshape(1, 2, 1, 1)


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


def _ink_and_marks(grey: Tensor, mask: Tensor, inside: Tensor) -> tuple[Tensor, Tensor]:
    """The contrast to the paper: of what the mask calls writing, and of all marks."""
    gate = (1.3 * F.max_pool2d(mask, 3, 1, 1)).clamp(max=1.0)
    marks = grey - _paper(grey, gate, inside)
    marks = (marks * sign(_total(mask * mask * marks))).relu() * inside
    return marks * gate, marks


def _stroke_width(ink: Tensor) -> Tensor:
    return RIM_PIXELS * _total(ink) / (_total(F.max_pool2d(ink, 3, 1, 1) - ink) + TINY)


def _thicken(ink: Tensor) -> Tensor:
    """A hairline shrinks to a faint trace, and no training set has such."""
    lack = (THINNEST_STROKE_PIXELS - _stroke_width(ink)).clamp(0.0, 1.0)
    return (ink + lack * F.avg_pool2d(ink, 3, 1, 1)).clamp(max=1.0)


def _trim(ink: Tensor) -> Tensor:
    """Takes the faint rim off strokes that blur has made too wide."""
    level = ((_stroke_width(ink) - WIDEST_STROKE_PIXELS) * TRIM_PER_PIXEL).clamp(0.0, MOST_TRIM)
    return (ink - level).relu() / (1 - level)


def _at_full_contrast(ink: Tensor, marks: Tensor, surroundings: float) -> tuple[Tensor, Tensor]:
    """The ink from 0 to 1, with that share of the other marks, and the contrast that it had."""
    # Near the darkest stroke's contrast, but one dark spot does not set it.
    contrast = 1.08 * _total(ink * ink * ink) / (_total(ink * ink) + TINY)
    ink = ink + (marks - ink) * surroundings
    return (ink / (contrast + TINY)).clamp(max=1.0), contrast


def _like_grain(first_chance: Tensor, second_chance: Tensor, contrast: Tensor) -> Tensor:
    """Positive for a faint mark that the two looks together are not sure of."""
    for_writing, against = first_chance * second_chance, (1 - first_chance) * (1 - second_chance)
    return torch.minimum(LEAST_ODDS_OF_WRITING * against - for_writing, BOLD_CONTRAST - contrast)


def _is_positive(value: Tensor) -> Tensor:
    return value.clamp(0.0, 1.0).ceil().reshape(1).bool()


class FrontEnd(nn.Module):
    def __init__(self, spotter: Spotter, framing: Framing) -> None:
        super().__init__()
        self.spotter = spotter
        self.framing = framing

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Ink [1, 1, S, S] from 0 to 1, whether the image is blank, and whether it is not one character."""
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
        ink, contrast = self._frame(view, mask, inside, box)
        lack = torch.maximum(
            LEAST_CHANCE_OF_INK + MORE_IF_UNSEEN * (1 - hint) - chance, LEAST_CONTRAST - contrast
        )
        doubt = several - LEAST_ODDS_OF_SEVERAL
        if self.framing.is_like_mnist:
            ink = _trim(ink)
            # Such a mark may still be a digit, so the picture is not called blank.
            doubt = torch.maximum(doubt, _like_grain(hint, chance, contrast))
        return _thicken(ink), _is_positive(lack), _is_positive(doubt)

    def _frame(self, view: Tensor, mask: Tensor, inside: Tensor, box: Viewport) -> tuple[Tensor, Tensor]:
        """The ink and its contrast. The mask only says where to look: the ink itself is cut from the view."""
        size, centre = self.framing.size, box.centre
        side = _longer(box.size) * (size / self.framing.box)
        if self.framing.is_like_mnist:
            ink, _ = _ink_and_marks(view, mask, inside)
            # MNIST has the centre of mass on pixel 14, which is half a pixel past the middle.
            centre = _centre_of_mass(ink) - side * (0.5 / size)
        planes = _cut(torch.cat([view, mask, inside], 1), Viewport(centre, side), size)
        return _at_full_contrast(*_ink_and_marks(*planes), self.framing.surroundings)
