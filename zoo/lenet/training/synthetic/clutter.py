"""What else is on the paper: rules, grids, the borders of a cell, dust and shadows."""

import math

import cv2
import numpy as np

from lenet.training.synthetic.chance import Chance, Plane

Shape = tuple[int, ...]


def axes(shape: Shape) -> tuple[Plane, Plane]:
    """Pixel coordinates that broadcast to `shape`: down, then across."""
    return np.arange(shape[0], dtype=np.float32)[:, None], np.arange(shape[1], dtype=np.float32)[None]


def _line(distance: Plane, width: float) -> Plane:
    return ((width + 1) / 2 - np.abs(distance)).clip(0, min(width, 1))


def parallels(position: Plane, spacing: float, width: float) -> Plane:
    return _line(position - spacing * np.rint(position / spacing), width)


def rules(shape: Shape, size: float, chance: Chance) -> Plane:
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


def borders(shape: Shape, box: tuple[int, int, int, int], chance: Chance) -> Plane:
    """Some sides of the cell around `box`, whole or broken, as a grid cutter leaves them."""
    down, across = axes(shape)
    left, top, width, height = box
    tilt, share = chance.gauss(0, 0.025), chance.uniform(0.3, 1)
    thickness = min(shape) * chance.log_uniform(0.015, 0.09)
    rooms = (top, shape[0] - top - height, left, shape[1] - left - width)
    depths = (down + tilt * across, shape[0] - 1 - down - tilt * across)
    depths_across = (across - tilt * down, shape[1] - 1 - across + tilt * down)
    lines, inside = np.zeros(shape, np.float32), np.ones(shape, np.float32)
    for depth, room in zip((*depths, *depths_across), rooms, strict=True):
        if chance.happens(share):
            side = thickness * chance.log_uniform(0.7, 1.8)
            inset = chance.uniform(-0.2 * side, max(min(room - side / 2, 0.2 * min(shape)), 0))
            lines = np.maximum(lines, _line(depth - inset, side))
            inside *= depth > inset - side / 2 - 0.5
    if chance.happens(0.5):  # The lines meet at corners and do not run on.
        lines *= inside
    if chance.happens(0.4):
        lines *= (chance.waves(shape, min(shape) / chance.uniform(2, 8)) + chance.uniform(0.3, 1.5)).clip(
            0, 1
        )
    if chance.happens(0.3):  # The cutter cleared the rim, so the lines end inside the picture.
        rim = max(1, int(min(shape) * chance.uniform(0.02, 0.12)))
        lines[:rim] = lines[-rim:] = lines[:, :rim] = lines[:, -rim:] = 0
    return lines


def grid(shape: Shape, corner: tuple[float, float], pitch: tuple[float, float], chance: Chance) -> Plane:
    """The lines of a table that has a cell's top left corner at `corner`. Some are bold, as in a sudoku."""
    down, across = axes(shape)
    tilt, thin = chance.gauss(0, 0.03), min(pitch) * chance.log_uniform(0.012, 0.05)
    rows = down + tilt * (across - shape[1] / 2) - corner[0]
    columns = across - (tilt + chance.gauss(0, 0.02)) * (down - shape[0] / 2) - corner[1]
    lines, faint = np.zeros(shape, np.float32), chance.uniform(0.35, 1)
    for position, step in zip((rows, columns), pitch, strict=True):
        bold = chance.choice((0, step, None))
        for place in (0, step):
            width, level = (thin * chance.uniform(1.2, 3), 1) if place == bold else (thin, faint)
            lines = np.maximum(lines, _line(position - place, width) * level)
    return lines


def dust(shape: Shape, size: float, chance: Chance) -> Plane:
    specks = np.zeros(shape, np.uint8)
    for _ in range(int(chance.log_uniform(1, 14))):
        start = np.array([chance.randrange(shape[1]), chance.randrange(shape[0])])
        end = start + [round(chance.gauss(0, size * 0.025)) for _ in range(2)]
        width = max(1, round(size * chance.log_uniform(0.01, 0.08)))
        cv2.line(specks, start.tolist(), end.tolist(), (chance.randint(90, 255),), width)
    return specks.astype(np.float32) / 255


def beyond_edge(shape: Shape, box: tuple[int, int, int, int], chance: Chance) -> Plane:
    """Where the sheet ends on one side, clear of `box`: 1 off the sheet."""
    down, across = axes(shape)
    left, top, width, height = box
    tilt = chance.gauss(0, 0.05)
    depth, room = chance.choice((
        (down + tilt * (across - left), top),
        (shape[0] - down + tilt * (across - left), shape[0] - top - height),
        (across + tilt * (down - top), left),
        (shape[1] - across + tilt * (down - top), shape[1] - left - width),
    ))  # fmt: skip
    return ((chance.uniform(0.05, 0.8) * room - depth) / chance.log_uniform(0.7, 5)).clip(0, 1)


def lighting(shape: Shape, contrast: float, chance: Chance) -> Plane:
    """Uneven light, sometimes with the shadow of a hand or a phone. It never overexposes the paper."""
    light = 1 + chance.log_uniform(0.005, 0.04 + 0.1 * contrast) * chance.waves(
        shape, max(shape) / chance.uniform(0.7, 2.5)
    )
    if chance.happens(0.25):
        shadow = (
            chance.waves(shape, max(shape) / chance.uniform(0.6, 1.6)) * chance.log_uniform(1.5, 25)
        ).clip(0, 1)
        light *= 1 - chance.uniform(0.08, min(0.55, 0.1 + contrast)) * shadow
    if chance.happens(0.15):  # Light that falls off from one point: a lamp, or a lens's vignette.
        down, across = axes(shape)
        reach = np.hypot(down / shape[0] - chance.gauss(0.5, 0.6), across / shape[1] - chance.gauss(0.5, 0.6))
        light *= 1 - chance.uniform(0.1, 0.75) * (reach / reach.max()) ** chance.uniform(1, 3)
    return light / float(light.max())
