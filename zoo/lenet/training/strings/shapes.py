"""The path of the pen in each character, as points: from scans thinned to their centre lines, and from
templates in the notation of `synthetic.strokes`."""

from collections import defaultdict
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lenet.data.emnist import load_emnist_letters
from lenet.data.usps import load_usps
from lenet.training.strings.texts import SCRIBBLE
from lenet.training.synthetic import glyphs, strokes
from lenet.training.synthetic.chance import Chance
from lenet.training.synthetic.strokes import Points

# Digits as a running hand leaves them, which forms with boxes do not collect.
HURRIED = (
    ("30 04 18 59 97 93 60", "70 21 05 28 69 96 82 40 21", "20 04 18 59 87 93 70 42 63 91",
     "60 12 06 39 87 93 50 02", "41 05 29 78 94 71 31 43", "81 40 03 18 59 96 82 61 92",
     "11 05 29 78 94 70 30", "60 12 06 39 87 83 41 24 65 94", "30 04 28 68 85 61 31 53 92",
     "50 13 06 39 77 84 61|61 92"),
    ("=08 50 89", "=09 60 79", "=06 50 59|09 58 99", "08 35 60|60 64 79", "=05 60 59|=29 99",
     "=15 50 49 19 99", "03 32 60|60 55 49|19 57 98", "07 44 70|70 65 69 98", "60 54 49", "=14 50 59|28 88",
     "=23 50 49|=09 99", "07 34 50|50 55 59|29 78", "12 41 60|60 55 59", "=32 60 49", "=33 50 55 49",
     "=06 50 69", "24 42 60|60 45 39 58", "44 33 50 61 55 39", "46 43 60 62 36 39 58",
     "=07 50 49 29 89", "05 34 61 50 44 49"),
    ("=11 80 09 99", "01 40 70|70 45 09|09 48 99", "13 21 50 72 46 09 06 48 99", "22 50 71 45 19 38 98",
     "23 01 30 62 47 19 07 26 58 99", "14 32 60 62 37 19 49 97", "12 40 62 56 28 07 26 57 79 98",
     "31 60 72 36 08 19 58 97", "11 40 52 36 09|09 37 58 97", "53 23 11 40 72 55 19|19 48 99",
     "44 13 21 50 72 46 19 07 37 68 99", "62 33 22 50 72 37 19|19 47 79 98", "24 12 40 62 47 19 08 37 79",
     "=21 60 19 98", "31 50 53 28 09 07 38 69 96", "42 23 11 30 52 36 08|08 37 69 98"),
    ("=01 80 34 86 09", "11 50 71 34|34 74 86 48 09", "20 61 43 65 57 09", "02 40 80 44|44 85 77 29 08",
     "21 60 72 44 34 55 76 58 09", "10 51 33|33 64 86 58 19 07", "12 30 60 62 34|34 64 85 78 49 29"),
    ("10 03 25 63 80|80 75 59", "=30 05 84|=71 59", "20 13 15 45 72|72 66 69", "=50 06 96|=64 59",
     "40 14 05 35 74 73|73 66 69", "=20 04 64 71 69", "60 23 06 46 96|62 56 59", "10 13 34 63 71|71 75 89",
     "=40 05 75 63 59", "30 03 14 54 94|61 65 59", "=40 08 67|=83 79", "=30 06 56|72 75 69",
     "=50 06 86|=50 69", "20 14 25 54 63|63 56 59 69"),
    ("90 40 12 34 75 78 39 08", "91 50 22 44 66 48 09", "31 33 55 57 29 07|31 60 90", "=90 31 33|33 55 48 09",
     "21 24 46 48 19 07|30 90", "30 23|23 54 66 48 08|41 90", "90 41 32 54 67 39 17",
     "20 13|13 53 85 68 19|20 80", "22 34 47 29 07|22 51 90", "80 30 12 44 86 68 09",
     "05 17 39|39 44 41|41 60 90", "06 28 49 46 31|31 90", "=05 29 41 90", "31 34 57 39 08|01 40 90",
     "90 50 32 45 57 39 07"),
    ("60 23 06 29 68 86 55 27 19", "80 42 16 19 58 76 55 37", "70 22 05 18 59 87 65 36 58",
     "50 14 18 48 66 45 26", "80 31 04 18 68 96 65 26", "60 33 17 39 67 56 37 96"),
    ("=01 80 49|=15 94", "02 10 41 70|70 65 59|16 55 94", "=11 70 59|59 36 25 55 94",
     "03 21 50 70|70 55 39|05 95", "=00 60 69|=24 94", "01 40 61 55 49|15 84", "=12 11 80 59|=26 95",
     "11 31 70|70 64 59|35 65 94"),
    ("70 30 12 45 67 39 17 44 81 90", "20 12 45 67 49 27 54 90", "60 21 33 66 49 18 35 72 60",
     "81 40 22 55 58 29 27 63 91", "50 22 44 76 59 17 34 71 40", "40 21 43 71 40|43 16 39 77 43",
     "90 53 16 29 67 54 22 40 70"),
    ("80 40 12 24 63 81|81 75 59", "70 30 02 24 72|72 76 58 19 08", "81 50 12 23 62|62 66 59",
     "90 40 12 34 73|73 76 49 19", "71 40 12 34 71|71 66 39 17 55 94", "60 21 13 43 71 60|71 55 39",
     "80 41 23 44 72|72 77 69", "71 30 02 14 53 71|71 85 89", "72 81 50 12 24 55 57 39",
     "53 82 70 21 13 45 66 49", "80 40 12 24 54 66 48 09", "61 30 02 24 63 72|72 63 65 49",
     "70 30 12 34 62 71 65 68 39 18", "80 31 14 35 73 81|81 66 49", "43 72 60 21 23 44 56 49",
     "63 81 50 11 23 45 57 49", "40 03 25 64 81 60 53 49", "52 50 12 14 53 64 67 29"),
)  # fmt: skip
MARKS = {
    ".": ("45 55", "44 56", "46 64", "50 05 59 95 50", "24 75"),
    ",": ("60 55 29", "50 63 56 19", "70 29", "41 50 63 29", "50 49"),
    "'": ("60 55 39", "50 59", "70 29"),
    "-": ("05 95", "05 44 95", "04 55 94", "06 45 94"),
    "=": ("01 91|08 98", "02 81|18 98", "11 90|09 88"),
    "/": ("09 90", "09 54 80"),
    ":": ("50 51|58 59", "60 61|48 49"),
    "*": ("50 59|12 87|82 17", "05 95|11 88|81 18", "05 95|50 59|11 88|81 18"),
    "#": ("30 29|70 69|03 93|06 96", "40 19|80 59|13 93|06 86"),
    "$": ("82 51 12 24 75 87 58 17|50 59", "82 51 12 24 75 87 58 17|40 39|60 59", "71 32 34 66 57 17|60 39"),
    "€": ("91 60 22 15 28 69 98|04 74|06 66", "80 41 24 38 69 88|04 64|06 66"),
    "£": ("81 60 31 35 27 09|09 48 99|05 65", "82 60 41 36 19 08 28 69 98|14 74"),
    "¥": ("=10 54 90|54 59|25 85|27 87",),
    "+": ("05 95|51 58",),
    "%": ("09 90|20 02 23 32 20|76 68 89 97 76",),
    "&": ("99 44 21 40 62 16 19 58 95",),
    "@": ("63 33 26 56 63|63 67 95 81 40 04 28 79",),
    "?": ("12 40 81 54 56|58 59",),
}
USPS_SHARE, SWISS_SHARE, TEMPLATE_SHARE = 0.08, 0.23, 0.44
POINTS_PER_SEGMENT = 5

