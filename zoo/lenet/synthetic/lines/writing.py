"""A line's ink before it meets paper."""

from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean
from typing import Literal

import cv2
import numpy as np

from lenet.reading.symbols import BREAK, RAISED, SPACE
from lenet.synthetic import planes
from lenet.synthetic.chance import Plane
from lenet.synthetic.planes import Points

SMALL_MARKS = ".,-':=°~" + SPACE + BREAK + RAISED
ALIASING = 0.7  # Shrunk to less than this, thin strokes would break up without a blur.
HIGH_POINT = "\N{DOT ABOVE}"  # the decimal point of old British print
# The marks of a footnote, each with the character that it is a small, raised copy of.
SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉ⁽⁾", "0123456789abcde()", strict=True))
# Other shapes of a label.
SPELLED = str.maketrans(f"·{HIGH_POINT}\N{MINUS SIGN}\N{EN DASH}", "..--")
SPELLED |= {ord(superscript): ord(RAISED) for superscript in SUPERSCRIPTS}
Medium = Literal["paper", "bitonal", "screen", "glass", "lamps"]


@dataclass(frozen=True)
class Writing:
    text: str  # a label or a letter for each box
    ink: Plane
    boxes: Points  # left, top, right and bottom of each character
    medium: Medium = "paper"
    walls: tuple[int, ...] = ()  # the places in `text` of the breaks that a table's walls run through
    comb: Literal["joined", "boxes"] | None = None  # a cell for each digit: with shared walls, or apart
    needs_plain_paper: bool = False  # Its label rests on a hairline, which a pattern or a threshold hides.

    @classmethod
    def whole(cls, text: str, ink: Plane) -> "Writing":
        """Ink whose characters have no boxes of their own."""
        return cls(text, ink, np.tile([0.0, 0.0, *ink.shape[::-1]], (len(text), 1)))

    @classmethod
    def evenly(cls, text: str, ink: Plane, box: tuple[float, ...]) -> "Writing":
        """Ink whose characters are taken to share its box."""
        left, top, right, bottom = box
        edges = np.cumsum([0, *(0.4 if each in SMALL_MARKS + "1" else 1 for each in text)])
        edges = left + edges * (right - left) / edges[-1]
        return cls(text, ink, np.array([(start, top, end, bottom) for start, end in pairwise(edges)]))

    @property
    def is_tall(self) -> list[bool]:
        return [character not in SMALL_MARKS for character in self.text]

    def middle_and_height(self) -> tuple[float, float]:
        """Between those of its usual character and of its largest, since zeros often shrink."""
        is_digit = [character.isdigit() for character in self.text]
        _, tops, _, bottoms = self.boxes[next(filter(any, (is_digit, self.is_tall)), ...)].T.tolist()
        heights = [bottom - top for top, bottom in zip(tops, bottoms, strict=True)]
        middle = (fmean(tops) + fmean(bottoms) + min(tops) + max(bottoms)) / 4
        return middle, (fmean(heights) + max(heights)) / 2

    @property
    def usual_gap(self) -> float:
        gaps = self.boxes[1:, 0] - self.boxes[:-1, 2]
        return max(float(gaps.mean()), 0) if len(gaps) else 0

    def labelled(self, label: str) -> "Writing":
        """The same ink, with every character called this."""
        return replace(self, text=label * len(self.text))

    def with_a_space_at(self, place: int) -> "Writing":
        """The gap before that character counts as a character too."""
        gap = self.boxes[place - 1, 2], self.boxes[place, 1], self.boxes[place, 0], self.boxes[place, 3]
        text = self.text[:place] + SPACE + self.text[place:]
        return replace(self, text=text, boxes=np.insert(self.boxes, place, gap, 0))

    def faded(self, share: float) -> "Writing":
        return replace(self, ink=self.ink * share)

    def stretched(self, factor: float) -> "Writing":
        size = max(round(self.ink.shape[1] * factor), 1), len(self.ink)
        return replace(self, ink=np.asarray(cv2.resize(self.ink, size)), boxes=self.boxes * ((factor, 1) * 2))

    def at_height(self, height: float) -> "Writing":
        scale = height / self.middle_and_height()[1]
        # Blurring and then interpolating is several times faster than averaging areas.
        ink = planes.blur(self.ink, 0.35 / scale) if scale < ALIASING else self.ink
        size = [max(round(side * scale), 1) for side in ink.shape[::-1]]
        return replace(self, ink=np.asarray(cv2.resize(ink, size)), boxes=self.boxes * scale)


def assemble(text: str, parts: list[tuple[Plane, int, int]]) -> Writing:
    """Each part is a character's ink, its left and its top."""
    boxes = np.array([(left, top, left + ink.shape[1], top + len(ink)) for ink, left, top in parts])
    boxes -= np.tile(boxes[:, :2].min(0) - 2, 2)
    canvas = np.zeros(boxes[:, :1:-1].max(0) + 2, np.float32)
    for (ink, _, _), (left, top, _, _) in zip(parts, boxes, strict=True):
        planes.paste(canvas, ink, top, left)
    return Writing(text, canvas, boxes.astype(float))


def join(first: Writing, gap: float, second: Writing, label: str = "", rise: float = 0) -> Writing:
    """Side by side, `gap` pixels apart. With a `label`, that gap counts as a character too."""
    drop = first.middle_and_height()[0] - second.middle_and_height()[0] - rise
    shift = first.boxes[-1, 2] + gap - second.boxes[0, 0], drop
    corners = np.array([(0, 0), shift]).round().astype(int)
    corners -= corners.min(0)
    canvas = np.zeros((corners[:, ::-1] + (first.ink.shape, second.ink.shape)).max(0), np.float32)
    boxes = []
    for part, (left, top) in zip((first, second), corners, strict=True):
        planes.paste(canvas, part.ink, top, left)
        boxes.append(part.boxes + np.array([left, top, left, top]))
    if label:
        _, top, right, bottom = boxes[0][-1]
        boxes.insert(1, np.array([[right, top, right + gap, bottom]]))
    return replace(first, text=first.text + label + second.text, ink=canvas, boxes=np.concatenate(boxes))
