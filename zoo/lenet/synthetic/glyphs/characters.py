"""The ink of one character: from a font, from a scan, or drawn with a pen."""

from functools import cache
from typing import cast

import cv2
import numpy as np
from PIL import ImageFont

from lenet.synthetic import planes
from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.glyphs import pens, strokes
from lenet.synthetic.glyphs.sources import Font, Sources
from lenet.synthetic.glyphs.templates import AWKWARD, CURSIVE, DIGITS, HURRIED
from lenet.synthetic.planes import Grey

HAND_SHARES = {"scan": 40, "template": 17, "running hand": 8, "awkward": 7, "tablet": 7}
SCAN_SHARES = (10, 6, 0.5, 1)
FAINTEST_INK = 0.15
MNIST_SIDE = 28  # Larger scans have ragged edges, which thinning would turn into twigs.


@cache
def _opened(font: Font) -> ImageFont.FreeTypeFont:
    if font is None:
        return cast(ImageFont.FreeTypeFont, ImageFont.load_default(76))
    return ImageFont.truetype(font, 76, layout_engine=ImageFont.Layout.BASIC)


@cache
def sort_of(font: Font, character: str) -> tuple[Grey, tuple[int, int], float] | None:
    """Its picture, its offset from the pen and how far it moves the pen. None where the font lacks it."""
    face = _opened(font)
    mask, offset = face.getmask2(character)
    if character != " " and (not any(bytes(mask)) or bytes(mask) == bytes(face.getmask("\uffff"))):
        return None
    return np.frombuffer(bytes(mask), np.uint8).reshape(mask.size[::-1]), offset, face.getlength(character)


def printed(font: Font, character: str, chance: Chance) -> Plane | None:
    if not (sort := sort_of(font, character)):
        return None
    ink: Plane = sort[0].astype(np.float32) / 255
    if chance.happens(0.35):
        ink = pens.reweigh(ink, chance)
    elif chance.happens(0.15):
        ink = pens.fatten(ink, chance)
    return pens.slant(pens.outline(ink) if chance.happens(0.02) else ink, chance, amount=0.6)


def scanned_ink(grey: Grey) -> Plane:
    ink = (float(grey.max()) - grey.astype(np.float32)) / max(float(np.ptp(grey)), 1)
    ink = ((ink - 0.1) / 0.75).clip(0, 1)
    # A scan's dust would otherwise count as part of its digit.
    joined = cv2.dilate((ink > FAINTEST_INK).view(np.uint8), np.ones((3, 3)))
    _, blots, statistics, _ = cv2.connectedComponentsWithStats(joined)
    areas = statistics[:, cv2.CC_STAT_AREA]
    ink = planes.trim(ink * (areas > 0.12 * areas[1:].max(initial=0))[blots])
    return planes.resize(planes.pad(ink, 1), strokes.SIDE / max(ink.shape))


def scanned_lines(ink: Plane, grey: Grey) -> Plane:
    return pens.centre_lines(np.sqrt(planes.blur(planes.pad(ink, 3), 1.0)) if len(grey) > MNIST_SIDE else ink)


def handwritten(grey: Grey, chance: Chance) -> Plane:
    ink = scanned_ink(grey)
    if chance.happens(0.4):
        ink = pens.reproportion(ink, chance)
    if chance.happens(0.6):
        ink = pens.redraw(scanned_lines(ink, grey), chance)
    elif chance.happens(0.5):
        ink = pens.reweigh(ink, chance)
    return pens.slant(ink, chance, amount=0.8)


def digit_by_hand(digit: int, sources: Sources, chance: Chance) -> Plane:
    kind = chance.among(HAND_SHARES)
    if kind == "scan" and sources.swiss:
        return handwritten(sources.any_scan(str(digit), SCAN_SHARES, chance), chance)
    if kind == "tablet" and sources.tablet:
        written = chance.choice(sources.tablet[str(digit)])
        return pens.penned(strokes.draw_path(written.strokes, chance), chance)
    forms = {"running hand": HURRIED[digit] + CURSIVE[digit], "awkward": AWKWARD.get(digit)}
    return pens.penned(strokes.draw_digit(digit, chance, forms.get(kind) or DIGITS[digit]), chance)


def bar(length: float, width: float, lean: float, chance: Chance) -> Plane:
    """An upright, ruler-straight stroke with round or square ends."""
    down, across = planes.axes((round(length) + 2, round(width + abs(lean) * length) + 3))
    down = down - down.mean()
    aside, past = np.abs(across - across.mean() + lean * down), (np.abs(down) - (length - width) / 2).clip(0)
    return planes.trim(planes.stripe((np.hypot if chance.happens(0.6) else np.maximum)(aside, past), width))
