"""What covers a sheet before anyone writes on it: ruled paper, or a cheque's security print."""

import math

import numpy as np

from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.planes import Shape, axes, stripe


def parallels(position: Plane, spacing: float, width: float) -> Plane:
    return stripe(position - spacing * np.rint(position / spacing), width)


def ruled_paper(shape: Shape, size: float, chance: Chance) -> Plane:
    """Ruled, squared or school paper under a character `size` pixels large."""
    down, across = axes(shape)
    tilt = chance.gauss(0, 0.035 if chance.happens(0.8) else 0.15)
    bend = chance.gauss(0, 0.03) / shape[1]
    rows = down + across * (tilt + bend * across) + chance.uniform(0, 500)
    columns = across - down * (tilt + chance.gauss(0, 0.015)) + chance.uniform(0, 500)
    if chance.happens(0.1):
        rows, columns = columns, rows
    spacing = max(size * chance.log_uniform(0.15, 1.8), 5)
    width = min(max(size * chance.log_uniform(0.008, 0.06), 0.7), spacing / 5)
    lines = parallels(rows, spacing, width)
    if chance.happens(0.35):
        lines = np.maximum(lines, parallels(columns, spacing, width))
    if chance.happens(0.3):
        period = max(width * chance.uniform(2, 6), 2.5)
        lines *= (np.sin((across + down) * (2 * math.pi / period)) + chance.uniform(0.3, 0.9)).clip(0, 1)
    if chance.happens(0.45):  # Every few lines a stronger one, or a margin.
        spacing, width = spacing * chance.randint(2, 5), width * chance.uniform(1, 1.8)
        lines *= chance.uniform(0.35, 1)
        if chance.happens(0.6):
            lines = np.maximum(lines, parallels(rows, spacing, width))
        lines = np.maximum(lines, parallels(columns, spacing, width))
    return lines * (1 + chance.uniform(0, 0.25) * chance.waves(shape, size / 2)).clip(0)


def _guilloche(shape: Shape, size: float, chance: Chance) -> Plane:
    down, across = axes(shape)
    lines = np.zeros(shape, np.float32)
    for _ in range(chance.randint(1, 3)):
        angle, spacing = chance.uniform(0, math.pi), max(size * chance.log_uniform(0.08, 0.5), 2.5)
        position = down * math.cos(angle) + across * math.sin(angle)
        position += size * chance.uniform(0, 0.5) * chance.waves(shape, size * chance.uniform(1, 3))
        position += size * chance.uniform(0, 0.2) * np.sin(across / (size * chance.uniform(0.1, 0.6)))
        lines = np.maximum(lines, parallels(position, spacing, spacing * chance.uniform(0.1, 0.35)))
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
    down, across = axes(shape)
    lines = np.zeros(shape, np.float32)
    for lean in (0.15, 1.0)[: chance.choice((1, 1, 2))]:
        spacing = max(size * chance.uniform(0.09, 0.25), 2.6)
        sway = np.sin(across / (size * chance.log_uniform(0.15, 1.2)) + chance.uniform(0, 6))
        position = down + chance.gauss(0, lean) * across + size * chance.log_uniform(0.02, 0.5) * sway
        lines += parallels(position, spacing, spacing * chance.uniform(0.18, 0.4))
    return lines.clip(0, 1)


def security_print(shape: Shape, size: float, chance: Chance) -> Plane:
    pattern = chance.choice((_guilloche, _hairlines, _hairlines, _tiles, _tiles))(shape, size, chance)
    if chance.happens(0.4):  # It fades in and out, or forms a watermark.
        fading = chance.waves(shape, size * chance.uniform(0.5, 3)) * chance.log_uniform(0.2, 3)
        pattern = pattern * (fading + 0.8).clip(0, 1)
    return pattern


def close_up_rule(shape: Shape, size: float, chance: Chance) -> Plane:
    """Across the middle, and so near that its dots, dashes or ragged edges are as large as writing."""
    down, across = axes(shape)
    down = down - shape[0] / 2 + chance.gauss(0, 0.03) * (across - shape[1] / 2)
    dash = size * chance.choices((0, chance.uniform(0, 2), 1000), (6, 2, 2))[0]
    period = dash + size * chance.uniform(1.3, 3)
    along = (abs((across + chance.uniform(0, period)) % period - period / 2) - dash / 2).clip(0)
    distance = np.hypot(along * chance.uniform(0.8, 1.3), down) / (size / 2)
    distance *= 1 + chance.uniform(0, 0.3) * chance.waves(shape, size * chance.uniform(0.2, 0.6)).clip(-2, 2)
    return ((1 - distance) * chance.log_uniform(1.2, 6) + 0.5).clip(0, 1).astype(np.float32)
