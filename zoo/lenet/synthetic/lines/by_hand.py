"""Writes a line as one person would: with one pen, slant and pace, and with strokes that run on."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from lenet.synthetic import planes
from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.glyphs.shapes import path_of
from lenet.synthetic.glyphs.sources import SCRIBBLE, Sources
from lenet.synthetic.lines.writing import Writing
from lenet.synthetic.planes import Points

PIXELS = 40  # a digit's height on the canvas
LONGEST_JOIN = 1.2  # in that height; over a wider gap the pen is lifted
# Where the pen leaves and enters each digit, as shares of its box.
EXITS = {
    "0": (0.6, 0), "1": (0.8, 1), "2": (1, 1), "3": (0, 0.9), "4": (1, 0.6),
    "5": (1, 0), "6": (0.7, 0.5), "7": (1, 0.5), "8": (1, 0), "9": (0.4, 1),
}  # fmt: skip
ENTRIES = {
    "0": (0.4, 0), "1": (0, 0.4), "2": (0, 0.2), "3": (0, 0.1), "4": (0.4, 0),
    "5": (0.2, 0), "6": (0.8, 0), "7": (0, 0), "8": (0.6, 0), "9": (0.7, 0),
}  # fmt: skip
# The ranges of a mark's width, its height and its middle, where a digit spans -0.5 to 0.5.
MARK_BOXES = {
    ".": ((0.02, 0.16), (0.02, 0.14), (0.22, 0.52)),
    "·": ((0.03, 0.17), (0.04, 0.14), (-0.38, 0.12)),
    "°": ((0.25, 0.4), (0.25, 0.4), (-0.55, -0.35)),
    **dict.fromkeys("()", ((0.4, 0.65), (1.25, 1.7), (-0.05, 0.1))),
    ",": ((0.1, 0.4), (0.25, 0.75), (0.4, 0.65)),
    "'": ((0.1, 0.25), (0.2, 0.35), (-0.6, -0.4)),
    "-": ((0.25, 1.5), (0.1, 0.9), (-0.2, 0.4)),
    "=": ((0.25, 0.8), (0.18, 0.42), (-0.3, 0.35)),
    "/": ((0.2, 0.9), (1.25, 2.3), (-0.05, 0.2)),
    ":": ((0.1, 0.3), (0.4, 0.65), (0, 0.15)),
    "*": ((0.5, 0.9), (0.5, 0.9), (-0.2, 0.1)),
    "#": ((0.5, 1.3), (0.4, 1.1), (-0.2, 0.1)),
    "+": ((0.6, 0.8), (0.6, 0.9), (0, 0.1)),
    **dict.fromkeys("<>≤≥±", ((0.5, 0.9), (0.55, 1), (-0.05, 0.1))),
    "~": ((0.55, 1), (0.15, 0.3), (-0.1, 0.1)),
    "$": ((0.6, 0.9), (1.1, 1.5), (-0.05, 0.05)),
}
SIGN_BOX = ((0.6, 1.0), (0.85, 1.2), (-0.05, 0.05))


@dataclass(frozen=True)
class _Hand:
    width: float
    gap: float
    unevenness: float
    zero_height: float
    shrinking: float  # from one character to the next
    joining: float  # how often the pen stays down

    @classmethod
    def of_anyone(cls, chance: Chance, narrow: bool, cramped: bool) -> "_Hand":
        gaps = chance.uniform(-0.04, 0.16), chance.uniform(0.12, 0.45), chance.uniform(0.4, 1.1)
        return cls(
            width=min(math.exp(chance.gauss(-0.25 if cramped else -0.08 if narrow else 0.1, 0.22)), 2),
            gap=gaps[0] if cramped else chance.choices(gaps, (42, 50, 8))[0],
            unevenness=chance.uniform(0.3, 1.3),
            zero_height=chance.uniform(0.45, 0.9) if chance.happens(0.45) else 1,
            shrinking=chance.uniform(0.95, 1) if chance.happens(0.3) else 1,
            joining=chance.choices((0, 0.25, 0.7), (55, 27, 18))[0],
        )  # fmt: skip


def _sized(character: str, points: Points, hand: _Hand, chance: Chance) -> Points:
    if not character.isalnum() and character != SCRIBBLE:
        width, height, middle = (chance.uniform(*span) for span in MARK_BOXES.get(character, SIGN_BOX))
        return points * (width, height) + (0, middle)
    # One end is drawn out and the other shrunk, and the stroke trembles.
    pull = np.array([chance.gauss(0, 0.15), chance.gauss(0, 0.22)])
    tremor = chance.gauss(0, 0.025) * np.sin(chance.uniform(3, 8) * points[:, ::-1] + chance.uniform(0, 6))
    points = points + pull * (points * points - 0.25) + tremor
    if chance.happens(0.5):  # The upper half leans one way and the lower half the other.
        lean = chance.gauss(0, 0.05)
        points[:, 0] += lean * np.sin(chance.uniform(3, 7) * points[:, 1] + chance.uniform(0, 6))
    height = math.exp(chance.gauss(0, 0.12 * hand.unevenness)) * (hand.zero_height if character == "0" else 1)
    middle = chance.gauss(0, 0.06 * hand.unevenness) + (1 - height) * chance.uniform(0, 0.5)
    if character.islower() and character not in "bdfhkltgjpqy":
        height, middle = 0.6 * height, middle + 0.2
    elif character in "gjpqy" or (character in "34579" and chance.happens(0.3 if character == "9" else 0.15)):
        drop = chance.uniform(0.05, 0.45 if character == "9" else 0.3)
        height, middle = height + drop * chance.uniform(0, 2), middle + drop
    width = hand.width * math.exp(chance.gauss(0, 0.14)) * height**0.5
    turn, shear = chance.gauss(0, 0.07 * hand.unevenness), chance.gauss(0, 0.1 * hand.unevenness)
    if character == "1" and chance.happens(0.25):  # A long, leaning stroke, much like a slash.
        height, shear = height * chance.uniform(1, 1.4), shear - chance.uniform(0, 0.35)
    return points @ np.array([[width, turn * width], [(shear - turn) * height, height]]) + (0, middle)


def _nearest(points: Points, shares: tuple[float, float]) -> Points:
    low, high = points.min(0), points.max(0)
    return np.asarray(points[np.square(points - low - (high - low) * shares).sum(1).argmin()])


def _curve(start: Points, end: Points, sag: float) -> Points:
    along = np.linspace(0, 1, 70)[:, None]
    return start + along * (end - start) + 4 * along * (1 - along) * (0, sag)


def _trails(text: str, characters: list[Points], hand: _Hand, chance: Chance) -> list[Points]:
    """What the pen draws between and after characters."""
    trails = []
    for place, (character, points) in enumerate(zip(text, characters, strict=True)):
        following = text[place + 1 : place + 2]
        runs_on = character + following == "00" or character.isalpha()
        eagerness = 2 if runs_on else 1 if character in "025" else 0.35
        if character.isalnum() and following.isalnum() and chance.happens(hand.joining * eagerness):
            ends = EXITS.get(character, (1, 0.9)), ENTRIES.get(following, (0, 0.5))
            if chance.happens(0.25):  # Straight on, at whichever height the pen was.
                ends = (1, level := chance.uniform(0.2, 1)), (0.2, level - chance.uniform(0, 0.4))
            start, end = _nearest(points, ends[0]), _nearest(characters[place + 1], ends[1])
            if end[0] - start[0] < LONGEST_JOIN:
                trails.append(_curve(start, end, chance.uniform(-0.03, 0.14)))
        elif character in EXITS and chance.happens(0.25 if character == "5" else 0.1 * (character in "0278")):
            start = _nearest(points, EXITS[character])
            reach = chance.uniform(0.1, 0.65 if character == "5" else 0.4), chance.gauss(-0.07, 0.07)
            trails.append(_curve(start, start + reach, chance.gauss(0, 0.02)))
        if character in EXITS and chance.happens(0.06):  # The pen lands before the digit begins.
            end = _nearest(points, ENTRIES[character])
            lead = np.array([chance.uniform(0.1, 0.35), chance.uniform(-0.3, 0.05)])
            trails.append(_curve(end - lead, end, chance.gauss(0, 0.03)))
    if text[0].isdigit() and chance.happens(0.06):  # A flourish under the number.
        low, high = np.concatenate(characters).min(0), np.concatenate(characters).max(0)
        tips = [(x + chance.gauss(0, 0.25), high[1] + chance.uniform(0, 0.25)) for x in (low[0], high[0])]
        trails.append(np.linspace(tips[0], tips[1], 280))
    return trails


def _inked(paths: list[Points], shape: tuple[int, ...], radius: float, chance: Chance) -> Plane:
    paper = np.ones(shape, np.uint8)
    columns, rows = np.concatenate(paths).astype(np.intp).T
    paper[rows.clip(0, shape[0] - 1), columns.clip(0, shape[1] - 1)] = 0
    distance = cv2.distanceTransform(paper, cv2.DIST_L2, 3)
    if chance.happens(0.6):
        distance *= 1 + 0.2 * chance.waves(shape, 16).clip(-2, 2)
    return np.asarray((radius + 0.5 - distance).clip(0, 1), np.float32)


def _swollen(hairlines: Plane, slant: float, chance: Chance) -> Plane:
    """A pointed nib spreads on the strokes that run along the slant, and leaves the others thin."""
    along = np.zeros((7, 7), np.uint8)
    cv2.line(along, (round(3 + 3 * slant), 0), (round(3 - 3 * slant), 6), (1,))
    downstrokes = cv2.morphologyEx(np.asarray(cv2.dilate(hairlines, np.ones((1, 2)))), cv2.MORPH_OPEN, along)
    pressed = np.asarray(downstrokes, np.float32) * (1 + 0.45 * chance.waves(hairlines.shape, 14))
    swelling = (planes.blur(pressed, chance.uniform(1, 2.2)) - 0.2) * 6
    return np.maximum(hairlines * chance.uniform(0.6, 0.95), swelling.clip(0, 1))


def _gap_before(text: str, place: int, hand: _Hand, radius: float, cramped: bool, chance: Chance) -> float:
    """The room between this character and the one before it, for a pen of that radius."""
    gap = hand.gap + chance.gauss(0, 0.05 + 0.15 * abs(hand.gap)) + radius
    neighbours = {text[place], text[place - 1]}
    with_previous = text[place - 1 : place + 1]
    with_next = text[place : place + 2]
    if with_previous == "00" and hand.joining:
        gap -= chance.uniform(0, 0.15)
    if neighbours & set("1.·:'(/)"):  # A bare stroke or a point that touched its neighbour would vanish.
        gap = max(gap, 2 * radius + chance.uniform(0, 0.1))
    if {with_previous, with_next} & {"/-", "/="}:  # A closing stroke is dashed off, across its neighbours.
        gap -= chance.uniform(0, 0.3)
    if "," in neighbours and chance.happens(0.6 if cramped else 0.25):  # It is tucked under them.
        gap -= chance.uniform(0, 0.14)
    return gap


def _laid_out(
    text: str, hand: _Hand, radius: float, cramped: bool, sources: Sources, chance: Chance
) -> list[Points]:
    """The pen's path in each character but the spaces, upright and in its place along the line."""
    characters = []
    right, size, level = 0.0, 1.0, 0.0
    for place, character in enumerate(text):
        if character == " ":
            right += chance.uniform(0.3, 0.9)
            continue
        points = _sized(character, path_of(character, sources, chance), hand, chance) * size
        if place == 0 and character.isdigit() and chance.happens(0.25):
            points *= chance.uniform(1, 1.35)
        gap = _gap_before(text, place, hand, radius, cramped, chance)
        if character == "-" and place == len(text) - 1 and chance.happens(0.15):
            points *= (chance.uniform(1, 2.5), 0.6)  # A guard that fills the rest of its box.
        points += (right + gap - points[:, 0].min(), level)
        characters.append(points)
        right = points[:, 0].max()
        size = max(size * hand.shrinking, 0.7)
        level = 0.8 * level + chance.gauss(0, 0.03 * hand.unevenness)
    return characters


