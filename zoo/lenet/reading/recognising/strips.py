"""Cuts a line of writing out of a page, as the strip of ink that a reader's network takes.

`export.reader.strips` is the same in ONNX, and a test holds the two equal.
"""

from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lenet.models.record import StripGeometry
from lenet.reading.line import Line, Numbers, Plane

# Lengths are in the strip's pixels.
HEIGHT = 32
PADDING = 12  # of paper at each end, so that a window can centre on a character at the image's edge
NARROWEST, LOWEST = 8, 2  # of the scaled part of the page, so that a sliver can still be interpolated
OFF_THE_PAGE = 0.6  # A row this far beyond the page's outermost one is paper.
# A dark patch is shade and not ink if it reaches this far to each side. That is more than the boldest digit.
SHADE_ROWS, SHADE_COLUMNS = 4, 8
PAPER_TENTHS = 3  # A column's paper is this many tenths from its lightest pixel, past any glare.
DARKEST_PAPER = 8  # in grey levels; it keeps noise on black from becoming ink
LEAST_CONTRAST = 0.04  # as a share of the paper's brightness; stretching less would show only noise
# Full ink is what this share of the pixels exceeds. On a long strip fewer do, as it may be mostly empty.
DARKEST_SHARE, DARKEST_COUNT, DARKEST_SHARE_IF_LONG = 1 / 80, 60, 1 / 400
PAST_THE_ENDS = 4  # of a line, for the pixels that set its contrast
# A place to interpolate at stays this far short of a side's length, so that another pixel follows it.
SHORT_OF_THE_END = 1.001
WHITE = 255
ROWS_FROM_MIDDLE = np.arange(HEIGHT, dtype=np.float32)[:, None] - (HEIGHT - 1) / 2

Mask = NDArray[np.bool_]
Places = TypeVar("Places", float, Numbers)


@dataclass(frozen=True)
class Strip:
    ink: Plane  # [HEIGHT, W], from 0 for paper to 1
    line: Line
    left: float  # where column 0 lies on the page
    across: float  # the strip's columns per page pixel
    down: float  # its rows per page pixel

    def x_of(self, columns: Places) -> Places:
        """Where a column lies on the page."""
        return self.left + columns / self.across

    def on_page(self, columns: Numbers, rows: Numbers) -> tuple[Numbers, Numbers]:
        """The page's xs and ys of these points of the strip."""
        xs = self.x_of(columns)
        return xs, np.interp(xs, self.line.xs, self.line.ys) + (rows - HEIGHT / 2) / self.down


class _Band(NamedTuple):
    """The part of the page around a line, at the strip's scale."""

    pixels: Plane
    left: float  # on the page
    top: float
    across: float  # its pixels per page pixel
    down: float


def _band_around(line: Line, page: Image.Image, geometry: StripGeometry) -> _Band:
    """Crops the page around a line, and scales it so that the digits have the network's size."""
    scale = geometry.digit_height / line.height
    reach = geometry.reach * line.height
    left = max(line.xs[0] - reach, line.room[0], 0)
    right = min(line.xs[-1] + reach, line.room[1], page.width)
    half_height = (HEIGHT / 2 + 1) / scale
    top = max(line.ys.min() - half_height, 0)
    bottom = min(line.ys.max() + half_height, page.height)
    width = max(round((right - left) * scale * geometry.stretch), NARROWEST)
    height = max(round((bottom - top) * scale), LOWEST)
    scaled = page.resize((width, height), Image.Resampling.HAMMING, (left, top, right, bottom))
    return _Band(np.asarray(scaled, np.float32), left, top, width / (right - left), height / (bottom - top))


def _levelled(band: _Band, line: Line) -> tuple[Plane, Mask]:
    """Moves each column up or down to follow the line. Gives the pixels, and which lie on the page."""
    height, width = band.pixels.shape
    columns = np.arange(width)
    xs = band.left + (columns + 0.5) / band.across
    middles = (np.interp(xs, line.xs, line.ys) - band.top) * band.down - 0.5
    rows = middles.astype(np.float32) + ROWS_FROM_MIDDLE
    within = rows.clip(0, height - SHORT_OF_THE_END)
    above = np.floor(within)
    places = above.astype(np.intp) * width + columns
    upper, lower = band.pixels.take(places), band.pixels.take(places + width)
    interpolated = upper + (lower - upper) * (within - above)
    return interpolated, abs(rows - within) < OFF_THE_PAGE


def _running(extreme: np.ufunc, values: Plane, reach: int, stride: int = 1) -> Plane:
    """A running maximum or minimum over each value and `reach` neighbours on each side, `stride` apart.

    `reach` is a power of two. The result lacks the places at both ends that have too few neighbours.
    """
    # Each shift doubles the window, up to 2 * reach values. The last one adds the value that centres it.
    doublings = [2**power for power in range(reach.bit_length())]
    for shift in (*doublings, 1):
        values = extreme(values[: -shift * stride], values[shift * stride :])
    return values


