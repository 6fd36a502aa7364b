"""Draws table.jpg, in the typeface Klee One by Fontworks (OFL), from Debian's fonts-klee."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

ROWS = (
    ("Plot", "Plants", "Mass", "Change"),
    ("204", "37", "12.50", "-3.4"),
    ("318", "52", "9.75", "0.8"),
    ("425", "", "23.06", "-12"),
    ("569", "148", "7.2", "46"),
)
WIDTH, HEIGHT, ZOOM, PAPER = 900, 480, 2, (238, 233, 220)
XS, YS = np.arange(70, 900, 190) * ZOOM, np.arange(50, 480, 76) * ZOOM

chance = np.random.default_rng(0)
sheet = Image.new("RGB", (WIDTH * ZOOM, HEIGHT * ZOOM), PAPER)
pen, font = ImageDraw.Draw(sheet), ImageFont.truetype("KleeOne-SemiBold.ttf", 42 * ZOOM)
for rule in [(x, YS[0], x, YS[-1]) for x in XS] + [(XS[0], y, XS[-1], y) for y in YS]:
    pen.line(rule, (110, 115, 125), 3)
for row, column in np.ndindex(len(ROWS), len(ROWS[0])):
    middle = np.array([XS[column : column + 2].mean(), YS[row : row + 2].mean()]) + chance.normal(0, (9, 3))
    pen.text(tuple(middle), ROWS[row][column], (38, 52, 135), font, anchor="mm")
corners = np.array([-25, -20, 10, HEIGHT + 15, WIDTH + 5, HEIGHT - 10, WIDTH + 20, 10]) * ZOOM
sheet = sheet.transform(sheet.size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC, fillcolor=PAPER)

down, across = np.mgrid[:HEIGHT, :WIDTH]
light = 1 - down / 3000 - 0.3 / (1 + np.exp((760 - across - 0.7 * down) / 30))
pixels = np.asarray(sheet.reduce(ZOOM).filter(ImageFilter.GaussianBlur(0.6))) * light[..., None]
pixels += chance.normal(0, 2, (HEIGHT, WIDTH, 1))
Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(Path(__file__).with_name("table.jpg"))
