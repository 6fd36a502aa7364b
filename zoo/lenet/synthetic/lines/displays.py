"""Numbers that a machine shows: seven segments, a matrix of dots, or the drums of a meter."""

from dataclasses import replace
from operator import itemgetter

import cv2
import numpy as np

from lenet.synthetic import planes
from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.lines import texts
from lenet.synthetic.lines.drums import drums
from lenet.synthetic.lines.in_type import type_set
from lenet.synthetic.lines.writing import Writing, assemble
from lenet.synthetic.planes import Points, paste

PIXELS = 40  # a digit's height on the canvas
PLAINLY_SMALLER = 0.72  # as a share of that height
FAINTEST_POINT = 0.4  # against a lit segment
SHORTEST_COUNTER, CLOCK_DIGITS = 4, 4
# The segments are a to f, clockwise from the top, and g in the middle. Some characters have two forms.
LIT = {
    "0": "abcdef", "1": "bc", "2": "abdeg", "3": "abcdg", "4": "bcfg", "5": "acdfg",
    "6": "acdefg acdefg cdefg", "7": "abc abc abcf", "8": "abcdefg", "9": "abcdfg abcdfg abcfg",
    "-": "g", " ": "-",
    "A": "abcefg", "C": "adef", "E": "adefg", "F": "aefg", "H": "bcefg", "L": "def", "P": "abefg", "r": "eg",
    "h": "cefg", "n": "ceg", "t": "defg",
}  # fmt: skip
# Each segment's ends, in a cell of one by one.
ENDS = {
    "a": (0, 0, 1, 0), "b": (1, 0, 1, 0.5), "c": (1, 0.5, 1, 1), "d": (0, 1, 1, 1), "e": (0, 0.5, 0, 1),
    "f": (0, 0, 0, 0.5), "g": (0, 0.5, 1, 0.5),
}  # fmt: skip
# Seven rows of five dots, a row to a digit of base 32.
DOTS = {
    "0": "ehjlphe ehhhhhe 4ahhha4", "1": "4c4444e 4c44444 4ck444v", "2": "eh1248v eh16ogv eh1eggv",
    "3": "v2421he eh161he u11e11u", "4": "26aiv22 hhhv111", "5": "vgu11he vggu11u", "6": "68guhhe ehguhhe",
    "7": "v124888 v124444 v11248g", "8": "ehhehhe", "9": "ehhf12c ehhf1he", "-": "000v000", ".": "00000cc",
    ":": "0cc0cc0", "/": "11248gg",
}  # fmt: skip
LEGENDS = (
    "kWh", "kW", "kW h", "CUM", "kg", "V", "mmHg", "°C", "AUTO", "MAX", "HOLD", "LITRES", "PM", "%", "m³",
)  # fmt: skip


def _shown(chance: Chance) -> str:
    digits = texts.digits_of(chance.choices(range(1, 8), (2, 8, 14, 22, 22, 22, 10))[0], chance)
    if len(digits) >= SHORTEST_COUNTER and chance.happens(0.3):  # A counter starts from zeros.
        digits = ("0" * chance.randint(1, 3) + digits)[: len(digits)]
    if len(digits) == CLOCK_DIGITS and chance.happens(0.12):
        return f"{digits[:2]}:{digits[2:]}"
    if len(digits) > 1 and chance.happens(0.55):
        place = max(len(digits) - chance.choices((1, 2, 3), (6, 3, 1))[0], 1)
        digits = f"{digits[:place]}.{digits[place:]}"
    return "-" * chance.happens(0.05) + digits


def _segment(ends: Points, thickness: float, joint: float, bevel: float) -> Points:
    start, end = ends
    along = (end - start) / np.hypot(*(end - start))
    side, start, end = along[::-1] * thickness / 2, start + joint * along, end - joint * along
    first, last = start + bevel * thickness * along, end - bevel * thickness * along
    return np.array([start, first + side, last + side, end, last - side, first - side])