def _paper_by_column(brightness: Plane, inside: Mask) -> Plane:
    """The paper's brightness in each column: one of its light pixels, with dips at strokes filled in."""
    # Each column from dark to light. Pixels off the page count as black, so the rank is from the light end.
    ranked = np.sort(brightness * inside, axis=0)
    rank = HEIGHT - 1 - inside.sum(0) * PAPER_TENTHS // 10
    paper: Plane = ranked[rank, np.arange(ranked.shape[1])]

    # A morphological closing along the line. Each pass uses up a reach at both ends, so those are repeated.
    padded_columns = np.arange(-SHADE_COLUMNS, len(paper) + SHADE_COLUMNS)
    for extreme in (np.maximum, np.minimum):
        paper = _running(extreme, paper.take(padded_columns, mode="clip"), SHADE_COLUMNS)
    return paper


def _shade(brightness: Plane, inside: Mask) -> Plane:
    """The picture with its strokes erased and its large dark patches kept: a morphological closing.

    With the paper by columns alone, a shadow's slanting edge would leave a 1.
    """
    width = brightness.shape[1]
    # The maximum and the minimum each use up one reach on every side, so the edges are repeated for two.
    rim_rows, rim_columns = 2 * SHADE_ROWS, 2 * SHADE_COLUMNS
    rows = np.arange(-rim_rows, HEIGHT + rim_rows)
    columns = np.arange(-rim_columns, width + rim_columns)
    on_white = np.where(inside, brightness, WHITE)
    padded = on_white.take(rows, 0, mode="clip").take(columns, 1, mode="clip")

    # The rows are laid end to end, which takes a third of the time. The pixel below is then a row further.
    row_length = len(columns)
    filler = padded[0, : 2 * rim_columns]  # It keeps the last row whole, and reaches no pixel that is kept.
    flat: Plane = np.append(padded, filler)
    for extreme in (np.maximum, np.minimum):
        flat = _running(extreme, flat, SHADE_ROWS, stride=row_length)
        flat = _running(extreme, flat, SHADE_COLUMNS)
    return flat.reshape(HEIGHT, row_length)[:, :width]


def _darkness(brightness: Plane, inside: Mask, keep_shade: bool) -> Plane:
    """How much darker each pixel is than the paper around it, as a share of that paper's brightness."""
    paper = _paper_by_column(brightness, inside)
    if not keep_shade:
        paper = np.minimum(paper, _shade(brightness, inside))
    return (paper - brightness) / (paper + DARKEST_PAPER) * inside


def rows_of_digits(geometry: StripGeometry) -> slice:
    spare = int(HEIGHT - geometry.digit_height) // 2
    return slice(spare, HEIGHT - spare)


def _full_ink(darkness: Plane, band: _Band, line: Line, geometry: StripGeometry) -> float:
    """The darkness that counts as full ink: that of the darkest pixels, but for a few."""
    if geometry.contrast == "line":  # Darker neighbours and rules must not fade the line's own writing.
        ends = (line.xs[[0, -1]] - band.left) * band.across
        first, last = ends.clip(0, darkness.shape[1] - 1).astype(int)
        own_columns = slice(max(first - PAST_THE_ENDS, 0), last + PAST_THE_ENDS + 1)
        darkness = darkness[rows_of_digits(geometry), own_columns]
    darker_if_short = darkness.size * DARKEST_SHARE
    darker_if_long = DARKEST_COUNT + darkness.size * DARKEST_SHARE_IF_LONG
    darker = int(min(darker_if_short, darker_if_long))
    rank = darkness.size - 1 - darker
    return max(float(np.partition(darkness.ravel(), rank)[rank]), LEAST_CONTRAST)


def cut_strip(page: Image.Image, line: Line, geometry: StripGeometry, keep_shade: bool = False) -> Strip:
    """Scales the line to the network's size, levels it, and turns it into ink. `page` is grey.

    A large dark patch is taken for a shadow and becomes paper. With `keep_shade`, only one that darkens
    whole columns does.
    """
    band = _band_around(line, page, geometry)
    brightness, inside = _levelled(band, line)
    if line.is_light:
        brightness = WHITE - brightness
    darkness = _darkness(brightness, inside, keep_shade)
    ink = np.zeros((HEIGHT, darkness.shape[1] + 2 * PADDING), np.float32)
    ink[:, PADDING:-PADDING] = (darkness / _full_ink(darkness, band, line, geometry)).clip(0, 1)
    return Strip(ink, line, band.left - PADDING / band.across, band.across, band.down)
