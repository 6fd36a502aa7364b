"""A recogniser's scores along one line: the graph of everything that the line might say."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lenet.models.record import GAP


@dataclass(frozen=True)
class Lattice:
    """A row for each stretch of the strip that was scored, in the order of their left ends.

    A stretch leads from one node to a later one. A path takes stretches from node 0 to the last node, and
    one class in each.
    """

    nodes: NDArray[np.intp]  # [stretches, 2]: where each begins and ends
    spans: NDArray[Any]  # [stretches, 2]: the same, in the strip's columns
    scores: NDArray[np.float64]  # [stretches, classes], as log-probabilities
    # Whether the stretches form one chain that is read as in CTC: a run of one class says it once, so a
    # repeated digit needs a gap between. The 1998 paper also bars different characters from adjacent
    # columns. We do not, as a point fits between no two digits otherwise.
    is_swept: bool = False

    @property
    def last_node(self) -> int:
        return int(self.nodes[-1, 1])

    def forward(self, columns: Any = slice(None)) -> NDArray[np.float64]:
        """For each node, the log of the summed chances of the paths to it that have only these classes."""
        scores = self.scores[:, columns]
        highest = scores.max(1)
        totals = highest + np.log(np.exp(scores - highest[:, None]).sum(1))
        if self.is_swept:
            return np.concatenate([[0], totals.cumsum()])
        sums = np.append(0, np.full(self.last_node, -math.inf))
        for (source, target), total in zip(self.nodes.tolist(), totals.tolist(), strict=True):
            sums[target] = np.logaddexp(sums[target], sums[source] + total)
        return sums

    def likeliest(self) -> list[tuple[int, int]]:
        """The Viterbi path: its stretches, each with its class."""
        best_columns = self.scores.argmax(1).tolist()
        if self.is_swept:
            return list(enumerate(best_columns))
        nodes, best_scores = self.nodes.tolist(), self.scores.max(1).tolist()
        score_at, stretch_into = {0: 0.0}, {}
        for stretch, (source, target) in enumerate(nodes):
            score = score_at[source] + best_scores[stretch]
            if score >= score_at.get(target, -math.inf):
                score_at[target], stretch_into[target] = score, stretch
        path, node = [], self.last_node
        while node:
            stretch = stretch_into[node]
            path.append((stretch, best_columns[stretch]))
            node, _ = nodes[stretch]
        return path[::-1]

    def spelling(self, classes: tuple[str, ...]) -> list[tuple[int, str]]:
        """The characters of the likeliest path, each with the stretch at which it begins."""
        characters, previous = [], None
        for stretch, column in self.likeliest():
            runs_on = self.is_swept and column == previous
            if classes[column] != GAP and not runs_on:
                characters.append((stretch, classes[column]))
            previous = column
        return characters
