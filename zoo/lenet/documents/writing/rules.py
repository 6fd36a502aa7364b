"""A page's rules, from the finder's maps or a PDF's drawing. They show a grid, and are never erased."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from lenet.documents.ink import bar
from lenet.images.page import Numbers
from lenet.reading.finding.votes import CELL, RIM
from lenet.reading.line import Plane

SHORTEST = 5  # cells of the map. A shorter patch is a speck or a stroke of writing.
SHOWN = 0.25  # of the usual sharpness of a rule's edges; where it is less sharp, it has ended
LONE_RULE = 3.2  # in the heights of the writing; a dash or a 1 is shorter
SURE_SOMEWHERE, POSSIBLE_THROUGHOUT = 1.0, -0.7  # the finder's log-odds along a rule
CERTAIN = 9  # as log-odds. Larger ones change no weight, and might overflow.
MEETING = 1 / 3  # in the heights of the writing. A short rule that ends so near a long one meets it.


def _shown(marked: NDArray[np.bool_], grey: Plane) -> NDArray[np.uint8]:
    """The marked cells at which the picture has an edge. The finder runs on past a rule's end."""
    smooth = cv2.blur(np.ascontiguousarray(grey), (CELL + 1, 1))
    edges = cv2.dilate(cv2.absdiff(smooth, np.roll(smooth, 2, 0)), bar(2 * CELL + 1, 1))
    edges = edges[CELL // 2 + 1 :: CELL, CELL // 2 :: CELL]
    edges = edges - np.median(edges)
    count, found = cv2.connectedComponents(np.ascontiguousarray(marked).view(np.uint8))
    labels = found.astype(int)
    # The geometric mean, as the writing on a rule is far darker than a faint rule itself.
    log_sums = np.bincount(labels[marked], np.log(edges[marked].clip(1)), count)
    areas = np.bincount(labels[marked], minlength=count).clip(1)
    usual_edges = np.exp(log_sums / areas)
    return np.asarray(marked & (edges > SHOWN * usual_edges[labels]), np.uint8)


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
    def in_map(cls, odds: Plane, grey: Plane, pitch: float) -> "Rules":
        """The rules that run along the map's rows. `grey` is what the finder saw."""
        mask = cv2.morphologyEx(_shown(odds > POSSIBLE_THROUGHOUT, grey), cv2.MORPH_CLOSE, bar(1, 3))
        count, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
        rows, columns = np.nonzero(mask)
        own = labels[rows, columns].astype(int)
        weights = 1 / (1 + np.exp(-odds[rows, columns].clip(-CERTAIN, CERTAIN)))

        def mean(values: NDArray[Any]) -> Numbers:
            """For each patch, the weighted mean of its cells' values."""
            totals = np.bincount(own, weights, count) + 1e-9  # The paper's label has no cells.
            return np.asarray(np.bincount(own, weights * values, count) / totals)

        x, y = mean(columns), mean(rows)
        across, down = columns - x[own], rows - y[own]
        slopes = mean(across * down) / (mean(across**2) + SHORTEST**2)
        starts, lengths = stats[:, cv2.CC_STAT_LEFT], stats[:, cv2.CC_STAT_WIDTH]
        ends = starts + lengths
        places = y + 0.5 + slopes * ((starts + ends - 1) / 2 - x)
        sure_cells = np.bincount(own, odds[rows, columns] > SURE_SOMEWHERE, count)
        is_rule = (lengths >= SHORTEST) & (sure_cells > 0)
        starts, ends, places = (pitch * (CELL * cells - RIM) for cells in (starts, ends, places))
        return cls(starts, ends, places, slopes)[is_rule]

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
        """The place of each at that point along it, even past its ends."""
        return self.places + self.slopes * (along - (self.starts + self.ends) / 2)

    def passing(self, along: float, slack: float = 0) -> Numbers:
        """The places of the rules that are drawn at that point along them, or end within `slack` of it."""
        return self.at(along)[(self.starts - slack < along) & (along < self.ends + slack)]

    @cached_property
    def _stretches(self) -> list[tuple[float, float]]:
        """The start and the end of each rule, in the order of their starts."""
        return sorted(zip(self.starts.tolist(), self.ends.tolist(), strict=True))

    def drawn(self, start: float, end: float) -> float:
        """The share of that stretch along which one of them runs."""
        length, reached = 0.0, start
        for own_start, own_end in self._stretches:
            length += max(min(own_end, end) - max(own_start, reached), 0)
            reached = max(reached, own_end)
        return length / (end - start) if length else 0

    def in_lines(self, start: float, end: float, slack: float) -> list["Rules"]:
        """Groups the rules that reach into that stretch into lines, in the order of their places.

        Rules whose places differ by at most `slack` are one line: the fragments of a rule, or a double rule.
        """
        near = self[(self.starts < end) & (self.ends > start)]
        order = near.places.argsort()
        groups = np.split(order, 1 + np.flatnonzero(np.diff(near.places[order]) > slack))
        return [near[group] for group in groups if len(group)]

    def crossing(self, others: "Rules", slack: float) -> NDArray[np.bool_]:
        """[these, others]: whether each of these rules meets each of the `others`, which run across."""
        along, across = others.at(self.places[:, None]), self.at(others.places[:, None]).T
        meets = (along > self.starts[:, None] - slack) & (along < self.ends[:, None] + slack)
        return meets & (across > others.starts - slack) & (across < others.ends + slack)

    def firm(self, others: "Rules", height: float) -> "Rules":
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
