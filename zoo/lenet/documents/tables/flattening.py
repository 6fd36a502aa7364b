"""Undoes a page's tilt, perspective and curl, from the course of its rules or else of its writing."""

import math

import cv2
import numpy as np

from lenet.documents.ink import Blots, Pixels, darkness, unit_of
from lenet.documents.tables.bends import Bend
from lenet.documents.tables.courses import FAINTEST_RIDGE, pairs_in_writing, pairs_on_rules
from lenet.documents.warping import warped
from lenet.errors import ImageError
from lenet.images.page import Numbers, Page

# As a share of the page: about as much as print covers, so that shadows and grain do not count as ink.
INK_SHARE = 0.08
# More points of ink would only take longer.
MOST_INK_POINTS = 8000
# In degrees. A quarter turn is the business of `reading.orientation`.
STEEPEST_TILT = 40


def _ink_points(dark: Pixels) -> tuple[Pixels, Pixels]:
    """The xs and ys of an even sample of the darkest pixels."""
    least_darkness = max(np.quantile(dark[::3, ::3], 1 - INK_SHARE), FAINTEST_RIDGE)
    ys, xs = np.nonzero(dark > least_darkness)
    step = len(ys) // MOST_INK_POINTS + 1
    return xs[::step], ys[::step]


def _tilt(dark: Pixels) -> float:
    """The angle, in whole degrees, at which the ink falls into the sharpest rows and columns."""
    xs, ys = _ink_points(dark)

    def sharpness(degrees: float) -> float:
        cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        total = 0.0
        for places in (ys * cosine - xs * sine, xs * cosine + ys * sine):
            # Bins of three pixels blur little at a degree's error. The offset keeps them positive.
            profile = np.bincount((places / 3 + sum(dark.shape)).astype(int), minlength=2)
            total += (np.diff(profile) ** 2).sum()
        return total

    # The smallest angle wins a tie.
    rough = max(sorted(range(-STEEPEST_TILT, STEEPEST_TILT + 1, 2), key=abs), key=sharpness)
    return max((rough, rough - 1, rough + 1), key=sharpness)


# So many pairs on rules, about one rule across the page, show a bend without help from the writing.
FEWEST_PAIRS = 30
# Against that for rules. Characters' middles scatter about their line, so they may bend a page far less.
WRITING_STIFFNESS = 30
# On a page that no lens has seen, this share of the pairs is level to this part of a pixel.
LEVEL_SHARE, LEVEL = 0.5, 0.08


def _bend_of(
    dark: Pixels, unit: float, half: float, middle: Numbers, is_transposed: bool, is_tilted: bool
) -> Bend:
    """The bend of the level lines or, transposed, of the upright ones."""
    pairs = pairs_on_rules(np.ascontiguousarray(dark.T) if is_transposed else dark, unit)
    stiffness = 1
    if len(pairs) < FEWEST_PAIRS:
        pairs = np.concatenate([pairs, pairs_in_writing(Blots.of(dark, 2 * unit), is_transposed)])
        stiffness = WRITING_STIFFNESS
    rises = abs(pairs[:, 1, 1] - pairs[:, 0, 1])
    if not is_tilted and (rises < LEVEL).sum() >= LEVEL_SHARE * len(rises):
        pairs = pairs[:0]  # A fit would follow the strays.
    return Bend.fitted((pairs - middle) / half, 1 / half, stiffness)


# The course of lines shows well enough in a copy of this many pixels.
SMALL_COPY_PIXELS = 500_000
# OpenCV's limit on a side, and a bound on memory. Only a long strip that lies at a slant passes these.
LONGEST_FLAT_SIDE, MOST_FLAT_PIXELS = 32_700, 64_000_000


def flattened(page: Page) -> tuple[Page, Pixels]:
    """The page with its lines straight and level, and the mask of the pixels that the picture shows of it."""
    grey = np.asarray(page.grey)
    scale = min(math.sqrt(SMALL_COPY_PIXELS / grey.size), 1)
    small_size = np.array([max(round(side * scale), 1) for side in page.grey.size])
    small = cv2.resize(grey, small_size.tolist(), interpolation=cv2.INTER_AREA)
    unit = unit_of(small)
    dark = darkness(small, widest_stroke=2.5 * unit)

    tilt = math.radians(_tilt(dark))
    turn = np.array([[math.cos(tilt), -math.sin(tilt)], [math.sin(tilt), math.cos(tilt)]])
    extent = abs(turn) @ small_size  # of the small copy, once it is turned
    flat_size = np.ceil(extent / scale).astype(int).clip(1)
    if flat_size.prod() > MOST_FLAT_PIXELS or flat_size.max() > LONGEST_FLAT_SIDE:
        raise ImageError("the picture is too long for its slant; crop it, or straighten it")
    to_tilted = np.column_stack([turn, small_size / 2 - turn @ extent / 2])
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    dark = cv2.warpAffine(dark, to_tilted, extent.round().astype(int), flags=flags)

    middle, half = extent / 2, max(small.shape) / 2
    level = _bend_of(dark, unit, half, middle, is_transposed=False, is_tilted=bool(tilt))
    upright = _bend_of(dark, unit, half, middle[::-1], is_transposed=True, is_tilted=bool(tilt))
    if not (tilt or level.coefficients.any() or upright.coefficients.any()):
        return page, np.ones(grey.shape, bool)  # Resampling would blur small print.

    def back(xs: Numbers, ys: Numbers) -> tuple[Numbers, Numbers]:
        flat = (np.stack([xs, ys], -1) * scale - middle) / half
        # The bends are known at the bent places, so a few rounds close in on those.
        bent = flat
        for _ in range(4):
            bent = flat + np.stack([upright.at(bent[..., ::-1]), level.at(bent)], -1)
        points = (bent * half @ turn.T) / scale + np.array(page.grey.size) / 2
        return points[..., 0], points[..., 1]

    return warped(page, back, tuple(flat_size))
