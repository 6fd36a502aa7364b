"""Weighted acyclic graphs, and the operations of the 1998 paper's sections V, VI and VIII."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

NULL = ""  # the label of an arc that says nothing
# Source, target, label, penalty and origin. Composition keeps the origin, so gradients find their way back.
Arc = tuple[int, int, str, float, int]
NO_ORIGIN = -1


class GraphTooLarge(Exception):
    pass


@dataclass(frozen=True)
class Graph:
    """Paths run from node 0 to `end`. Every arc into a node is listed before any arc out of it."""

    arcs: list[Arc]
    nodes: int
    end: int


@dataclass
class Transducer:
    """Reads a label and writes one, or none. It never moves without reading, so composition cannot count a
    path twice."""

    start: Hashable
    finals: set[Hashable] = field(default_factory=set)
    # For each label and state, the next states with their outputs and penalties.
    moves: dict[str, dict[Hashable, list[tuple[Hashable, str, float]]]] = field(default_factory=dict)

    def add(
        self,
        state: Hashable,
        labels: Iterable[str],
        to: Hashable,
        output: str | None = None,
        penalty: float = 0,
    ) -> None:
        """Without `output`, it writes what it reads."""
        for label in labels:
            move = (to, label if output is None else output, penalty)
            self.moves.setdefault(label, {}).setdefault(state, []).append(move)


def spelling(labels: Iterable[str]) -> Transducer:
    """Accepts these labels and nothing else."""
    transducer, count = Transducer(start=0), 0
    for count, label in enumerate(labels, start=1):
        transducer.add(count - 1, [label], count)
    transducer.finals.add(count)
    return transducer


def chain(labels: Iterable[str]) -> Graph:
    arcs = [(place, place + 1, label, 0.0, place) for place, label in enumerate(labels)]
    return Graph(arcs, len(arcs) + 1, len(arcs))


def compose(graph: Graph, transducer: Transducer, most_arcs: float = math.inf) -> Graph:
    """A node is a pair of a node and a state. A null arc advances the graph alone."""
    pairs: list[dict[Hashable, int]] = [{} for _ in range(graph.nodes)]
    pairs[0][transducer.start], nodes = 0, 1
    arcs: list[Arc] = []
    for source, target, label, penalty, origin in graph.arcs:
        moves, reached = transducer.moves.get(label, {}), pairs[target]
        for state, node in pairs[source].items():
            for to, output, cost in moves.get(state, ()) if label else ((state, NULL, 0.0),):
                if (following := reached.get(to)) is None:
                    following = reached[to] = nodes
                    nodes += 1
                arcs.append((node, following, output, penalty + cost, origin))
        if len(arcs) > most_arcs:
            raise GraphTooLarge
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


def viterbi(graph: Graph) -> tuple[float, list[Arc]]:
    """The least penalty and its path. Where there is no path, infinity."""
    penalties, winners = [0.0] + [math.inf] * (graph.nodes - 1), {}
    for arc in graph.arcs:
        if (penalty := penalties[arc[0]] + arc[3]) < penalties[arc[1]]:
            penalties[arc[1]], winners[arc[1]] = penalty, arc
    path, node = [], graph.end
    while node in winners:
        path.append(winners[node])
        node = path[-1][0]
    return penalties[graph.end], path[::-1]


def said_by(path: list[Arc]) -> list[str]:
    return [label for _, _, label, _, _ in path if label]


def _forward_penalties(arcs: Iterable[Arc], nodes: int, start: int) -> list[float]:
    penalties = [math.inf] * nodes
    penalties[start] = 0.0
    for source, target, _, penalty, _ in arcs:
        low, high = penalties[source] + penalty, penalties[target]
        if high < low:
            low, high = high, low
        penalties[target] = low if high == math.inf else low - math.log1p(math.exp(low - high))
    return penalties


def forward(graph: Graph) -> float:
    """-log of the sum of exp(-penalty) over all paths."""
    return _forward_penalties(graph.arcs, graph.nodes, 0)[graph.end]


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
