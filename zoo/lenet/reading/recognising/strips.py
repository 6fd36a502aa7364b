"""Cuts a line of writing out of a page, as the strip of ink that a reader's network takes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lenet.models.record import StripGeometry
from lenet.reading.line import Line, Numbers, Plane

HEIGHT = 32
PADDING = 12  # of paper at each end, so that a window can centre on a character at the image's edge
LEAST_CONTRAST = 0.04  # Below this, stretching the ink would show only noise.
PAPER_TENTHS = 3  # A column's paper is this many tenths from its lightest pixel, past any glare.
DARKEST_PAPER = 8  # in grey levels; it keeps noise on black from becoming ink
# Full ink is what this share of the pixels exceeds. On a long strip fewer do, as it may be mostly empty.
DARKEST_SHARE, DARKEST_COUNT, DARKEST_SHARE_IF_LONG = 1 / 80, 60, 1 / 400
_ROWS = np.arange(HEIGHT, dtype=np.float32)[:, None] - (HEIGHT - 1) / 2


@dataclass(frozen=True)
class Strip:
    ink: Plane  # [HEIGHT, W], from 0 for paper to 1
    line: Line
    left: float  # where column 0 lies on the page
    across: float  # strip pixels per page pixel
    down: float

    def on_page(self, columns: Numbers, rows: Numbers) -> tuple[Numbers, Numbers]:
        xs = self.left + columns / self.across
        return xs, np.interp(xs, self.line.xs, self.line.ys) + (rows - HEIGHT / 2) / self.down


def _running(extreme: np.ufunc, values: Plane, reach: int) -> Plane:
    """Along the first axis, which loses `reach` places at each end. `reach` is a power of two."""
    for shift in (*(1 << power for power in range(reach.bit_length())), 1):
        values = extreme(values[:-shift], values[shift:])
    return values


def _paper_by_column(brightness: Plane, inside: NDArray[np.bool_]) -> Plane:
    """A light one among each column's pixels, closed over 17 columns: more than a stroke or a blot covers."""
    ranked = np.sort(brightness * inside, axis=0)
    paper: Plane = ranked[HEIGHT - 1 - inside.sum(0) * PAPER_TENTHS // 10, np.arange(ranked.shape[1])]
    for extreme in (np.maximum, np.minimum):
        paper = _running(extreme, np.concatenate([paper[:1].repeat(8), paper, paper[-1:].repeat(8)]), 8)
    return paper


def _shade(brightness: Plane, inside: NDArray[np.bool_]) -> Plane:
    """Dark only where 9 rows by 17 columns are, which is wider than the boldest digit.

    By columns alone, a shadow's slanting edge would leave a 1.
    """
    shade: Plane = np.pad(np.where(inside, brightness, 255), ((8, 8), (16, 16)), "edge")
    for extreme in (np.maximum, np.minimum):
        shade = _running(extreme, _running(extreme, shade, 4).T, 8).T
    return shade


def _ink(
    brightness: Plane, inside: NDArray[np.bool_], written: tuple[slice, slice], keep_shade: bool
) -> Plane:
    paper = _paper_by_column(brightness, inside)
    if not keep_shade:
        paper = np.minimum(paper, _shade(brightness, inside))
    ink = (paper - brightness) / (paper + DARKEST_PAPER) * inside
    sample = ink[written].ravel()
    rank = (
        sample.size
        - 1
        - int(min(sample.size * DARKEST_SHARE, DARKEST_COUNT + sample.size * DARKEST_SHARE_IF_LONG))
    )
    return np.asarray(ink / max(float(np.partition(sample, rank)[rank]), LEAST_CONTRAST)).clip(0, 1)


def cut_strip(page: Image.Image, line: Line, geometry: StripGeometry, keep_shade: bool = False) -> Strip:
    """`page` is grey. A tilted or bent line is levelled by moving each column up or down."""
    scale = geometry.digit_height / line.height
    room = (HEIGHT / 2 + 1) / scale
    left = max(line.xs[0] - geometry.reach * line.height, line.room[0], 0)
    right = min(line.xs[-1] + geometry.reach * line.height, line.room[1], page.width)
    top, bottom = max(line.ys.min() - room, 0), min(line.ys.max() + room, page.height)
    width, height = (
        max(round((right - left) * scale * geometry.stretch), 8),
        max(round((bottom - top) * scale), 2),
    )
    scaled = page.resize((width, height), Image.Resampling.HAMMING, (left, top, right, bottom))
    pixels = np.asarray(scaled, np.float32)
    across, down = width / (right - left), height / (bottom - top)

    columns = np.arange(width)
    middles = (np.interp(left + (columns + 0.5) / across, line.xs, line.ys) - top) * down - 0.5
    rows = middles.astype(np.float32) + _ROWS
    within = rows.clip(0, height - 1.001)
    above = within.astype(np.intp)
    upper = pixels[above, columns]
    brightness = upper + (pixels[above + 1, columns] - upper) * (within - above.astype(np.float32))

    written: tuple[slice, slice] = np.s_[:, :]
    if geometry.contrast == "line":
        first, last = ((line.xs[[0, -1]] - left) * across).clip(0, width - 1).astype(int)
        spare = int(HEIGHT - geometry.digit_height) // 2
        written = np.s_[spare : HEIGHT - spare, max(first - 4, 0) : last + 5]
    ink = np.zeros((HEIGHT, width + 2 * PADDING), np.float32)
    ink[:, PADDING:-PADDING] = _ink(
        255 - brightness if line.is_light else brightness, abs(rows - within) < 0.6, written, keep_shade
    )
    return Strip(ink, line, left - PADDING / across, across, down)
