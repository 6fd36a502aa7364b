"""The forward penalty of one answer along a sweep, with no class left out.

It is the sum that `graphs.forward` makes over the composed graphs, but with an array for each column.
"""

import math
from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from lenet.models.record import GAP
from lenet.reading.decoding.graphs import Transducer


def _ways_to_say(
    said: tuple[str, ...], classes: tuple[str, ...], grammar: Transducer
) -> tuple[NDArray[np.intp], list[bool]]:
    """The grammar held to `said`: its moves as source, class and target, and which states are final."""
    states: list[tuple[Hashable, int]] = [(grammar.start, 0)]
    numbers, moves = {states[0]: 0}, []
    known = [(column, grammar.moves[name]) for column, name in enumerate(classes) if name in grammar.moves]
    for source, (state, count) in enumerate(states):  # It grows as it is walked.
        for column, by_state in known:
            for to, output, _ in by_state.get(state, ()):
                if not output or (output,) == said[count : count + 1]:
                    if (target := (to, count + bool(output))) not in numbers:
                        numbers[target] = len(states)
                        states.append(target)
                    moves.append((source, column, numbers[target]))
    finals = [state in grammar.finals and count == len(said) for state, count in states]
    return np.array(moves, np.intp).reshape(-1, 3), finals


def swept_penalty(
    scores: NDArray[np.float64], classes: tuple[str, ...], grammar: Transducer, said: tuple[str, ...]
) -> float:
    moves, finals = _ways_to_say(said, classes, grammar)
    (sources, columns, targets), width, gap = moves.T, len(classes), classes.index(GAP)
    # For each state, the mass of the paths whose last column had each class.
    mass = np.zeros((len(finals), width))
    mass[0, gap] = 1
    same, into = sources * width + columns, targets * width + columns
    for chances in np.exp(scores):
        totals = mass.sum(1)
        # A run of one class says it once, so only the other paths can begin it anew.
        begun = np.bincount(into, totals[sources] - mass.ravel()[same], mass.size)
        mass += begun.reshape(mass.shape)
        mass[:, gap] = totals
        mass *= chances
    total = mass[finals].sum()
    return -math.log(total) if total > 0 else math.inf
