"""A line's ink before it meets paper."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from lenet.training.synthetic import pens
from lenet.training.synthetic.chance import Plane
from lenet.training.synthetic.strokes import Points

SMALL_MARKS = ".,-':="


@dataclass(frozen=True)
class Writing:
    text: str  # without spaces
    ink: Plane
    boxes: Points  # left, top, right and bottom of each character

    @property
    def is_tall(self) -> list[bool]:
        return [character not in SMALL_MARKS for character in self.text]

    def middle_and_height(self) -> tuple[float, float]:
        """Between those of its usual character and of its largest, since zeros often shrink."""
        is_digit = [character.isdigit() for character in self.text]
        _, tops, _, bottoms = self.boxes[is_digit if any(is_digit) else self.is_tall].T
        middle = (tops.mean() + bottoms.mean() + tops.min() + bottoms.max()) / 4
        return float(middle), float((bottoms - tops).mean() + (bottoms - tops).max()) / 2

    def at_height(self, height: float) -> "Writing":
        scale = height / self.middle_and_height()[1]
        # Blurring and then interpolating is several times faster than averaging areas.
        ink = pens.blur(self.ink, 0.35 / scale) if scale < 0.7 else self.ink
        size = [max(round(side * scale), 1) for side in ink.shape[::-1]]
        return replace(self, ink=np.asarray(cv2.resize(ink, size)), boxes=self.boxes * scale)


def assemble(text: str, parts: list[tuple[Plane, int, int]]) -> Writing:
    """Each part is a character's ink, its left and its top."""
    boxes = np.array([(left, top, left + ink.shape[1], top + len(ink)) for ink, left, top in parts])
    boxes -= np.tile(boxes[:, :2].min(0) - 2, 2)
    canvas = np.zeros(boxes[:, :1:-1].max(0) + 2, np.float32)
    for (ink, _, _), (left, top, right, bottom) in zip(parts, boxes, strict=True):
        np.maximum(canvas[top:bottom, left:right], ink, out=canvas[top:bottom, left:right])
    return Writing(text, canvas, boxes.astype(float))
