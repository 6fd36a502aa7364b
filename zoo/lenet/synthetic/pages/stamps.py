"""A rubber stamp over whatever stands on a sheet, or a watermark under it."""

import cv2
import numpy as np

from lenet.synthetic import planes
from lenet.synthetic.chance import Chance
from lenet.synthetic.lines import texts
from lenet.synthetic.pages.scribe import Scribe
from lenet.synthetic.pages.sheet import Sheet


def add_stamp(sheet: Sheet, scribe: Scribe, chance: Chance) -> None:
    word = scribe.printed(texts.any_word(chance).upper(), sheet.size * chance.uniform(0.7, 1.6)).ink
    side = round(1.3 * max(word.shape))
    down, across = (axis - side / 2 for axis in planes.axes((side, side)))
    ring = planes.stripe(np.hypot(down, across) - 0.46 * side, sheet.size * chance.uniform(0.05, 0.15))
    stamp = planes.paste(ring, word, (side - len(word)) // 2, (side - word.shape[1]) // 2)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), chance.gauss(0, 25), 1)
    top, left = (round(chance.uniform(0, extent) - side / 2) for extent in sheet.ink.shape)
    turned = np.asarray(cv2.warpAffine(stamp, turn, (side, side)))
    planes.paste(sheet.rules, turned * chance.uniform(0.3, 0.8), top, left)


def add_watermark(sheet: Sheet, scribe: Scribe, chance: Chance) -> None:
    """A large grey word that runs aslant through the sheet. What it crosses is not struck out."""
    height = sheet.size * chance.log_uniform(1.8, 7)
    word = scribe.printed(texts.any_word(chance).upper() + texts.any_word(chance).upper(), height).ink
    centre = np.divide(word.shape[::-1], 2)
    turn = cv2.getRotationMatrix2D(centre.tolist(), chance.uniform(-15, 55), 1)
    turn[:, 2] += [side * chance.uniform(0.3, 0.7) for side in sheet.ink.shape[::-1]] - centre
    turned = np.asarray(cv2.warpAffine(word, turn, sheet.ink.shape[::-1]))
    planes.paste(sheet.rules, turned * chance.uniform(0.1, 0.45), 0, 0)
