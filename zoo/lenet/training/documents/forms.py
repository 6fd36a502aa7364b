"""Forms of random designs, empty and filled, with their templates. They serve to measure and to test."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from lenet.training.documents.sheet import Sheet
from lenet.training.strings import texts
from lenet.training.strings.in_type import type_set
from lenet.training.strings.shapes import Shapes
from lenet.training.synthetic.chance import Chance, Plane

WIDTH, HEIGHT, FIELDS = 1100, 1400, 6
EMPTY_SHARE = 0.1


class Slot(NamedTuple):
    name: str
    box: tuple[int, int, int, int]
    cells: int  # of a comb; 0 for an amount


@dataclass(frozen=True)
class Design:
    ink: Plane
    slots: list[Slot]

    @classmethod
    def any(cls, shapes: Shapes, chance: Chance) -> "Design":
        sheet, slots = Sheet(WIDTH, HEIGHT, shapes, chance), []

        def words(count: int) -> str:
            return " ".join(texts.any_word(chance) for _ in range(count))

        sheet.put(sheet.printed(words(3).upper(), 34), 90, 90)
        for row in range(3):
            sheet.put(sheet.printed(words(9), 15)[:, :900], 90, 160 + 30 * row)
        for number in range(FIELDS):
            cells, height = chance.choice((0, 0, 1, 5, 8)), chance.randint(54, 72)
            left, top = chance.randint(420, 560), 290 + 160 * number + chance.randint(0, 50)
            box = (
                left,
                top,
                left + (round(0.75 * height) * cells if cells > 1 else chance.randint(300, 440)),
                top + height,
            )
            sheet.put(sheet.printed(words(2), 18)[:, :310], 90, top + height / 2)
            if cells == 1 and chance.happens(0.5):
                sheet.rule((left, box[3]), box[2:], width=2)
            else:
                sheet.frame(box, max(cells, 1), width=2)
            slots.append(Slot(f"field{number}", box, cells))
        sheet.put(sheet.printed(words(10), 13)[:, :900], 90, 1330)
        return cls(sheet.ink, slots)

    def write_template(self, folder: Path) -> Path:
        Image.fromarray((255 - 230 * self.ink.clip(0, 1)).astype(np.uint8)).save(folder / "blank.png")
        lines = ['image = "blank.png"']
        for name, box, cells in self.slots:
            syntax = (
                rf"pattern = '\d{{{cells}}}'"
                if cells > 1
                else f'grammar = "{"digits" if cells else "amount"}"'
            )
            lines += [f"[fields.{name}]", f"box = {list(box)}", syntax]
        (path := folder / "template.toml").write_text("\n".join(lines))
        return path

    def filled(self, shapes: Shapes, chance: Chance) -> tuple[Sheet, list[str | None]]:
        sheet = Sheet(WIDTH, HEIGHT, shapes, chance)
        sheet.ink[:] = self.ink
        return sheet, [None if chance.happens(EMPTY_SHARE) else _fill(sheet, slot) for slot in self.slots]


def _in_scanned_digits(sheet: Sheet, text: str, height: float) -> Plane:
    """The hurried hand of the composed lines is often illegible, which would hide what a form adds."""
    writing = type_set(text, sheet.shapes, sheet.chance, scans=True)
    return writing.at_height(height).ink if writing else _in_scanned_digits(sheet, text, height)


def _fill(sheet: Sheet, slot: Slot) -> str:
    chance, (left, top, right, bottom) = sheet.chance, slot.box
    height = (bottom - top) * chance.uniform(0.45, 0.62)
    middle = (top + bottom) / 2 + chance.gauss(0.03, 0.09) * (bottom - top)
    text = texts.digits_of(slot.cells if slot.cells > 1 else chance.randint(2, 5), chance)
    if slot.cells > 1:
        for place, ink in enumerate(_in_scanned_digits(sheet, digit, height) for digit in text):
            centre = left + (right - left) * (place + chance.gauss(0.5, 0.05)) / slot.cells
            sheet.put(ink, centre - ink.shape[1] / 2, middle + chance.gauss(0, 2))
        return text
    if not slot.cells:
        text = f"{int(text)}" + f".{texts.digits_of(2, chance)}" * chance.happens(0.6)
    while (ink := _in_scanned_digits(sheet, text, height)).shape[1] > right - left:
        height *= 0.9
    sheet.put(ink, left + chance.uniform(0, 0.7) * (right - left - ink.shape[1]), middle)
    return text
