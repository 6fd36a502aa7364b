"""The front end: from any decoded image to one character, framed as a model's training set is."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.images.grey import BOX_SHARE, GREY_WEIGHTS, LEAST_VARIATION, SHEET_SHARE
from lenet.models.record import Framing
from lenet.nets.locator import FINDER_SIDE, TRACER_SIDE, Locator, elect, tracer_window
from lenet.nets.resampling import Viewport, crop, inside, positions, whole

LEAST_CONTRAST = 1.5 / 255
# 88% of the training scenes show writing, which lends each network log-odds of 2. This takes both back.
WRITTEN_LOG_ODDS = 4.0
THINNEST_STROKE_PIXELS = 2.2
RIM_PIXELS = 2.4  # how much wider a 3x3 maximum makes a stroke, over all directions
TINY = 1e-6


def flatten(image: Tensor) -> Tensor:
    """Grey [1, H, W] from RGBA [H, W, 4], with a background that suits what is opaque."""
    mixer = torch.tensor([[*GREY_WEIGHTS, 0], [0, 0, 0, 1]]) / 255
    grey, alpha = (mixer @ image.flatten(0, 1).float().T).reshape(2, 1, *image.shape[:2])
    shown, coverage = grey * alpha, _mean(alpha)
    tone = _mean(shown) / (coverage + TINY)
    varied = _mean(shown * grey) / (coverage + TINY) - tone * tone > LEAST_VARIATION**2
    spanned = _mean(alpha.amax(1, keepdim=True)) * _mean(alpha.amax(2, keepdim=True))
    # A sheet, which fills its bounding box, is continued. Bare strokes get the opposite tone behind them.
    is_sheet = (coverage > SHEET_SHARE) | ((coverage > BOX_SHARE * spanned) & varied)
    return shown + (1 - alpha) * torch.where(is_sheet, tone, (tone < 0.5).float())


def _mean(plane: Tensor) -> Tensor:
    # Row by row, because one float32 sum of millions of pixels drifts.
    return plane.mean(2, keepdim=True).mean(1, keepdim=True)


def _grow(planes: Tensor, size: int) -> Tensor:
    return F.max_pool2d(planes, size, 1, size // 2)


def _paper(view: Tensor, mask: Tensor, shown: Tensor) -> Tensor:
    """The paper's brightness under each pixel: a local mean of what is not ink."""
    nearness = 1 / (1 + ((positions(TRACER_SIDE)[:, None] - positions(TRACER_SIDE)) / 5) ** 4)
    # A tight crop of bold type has no paper that is clear of ink, so the rest counts a little.
    weight = (_fourth_power(1 - _grow(mask, 5)) + 0.02 * _fourth_power(1 - mask)) * shown + TINY
    total, count = (nearness @ torch.cat([weight * view, weight]) @ nearness).chunk(2)
    return total / count


def _fourth_power(planes: Tensor) -> Tensor:
    square = planes * planes  # Many times faster than Pow.
    return square * square


def _ink_box(mask: Tensor) -> Viewport:
    """Soft edges, so that the box moves smoothly with the picture."""
    profiles = ((torch.cat([mask.amax(3), mask.amax(2)]) - 0.3) / 0.4).clamp(0.0, 1.0)
    before = profiles.cumsum(2)
    after = profiles.sum(2, keepdim=True) - before + profiles
    start, end = (
        (1 - before).relu().sum(2, keepdim=True),
        TRACER_SIDE - (1 - after).relu().sum(2, keepdim=True),
    )
    return Viewport((start + end) / 2, (end - start).clamp(min=2.0))


def _centre_of_mass(ink: Tensor) -> Tensor:
    profiles = torch.cat([ink.sum(3), ink.sum(2)]) + TINY
    return (profiles * positions(TRACER_SIDE)).sum(2, keepdim=True) / profiles.sum(2, keepdim=True)


def total(planes: Tensor) -> Tensor:
    return planes.sum((2, 3), keepdim=True)


def _thicken(ink: Tensor) -> Tensor:
    """A hairline shrinks to a faint trace, and no training set has such."""
    stroke_width = RIM_PIXELS * total(ink) / (total(_grow(ink, 3) - ink) + TINY)
    lack = (THINNEST_STROKE_PIXELS - stroke_width).clamp(0.0, 1.0)
    return (ink + lack * F.avg_pool2d(ink, 3, 1, 1)).clamp(max=1.0)


def at_full_contrast(ink: Tensor, marks: Tensor, surroundings: float) -> tuple[Tensor, Tensor]:
    """The ink from 0 to 1, with that share of the other marks, and the contrast that it had."""
    # Near the darkest stroke's contrast, but one dark spot does not set it.
    contrast = 1.08 * total(ink * ink * ink) / (total(ink * ink) + TINY)
    ink = ink + (marks - ink) * surroundings
    return _thicken((ink / (contrast + TINY)).clamp(max=1.0)), contrast


class FrontEnd(nn.Module):
    def __init__(self, locator: Locator, framing: Framing) -> None:
        super().__init__()
        self.locator = locator
        self.framing = framing

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """Ink [1, 1, S, S] from 0 to 1, and whether the image is blank [1]."""
        grey = flatten(image)
        page = whole(grey)
        odds, centres, sizes = self.locator.finder(crop(grey, page, FINDER_SIDE)[None])
        window = tracer_window(elect(odds, centres, sizes).within(page, FINDER_SIDE), page)
        view, shown = crop(grey, window, TRACER_SIDE)[None], inside(grey, window, TRACER_SIDE)[None]
        presence, ink_odds = self.locator.tracer(view, shown)
        ink, contrast = self._frame(grey, window, view, ink_odds.sigmoid() * shown, shown)
        return ink, ((odds.logsumexp(2) + presence < WRITTEN_LOG_ODDS) | (contrast < LEAST_CONTRAST)).reshape(
            1
        )

    def _frame(
        self, grey: Tensor, window: Viewport, view: Tensor, mask: Tensor, shown: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The mask only says where to look. The ink itself is cut from the image, at full detail."""
        size, paper = self.framing.size, _paper(view, mask, shown)
        polarity = torch.where(total(mask * mask * (view - paper)) < 0, -1.0, 1.0)
        gate = (1.5 * _grow(mask, 3)).clamp(max=1.0)

        centre, extent = _ink_box(mask)
        pixel = extent.amax(0, keepdim=True) / self.framing.box
        if self.framing.centre == "mass":  # MNIST puts it on pixel 14, half a pixel past the middle.
            centre = _centre_of_mass((polarity * (view - paper)).relu() * gate) - pixel / 2
        frame = Viewport(centre, (pixel * size).expand(2, 1, 1))
        source = frame.within(window, TRACER_SIDE)

        paper, gate = crop(torch.cat([paper, gate], 1)[0], frame, size).chunk(2)
        marks = (polarity * (crop(grey, source, size, cubic=True) - paper)).relu() * inside(
            grey, source, size
        )
        ink = marks * gate
        return at_full_contrast(ink, marks, self.framing.surroundings)
