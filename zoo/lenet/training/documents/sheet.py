"""A sheet that is printed and written on, and then scanned or photographed."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw

from lenet.training.strings import company, forms
from lenet.training.strings.media import Grey
from lenet.training.strings.shapes import Shapes
from lenet.training.synthetic import clutter, glyphs, pens
from lenet.training.synthetic.chance import Chance, Plane
from lenet.training.synthetic.scenes import paste, saved

Box = tuple[float, float, float, float]


class Sheet:
    def __init__(self, width: int, height: int, shapes: Shapes, chance: Chance) -> None:
        self.shapes, self.chance = shapes, chance
        self.ink = np.zeros((height, width), np.float32)
        self.font: Path | None = chance.choice(chance.choice(shapes.families))
        self._taken = np.zeros((height, width), bool)

    def printed(self, text: str, height: float) -> Plane:
        font = glyphs.font_at(self.font)
        left, top, right, bottom = map(int, font.getbbox(text))
        image = Image.new("L", (right - left + 2, bottom - top + 2))
        ImageDraw.Draw(image).text((1 - left, 1 - top), text, 255, font)
        digit = font.getbbox("8")
        return pens.resize(np.asarray(image, np.float32) / 255, height / max(digit[3] - digit[1], 1))

    def written(self, text: str, height: float) -> Plane:
        """By hand, a word at a time."""
        words = [
            company.write(each, self.shapes, self.chance, print_share=0).at_height(height).ink
            for each in text.split()
        ]
        return in_a_row(words, height * self.chance.uniform(0.45, 0.9))

    def put(self, ink: Plane, left: float, middle: float) -> None:
        top, left = round(middle - len(ink) / 2), round(left)
        place = self.ink[max(top, 0) : max(top + len(ink), 0), max(left, 0) : max(left + ink.shape[1], 0)]
        paste(layer := np.zeros_like(place), ink, min(top, 0), min(left, 0))
        np.maximum(place, layer, out=place)

    def rule(self, *points: tuple[float, float], width: int = 1) -> None:
        cv2.polylines(self.ink, [np.array(points).round().astype(np.int32)], False, (0.85,), width)

    def frame(self, box: Box, cells: int = 1, width: int = 1) -> None:
        left, top, right, bottom = box
        self.rule((left, top), (right, top), (right, bottom), (left, bottom), (left, top), width=width)
        for x in np.linspace(left, right, cells + 1)[1:-1]:
            self.rule((x, top), (x, bottom))

    def room_for(self, width: float, height: float) -> tuple[int, int] | None:
        """The corner of any free place, which is then taken."""
        rows, columns, width, height = *self.ink.shape, int(width), int(height)
        for _ in range(40 * (width < columns - 20 and height < rows - 20)):
            left, top = (
                self.chance.randint(10, columns - width - 10),
                self.chance.randint(10, rows - height - 10),
            )
            if not self._taken[top : top + height, left : left + width].any():
                self._taken[max(top - 6, 0) : top + height + 6, max(left - 40, 0) : left + width + 40] = True
                return left, top
        return None

    def put_anywhere(self, ink: Plane) -> bool:
        if corner := self.room_for(*ink.shape[::-1]):
            self.put(ink, corner[0], corner[1] + len(ink) / 2)
        return bool(corner)

    def scanned(self, security_print: float = 0) -> Grey:
        return _pictured(self.ink, self.chance, security_print, is_lit_evenly=True)

    def photographed(self) -> Grey:
        """On a desk, at a slant and a little curled."""
        chance, (height, width) = self.chance, self.ink.shape
        corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
        seen = corners + np.array(
            [[chance.uniform(0, 0.14) * side for side in (width, height)] for _ in corners], np.float32
        )
        size, matrix = (round(1.14 * width), round(1.14 * height)), cv2.getPerspectiveTransform(corners, seen)
        down, across = clutter.axes(self.ink.shape)
        curl = chance.gauss(0, 0.005) * height * np.sin(np.pi * across / width) * (0.5 + down / height)
        bent = cv2.remap(self.ink, across + 0 * down, (down + curl).astype(np.float32), cv2.INTER_LINEAR)
        desk = chance.uniform(0.2, 0.8)
        return _pictured(
            np.asarray(cv2.warpPerspective(bent, matrix, size, borderValue=(desk,))),
            chance,
            0,
            is_lit_evenly=False,
        )


def in_a_row(parts: list[Plane], gap: float) -> Plane:
    height = max(map(len, parts))
    padded = [
        np.pad(each, (((height - len(each)) // 2, (height - len(each) + 1) // 2), (0, round(gap))))
        for each in parts
    ]
    return np.hstack(padded)[:, : -round(gap) or None]


def _pictured(ink: Plane, chance: Chance, security_print: float, is_lit_evenly: bool) -> Grey:
    brightness = chance.uniform(0.75, 1) * (1 - chance.uniform(0.65, 0.95) * ink.clip(0, 1))
    if security_print:
        brightness *= 1 - security_print * forms.security_print(ink.shape, 24, chance)
    if not is_lit_evenly:
        brightness *= clutter.lighting(ink.shape, 0.8, chance)
    brightness = pens.blur(brightness, chance.uniform(0.4, 0.7 if is_lit_evenly else 1.0))
    grain = np.random.default_rng(chance.getrandbits(32)).standard_normal(ink.shape, np.float32)
    return saved(brightness + chance.log_uniform(0.003, 0.015) * grain, chance.happens(0.7), chance)