def write_by_hand(
    text: str, sources: Sources, chance: Chance, pointed_nib: bool = False, cramped: bool = False
) -> Writing:
    """Writes the text in a random hand. A `cramped` hand has a narrow cell to fit."""
    hand = _Hand.of_anyone(chance, pointed_nib, cramped)
    radius = chance.uniform(0.02, 0.032) if pointed_nib else chance.log_uniform(0.02, 0.07)
    characters = _laid_out(text, hand, radius, cramped, sources, chance)
    text = text.replace(" ", "").replace("·", ".")
    trails = _trails(text, characters, hand, chance)

    usual_slant = 0.45 if pointed_nib else 0.25 if cramped else 0.15
    slant = float(np.clip(chance.gauss(usual_slant, 0.24), -0.35, 0.95))
    leaning = np.array([[PIXELS, 0], [-slant * PIXELS, PIXELS]])
    every_point = np.concatenate(characters + trails) @ leaning
    radius *= PIXELS
    corner = every_point.min(0) - radius - 3
    shape = tuple((every_point.max(0) - corner + radius + 3).astype(int)[::-1])

    def drawn(paths: list[Points], pen_radius: float) -> Plane:
        return _inked([path @ leaning - corner for path in paths], shape, pen_radius, chance)

    ink = drawn(characters, radius)
    if pointed_nib:
        ink = _swollen(ink, slant, chance)
    elif chance.happens(0.1):  # A ballpoint skips.
        ink *= (1.5 + 0.6 * chance.waves(shape, chance.uniform(4, 10))).clip(0.2, 1)
    dots = [path for path, character in zip(characters, text, strict=True) if character in ".:"]
    if dots:  # The pen rests there.
        ink = np.maximum(ink, drawn(dots, radius + chance.uniform(0.3, 1.2)))
    if trails:
        lighter = drawn(trails, radius * chance.uniform(0.5, 1))
        ink = np.maximum(ink, lighter * chance.uniform(0.55, 1))
    # The boxes are those of the upright characters, which is where they cross the line's middle.
    boxes = np.array([(*path.min(0), *path.max(0)) for path in characters]) * PIXELS - np.tile(corner, 2)
    return Writing(text, ink, boxes + np.array([-1, -1, 1, 1]) * radius)
