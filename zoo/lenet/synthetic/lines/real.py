"""Real numbers as ink, lifted off their scans, so that they can lie on any page."""

import cv2
import numpy as np

from lenet.data.scans import Scan
from lenet.synthetic.chance import Chance
from lenet.synthetic.lines.writing import Writing

SPREAD = 3.9  # A digit is this many times as high as its ink's deviation from the middle.
STROKE = 0.35  # the least ink of one
FULL_ROW, FULL_COLUMN = 0.7, 0.8  # With this share of it inked, it is a rule.


def lifted(scan: Scan, chance: Chance) -> Writing:
    side = len(scan.grey) // 2 | 1
    paper = cv2.morphologyEx(cv2.blur(scan.grey, (3, 3)), cv2.MORPH_CLOSE, np.ones((side, side)))
    ink = (paper.astype(np.float32) - scan.grey).clip(0)
    ink = ((ink - 1.5 * np.median(ink)) / (np.quantile(ink, 0.985) + 1) - 0.05).clip(0, 1)
    # The register's own rules stay in the picture, but say nothing of where the number is.
    strokes = ink > STROKE
    strokes &= (strokes.mean(1, keepdims=True) < FULL_ROW) & (strokes.mean(0) < FULL_COLUMN)
    ys, xs = np.nonzero(strokes if strokes.any() else ink >= 0)
    (left, right), half = np.quantile(xs, (0.01, 0.99)), max(SPREAD * ys.std() / 2, 4)
    # A finder goes by the digits' bodies, and leaves out long tails.
    tails = half * chance.uniform(0, 0.6) * any(each in "3579" for each in scan.text)
    box = left, ys.mean() - half, right + 1, ys.mean() + half - tails
    return Writing.evenly(scan.text, ink ** chance.uniform(0.7, 1.2), box).stretched(chance.uniform(0.8, 1.3))
