"""A sheet with writing and rules on it, before any camera sees it."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.lines.writing import Medium, Writing
from lenet.synthetic.pages.backing import ruled_paper, security_print
from lenet.synthetic.planes import Points, paste

Box = tuple[float, float, float, float]  # left, top, right and bottom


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
        return replace(self, ink=ink, rules=rules, items=items)

    def rule_all_over(self, chance: Chance) -> None:
        strength = chance.uniform(0.1, 0.65) if chance.happens(0.6) else chance.uniform(0.5, 1.15)
        paste(self.rules, strength * ruled_paper(self.ink.shape, self.size, chance).clip(0, 1), 0, 0)

    def print_securely(self, strength: float, chance: Chance) -> None:
        paste(self.rules, strength * security_print(self.ink.shape, self.size, chance), 0, 0)
