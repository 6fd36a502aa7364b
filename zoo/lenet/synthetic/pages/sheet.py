"""A sheet with writing and rules on it, before any camera sees it."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.lines.writing import Medium, Writing
from lenet.synthetic.pages.backing import ruled_paper, security_print
from lenet.synthetic.planes import Points, paste

Box = tuple[float, float, float, float]  # left, top, right and bottom


def window_of(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (max(round(edge), 0) for edge in box)
    return np.s_[top:bottom, left:right]


class Item(NamedTuple):
    writing: Writing
    left: int
    top: int
    name: str  # its field's, or its cell's number

    @property
    def boxes(self) -> Points:
        return self.writing.boxes + np.array([self.left, self.top] * 2)


@dataclass
class Sheet:
    ink: Plane
    rules: Plane  # and all else that is no writing. At 1 they are as dark as the ink.
    size: float  # the height of its usual digit
    medium: Medium = "paper"
    items: list[Item] = field(default_factory=list)
    drawn: list[Box] = field(default_factory=list)  # the two ends of each rule of a frame or a table
    dark: list[tuple[Box, float]] = field(default_factory=list)  # where it is printed light on dark, how dark
    is_ruled_paper: bool = False

    @classmethod
    def empty(cls, width: float, height: float, size: float, medium: Medium = "paper") -> "Sheet":
        ink, rules = np.zeros((2, max(round(height), 4), max(round(width), 4)), np.float32)
        return cls(ink, rules, size, medium)

    def put(self, writing: Writing, left: float, middle: float, name: str = "") -> Item:
        item = Item(writing, round(left), round(middle - writing.middle_and_height()[0]), name)
        paste(self.ink, writing.ink, item.top, item.left)
        self.items.append(item)
        return item

    def ink_of(self, item: Item) -> Plane:
        return paste(np.zeros_like(self.ink), item.writing.ink, item.top, item.left)

    def cut(self, box: Box) -> "Sheet":
        """A copy of a part, which may reach past the sheet. It lists every item that shows in it."""
        left, top, right, bottom = map(round, box)
        part = Sheet.empty(right - left, bottom - top, self.size)
        items = [
            each._replace(left=each.left - left, top=each.top - top)
            for each in self.items
            if left - each.writing.ink.shape[1] < each.left < right
            and top - len(each.writing.ink) < each.top < bottom
        ]
        ink, rules = paste(part.ink, self.ink, -top, -left), paste(part.rules, self.rules, -top, -left)
        drawn = [(x - left, y - top, to_x - left, to_y - top) for x, y, to_x, to_y in self.drawn]
        return replace(self, ink=ink, rules=rules, items=items, drawn=drawn)

    def as_printed(self) -> tuple[Plane, Plane]:
        """Its ink, which is negative on a dark ground, and all else."""
        ink, rules = (self.ink.copy(), self.rules.copy()) if self.dark else (self.ink, self.rules)
        for box, darkness in self.dark:
            place = window_of(box)
            rules[place] = darkness * (1 - np.maximum(ink[place], rules[place]).clip(0, 1))
            ink[place] *= -1
        return ink, rules

    def rule_all_over(self, chance: Chance) -> None:
        self.is_ruled_paper = True
        strength = chance.uniform(0.1, 0.65) if chance.happens(0.6) else chance.uniform(0.5, 1.15)
        paste(self.rules, strength * ruled_paper(self.ink.shape, self.size, chance).clip(0, 1), 0, 0)

    def print_securely(self, strength: float, chance: Chance) -> None:
        paste(self.rules, strength * security_print(self.ink.shape, self.size, chance), 0, 0)
