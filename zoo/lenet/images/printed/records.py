"""What a PDF page prints. All places are in the pixels of the page's picture, unless a reader moved them."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Places = NDArray[np.float64]
Edges = tuple[float, float, float, float]  # left, top, right and bottom

UNSPACED_GAP = "\t"  # in a phrase: a gap as wide as a space, where the PDF holds no space
NO_SHAPE = -1
DIGIT_HEIGHT = 0.7  # in ems, in most fonts
INK_SQUARE = 16  # pixels; other ink is noted for each square of this side


class Shape(NamedTuple):
    """A glyph of a font, with the character that the PDF says it is. A reader can check that claim."""

    font: int
    character: str
    ink: NDArray[np.float32]  # upright, from 0 for paper to 1
    depth: float  # pixels from the baseline down to the bottom of `ink`
    digit_height: float  # of its font at that size, in pixels


@dataclass(frozen=True, eq=False)
class Phrase:
    """Characters along one baseline, with no gap much wider than a space."""

    text: str
    boxes: Places  # [characters, 4]: as wide as each one's ink, and as high as the font's digits
    is_raised: NDArray[np.bool_]  # for each character, as a footnote's mark is
    shapes: NDArray[np.intp]  # for each character, its place in `PageText.shapes`, or NO_SHAPE
    turn: int  # the degrees, anticlockwise, that bring it upright
    is_light: bool = False
    is_struck: bool = False  # whether a stroke runs through its digits

    @cached_property
    def box(self) -> Edges:
        lefts, tops, rights, bottoms = self.boxes.T.tolist()
        return min(lefts), min(tops), max(rights), max(bottoms)

    @property
    def xs(self) -> Places:
        """The x of each character's middle."""
        lefts, _, rights, _ = self.boxes.T
        return np.asarray((lefts + rights) / 2)

    def moved(self, boxes: Places, turn: int) -> "Phrase":
        return Phrase(self.text, boxes, self.is_raised, self.shapes, turn, self.is_light, self.is_struck)

    def part(self, start: int, end: int) -> "Phrase":
        """Its characters from `start` up to `end`."""
        own = slice(start, end)
        return replace(
            self,
            text=self.text[own],
            boxes=self.boxes[own],
            is_raised=self.is_raised[own],
            shapes=self.shapes[own],
        )

    def followed_by(self, other: "Phrase", between: str = " ") -> "Phrase":
        """Both as one, with one character between them."""
        space = [self.boxes[-1, 2], self.boxes[-1, 1], other.boxes[0, 0], self.boxes[-1, 3]]
        return replace(
            self,
            text=f"{self.text}{between}{other.text}",
            boxes=np.vstack([self.boxes, space, other.boxes]),
            is_raised=np.concatenate([self.is_raised, [False], other.is_raised]),
            shapes=np.concatenate([self.shapes, [NO_SHAPE], other.shapes]),
            is_struck=self.is_struck or other.is_struck,
        )


@dataclass(frozen=True)
class PageText:
    picture: Image.Image  # of the whole page, in PDFium's own grey
    phrases: list[Phrase]
    shapes: list[Shape]
    level_rules: Places  # [rules, 4]: the box of each
    upright_rules: Places
    has_other_ink: NDArray[np.bool_]  # for each square of the picture: ink that is no phrase and no rule

    @cached_property
    def is_most_ink(self) -> bool:
        """Whether the phrases cover more than the other ink does. Otherwise the page is mostly a picture."""
        boxes = np.array([phrase.box for phrase in self.phrases]).reshape(-1, 4)
        covered = (boxes[:, 2:] - boxes[:, :2]).prod(1).sum()
        return bool(covered > INK_SQUARE**2 * self.has_other_ink.sum())

    @property
    def main_turn(self) -> int:
        """The degrees, anticlockwise, that bring most of its characters upright."""
        counts = Counter[int]()
        for phrase in self.phrases:
            counts[phrase.turn] += len(phrase.text)
        return max(counts, key=counts.__getitem__, default=0)

    def with_other_ink(self, boxes: list[Edges]) -> "PageText":
        """Count what lies in these boxes as other ink too."""
        has_other_ink = self.has_other_ink.copy()
        for box in boxes:
            left, top, right, bottom = (max(int(edge // INK_SQUARE), 0) for edge in box)
            has_other_ink[top : bottom + 1, left : right + 1] = True
        return replace(self, has_other_ink=has_other_ink)
