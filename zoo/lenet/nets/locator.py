"""The learned part of the front end: one small network finds the writing, and a second traces its ink.

Neither reads characters, and neither sees colour or which of ink and paper is the darker.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.nets.resampling import Viewport, positions

FINDER_SIDE, FINDER_CELL = 96, 8
TRACER_SIDE = 48
# Keeps the last bit of 8-bit pixels from being amplified into strokes.
CONTRAST_FLOOR = 0.002


def _normalised(plane: Tensor) -> Tensor:
    relative = plane / ((plane * plane).mean((2, 3), keepdim=True).sqrt() + CONTRAST_FLOOR)
    # Compressed, so that one dark edge does not drown a pencil line.
    return relative / (1 + relative.abs()).sqrt()


def _smooth(view: Tensor) -> Tensor:
    distance = positions(view.shape[-1])[:, None] - positions(view.shape[-1])
    gaussian = torch.exp(-(distance**2) / 18) * (distance.abs() < 9)
    total = gaussian.sum(1)
    return (gaussian @ view / total[:, None]) @ gaussian / total


def contrast_maps(view: Tensor) -> Tensor:
    """[N, 2, S, S]: the brightness and the fine detail of views [N, 1, S, S], with thin marks positive."""
    level, detail = view - view.mean((2, 3), keepdim=True), view - _smooth(view)
    skew = (detail * detail * detail).sum((2, 3), keepdim=True)
    return _normalised(torch.cat([level, detail], 1)) * torch.where(skew < 0, -1.0, 1.0)


def _convolution(inputs: int, maps: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Conv2d:
    layer = nn.Conv2d(inputs, maps, size, stride, dilation * ((size - 1) // 2), dilation)
    nn.init.normal_(layer.weight, std=(inputs * size * size) ** -0.5)
    return layer


class Context(nn.Module):
    """Lets each cell of a 12x12 map see the whole picture."""

    def __init__(self, maps: int) -> None:
        super().__init__()
        self.near, self.middle, self.far = (_convolution(maps, maps, dilation=step) for step in (1, 2, 3))
        self.overall = _convolution(maps, maps, size=1)

    def forward(self, x: Tensor) -> Tensor:
        x = F.relu(x + self.near(x))
        x = F.relu(x + self.middle(x) + self.overall(x.amax((2, 3), keepdim=True)))
        return F.relu(x + self.far(x))


class Finder(nn.Module):
    """From a whole picture at 96x96, each of 12x12 cells votes for a box."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            _convolution(2, 24, size=6, stride=4), nn.ReLU(inplace=True),
            _convolution(24, 16), nn.ReLU(inplace=True),
            _convolution(16, 24, stride=2), nn.ReLU(inplace=True),
        )  # fmt: skip
        self.context = Context(24)
        self.head = nn.Conv2d(24, 5, 3, padding=1)

    def forward(self, view: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each cell's log-odds [N, 1, 144] of lying amid writing, and its centre and size [N, 2, 144]."""
        votes = self.head(self.context(self.stem(contrast_maps(view)))).flatten(2)
        odds, offset, log_size = votes.split([1, 2, 2], 1)
        return odds - 4, cell_centres() + offset * FINDER_CELL, (log_size.clamp(-4.0, 3.0) + 3).exp()


def cell_centres() -> Tensor:
    """[2, 144], in the finder's pixels."""
    axis = positions(FINDER_SIDE // FINDER_CELL) * FINDER_CELL
    return torch.stack(torch.meshgrid(axis, axis, indexing="ij")).flatten(1)


def elect(odds: Tensor, centres: Tensor, sizes: Tensor) -> Viewport:
    """The mean box of one picture's surest cells."""
    shares = (2 * odds).softmax(2).transpose(1, 2)
    return Viewport((centres @ shares).reshape(2, 1, 1), (sizes @ shares).reshape(2, 1, 1))


def tracer_window(box: Viewport, page: Viewport) -> Viewport:
    """A square around `box`, with room for the finder's error."""
    side = (1.55 * box.size + page.size * (3 / FINDER_SIDE)).amax(0, keepdim=True)
    return Viewport(box.centre, side.expand(2, 1, 1))


class Tracer(nn.Module):
    """From a window at 48x48, tells the pen's ink from paper, rules, borders and dust."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            _convolution(3, 16, size=4, stride=2), nn.ReLU(inplace=True),
            _convolution(16, 16), nn.ReLU(inplace=True),
        )  # fmt: skip
        self.down = _convolution(16, 24, stride=2)
        self.context = Context(24)
        self.up = nn.ConvTranspose2d(24, 16, 2, stride=2)
        self.merge = _convolution(16, 16)
        self.head = nn.ConvTranspose2d(16, 1, 4, stride=2, padding=1)
        self.presence = nn.Linear(24, 1)

    def forward(self, view: Tensor, inside: Tensor) -> tuple[Tensor, Tensor]:
        """The log-odds [N, 1] that anything is written, and those [N, 1, 48, 48] that a pixel is its ink."""
        fine = self.stem(torch.cat([contrast_maps(view) * inside, inside], 1))
        coarse = self.context(F.relu(self.down(fine)))
        merged = F.relu(self.merge(F.relu(fine + self.up(coarse))))
        return self.presence(coarse.amax((2, 3))), self.head(merged) - 2


class Locator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.finder = Finder()
        self.tracer = Tracer()
