"""The counter of a gas, water or electricity meter: a drum for each digit, behind a plate with windows."""

from dataclasses import dataclass

import numpy as np

from lenet.reading.symbols import SPOILT
from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.lines import texts
from lenet.synthetic.lines.in_type import type_set
from lenet.synthetic.lines.writing import Writing
from lenet.synthetic.planes import paste

PIXELS = 40  # a digit's height on the canvas
# Shares of the way from one digit to the next. A drum at rest stands off by up to SLACK. Up to LOWER it
# still counts as the lower digit. Beyond that the higher one shows best, and would be the wrong reading.
SLACK, LOWER = 0.08, 0.3
ROLLING_SHARE = 0.4


@dataclass(frozen=True)
class _Colours:
    """How much ink a drum and its digit stand for."""

    ground: float
    digit: float


def _faces(sources: Sources, chance: Chance) -> list[Plane]:
    """The ten digits of one font."""
    while (printed := type_set("0123456789", sources, chance)) is None:
        pass
    printed = printed.at_height(PIXELS)
    middle = round(printed.middle_and_height()[0])
    level = paste(np.zeros((2 * PIXELS, printed.ink.shape[1]), np.float32), printed.ink, PIXELS - middle, 0)
    return [level[:, max(int(left), 0) : int(right) + 1] for left, _, right, _ in printed.boxes]


def _rolls(text: str, chance: Chance) -> list[float]:
    """How far each drum has turned past its digit. A drum that leaves 9 takes its neighbour along."""
    rolls = [float(np.clip(chance.gauss(0, 0.035), -SLACK, SLACK)) for _ in text]
    if chance.happens(ROLLING_SHARE):
        roll = chance.uniform(SLACK, 1 - 1.5 * SLACK)
        turning = 1 + len(text) - len(text.rstrip("9"))
        rolls[-turning:] = [roll] * min(turning, len(text))
    return rolls


def _colours(count: int, chance: Chance) -> list[_Colours]:
    """The decimals are often red, which is a middle grey: their digits, or the drums themselves."""
    plain = _Colours(0, 1)
    decimals = min(chance.choice((0, 0, 1, 1, 2, 3, 3)), count - 2)
    red = _Colours(0, chance.uniform(0.45, 0.8))
    if chance.happens(0.4):
        red = _Colours(chance.uniform(0.15, 0.45), 1)
    return [plain] * (count - decimals) + [red] * decimals


def _window(faces: list[Plane], digit: int, roll: float, pitch: float, shape: tuple[int, int]) -> Plane:
    """What shows of one drum, whose digits stand `pitch` pixels apart."""
    view = np.zeros(shape, np.float32)
    for step in (-1, 0, 1):
        face = faces[(digit + step) % 10]
        top = (shape[0] - len(face)) / 2 + (step - roll) * pitch
        paste(view, face, round(top), (shape[1] - face.shape[1]) // 2)
    return view


def drums(sources: Sources, chance: Chance) -> Writing:
    """White digits on black drums, or black on white. The last ones may be rolling on to the next digit."""
    text = ("0" * chance.randint(0, 2) + texts.digits_of(8, chance))[: chance.randint(4, 8)]
    faces = _faces(sources, chance)
    height = round(PIXELS * chance.uniform(1.15, 2))
    width = round(faces[0].shape[1] * chance.uniform(1.25, 2.3))
    bar = round(PIXELS * chance.uniform(0.04, 0.45))
    rim = round(PIXELS * chance.uniform(0.05, 0.4))
    pitch = PIXELS * chance.uniform(1.25, 1.6) * chance.choice((1, 1, -1))  # Some turn the other way.
    plate = chance.uniform(0.1, 1)
    outline = chance.randint(1, 3) * chance.happens(0.35)
    outline_ink = chance.uniform(0.5, 1)

    canvas = np.full((height + 2 * rim, (width + bar) * len(text) + bar), plate, np.float32)
    boxes, labels = [], ""
    for place, (digit, roll, colours) in enumerate(
        zip(text, _rolls(text, chance), _colours(len(text), chance), strict=True)
    ):
        left = bar + place * (width + bar)
        view = _window(faces, int(digit), roll, pitch, (height, width))
        view = colours.ground + (colours.digit - colours.ground) * view
        if outline:
            view = np.pad(view[outline:-outline, outline:-outline], outline, constant_values=outline_ink)
        canvas[rim : rim + height, left : left + width] = view
        middle = np.array([left + width / 2, len(canvas) / 2])
        half = np.array([faces[int(digit)].shape[1], PIXELS]) / 2
        boxes.append((*(middle - half), *(middle + half)))
        labels += digit if roll < LOWER else SPOILT
    return Writing(labels, canvas, np.array(boxes), chance.among({"lamps": 55, "glass": 25, "paper": 20}))
