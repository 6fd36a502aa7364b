"""Traces the course of a page's rules and lines of writing, as pairs of points that should be level.

Pairs have the shape [N, 2, 2]: the pair, its first or second point, and its place along or across the line.
"""

import cv2
import numpy as np

from lenet.documents.ink import Blots, Pixels, bar
from lenet.images.page import Numbers

NO_PAIRS = np.zeros((0, 2, 2))

# As darkness, out of 255. Anything fainter is the paper's grain.
FAINTEST_RIDGE = 3
# In units of the page (see `unit_of`). A shorter ridge is a word or a stroke of one.
SHORTEST_RIDGE = 7
# In units of the page: from one point of a pair to the other. Curl bends a rule little over that distance.
STRIDE = 3
# In pixels off a smooth curve, on average. The ridge of a line of writing is rougher than that of a rule.
ROUGHEST_RIDGE = 0.6
# In units of the page: how far ink is smeared along a line, which closes the gaps of a dotted rule.
SMEAR = 0.8
# In units of the page. A thicker band of ink is a shaded row or a picture.
THICKEST_RIDGE = 1.5
# In pixels. A crest is the darkest of so many rows, so that one rule has one crest.
CREST_ROWS = 5
# A longer rule has room for more bends: its curve gets a degree for each so many strides, up to the highest.
STRIDES_PER_BEND, HIGHEST_DEGREE = 5, 5


def _crests(dark: Pixels, unit: float) -> Pixels:
    """The mask of the darkest line along each thin, level ridge of ink."""
    smeared = cv2.GaussianBlur(dark.astype(np.float32), (0, 0), sigmaX=SMEAR * unit, sigmaY=1)
    ridges = cv2.morphologyEx(smeared, cv2.MORPH_TOPHAT, bar(THICKEST_RIDGE * unit, 1))
    is_darkest_nearby = smeared == cv2.dilate(smeared, bar(CREST_ROWS, 1))
    return np.asarray(is_darkest_nearby & (ridges > FAINTEST_RIDGE))


def pairs_on_rules(dark: Pixels, unit: float) -> Numbers:
    """Pairs of points that lie on one level rule."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(_crests(dark, unit).view(np.uint8))
    stride = round(STRIDE * unit)
    pairs = [NO_PAIRS]
    for label in 1 + np.flatnonzero(stats[1:, cv2.CC_STAT_WIDTH] > SHORTEST_RIDGE * unit):
        left, top, width, height, _ = stats[label]
        crest = labels[top : top + height, left : left + width] == label
        xs = np.arange(width)
        ys = np.arange(height) @ crest / crest.sum(0)  # the mean row in each column
        degree = min(1 + width // (STRIDES_PER_BEND * stride), HIGHEST_DEGREE)
        smooth_ys = np.polynomial.Polynomial.fit(xs, ys, degree)(xs)
        if np.abs(smooth_ys - ys).mean() < ROUGHEST_RIDGE:
            points = np.column_stack([left + xs, top + smooth_ys])[::stride]
            pairs.append(np.stack([points[:-1], points[1:]], 1))
    return np.concatenate(pairs)


# Each is compared with every other, so this bounds the time and the memory.
MOST_CHARACTERS = 1500
# In characters' heights. A nearer partner shows little slope, and a farther one may be of another line.
NEAREST_PARTNER, FARTHEST_PARTNER = 1.5, 12
# How far a partner may be out of level: in characters' heights, and as a slope for what is left of the tilt.
WOBBLE, STEEPEST_SLOPE = 0.2, 0.06
# As a share of the usual height. A blot that differs by more is a mark or has a tail, and is off the line.
SIZE_SLACK = 0.25


def pairs_in_writing(blots: Blots, is_transposed: bool) -> Numbers:
    """Pairs each character of the usual size with the next one in its line or, transposed, in its column."""
    size = blots.usual(blots.heights)
    is_usual = abs(blots.heights - size) < SIZE_SLACK * size
    points = blots.centres[is_usual][:MOST_CHARACTERS]
    if is_transposed:
        points = points[:, ::-1]
    along, across = points.T
    ahead, aside = along - along[:, None], across - across[:, None]  # [character, partner]
    is_partner = (ahead > NEAREST_PARTNER * size) & (abs(aside) < WOBBLE * size + STEEPEST_SLOPE * ahead)
    distances = np.where(is_partner, ahead, np.inf)
    firsts = np.flatnonzero(distances.min(1, initial=np.inf) < FARTHEST_PARTNER * size)
    if not firsts.size:
        return NO_PAIRS
    return np.stack([points[firsts], points[distances[firsts].argmin(1)]], 1)
