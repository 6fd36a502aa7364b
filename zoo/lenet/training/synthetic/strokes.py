"""Digits and doodles drawn from stroke templates, for the styles that the data sets lack.

A template is strokes joined by "|". A stroke is a smooth curve through points "xy" on a 10x10 grid, y down.
A stroke that starts with "=" has straight sides and sharp corners.
"""

import math
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from lenet.training.synthetic.chance import Chance, Plane

Points = NDArray[np.float64]
SIDE = 64

DIGITS = (
    ("50 12 05 18 59 88 95 82 50", "60 21 05 18 49 87 93 70 41", "40 13 06 29 68 95 81 50 22",
     "50 12 05 18 59 88 95 82 50|81 18", "50 13 06 39 78 94 70 31 42 82", "31 05 18 49 87 94 71 40 12"),
    ("50 59", "=13 60 69", "=22 50 59|19 99", "05 42 70|70 69", "=32 60 49|19 89", "04 33 60|60 59|29 98",
     "=06 60 79", "=31 50 59|39 79", "13 42 60|60 55 59", "=14 60 59|09 58 99",
     "=41 60 39", "=07 50 89", "=04 70 69|29 99", "05 33 60|60 59|19 58 98"),
    ("12 30 70 82 55 09|09 99", "12 40 81 74 38 09 07 37 69 98", "23 11 40 71 73 46 19|19 48 69 98",
     "01 50 81 55 09|09 98", "33 12 30 70 82 56 19 08 27 59 98", "21 40 61 54 18 29 98",
     "22 30 60 73 56 29 08 17 48 79 97", "34 12 30 60 73 47 19 08 27 69 88", "11 30 51 45 19|09 99"),
    ("11 40 71 73 34|34 75 87 59 08", "=10 80 34|34 74 96 78 49 08", "12 40 81 44|44 86 78 39 07",
     "01 50 72 35|35 65 87 49 19", "21 50 71 43|43 74 96 68 29 07", "10 60 72 44 24 44 76 68 19",
     "=00 70 23|23 75 97 58 09", "30 60 42 44 77 59 18"),
    ("=69 60 06 96", "=20 05 95|70 69", "=40 06 96|63 69", "10 14 35 74|80 79", "50 15 16 96|64 59",
     "=10 04 84|80 89", "30 05 26 85|72 69", "=60 07 97|65 69", "=50 05 94|61 59",
     "=69 60 04 94", "=40 04 74|71 79", "40 14 05 45 84|70 79", "=69 50 15 95"),
    ("=80 20 14|14 53 85 78 49 08", "20 14|14 54 86 69 29 07|21 90", "=90 30 24|24 64 86 58 09",
     "30 23 34 75 77 49 18|30 90", "30 14|14 43 75 68 39 17|31 91", "90 41 23 65 77 49 08",
     "=91 20 13|13 44 57 39 08", "=90 31 24|24 55 57 29 08"),
    ("70 32 06 29 69 87 65 35 07", "60 23 16 39 78 76 45 27", "81 50 12 06 29 69 97 74 34 06",
     "50 14 07 39 87 85 55 38", "70 31 05 18 59 87 75 45 16",
     "90 52 16 29 68 76 44 04", "70 31 04 08 49 88 86 46 27"),
    ("=00 90 39", "=00 90 39|25 95", "=02 00 90|90 54 49", "01 30 61 90|90 49|25 85",
     "=12 10 80 59|35 95", "=01 80 69", "01 40 70 72 49|16 95", "=10 70 59|05 55 94",
     "=03 00 70 79|25 94", "=01 70 79|14 94", "02 20 31 70|70 49|05 94"),
    ("71 40 11 23 66 78 49 18 26 63 81", "50 21 23 54 83 81 50|54 16 18 59 98 96 54",
     "80 30 12 45 77 49 17 45 90", "61 30 12 55 68 39 07 44 72 61", "50 21 33 76 68 29 17 53 71 50",
     "60 21 23 56 58 29 16 53 90", "91 53 26 39 68 55 22 40 71"),
    ("81 50 11 13 44 82|80 79", "81 50 11 13 45 83|81 86 69 29 07", "71 40 02 24 63 81|81 49",
     "82 60 21 13 45 83|82 85 68 19", "81 40 12 34 72|80 86 59 18", "72 50 11 14 54 82|82 77 49 18 17",
     "71 40 11 23 62|70 79", "70 41 43 72|70 76 59 08", "81 50 12 24 73|80 88 49 09"),
)  # fmt: skip

# These are no digit at any angle.
SHAPES = (
    "=09 50 99 09", "=00 09 99 00", "=00 90 99 09 00", "=20 70 99 09 20", "=50 95 59 05 50",
    "=50 93 79 29 03 50", "=30 70 95 79 39 05 30", "=50 89 03 93 29 50", "05 95|50 59",
    "52 30 01 04 59|52 70 91 94 59", "70 22 05 28 79|70 43 46 79",
    "09 23 51 83 99|29 35 54 75 79|09 29|79 99",
    "=03 63 69 09 03 30 90 96 69|63 90", "01 50 91 52 01|01 08|91 98|08 59 98", "=04 50 94 99 09 04 94",
    "08 59 98 57 08|=08 50 98", "05 95|=62 95 68", "30 29|70 69|03 93|06 96", "05 95|11 88|81 18",
    "55 64 66 46 33 62 85 68 27 13 40 91", "09 22 53 82 99|09 99", "=00 29 40 69 80 99",
)  # fmt: skip
# These must stay roughly upright and wide.
SIGNS = (
    "05 95", "04 55 94", "03 93|07 97", "00 99|90 09", "=05 39 90", "=00 29 53 79 90", "05 23 55 77 95",
    "=09 50 99", "=00 59 90", "=90 05 99", "91 57 28 05 22 53 88 98", "20 41 99|54 09",
    "01 91|31 29|61 68 89",
    "22 05 28 55|55 78 95 72", "05 23 55 87 95 83 55 27 05", "02 09|02 16 46 62|62 77 97", "=09 00 55 90 99",
)  # fmt: skip


