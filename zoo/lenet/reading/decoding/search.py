"""Composes a lattice with a grammar by passing tokens, as in the 1998 paper's section VIII.

No composed graph is built. A token stands for all paths to a node that have said the same so far, so one
pass gives each plausible answer with the sum over its paths.
"""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from lenet.models.record import GAP
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.decoding.transducer import NULL, Transducer
from lenet.reading.symbols import kind_of

# What is dropped still counts against every answer, so pruning can only lower a confidence.
# The beams are against the best token at a node. One that has already said something else is a rival.
BEAM, RIVALS_BEAM = 2e-5, 2e-3
MOST_CLASSES, MOST_TOKENS = 12, 12  # A state of the grammar keeps its best token even beyond those.

Step = tuple[int, int, str]  # a stretch, its class, and what the grammar said
Key = tuple[Hashable, str, str]  # the grammar's state, the kind that may run on, and what has been said
Token = list[Any]  # the sum of its paths' chances, the best one's chance, and that path as nested pairs


class Candidate(NamedTuple):
    chance: float
    trail: Any

    def steps(self) -> list[Step]:
        """Of its best path."""
        steps, trail = [], self.trail
        while trail:
            trail, step = trail
            steps.append(step)
        return steps[::-1]


def _survivors(tokens: dict[Key, Token]) -> list[tuple[Key, Token]]:
    kept = (ranked := sorted(tokens.items(), key=lambda each: each[1][0], reverse=True))[:1]
    for (state, _, leading), (most, _, _) in ranked[:1]:
        states = {state}
        for each in ranked[1 : 4 * MOST_TOKENS]:
            (state, _, said), (total, _, _) = each
            if total < BEAM * most:
                break
            is_close = total > RIVALS_BEAM * most or leading.startswith(said) or said.startswith(leading)
            if state not in states or (is_close and len(kept) < MOST_TOKENS):
                states.add(state)
                kept.append(each)
    return kept


def _merge(tokens: dict[Any, Token], key: Any, total: float, best: float, trail: Any) -> None:
    if (token := tokens.get(key)) is None:
        tokens[key] = [total, best, trail]
    else:
        token[0] += total
        if best > token[1]:
            token[1:] = best, trail


def candidates_in(lattice: Lattice, classes: tuple[str, ...], grammar: Transducer) -> dict[str, Candidate]:
    """The answers that fit the grammar, the likeliest first. Their chances are shares of all paths."""
    kinds, moves = [*map(kind_of, classes)], [grammar.moves.get(name, {}) for name in classes]
    # Scaled so that all paths to a node sum to 1, which keeps a long line from underflowing.
    before, after = lattice.forward()[lattice.nodes].T
    chances = np.exp(lattice.scores + (before - after)[:, None])
    columns = np.argsort(-chances)[:, :MOST_CLASSES]
    ranked = zip(columns.tolist(), np.take_along_axis(chances, columns, 1).tolist(), strict=True)

    waiting: dict[int, dict[Key, Token]] = defaultdict(
        dict, {0: {(grammar.start, GAP, NULL): [1.0, 1.0, None]}}
    )
    tokens: list[tuple[Key, Token]] = []
    node, floor = -1, 0.0
    for stretch, ((source, target), choices) in enumerate(zip(lattice.nodes.tolist(), ranked, strict=True)):
        if source != node:
            node, tokens = source, _survivors(waiting.pop(source, {}))
            floor = BEAM * tokens[0][1][0] if tokens else 0
        reached, options = waiting[target], list(zip(*choices, strict=True))
        for (state, last, said), (total, best, trail) in tokens:
            for rank, (column, chance) in enumerate(options):
                if rank and total * chance < floor:
                    break
                kind = kinds[column]
                for to, output in ((state, NULL),) if kind in (GAP, last) else moves[column].get(state, ()):
                    key = to, kind if lattice.is_swept else GAP, said + output
                    _merge(reached, key, total * chance, best * chance, (trail, (stretch, column, output)))

    answers: dict[str, Token] = {}
    for (state, _, said), token in waiting[int(lattice.nodes[-1, 1])].items():
        if said and state in grammar.finals:
            _merge(answers, said, *token)
    ordered = sorted(answers.items(), key=lambda each: -each[1][0])
    return {said: Candidate(total, trail) for said, (total, _, trail) in ordered}
