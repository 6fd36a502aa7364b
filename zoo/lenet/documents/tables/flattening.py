"""Undoes a page's tilt, perspective and curl, from the course of its rules or else of its writing."""

import math
from itertools import product

import cv2
import numpy as np

from lenet.documents.ink import Blots, Pixels, bar, darkness, unit_of
from lenet.documents.warping import warped
from lenet.errors import ImageError
from lenet.images.page import Numbers, Page

SURVEY_PIXELS = 500_000
STEEPEST = 40  # degrees; a quarter turn is the business of `reading.orientation`
FAINTEST_RIDGE = 3  # as darkness
SHORTEST_RIDGE, STRIDE = 7, 3  # in units; the second parts the two points of a pair
ROUGHEST_RIDGE = 0.6  # pixels off a smooth curve, on average
FEWEST_PAIRS = 30
LEVEL, LEVEL_SHARE = (
    0.08,
    0.5,
)  # On a page that no lens has seen, so many pairs are level to that part of a pixel.
# The powers of the places along a line and across it, in the terms of its displacement.
POWERS = np.array(
    [(along, across) for along, across in product((1, 2, 3, 4), range(4)) if along + across <= 5]
)
STIFFNESS = np.where(
    POWERS.sum(1) + (POWERS[:, 0] > 1) > 2, 0.02, 0.001
)  # Perspective is cheap, and curl dear.
# Only a long strip that lies at a slant passes these.
MOST_FLAT_PIXELS, LONGEST_FLAT_SIDE = 64_000_000, 32_700