@cache
def _spline_weights(points: int) -> Points:
    """Catmull-Rom interpolation as a matrix from control points to a dense curve."""
    distance = np.abs(np.linspace(0, points - 1, 6 * points)[:, None] - np.arange(-1, points + 1)).clip(max=2)
    weights = np.where(
        distance < 1,
        (1.5 * distance - 2.5) * distance**2 + 1,
        ((2.5 - distance / 2) * distance - 4) * distance + 2,
    )
    weights[:, 1] += weights[:, 0]
    weights[:, -2] += weights[:, -1]
    return weights[:, 1:-1]


def curves_of(template: str, jitter: float, chance: Chance) -> list[Points]:
    # A point moves once, so that strokes which share it stay joined.
    names = dict.fromkeys(template.replace("|", " ").replace("=", "").split())
    moved = {name: [int(axis) - 4.5 + chance.gauss(0, jitter) for axis in name] for name in names}
    curves = []
    for stroke in template.split("|"):
        points = np.array([moved[name] for name in stroke.lstrip("=").split()])
        if stroke.startswith("="):
            curves.append(np.linspace(points[:-1], points[1:], 6, axis=1).reshape(-1, 2))
        else:
            curves.append(_spline_weights(len(points)) @ points)
    return curves


def _turned(curves: list[Points], width: float, angle: float) -> list[Points]:
    cos, sin = math.cos(angle), math.sin(angle)
    return [curve @ np.array([[cos * width, sin * width], [-sin, cos]]) for curve in curves]


def _draw(curves: list[Points], chance: Chance, filled: bool = False) -> Plane:
    """Centre lines one pixel wide, with the tremor of a hand."""
    tremor, phase, pace = chance.uniform(0, 0.22), chance.uniform(0, 6), chance.uniform(0.4, 1.2)
    curves = [curve + tremor * np.sin(pace * curve[:, ::-1] + phase) for curve in curves]
    every_point = np.concatenate(curves)
    low, extent = every_point.min(0), np.ptp(every_point, axis=0)
    scale = SIDE / extent.max()
    canvas = np.zeros((extent[::-1] * scale).astype(int) + 3, np.uint8)
    lines = [((curve - low) * scale + 1.5).astype(np.int32) for curve in curves]
    cv2.polylines(canvas, lines, False, (1,))
    if filled:
        cv2.fillPoly(canvas, lines, (1,))
    return canvas.astype(np.float32)


def draw_path(path: list[Points], chance: Chance) -> Plane:
    """Strokes as a tablet recorded them."""
    scale = 9 / max(float(np.ptp(np.concatenate(path), axis=0).max()), 1)
    return _draw([stroke * scale for stroke in path], chance)


def draw_digit(digit: int, chance: Chance, templates: tuple[str, ...] = ()) -> Plane:
    curves = curves_of(chance.choice(templates or DIGITS[digit]), chance.uniform(0.15, 0.45), chance)
    if chance.happens(0.6):  # One end drawn out, the other shrunk.
        pull = np.array([chance.gauss(0, 0.025), chance.gauss(0, 0.045)]).clip(-0.08, 0.08)
        curves = [curve + pull * curve**2 for curve in curves]
    if digit == 1:  # Stretching a plain bar's jitter would lay it on its side.
        return _draw(_turned(curves, chance.uniform(0.35, 0.7), 0), chance)
    return _draw(_turned(curves, chance.uniform(0.42, 0.9), 0), chance)


def _shape(chance: Chance) -> list[Points]:
    angle = chance.uniform(0, 2 * math.pi) if chance.happens(0.5) else 0
    return _turned(curves_of(chance.choice(SHAPES), 0.3, chance), chance.log_uniform(0.55, 1.7), angle)


def random_stroke(points: int, chance: Chance) -> str:
    return " ".join(f"{point:02}" for point in chance.sample(range(100), points))


def draw_doodle(chance: Chance) -> Plane:
    kind = chance.choices(("shape", "sign", "shapes", "scribble", "dashes", "blot"), (8, 5, 3, 2, 2, 2))[0]
    if kind == "shape":
        curves = _shape(chance)
    elif kind == "sign":
        curves = _turned(
            curves_of(chance.choice(SIGNS), 0.3, chance), chance.uniform(0.85, 1.5), chance.gauss(0, 0.12)
        )
    elif kind == "shapes":
        curves = []
        for _ in range(chance.randint(2, 4)):
            scale, offset = chance.uniform(0.5, 1), [chance.uniform(-7, 7), chance.uniform(-7, 7)]
            curves += [curve * scale + offset for curve in _shape(chance)]
    elif kind == "scribble":
        curves = curves_of(
            chance.choice(("", "=")) + random_stroke(chance.randint(8, 16), chance), 0.3, chance
        )
    elif kind == "dashes":
        curves = []
        for _ in range(chance.randint(3, 7)):
            offset = [chance.uniform(-6, 6), chance.uniform(-6, 6)]
            dash = curves_of("=" + random_stroke(chance.randint(2, 3), chance), 0, chance)[0]
            curves.append(dash * chance.uniform(0.3, 1) + offset)
    else:
        outline = curves_of("50 12 05 18 59 88 95 82 50", 0.8, chance)
        curves = _turned(outline, chance.uniform(0.8, 1.8), chance.gauss(0, 0.4))
    return _draw(curves, chance, filled=kind == "blot")
