"""The shapes that scenes show: digits and rubbish, from handwriting, fonts and templates."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ImageFont

from lenet.data import fonts
from lenet.data.emnist import load_emnist_letters
from lenet.data.mnist import load_mnist
from lenet.data.pendigits import Trajectory, load_pendigits
from lenet.data.scans import Scan, load_bhmsds, load_swiss_numbers
from lenet.training.synthetic import pens, strokes
from lenet.training.synthetic.chance import Chance, Plane

HELD_OUT_WRITERS = ("0003_CH3M", "0008_CH3F", "0013_CH3M", "0017_CH4M")
HELD_OUT_FONTS = (
    "adf-gillius", "b612", "breip", "cabin", "clear-sans", "crosextra-caladea", "hack", "karla", "manrope",
    "paratype", "sora", "tomsontalks",
)  # fmt: skip
HELD_OUT_LETTERS = 2000
# Handwritten, these letters cannot be told from digits. EMNIST merges the cases of most.
DIGIT_LOOKALIKES = "OILZSJgqb"
PRINTED_RUBBISH = "ACEFHKMNPRTUVWXYacdefhkmnprtuvwxy+=<>#%&@?*$£€αβγλμπφψωΣΩΔ"
RUBBISH_SHARES = {"letter": 22, "print": 10, "icon": 4, "doodle": 38, "row": 23, "fragment": 3}
ICON_RANGE = (0xF000, 0xF2E0)


@dataclass(frozen=True)
class Sources:
    """One side of the split between training and calibration."""

    mnist: list[Scan]
    swiss: list[Scan]
    bhmsds: list[Scan]
    letters: list[NDArray[np.uint8]]
    families: list[list[Path]]
    icons: Path
    tablet: list[Trajectory]


def load_sources(held_out: bool) -> Sources:
    families = fonts.find_fonts()
    (icons,) = families.pop("font-awesome")
    images, letters = load_emnist_letters()
    images = 255 - images[~np.isin(letters, list(DIGIT_LOOKALIKES))]
    mnist = () if held_out else zip(*load_mnist("train"), strict=True)
    return Sources(
        mnist=[Scan(255 - image, int(digit)) for image, digit in mnist],
        swiss=[scan for scan in load_swiss_numbers() if (scan.writer in HELD_OUT_WRITERS) == held_out],
        bhmsds=[] if held_out else load_bhmsds(),
        letters=list(images[:HELD_OUT_LETTERS] if held_out else images[HELD_OUT_LETTERS:]),
        families=[files for family, files in families.items() if (family in HELD_OUT_FONTS) == held_out],
        icons=icons,
        tablet=[] if held_out else load_pendigits("train"),
    )


@cache
def font_at(path: Path | None) -> ImageFont.FreeTypeFont:
    if path is None:
        return cast(ImageFont.FreeTypeFont, ImageFont.load_default(76))
    return ImageFont.truetype(path, 76, layout_engine=ImageFont.Layout.BASIC)


@cache
def _type_set(path: Path, character: str) -> NDArray[np.uint8]:
    mask = font_at(path).getmask(character)
    return np.frombuffer(bytes(mask), np.uint8).reshape(mask.size[::-1])


def printed(path: Path, character: str, chance: Chance) -> Plane | None:
    """None where the font lacks the character."""
    mask = _type_set(path, character)
    if not mask.any() or np.array_equal(mask, _type_set(path, "\uffff")):
        return None
    ink: Plane = mask.astype(np.float32) / 255
    if chance.happens(0.35):
        ink = pens.reweigh(ink, chance)
    elif chance.happens(0.15):
        ink = pens.fatten(ink, chance)
    return pens.slant(pens.outline(ink) if chance.happens(0.02) else ink, chance, amount=0.6)


def scanned_ink(grey: NDArray[np.uint8]) -> Plane:
    ink = (float(grey.max()) - grey.astype(np.float32)) / max(float(np.ptp(grey)), 1)
    ink = ((ink - 0.1) / 0.75).clip(0, 1)
    # A scan's dust would otherwise count as part of its digit.
    _, blots, statistics, _ = cv2.connectedComponentsWithStats(
        cv2.dilate((ink > 0.15).view(np.uint8), np.ones((3, 3)))
    )
    areas = statistics[:, cv2.CC_STAT_AREA]
    ink = pens.trim(ink * (areas > 0.12 * areas[1:].max(initial=0))[blots])
    return pens.resize(pens.pad(ink, 1), strokes.SIDE / max(ink.shape))


def scanned_lines(ink: Plane, grey: NDArray[np.uint8]) -> Plane:
    return pens.centre_lines(np.sqrt(pens.blur(pens.pad(ink, 3), 1.0)) if len(grey) > 28 else ink)


def handwritten(grey: NDArray[np.uint8], chance: Chance) -> Plane:
    ink = scanned_ink(grey)
    if chance.happens(0.4):
        ink = pens.reproportion(ink, chance)
    if chance.happens(0.6):
        ink = pens.redraw(scanned_lines(ink, grey), chance)
    elif chance.happens(0.5):
        ink = pens.reweigh(ink, chance)
    return pens.slant(ink, chance, amount=0.8)


def digit(
    sources: Sources, chance: Chance, print_share: float = 0.2, wanted: int | None = None
) -> tuple[Plane, int]:
    value = chance.randrange(10) if wanted is None else wanted
    if chance.happens(print_share):
        ink = printed(chance.choice(chance.choice(sources.families)), str(value), chance)
        return digit(sources, chance, print_share, wanted) if ink is None else (ink, value)
    if chance.happens(0.3):
        return pens.slant(pens.redraw(strokes.draw_digit(value, chance), chance), chance, amount=1), value
    sets = (sources.mnist, sources.swiss, sources.bhmsds)
    weights = [weight * bool(scans) for weight, scans in zip((10, 6, 1), sets, strict=True)]
    scans = chance.choices(sets, weights)[0]
    scan = chance.choice(scans)
    while wanted not in (None, scan.digit):
        scan = chance.choice(scans)
    return handwritten(scan.grey, chance), scan.digit


def _row(parts: list[Plane], chance: Chance) -> Plane:
    gap = chance.uniform(-0.06, 0.35) if chance.happens(0.85) else chance.uniform(0.35, 2.5)
    side = strokes.SIDE
    parts = [pens.resize(part, side * chance.uniform(0.8, 1) / max(part.shape)) for part in parts]
    canvas = np.zeros((side + 12, int(side * len(parts) * (1.3 + max(gap, 0)))), np.float32)
    left = 0
    for part in parts:
        top = (side - len(part)) // 2 + chance.randrange(12)
        place = canvas[top : top + len(part), left : left + part.shape[1]]
        np.maximum(place, part, out=place)
        left += max(part.shape[1] + int(gap * side), side // 4)
    return pens.slant(canvas, chance, amount=chance.choice((0.5, 0.5, 3)))


def _fragment(sources: Sources, chance: Chance) -> Plane:
    ink, value = digit(sources, chance)
    if value not in (2, 3, 4, 5):  # A piece of any other digit often is a digit.
        return _fragment(sources, chance)
    rows = max(1, int(len(ink) * chance.uniform(0.25, 0.42)))
    return pens.trim(ink[-rows:] if value != 4 else ink[:rows])


def rubbish(sources: Sources, chance: Chance, kinds: tuple[str, ...] = tuple(RUBBISH_SHARES)) -> Plane:
    kind = chance.choices(kinds, [RUBBISH_SHARES[kind] for kind in kinds])[0]
    if kind == "letter":
        return handwritten(chance.choice(sources.letters), chance)
    if kind == "doodle":
        return pens.slant(pens.redraw(strokes.draw_doodle(chance), chance), chance, amount=0.6)
    if kind == "row":
        count, print_share = chance.choice((2, 2, 2, 2, 3, 5)), chance.happens(0.25)
        return _row([digit(sources, chance, print_share)[0] for _ in range(count)], chance)
    if kind == "fragment":
        return _fragment(sources, chance)
    if kind == "icon":
        ink = printed(sources.icons, chr(chance.randrange(*ICON_RANGE)), chance)
    else:
        ink = printed(chance.choice(chance.choice(sources.families)), chance.choice(PRINTED_RUBBISH), chance)
    return rubbish(sources, chance, kinds) if ink is None else ink