def seven_segments(text: str, chance: Chance) -> Writing:
    """Unlit segments may show faintly. Smaller digits are a fraction, even where no point is lit."""
    thickness, width = chance.log_uniform(0.045, 0.22), chance.uniform(0.36, 0.64)
    spacing = thickness + chance.uniform(0.08, 0.36)
    pointed = chance.uniform(0, 0.045), chance.uniform(0.2, 0.55)
    joint, bevel = chance.choice(((-thickness / 2, 0), pointed, pointed, pointed))
    ghost = chance.uniform(0.03, 0.25) if chance.happens(0.35) else 0
    fraction = chance.uniform(0.38, 0.85) if chance.happens(0.4) else 1
    has_point = fraction > PLAINLY_SMALLER or chance.happens(0.7)
    fraction_drop = 0 if chance.happens(0.12) else 1  # It stands on the line, or hangs from the top.
    forms = {character: chance.choice(choices.split()) for character, choices in LIT.items()}
    ends = {name: np.reshape(each, (2, 2)) * (width, 1) for name, each in ENDS.items()}
    segments = {name: _segment(each, thickness, joint, bevel) for name, each in ends.items()}
    polygons: list[tuple[float, Points]] = []
    boxes, left, size = [], 0.0, 1.0
    for character in " " * chance.choices((0, 1, 2), (8, 1, 1))[0] + text:
        if character in ".:":
            side, room = thickness * chance.uniform(0.5, 1.3), chance.choice((0, 0, chance.uniform(0, 0.3)))
            middle, left = left - (spacing - room) / 2, left + room
            square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * max(side, 0.06 * fraction) / 2
            levels = (1 + chance.uniform(-0.02, 0.06),) if character == "." else (0.28, 0.72)
            lit = [square + np.array([middle, level]) for level in levels]
            size = fraction if character == "." else size
        else:
            corner = left, (1 - size) * fraction_drop
            cell = {name: corners * size + corner for name, corners in segments.items()}
            polygons += [(ghost, corners) for corners in cell.values() if ghost]
            lit = [cell[name] for name in forms[character] if name in cell]
            left += (width + spacing) * size
        if character != ".":
            polygons += [(chance.uniform(0.8, 1), corners) for corners in lit]
        elif has_point:  # So small a segment often comes out far paler than the long ones.
            polygons += [(chance.uniform(FAINTEST_POINT, 1), corners) for corners in lit]
        if lit:
            boxes.append((*np.concatenate(lit).min(0), *np.concatenate(lit).max(0)))

    slant = chance.choice((0, chance.uniform(0.03, 0.25), chance.gauss(0.1, 0.13)))
    leaning = np.array([[PIXELS, 0], [-slant * PIXELS, PIXELS]])
    origin = np.concatenate([corners for _, corners in polygons]).dot(leaning).min(0) - 2
    placed = [(level, corners @ leaning - origin) for level, corners in sorted(polygons, key=itemgetter(0))]
    canvas = np.zeros(np.max([corners.max(0) for _, corners in placed], 0).astype(int)[::-1] + 3, np.uint8)
    for level, corners in placed:
        cv2.fillConvexPoly(canvas, (corners * 8).astype(np.int32), (255 * level,), cv2.LINE_AA, 3)
    upright = np.array(boxes) * PIXELS - np.tile(origin + np.array([slant * PIXELS / 2, 0]), 2)
    return Writing(text, canvas / np.float32(255), upright, "glass")


def dot_matrix(text: str, chance: Chance) -> Writing:
    pitch, gap = 6, chance.choice((1, 1, 2, 3))
    forms = {character: chance.choice(choices.split()) for character, choices in DOTS.items()}
    offsets = np.abs(np.arange(pitch, dtype=np.float32) - (pitch - 1) / 2)
    distance = (np.hypot if chance.happens(0.65) else np.maximum)(offsets[:, None], offsets)
    dot, parts = (chance.uniform(1.9, 3.6) - distance).clip(0, 1), []
    for place, character in enumerate(text):
        rows = np.array([int(row, 32) for row in forms[character]])
        dots = (rows[:, None] >> np.arange(4, -1, -1) & 1) * (1 + 0.15 * chance.noise((7, 5))).clip(0.3, 1)
        ink = np.kron(dots, dot).astype(np.float32)
        left, top, _, _ = planes.ink_box(ink)
        parts.append((planes.trim(ink), place * (5 + gap) * pitch + left, top))
    return assemble(text, list(parts)).stretched(chance.uniform(0.7, 1.15))


def _with_legends(display: Writing, sources: Sources, chance: Chance) -> Writing:
    """Small words around the digits, which are no part of the line."""
    (left, top), (right, bottom) = display.boxes[:, :2].min(0), display.boxes[:, 2:].max(0)
    # Above a small fraction there is room for one.
    after_full_digits = display.boxes[display.boxes[:, 1] < top + 0.4 * PIXELS, 2].max()
    room = np.array([2 * PIXELS, PIXELS // 2])
    canvas = np.pad(display.ink, room[::-1, None].repeat(2, 1))
    for _ in range(chance.randint(1, 3)):
        if printed := type_set(chance.choice(LEGENDS), sources, chance):
            ink = printed.at_height(PIXELS * chance.uniform(0.2, 0.42)).ink
            gap, along = PIXELS * chance.uniform(0.1, 0.5), chance.uniform(left - PIXELS, right)
            beside = chance.uniform(top - 4, bottom - len(ink) + 10)
            x, y = room + chance.choice(
                ((right + gap, beside), (after_full_digits + gap, top), (left - gap - ink.shape[1], beside),
                 (along, bottom + 2), (along, bottom + 2), (along, top - len(ink) - 2))
            )  # fmt: skip
            paste(canvas, ink * chance.uniform(0.6, 1), round(y), round(x))
    x, y, _, _ = planes.ink_box(canvas)
    trimmed: Plane = planes.trim(canvas)
    return replace(display, ink=trimmed, boxes=display.boxes + np.tile(room - (x, y), 2))


def any_display(sources: Sources, chance: Chance) -> Writing:
    kind, text = chance.choices(("segments", "dots", "drums"), (77, 7, 16))[0], _shown(chance)
    if kind == "drums":
        counter = drums(sources, chance)
        return _with_legends(counter, sources, chance) if chance.happens(0.3) else counter
    if kind == "dots":
        display = dot_matrix(text.replace(":", chance.choice(":/-")), chance)
        return replace(display, medium=chance.choice(("paper", "paper", "glass", "lamps")))
    if chance.happens(0.04):  # A message or a mode.
        letters = "".join(chance.choices([each for each in LIT if each.isalpha()], k=chance.randint(1, 3)))
        text = chance.choice((letters + text[-2:].strip(".:"), letters, text[:2].strip(".:") + letters))
    display = seven_segments(text, chance)
    if chance.happens(0.4):
        display = _with_legends(display, sources, chance)
    if chance.happens(0.5):  # Seen from above, or squeezed into a crop of fixed size.
        display = display.stretched(chance.log_uniform(0.8, 2.4))
    return replace(display, medium=chance.choices(("glass", "lamps", "paper"), (64, 32, 4))[0])
