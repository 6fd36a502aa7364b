"""Weighted acyclic graphs, and the loss of the 1998 paper's section VI, whose gradient runs through them."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np

from lenet.models.record import GAP
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.decoding.transducer import NULL, Transducer

BEAM, MOST_CLASSES = 10.0, 6  # Of a stretch's classes, only those near its best become arcs.
# Source, target, label, penalty and origin. Composition keeps the origin, so gradients find their way back.
Arc = tuple[int, int, str, float, int]
NO_ORIGIN = -1


@dataclass(frozen=True)
class Graph:
    """Paths run from node 0 to `end`. Every arc into a node is listed before any arc out of it."""

    arcs: list[Arc]
    nodes: int
    end: int


def spelling(labels: Iterable[str]) -> Transducer:
    """Accepts these labels and nothing else."""
    transducer, count = Transducer(start=0), 0
    for count, label in enumerate(labels, start=1):
        transducer.add(count - 1, [label], count)
    transducer.finals.add(count)
    return transducer


def graph_of(lattice: Lattice, classes: tuple[str, ...]) -> Graph:
    """An arc's origin is its index in `scores.flat`."""
    ranked = np.sort(lattice.scores)
    least = np.maximum(ranked[:, -1] - BEAM, ranked[:, -min(MOST_CLASSES, len(classes))])
    origins = np.flatnonzero(lattice.scores >= least[:, None])
    stretches, columns = np.divmod(origins, len(classes))
    labels = [NULL if classes[each] == GAP else classes[each] for each in columns.tolist()]
    (sources, targets), penalties = (
        lattice.nodes[stretches].T.tolist(),
        (-lattice.scores.flat[origins]).tolist(),
    )
    end = int(lattice.nodes[-1, 1])
    return Graph(list(zip(sources, targets, labels, penalties, origins.tolist(), strict=True)), end + 1, end)


def compose(graph: Graph, transducer: Transducer) -> Graph:
    """A node is a pair of a node and a state. A null arc advances the graph alone."""
    pairs: list[dict[Hashable, int]] = [{} for _ in range(graph.nodes)]
    pairs[0][transducer.start], nodes = 0, 1
    arcs: list[Arc] = []
    for source, target, label, penalty, origin in graph.arcs:
        moves, reached = transducer.moves.get(label, {}), pairs[target]
        for state, node in pairs[source].items():
            for to, output in moves.get(state, ()) if label else ((state, NULL),):
                if (following := reached.get(to)) is None:
                    following = reached[to] = nodes
                    nodes += 1
                arcs.append((node, following, output, penalty, origin))
    ends = (node for state, node in pairs[graph.end].items() if state in transducer.finals)
    return _trimmed(Graph(arcs + [(node, nodes, NULL, 0.0, NO_ORIGIN) for node in ends], nodes + 1, nodes))


def _trimmed(graph: Graph) -> Graph:
    """Without the arcs from which the end cannot be reached."""
    leads_on, kept = {graph.end}, []
    for arc in reversed(graph.arcs):
        if arc[1] in leads_on:
            leads_on.add(arc[0])
            kept.append(arc)
    return Graph(kept[::-1], graph.nodes, graph.end)


def _forward_penalties(arcs: Iterable[Arc], nodes: int, start: int) -> list[float]:
    penalties = [math.inf] * nodes
    penalties[start] = 0.0
    for source, target, _, penalty, _ in arcs:
        low, high = penalties[source] + penalty, penalties[target]
        if high < low:
            low, high = high, low
        penalties[target] = low if high == math.inf else low - math.log1p(math.exp(low - high))
    return penalties


def forward_gradient(graph: Graph) -> tuple[float, dict[int, float]]:
    """The forward penalty, and its derivative by the penalty of each origin."""
    before = _forward_penalties(graph.arcs, graph.nodes, 0)
    turned = ((target, source, label, penalty, 0) for source, target, label, penalty, _ in graph.arcs[::-1])
    after = _forward_penalties(turned, graph.nodes, graph.end)
    total, gradient = before[graph.end], defaultdict[int, float](float)
    for source, target, _, penalty, origin in graph.arcs if total < math.inf else ():
        if origin != NO_ORIGIN:
            gradient[origin] += math.exp(total - before[source] - penalty - after[target])
    return total, gradient


def discriminative_forward_loss(graph: Graph, labels: Iterable[str]) -> tuple[float, dict[int, float]]:
    """-log of the posterior of `labels`, and its gradient. Infinite if no path spells them."""
    (constrained, gradient), (free, free_gradient) = map(
        forward_gradient, (compose(graph, spelling(labels)), graph)
    )
    if constrained == math.inf:
        return math.inf, {}
    return constrained - free, {
        origin: gradient.get(origin, 0) - each for origin, each in free_gradient.items()
    }
