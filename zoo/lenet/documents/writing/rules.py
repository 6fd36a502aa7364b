"""A page's rules, from the finder's maps or a PDF's drawing. They show a grid, and are never erased."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lenet.images.page import Numbers

LONE_RULE = 3.2  # in the heights of the writing; a dash or a 1 is shorter
MEETING = 1 / 3  # in the heights of the writing. A short rule that ends so near a long one meets it.


@dataclass(frozen=True)
class Rules:
    """Straight rules that all run one way, with an entry for each in every array.

    A level rule runs along x, from its start to its end, and its place is its y. Upright, they swap.
    """

    starts: Numbers
    ends: Numbers
    places: Numbers  # at the middle
    slopes: Numbers

    @classmethod
    def in_boxes(cls, boxes: Numbers) -> "Rules":
        """A level rule along the middle of each box."""
        lefts, tops, rights, bottoms = boxes.T
        return cls(lefts, rights, (tops + bottoms) / 2, np.zeros(len(boxes)))

    @classmethod
    def together(cls, parts: Sequence["Rules"]) -> "Rules":
        return cls(
            np.concatenate([part.starts for part in parts]),
            np.concatenate([part.ends for part in parts]),
            np.concatenate([part.places for part in parts]),
            np.concatenate([part.slopes for part in parts]),
        )

    def moved(self, along: float, across: float) -> "Rules":
        return Rules(self.starts + along, self.ends + along, self.places + across, self.slopes)

    def end_points(self) -> Numbers:
        """[rules, 2, 2]: the two ends of each, as their places along it and across."""
        return np.stack([np.column_stack([along, self.at(along)]) for along in (self.starts, self.ends)], 1)

    def __getitem__(self, chosen: Any) -> "Rules":
        return Rules(self.starts[chosen], self.ends[chosen], self.places[chosen], self.slopes[chosen])

    def __len__(self) -> int:
        return len(self.starts)

    def at(self, along: float | Numbers) -> Numbers:
        """The y of each level rule at x = `along`, or the x of each upright one at that y, as if endless."""
        return self.places + self.slopes * (along - (self.starts + self.ends) / 2)

    def passing(self, along: float, slack: float = 0) -> Numbers:
        """The places of the rules that are drawn at that point along them, or end within `slack` of it."""
        return self.at(along)[(self.starts - slack < along) & (along < self.ends + slack)]

    @cached_property
    def _stretches(self) -> list[tuple[float, float]]:
        """The start and the end of each rule, in the order of their starts."""
        return sorted(zip(self.starts.tolist(), self.ends.tolist(), strict=True))

    def drawn(self, start: float, end: float) -> float:
        """The share of the stretch from `start` to `end` that these rules cover, from 0 to 1."""
        length, reached = 0.0, start
        for own_start, own_end in self._stretches:
            length += max(min(own_end, end) - max(own_start, reached), 0)
            reached = max(reached, own_end)
        return length / (end - start) if length else 0

    def grouped_into_lines(self, start: float, end: float, slack: float) -> list["Rules"]:
        """Takes the rules that overlap `start` to `end`, and groups those that lie on one straight line.

        Such are the fragments of a worn rule, or a double rule: their places differ by at most `slack`.
        The groups are sorted by place, so level ones from the top and upright ones from the left.
        """
        near = self[(self.starts < end) & (self.ends > start)]
        order = near.places.argsort()
        groups = np.split(order, 1 + np.flatnonzero(np.diff(near.places[order]) > slack))
        return [near[group] for group in groups if len(group)]

    def crossing(self, others: "Rules", slack: float) -> NDArray[np.bool_]:
        """[these, others]: whether each of these rules meets each of the `others`, which run across."""
        # Where each two would meet if they had no ends, as a place along the one and along the other.
        along_these = others.at(self.places[:, None])
        along_others = self.at(others.places[:, None]).T
        is_on_these = (along_these > self.starts[:, None] - slack) & (
            along_these < self.ends[:, None] + slack
        )
        is_on_others = (along_others > others.starts - slack) & (along_others < others.ends + slack)
        return is_on_these & is_on_others

    def without_lone_strokes(self, others: "Rules", height: float) -> "Rules":
        """These rules without the short ones that meet no long one of the `others`, such as a dash or a 1."""
        long_others = others[others.ends - others.starts > LONE_RULE * height]
        is_long = self.ends - self.starts > LONE_RULE * height
        meets_a_long_one = self.crossing(long_others, MEETING * height).any(1)
        return self[is_long | meets_a_long_one]

    @property
    def place(self) -> float:
        """The mean place of rules that are the fragments of one line, weighted by their lengths."""
        return float(np.average(self.places, weights=self.ends - self.starts))


def groups_of(count: int, links: Iterable[Iterable[int]]) -> list[list[int]]:
    """The connected parts of a graph with `count` nodes. Each link is the indices of two nodes."""
    groups = [[node] for node in range(count)]
    for first, second in links:
        small, large = sorted((groups[first], groups[second]), key=len)
        if small is not large:
            large += small
            for node in small:
                groups[node] = large
    return list({id(group): group for group in groups}.values())
