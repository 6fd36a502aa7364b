"""What is printed on a cheque or a form before anyone writes on it."""

import math

import cv2
import numpy as np

from lenet.training.strings.writing import Writing
from lenet.training.synthetic import clutter
from lenet.training.synthetic.chance import Chance, Plane
from lenet.training.synthetic.clutter import Shape


def _guilloche(shape: Shape, size: float, chance: Chance) -> Plane:
    down, across = clutter.axes(shape)
    lines = np.zeros(shape, np.float32)
    for _ in range(chance.randint(1, 3)):
        angle, spacing = chance.uniform(0, math.pi), max(size * chance.log_uniform(0.08, 0.5), 2.5)
        position = down * math.cos(angle) + across * math.sin(angle)
        position += size * chance.uniform(0, 0.5) * chance.waves(shape, size * chance.uniform(1, 3))
        position += size * chance.uniform(0, 0.2) * np.sin(across / (size * chance.uniform(0.1, 0.6)))
        lines = np.maximum(lines, clutter.parallels(position, spacing, spacing * chance.uniform(0.1, 0.35)))
    return lines


def _tiles(shape: Shape, size: float, chance: Chance) -> Plane:
    """A small motif over and over: a screen of dots, a logo or microprint."""
    height = max(round(size * chance.log_uniform(0.08, 0.6)), 2)
    width = round(height * chance.choice((1, 1, chance.uniform(1, 6))))
    motif = (chance.waves((height, width), chance.uniform(1, 3)) + chance.uniform(-0.3, 1)).clip(0, 1)
    if chance.happens(0.4):
        motif = np.concatenate([motif, np.roll(motif, width // 2, 1)])
    return np.tile(motif, (shape[0] // height + 1, shape[1] // width + 1))[: shape[0], : shape[1]]


def _hairlines(shape: Shape, size: float, chance: Chance) -> Plane:
    """Fine waves that run along an amount's box, sometimes under a second set that crosses them."""
    down, across = clutter.axes(shape)
    lines = np.zeros(shape, np.float32)
    for lean in (0.15, 1.0)[: chance.choice((1, 1, 2))]:
        spacing = max(size * chance.uniform(0.09, 0.25), 2.6)
        sway = np.sin(across / (size * chance.log_uniform(0.15, 1.2)) + chance.uniform(0, 6))
        position = down + chance.gauss(0, lean) * across + size * chance.log_uniform(0.02, 0.5) * sway
        lines += clutter.parallels(position, spacing, spacing * chance.uniform(0.18, 0.4))
    return lines.clip(0, 1)


def security_print(shape: Shape, size: float, chance: Chance) -> Plane:
    pattern = chance.choice((_guilloche, _hairlines, _hairlines, _tiles, _tiles))(shape, size, chance)
    if chance.happens(0.4):  # It fades in and out, or forms a watermark.
        pattern = pattern * (
            chance.waves(shape, size * chance.uniform(0.5, 3)) * chance.log_uniform(0.2, 3) + 0.8
        ).clip(0, 1)
    return pattern


def draw_field(canvas: Plane, writing: Writing, left: int, top: int, chance: Chance) -> None:
    """A rule to write on, a frame, a table's cells, or a box or comb for each character."""
    middle, size = writing.middle_and_height()
    start, end = (
        left - size * chance.log_uniform(0.15, 3),
        left + writing.ink.shape[1] + size * chance.log_uniform(0.15, 3),
    )
    upper, lower = (top + middle + size * chance.uniform(*span) for span in ((-1.1, -0.5), (0.33, 0.9)))
    kind = chance.choices(("rule", "frame", "boxes", "comb"), (48, 32, 15, 5))[0]
    kind = "frame" if writing.walls else kind
    lean = size * chance.gauss(0, 0.08)
    strokes = [(start, lower - lean, end, lower + lean)]
    if kind in ("frame", "boxes"):
        upper, lower = min(upper, top + middle - 0.75 * size), max(lower, top + middle + 0.7 * size)
        walls = [start, end, *(left + writing.boxes[list(writing.walls), ::2].mean(1))]
        if kind == "boxes":
            between = (writing.boxes[:-1, 2] + writing.boxes[1:, 0]) / 2
            if (writing.boxes[1:, 0] - writing.boxes[:-1, 2]).min(initial=size) > 0.12 * size:
                pitch = writing.ink.shape[1] / len(writing.text) + 0.3 * size
                start, end = left - 0.2 * size, left + writing.ink.shape[1] + 0.2 * size
                walls = [start - pitch, start, *(left + between), end, end + pitch]
                start, end = walls[0], walls[-1]
        strokes = [(start, level, end, level) for level in (upper, lower)] + [
            (x, upper, x, lower) for x in walls
        ]
        if kind == "frame" and not writing.walls and chance.happens(0.3):
            # A printed line leads from the cell before. It ends where the frame does, which no minus would.
            level, tip = (
                top + middle + size * chance.gauss(0.03, 0.12),
                left + size * chance.uniform(-0.5, 0.15),
            )
            strokes = [(0, y, end, y) for y in (upper, lower)] + [
                (0, level, tip, level),
                (end, upper, end, lower),
            ]
        elif chance.happens(0.4):  # The lines of a table run on.
            strokes = [(0, y, canvas.shape[1], y) for y in (upper, lower)] + [
                (x, 0, x, len(canvas)) for x in walls
            ]
    elif kind == "comb":
        teeth = np.arange(start, end, size * chance.uniform(0.7, 1.4))
        strokes = [(start, lower, end, lower), *((x, lower, x, lower - 0.25 * size) for x in teeth)]
    drawn = np.zeros(canvas.shape, np.uint8)
    width = max(round(size * chance.log_uniform(0.015, 0.08)), 1)
    cv2.polylines(
        drawn, list(np.reshape(strokes, (-1, 2, 2)).astype(np.int32)), False, (255,), width, cv2.LINE_AA
    )
    dashes = (np.sin(np.arange(canvas.shape[1]) / (size * chance.uniform(0.03, 0.1))) > -0.2) | (
        kind != "rule" or chance.happens(0.8)
    )
    np.maximum(canvas, drawn * (dashes * np.float32(chance.uniform(0.3, 1.1) / 255)), out=canvas)


def close_up_rule(shape: Shape, size: float, chance: Chance) -> Plane:
    """Across the middle, and so near that its dots, dashes or ragged edges are as large as writing."""
    down, across = clutter.axes(shape)
    down = down - shape[0] / 2 + chance.gauss(0, 0.03) * (across - shape[1] / 2)
    dash = size * chance.choices((0, chance.uniform(0, 2), 1000), (6, 2, 2))[0]
    period = dash + size * chance.uniform(1.3, 3)
    along = (abs((across + chance.uniform(0, period)) % period - period / 2) - dash / 2).clip(0)
    distance = np.hypot(along * chance.uniform(0.8, 1.3), down) / (size / 2)
    distance *= 1 + chance.uniform(0, 0.3) * chance.waves(shape, size * chance.uniform(0.2, 0.6)).clip(-2, 2)
    return ((1 - distance) * chance.log_uniform(1.2, 6) + 0.5).clip(0, 1).astype(np.float32)
