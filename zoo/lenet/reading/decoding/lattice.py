"""A recogniser's scores along one line: the graph of everything that the line might say."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lenet.models.record import GAP


@dataclass(frozen=True)
class Lattice:
    """A row for each stretch of the strip that was scored, in the order of their left ends."""

    nodes: NDArray[np.intp]  # [S, 2]
    spans: NDArray[Any]  # [S, 2], in the strip's columns
    scores: NDArray[np.float64]  # [S, classes], as log-probabilities
    # The paper's character model: a run of stretches of one class says it once, so a repeated digit needs a
    # gap between. The paper also bars different characters from adjacent columns. We do not, as a point fits
    # between no two digits otherwise.
    is_swept: bool = False

    def forward(self, columns: Any = slice(None)) -> NDArray[np.float64]:
        """For each node, the log of the summed chances of the paths to it that have only these classes."""
        scores = np.logaddexp.reduce(self.scores[:, columns], 1)
        if self.is_swept:
            return np.concatenate([[0], scores.cumsum()])
        sums = np.append(0, np.full(self.nodes[-1, 1], -math.inf))
        for (source, target), score in zip(self.nodes.tolist(), scores.tolist(), strict=True):
            sums[target] = np.logaddexp(sums[target], sums[source] + score)
        return sums

    def spelling(self, classes: tuple[str, ...]) -> list[tuple[int, str]]:
        """The characters of the likeliest path, each with the stretch at which it begins."""
        path = self.likeliest()
        return [
            (stretch, classes[column])
            for (_, before), (stretch, column) in pairwise([(0, -1), *path])
            if classes[column] != GAP and not (self.is_swept and column == before)
        ]

    def likeliest(self) -> list[tuple[int, int]]:
        """Viterbi's path, as stretches and their classes."""
        if self.is_swept:
            return list(enumerate(self.scores.argmax(1).tolist()))
        ways: dict[int, tuple[float, int]] = {0: (0.0, -1)}
        nodes, columns = self.nodes.tolist(), self.scores.argmax(1).tolist()
        for stretch, ((source, target), score) in enumerate(
            zip(nodes, self.scores.max(1).tolist(), strict=True)
        ):
            ways[target] = max(ways.get(target, (-math.inf, -1)), (ways[source][0] + score, stretch))
        path, node = [], nodes[-1][1]
        while node:
            path.append((stretch := ways[node][1], columns[stretch]))
            node = nodes[stretch][0]
        return path[::-1]