def _tilt(dark: Pixels) -> float:
    """The angle at which the ink falls into the sharpest rows and columns."""
    ys, xs = np.nonzero(dark > max(np.quantile(dark[::3, ::3], 0.92), FAINTEST_RIDGE))
    xs, ys = (each[:: len(ys) // 8000 + 1] for each in (xs, ys))

    def sharpness(degrees: float) -> float:
        cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        places = ys * cosine - xs * sine, xs * cosine + ys * sine
        profiles = (np.bincount((each / 3 + sum(dark.shape)).astype(int), minlength=2) for each in places)
        return float(sum((np.diff(profile) ** 2).sum() for profile in profiles))

    rough = max(sorted(range(-STEEPEST, STEEPEST + 1, 2), key=abs), key=sharpness)
    return max((rough, rough - 1, rough + 1), key=sharpness)


def _pairs_on_rules(dark: Pixels, unit: float) -> Numbers:
    """[N, 2, 2]: pairs of points that lie on one level rule."""
    smeared = cv2.GaussianBlur(dark.astype(np.float32), (0, 0), 0.8 * unit, sigmaY=1)
    ridges = cv2.morphologyEx(smeared, cv2.MORPH_TOPHAT, bar(1.5 * unit, 1))
    is_crest = (smeared == cv2.dilate(smeared, bar(5, 1))) & (ridges > FAINTEST_RIDGE)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(is_crest.view(np.uint8))
    pairs, stride = [np.zeros((0, 2, 2))], round(STRIDE * unit)
    for label in 1 + np.flatnonzero(stats[1:, 2] > SHORTEST_RIDGE * unit):
        left, top, width, height, _ = stats[label]
        own = labels[top : top + height, left : left + width] == label
        xs, ys = np.arange(width), np.arange(height) @ own / own.sum(0)
        smooth = np.polynomial.Polynomial.fit(xs, ys, 1 + min(width // (5 * stride), 4))(xs)
        if np.abs(smooth - ys).mean() < ROUGHEST_RIDGE:
            points = np.column_stack([left + xs, top + smooth])[::stride]
            pairs.append(np.stack([points[:-1], points[1:]], 1))
    return np.concatenate(pairs)


def _pairs_in_writing(blots: Blots, is_transposed: bool) -> Numbers:
    """Each character, and the next one that is like it in size and stands level with it."""
    size = blots.usual(blots.heights)
    points = blots.centres[abs(blots.heights - size) < size / 4][:1500, :: -1 if is_transposed else 1]
    ahead, aside = (points[None] - points[:, None]).T.swapaxes(1, 2)
    gaps = np.where((ahead > 1.5 * size) & (abs(aside) < 0.2 * size + 0.06 * ahead), ahead, np.inf)
    firsts = np.flatnonzero(gaps.min(1, initial=np.inf) < 12 * size)
    return (
        np.stack([points[firsts], points[gaps[firsts].argmin(1)]], 1) if firsts.size else np.zeros((0, 2, 2))
    )


def _terms(along: Numbers, across: Numbers) -> Numbers:
    return along[..., None] ** POWERS[:, 0] * across[..., None] ** POWERS[:, 1]


def _fit(pairs: Numbers, pixel: float, stiffness: float) -> Numbers:
    """The displacement that brings both points of each pair to one level. Stray pairs lose their weight."""
    terms = np.diff(_terms(pairs[..., 0], pairs[..., 1]), axis=1)[:, 0]
    rises, weights = pairs[:, 1, 1] - pairs[:, 0, 1], np.ones(len(pairs))
    for tolerance in (3, 2, 1, 0.6, 0.4, 0.4):
        weighed = terms.T * weights
        fitted = np.linalg.solve(weighed @ terms + np.diag((stiffness * STIFFNESS) ** 2), weighed @ rises)
        weights = 1 / (1 + ((terms @ fitted - rises) / (tolerance * pixel)) ** 2) ** 2
    return fitted


def flattened(page: Page) -> tuple[Page, Pixels]:
    """Also the mask of what the picture shows of it."""
    grey = np.asarray(page.grey)
    scale = min(math.sqrt(SURVEY_PIXELS / grey.size), 1)
    small = cv2.resize(
        grey, [max(round(side * scale), 1) for side in page.grey.size], interpolation=cv2.INTER_AREA
    )
    unit, half = unit_of(small), max(small.shape) / 2
    dark = darkness(small, 2.5 * unit)
    tilt = math.radians(_tilt(dark))
    turn = np.array([[math.cos(tilt), -math.sin(tilt)], [math.sin(tilt), math.cos(tilt)]])
    extent = abs(turn) @ small.shape[::-1]
    size = np.ceil(extent / scale).astype(int).clip(1)
    if size.prod() > MOST_FLAT_PIXELS or size.max() > LONGEST_FLAT_SIDE:
        raise ImageError("the picture is too long for its slant; crop it, or straighten it")
    shift = np.array(small.shape[::-1]) / 2 - turn @ extent / 2
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    dark = cv2.warpAffine(dark, np.column_stack([turn, shift]), extent.round().astype(int), flags=flags)

    fits, spans, is_flat = [], [], not tilt
    for is_transposed in (False, True):
        pairs, stiffness = _pairs_on_rules(np.ascontiguousarray(dark.T) if is_transposed else dark, unit), 1
        if len(pairs) < FEWEST_PAIRS:
            pairs, stiffness = (
                np.concatenate([pairs, _pairs_in_writing(Blots.of(dark, 2 * unit), is_transposed)]),
                30,
            )
        rises = abs(pairs[:, 1, 1] - pairs[:, 0, 1])
        if not tilt and (rises < LEVEL).sum() >= LEVEL_SHARE * len(rises):  # A fit would follow the strays.
            pairs = pairs[:0]
        is_flat &= not pairs.size
        pairs = (pairs - extent[:: -1 if is_transposed else 1] / 2) / half
        fits.append(_fit(pairs, 1 / half, stiffness))
        spans.append((pairs.min((0, 1), initial=0) - 0.1, pairs.max((0, 1), initial=0) + 0.1))

    if is_flat:  # Resampling would blur small print.
        return page, np.ones(grey.shape, bool)

    def back(xs: Numbers, ys: Numbers) -> tuple[Numbers, Numbers]:
        flat = (np.stack([xs, ys], -1) * scale - extent / 2) / half
        bent = flat
        for _ in range(4):  # The displacements are known by the bent places, so close in on those.
            down, across = (
                _terms(*np.moveaxis(bent[..., ::way].clip(*span), -1, 0)) @ fit
                for fit, span, way in zip(fits, spans, (1, -1), strict=True)
            )
            bent = flat + np.stack([across, down], -1)
        points = (bent * half @ turn.T) / scale + np.array(page.grey.size) / 2
        return points[..., 0], points[..., 1]

    return warped(page, back, tuple(size))
