"""A recogniser's scores along one line, as the graph of everything that the line might say."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lenet.models.record import GAP
from lenet.reading.decoding.graphs import NULL, Graph, Transducer, compose, forward

# Of a stretch's classes, only those near its best become arcs. The rest still count as the answer's rivals.
BEAM, MOST_CLASSES = 10.0, 6
ARCS_PER_STRETCH = 600  # Legible writing needs far fewer, and noise would take minutes.


@dataclass(frozen=True)
class Lattice:
    """A row for each stretch of the strip that was scored, in the order of their left ends."""

    nodes: NDArray[np.intp]  # [S, 2]
    spans: NDArray[Any]  # [S, 2], in the strip's columns
    scores: NDArray[np.float64]  # [S, classes], as log-probabilities
    character_model: Transducer | None = None  # where one character may take several stretches

    @property
    def most_arcs(self) -> int:
        return ARCS_PER_STRETCH * (len(self.nodes) + 10)

    def graph_of(
        self, stretches: NDArray[np.intp], labels: list[str], scores: NDArray[Any], origins: NDArray[np.intp]
    ) -> Graph:
        sources, targets = self.nodes[stretches].T.tolist()
        arcs = zip(sources, targets, labels, (-scores).tolist(), origins.tolist(), strict=True)
        end = int(self.nodes[-1, 1])
        return Graph(list(arcs), end + 1, end)

    def interpretations(self, classes: tuple[str, ...], beam: float = BEAM) -> Graph:
        """An arc's origin is its index in `scores.flat`."""
        ranked = np.sort(self.scores)
        least = np.maximum(ranked[:, -1] - beam, ranked[:, -min(MOST_CLASSES, len(classes))])
        origins = np.flatnonzero(self.scores >= least[:, None])
        stretches, columns = np.divmod(origins, len(classes))
        names = classes if self.character_model else [NULL if name == GAP else name for name in classes]
        graph = self.graph_of(
            stretches, [names[each] for each in columns.tolist()], self.scores.flat[origins], origins
        )
        return compose(graph, self.character_model) if self.character_model else graph

    def total_penalty(self) -> float:
        """The forward penalty with no class left out."""
        every = np.arange(len(self.nodes))
        return forward(self.graph_of(every, [NULL] * len(every), np.logaddexp.reduce(self.scores, 1), every))
