"""Forms of random designs, empty and filled, with their templates."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from lenet.synthetic.chance import Chance
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.lines import texts
from lenet.synthetic.lines.in_type import type_set
from lenet.synthetic.lines.writing import Writing
from lenet.synthetic.pages.ruling import Ruler
from lenet.synthetic.pages.scribe import Scribe
from lenet.synthetic.pages.sheet import Sheet

WIDTH, HEIGHT, FIELDS = 1100, 1400, 6
EMPTY_SHARE = 0.1


class Slot(NamedTuple):
    name: str
    box: tuple[int, int, int, int]
    cells: int  # of a comb; 0 for an amount


@dataclass(frozen=True)
class Design:
    sheet: Sheet
    slots: list[Slot]

    @classmethod
    def any(cls, sources: Sources, chance: Chance, cells: Sequence[int] = ()) -> "Design":
        """`cells` are those of each field, as in a `Slot`."""
        sheet, scribe, slots = Sheet.empty(WIDTH, HEIGHT, size=24), Scribe(sources, chance), []
        ruler = Ruler(sheet, chance, width=2.5)

        def say(text: str, height: float, middle: float, room: float = 900) -> None:
            words = scribe.printed(text, height)
            sheet.put(words.stretched(min(room / words.ink.shape[1], 1)), 90, middle)

        say(texts.any_words(3, chance).upper(), 34, 90)
        for middle in (160, 190, 220):
            say(texts.any_words(9, chance), 15, middle)
        for number, count in enumerate(cells or chance.choices((0, 0, 1, 5, 8), k=FIELDS)):
            height = chance.randint(54, 72)
            left, top = chance.randint(420, 560), 290 + 160 * number + chance.randint(0, 50)
            width = round(0.75 * height) * count if count > 1 else chance.randint(300, 440)
            say(texts.any_words(2, chance), 18, top + height / 2, room=310)
            slots.append(Slot(f"field{number}", (left, top, left + width, top + height), count))
            if count == 1 and chance.happens(0.5):
                ruler.across(top + height, left, left + width)
            else:
                ruler.frame(slots[-1].box, max(count, 1))
        say(texts.any_words(10, chance), 13, 1330)
        return cls(sheet, slots)

    def write_template(self, folder: Path) -> Path:
        printed = np.maximum(self.sheet.ink, self.sheet.rules).clip(0, 1)
        Image.fromarray((255 - 230 * printed).astype(np.uint8)).save(folder / "blank.png")
        lines = ['image = "blank.png"']
        for name, box, cells in self.slots:
            grammar = "digits" if cells else "amount"
            syntax = rf"pattern = '\d{{{cells}}}'" if cells > 1 else f'grammar = "{grammar}"'
            lines += [f"[fields.{name}]", f"box = {list(box)}", syntax]
        (path := folder / "template.toml").write_text("\n".join(lines))
        return path

    def filled(
        self, sources: Sources, chance: Chance, given: Sequence[str | None] = ()
    ) -> tuple[Sheet, Sequence[str | None]]:
        sheet, given = (
            self.sheet.cut((0, 0, WIDTH, HEIGHT)),
            given or [_any_entry(each, chance) for each in self.slots],
        )
        for slot, text in zip(self.slots, given, strict=True):
            if text:
                _fill(sheet, slot, text, sources, chance)
        return sheet, given


def _any_entry(slot: Slot, chance: Chance) -> str | None:
    text = texts.digits_of(slot.cells if slot.cells > 1 else chance.randint(2, 5), chance)
    if not slot.cells:
        text = f"{int(text)}" + f".{texts.digits_of(2, chance)}" * chance.happens(0.6)
    return None if chance.happens(EMPTY_SHARE) else text


def _fill(sheet: Sheet, slot: Slot, text: str, sources: Sources, chance: Chance) -> None:
    def written(text: str, height: float) -> Writing:
        """In scanned digits, as a hurried hand is often illegible, which would hide what a form adds."""
        writing = type_set(text, sources, chance, scans=True)
        return writing.at_height(height) if writing else written(text, height)

    left, top, right, bottom = slot.box
    height = (bottom - top) * chance.uniform(0.45, 0.62)
    middle = (top + bottom) / 2 + chance.gauss(0.03, 0.09) * (bottom - top)
    if slot.cells > 1:
        for place, digit in enumerate(written(each, height) for each in text):
            centre = left + (right - left) * (place + chance.gauss(0.5, 0.05)) / slot.cells
            sheet.put(digit, centre - digit.ink.shape[1] / 2, middle + chance.gauss(0, 2), slot.name)
        return
    while (number := written(text, height)).ink.shape[1] > right - left:
        height *= 0.9
    sheet.put(number, left + chance.uniform(0, 0.7) * (right - left - number.ink.shape[1]), middle, slot.name)
