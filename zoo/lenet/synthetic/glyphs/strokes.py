"""Draws templates, a tablet's strokes and doodles as centre lines."""

import math
from functools import cache

import cv2
import numpy as np

from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.glyphs.templates import SHAPES, SIGNS
from lenet.synthetic.planes import Points

SIDE = 64


@cache
def _spline_weights(points: int) -> Points:
    """Catmull-Rom interpolation as a matrix from control points to a dense curve."""
    distance = np.abs(np.linspace(0, points - 1, 6 * points)[:, None] - np.arange(-1, points + 1)).clip(max=2)
    near = (1.5 * distance - 2.5) * distance**2 + 1
    weights = np.where(distance < 1, near, ((2.5 - distance / 2) * distance - 4) * distance + 2)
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


def draw_digit(digit: int, chance: Chance, templates: tuple[str, ...]) -> Plane:
    curves = curves_of(chance.choice(templates), chance.uniform(0.15, 0.45), chance)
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
        sign = curves_of(chance.choice(SIGNS), 0.3, chance)
        curves = _turned(sign, chance.uniform(0.85, 1.5), chance.gauss(0, 0.12))
    elif kind == "shapes":
        curves = []
        for _ in range(chance.randint(2, 4)):
            scale, offset = chance.uniform(0.5, 1), [chance.uniform(-7, 7), chance.uniform(-7, 7)]
            curves += [curve * scale + offset for curve in _shape(chance)]
    elif kind == "scribble":
        scribble = chance.choice(("", "=")) + random_stroke(chance.randint(8, 16), chance)
        curves = curves_of(scribble, 0.3, chance)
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
