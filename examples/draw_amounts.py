"""Draws amounts.jpg, in the typeface Klee One by Fontworks (OFL), from Debian's fonts-klee."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

WIDTH, HEIGHT, ZOOM, PAPER = 520, 270, 2, (238, 233, 220)

sheet = Image.new("RGB", (WIDTH * ZOOM, HEIGHT * ZOOM), PAPER)
pen, font = ImageDraw.Draw(sheet), ImageFont.truetype("KleeOne-SemiBold.ttf", 48 * ZOOM)
for row, text in zip((78, 152, 226), ("$1,250.75", "38.400,-", "paid"), strict=True):
    pen.line([0, row * ZOOM, WIDTH * ZOOM, row * ZOOM], (140, 160, 195), 3)
    pen.text(((90 + row / 3) * ZOOM, (row - 3) * ZOOM), text, (38, 52, 135), font, anchor="ls")
sheet = sheet.rotate(3, Image.Resampling.BICUBIC, fillcolor=PAPER).reduce(ZOOM)

down, across = np.mgrid[:HEIGHT, :WIDTH]
light = 1 - down / 2500 - 0.35 / (1 + np.exp((380 - across - 0.7 * down) / 14))
pixels = np.asarray(sheet.filter(ImageFilter.GaussianBlur(0.6))) * light[..., None]
pixels += np.random.default_rng(0).normal(0, 2, (HEIGHT, WIDTH, 1))
Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(Path(__file__).with_name("amounts.jpg"))