Grey = NDArray[np.uint8]


def _with_loose_ends(curve: Points, chance: Chance) -> Points:
    """The pen lands late or lifts early, or leaves a hook as it does."""
    for _ in range(2):
        curve, kind = curve[::-1], chance.random()
        if kind < 0.15 and len(curve) > 20:
            curve = curve[: -chance.randint(1, 3)]
        elif kind > 0.88:
            curve = np.vstack([curve, curve[-1] + (chance.gauss(0, 0.9), chance.gauss(0, 0.7))])
    return curve


def from_template(template: str, jitter: float, chance: Chance) -> Points:
    """In a box from -0.5 to 0.5."""
    steps = np.arange(POINTS_PER_SEGMENT)[:, None, None] / POINTS_PER_SEGMENT
    curves = [_with_loose_ends(curve, chance) for curve in strokes.curves_of(template, jitter, chance)]
    return (
        np.concatenate([(each[:-1] + steps * (each[1:] - each[:-1])).reshape(-1, 2) for each in curves]) / 9
    )


def _one_high(points: Points) -> Points:
    low, high = points.min(0), points.max(0)
    return np.asarray((points - (low + high) / 2) / max(high[1] - low[1], 0.5 * (high[0] - low[0]), 1e-3))


class Shapes:
    """One side of the split between training and calibration."""

    def __init__(self, held_out: bool) -> None:
        self.sources, self.held_out = glyphs.load_sources(held_out), held_out
        self._traced: dict[int, NDArray[np.float16]] = {}
        self.mnist, self.swiss, self.usps, self.letters = (
            defaultdict[str, list[Grey]](list) for _ in range(4)
        )
        for scans, by_digit in ((self.sources.mnist, self.mnist), (self.sources.swiss, self.swiss)):
            for scan in scans:
                by_digit[str(scan.digit)].append(scan.grey)
        for ink, digit in () if held_out else zip(*load_usps("train"), strict=True):
            self.usps[str(digit)].append(np.pad(255 - ink[0] * 255, 2, constant_values=255).astype(np.uint8))
        part = slice(glyphs.HELD_OUT_LETTERS) if held_out else slice(glyphs.HELD_OUT_LETTERS, None)
        for image, letter in zip(*(each[part] for each in load_emnist_letters()), strict=True):
            self.letters[letter].append(255 - image)

    @cached_property
    def digit_sets(self) -> tuple[list[dict[str, list[Grey]]], list[float]]:
        mnist_share = 1 - USPS_SHARE - SWISS_SHARE - TEMPLATE_SHARE
        sets: list[dict[str, list[Grey]]] = [self.swiss, self.usps, self.mnist]
        return sets, [1, 0, 0] if self.held_out else [SWISS_SHARE, USPS_SHARE, mnist_share]

    def _trace(self, grey: Grey) -> Points:
        if id(grey) not in self._traced:
            rows, columns = np.nonzero(glyphs.scanned_lines(glyphs.scanned_ink(grey), grey))
            points = _one_high(np.column_stack([columns, rows]).astype(float))
            # Most of its own slant goes, so that it can take the writer's.
            points[:, 0] -= 0.7 * points[:, 1] * np.cov(points.T)[0, 1] / (points[:, 1].var() + 1e-3)
            self._traced[id(grey)] = points.astype(np.float16)
        return self._traced[id(grey)].astype(float)

    def _digit(self, digit: str, chance: Chance) -> Points:
        # Training knows every template, so calibration takes real writers alone.
        if self.held_out or not chance.happens(TEMPLATE_SHARE):
            return self._trace(chance.choice(chance.choices(*self.digit_sets)[0][digit]))
        template = chance.choice(strokes.DIGITS[int(digit)] + HURRIED[int(digit)])
        points = from_template(template, chance.uniform(0.2, 0.5), chance)
        points[:, 0] *= chance.uniform(0.35, 0.7) if digit == "1" else chance.uniform(0.5, 0.85)
        return _one_high(points)

    def of(self, character: str, chance: Chance) -> Points:
        """One unit high and centred. A mark fills as much of the unit box as its template does."""
        if character in MARKS:
            return from_template(chance.choice(MARKS[character]), 0.3, chance)
        if character.isdigit():
            return self._digit(character, chance)
        if character != SCRIBBLE:
            return self._trace(chance.choice(self.letters.get(character) or self.letters[character.upper()]))
        if chance.happens(0.3):
            return _one_high(from_template(chance.choice(strokes.SHAPES[:13]), 0.3, chance))
        stroke = chance.choice(("", "", "=")) + strokes.random_stroke(chance.randint(7, 16), chance)
        return _one_high(from_template(stroke, 0.3, chance) * [chance.log_uniform(0.6, 2), 1])
