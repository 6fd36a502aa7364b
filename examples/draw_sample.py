"""Draws digit.png. It is a rendering and not a photo, so it is ours to ship."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

WIDTH, HEIGHT, ZOOM = 360, 300, 4
# Cubic Bezier curves: the top, the stem and the bar of a European seven.
STROKES = [
    [(158, 92), (170, 70), (196, 92), (236, 74)],
    [(236, 74), (226, 120), (200, 160), (192, 222)],
    [(172, 156), (196, 146), (222, 153), (246, 143)],
]

sheet = Image.new("RGB", (WIDTH * ZOOM, HEIGHT * ZOOM), (238, 233, 220))
pen = ImageDraw.Draw(sheet)
for row in range(12, HEIGHT + 20, 52):
    pen.line([0, row * ZOOM, WIDTH * ZOOM, (row - 13) * ZOOM], (140, 160, 195), 5)
pen.line([62 * ZOOM, 0, 73 * ZOOM, HEIGHT * ZOOM], (205, 120, 125), 6)
for stroke in np.array(STROKES):
    for t in np.linspace(0, 1, 400):
        centre = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3]) @ stroke
        pen.circle(tuple(centre * ZOOM), 6 + 2.5 * np.sin(t * np.pi), (38, 52, 135))

down, across = np.mgrid[:HEIGHT, :WIDTH]
light = 1 - down / 2500 - 0.3 / (1 + np.exp((400 - across - 0.7 * down) / 22))
pixels = np.asarray(sheet.reduce(ZOOM).filter(ImageFilter.GaussianBlur(0.6))) * light[..., None]
pixels += np.random.default_rng(0).normal(0, 2, (HEIGHT, WIDTH, 1))
Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(Path(__file__).with_name("digit.png"))
