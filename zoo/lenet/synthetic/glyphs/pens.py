"""Turns a character's shape into ink: thinned and drawn again, made bolder and slanted."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.planes import blur, pad, resize, trim

# Clockwise from north, a bit for each neighbour.
_NEIGHBOUR_BITS = np.array([[128, 1, 2], [64, 0, 4], [32, 16, 8]], np.float32)
_ON_AN_EDGE = range(3, 7)  # how many inked neighbours a pixel has that may be thinned away
_HALF_INK = 0.5


def _survivors(*guards: int) -> NDArray[np.uint8]:
    """Zhang and Suen's thinning rule, as a table from a pixel's neighbours to whether it stays."""
    table = np.ones(256, np.uint8)
    for code in range(256):
        ring = [code >> bit & 1 for bit in range(8)]
        runs = sum(ring[bit - 1] < ring[bit] for bit in range(8))
        if sum(ring) in _ON_AN_EDGE and runs == 1 and all(code & guard != guard for guard in guards):
            table[code] = 0
    return table


_THINNING_PASSES = (_survivors(1 | 4 | 16, 4 | 16 | 64), _survivors(1 | 4 | 64, 1 | 16 | 64))


def centre_lines(ink: Plane) -> Plane:
    lines = (pad(ink, 1) > 0.45 * ink.max()).view(np.uint8)
    for _ in range(8):
        for survivors in _THINNING_PASSES:
            lines = lines & cv2.LUT(cv2.filter2D(lines, -1, _NEIGHBOUR_BITS), survivors)
    return lines.astype(np.float32) if lines.any() else ink


def redraw(lines: Plane, chance: Chance) -> Plane:
    """Follow centre lines with a pen, from a hairline to a marker."""
    radius = max(lines.shape) * chance.log_uniform(0.006, 0.075)
    paper = (pad(lines, int(radius) + 2) < _HALF_INK).view(np.uint8)
    distance = cv2.distanceTransform(paper, cv2.DIST_L2, 5)
    if chance.happens(0.3):
        distance = distance * np.exp(0.22 * chance.waves(distance.shape, 20))
    return trim(np.asarray((max(radius, 0.5) + 0.5 - distance).clip(0, 1), np.float32))


def hairline(ink: Plane, scale: float) -> Plane:
    """Enlarged, but one pixel wide, as a fine pen is in a large picture."""
    paths, _ = cv2.findContours(centre_lines(ink).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    canvas = np.zeros([round((side + 2) * scale) for side in ink.shape], np.uint8)
    for path in paths:
        smooth = np.mean([np.roll(path, step, 0) for step in (-1, 0, 1)], 0)
        cv2.polylines(canvas, [(smooth * scale).astype(np.int32)], True, (1,))
    return trim(canvas.astype(np.float32)) if canvas.any() else resize(ink, scale)


def reweigh(ink: Plane, chance: Chance) -> Plane:
    """A bolder or lighter cut of the same shape."""
    spread = blur(pad(ink, 5), chance.uniform(0.7, 2.0))
    return trim(((spread / spread.max() - chance.uniform(0.12, 0.5)) * 5 + 0.5).clip(0, 1))


def reproportion(ink: Plane, chance: Chance) -> Plane:
    """Draw one end out and shrink the other, as in a 9 with a small loop and a long stem."""
    axes = []
    for side, spread in zip(ink.shape, (0.4, 0.25), strict=True):
        even = np.linspace(0, 1, side, dtype=np.float32)
        axes.append((side - 1) * even / (even + math.exp(chance.gauss(0, spread)) * (1 - even)))
    across, down = np.meshgrid(axes[1], axes[0])
    return np.asarray(cv2.remap(ink, across, down, cv2.INTER_LINEAR))


def fatten(ink: Plane, chance: Chance) -> Plane:
    """A poster face, whose stems grow far more than its hairlines."""
    width = chance.randint(4, 14)
    return trim(np.asarray(cv2.dilate(pad(ink, width), np.ones((chance.randint(1, 4), width)))))


def outline(ink: Plane) -> Plane:
    solid = pad(ink, 3)
    return trim(np.asarray(cv2.dilate(solid, np.ones((5, 5))) - solid))


def slant(ink: Plane, chance: Chance, amount: float) -> Plane:
    angle, shear = chance.gauss(0, 0.1 * amount), chance.gauss(-0.03, 0.12 * amount)
    cos, sin = math.cos(angle), math.sin(angle)
    linear = np.array([[cos, -sin], [sin, cos]]) @ [[math.exp(chance.gauss(0, 0.14)), shear], [0, 1]]
    height, width = ink.shape
    corners = linear @ np.array([[-1, width, -1, width], [-1, -1, height, height]])
    size = (np.ptp(corners, axis=1) + 1).astype(int).tolist()
    return trim(np.asarray(cv2.warpAffine(ink, np.column_stack([linear, -corners.min(1)]), size)))


def penned(lines: Plane, chance: Chance, slanting: float = 0.9) -> Plane:
    return slant(redraw(lines, chance), chance, slanting)
