"""Turns a grammar into tables that a graph can apply to all characters at once.

A grammar may only know what a character means once it has read on: a comma is a point in 1,25 and a
separator in 1,250.00. A bimachine needs no such guessing. One deterministic automaton reads the text from
the left, and another from the right. The two states that meet at a character settle what it says.
"""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lenet.errors import UsageError
from lenet.models.record import GAP
from lenet.reading.decoding.transducer import NULL, Transducer
from lenet.reading.symbols import SPACE

MOST_STATES = 512  # of each automaton; it keeps the tables to a few megabytes

# For each class and each state of the grammar, numbered: the next states, with their outputs.
Moves = list[dict[int, list[tuple[int, str]]]]
# A state of one automaton: the grammar's states that its part of the text allows, each with a number for what
# the grammar has then said. Two states have the same number if each character said the same.
Ways = tuple[tuple[int, int], ...]


class Bimachine(NamedTuple):
    """Both automata start in state 0, and the gap leaves them where they are."""

    from_left: NDArray[np.int64]  # [classes, left states]: the next state
    from_right: NDArray[np.int64]  # [classes, right states]
    contexts: NDArray[np.int32]  # [left states, right states]: a row of the next two tables
    # [contexts, classes]: 0 if the text does not fit with that class there. Two classes have the same number
    # if the text then has the same answer.
    outcomes: NDArray[np.float32]
    says: NDArray[np.int32]  # [contexts, classes]: one of the outputs
    outputs: list[str]  # The first is NULL.


def _numbered_moves(
    grammar: Transducer, classes: tuple[str, ...]
) -> tuple[Moves, Moves, dict[Hashable, int]]:
    """The moves forwards and backwards, and each state's number. A space that has no moves is a gap."""
    numbers: dict[Hashable, int] = {grammar.start: 0}
    forwards: Moves = [defaultdict(list) for _ in classes]
    backwards: Moves = [defaultdict(list) for _ in classes]
    for column, name in enumerate(classes):
        for state, moves in grammar.moves.get(name, {}).items():
            source = numbers.setdefault(state, len(numbers))
            for next_state, output in moves:
                target = numbers.setdefault(next_state, len(numbers))
                forwards[column][source].append((target, output))
                backwards[column][target].append((source, output))
    for column, name in enumerate(classes):
        if name == GAP or (name == SPACE and SPACE not in grammar.moves):
            forwards[column] = backwards[column] = {state: [(state, NULL)] for state in numbers.values()}
    return forwards, backwards, numbers


def _after(ways: Ways, moves: dict[int, list[tuple[int, str]]]) -> Ways:
    """The ways after one more character, which has these moves."""
    reached = {target: (said, output) for state, said in ways for target, output in moves.get(state, ())}
    numbers: dict[tuple[int, str], int] = {}
    return tuple((state, numbers.setdefault(reached[state], len(numbers))) for state in sorted(reached))


def _automaton(starts: list[int], moves: Moves) -> tuple[list[Ways], NDArray[np.int64]]:
    """The subset construction. Gives the states, and for each class and state the next one."""
    states: list[Ways] = [tuple((state, 0) for state in sorted(starts))]
    numbers, table = {states[0]: 0}, []
    for ways in states:  # It grows as it is walked.
        if len(states) > MOST_STATES:
            raise UsageError(f"the pattern is too large for a file: it needs more than {MOST_STATES} states")
        following = [_after(ways, its_moves) for its_moves in moves]
        for each in following:
            if numbers.setdefault(each, len(states)) == len(states):
                states.append(each)
        table.append([numbers[each] for each in following])
    return states, np.array(table, np.int64).T


Row = tuple[tuple[int, str], ...]  # for each class, its outcome and its output


def _rows_after(left: Ways, moves: Moves, rights_with: dict[int, dict[int, int]], rights: int) -> list[Row]:
    """The row of each right state, for this left one.

    For each state of the grammar, `rights_with` gives the right states that allow it, and what each has said.
    """
    rows: dict[int, list[tuple[int, str]]] = defaultdict(lambda: [(0, NULL)] * len(moves))
    answers: dict[int, dict[tuple[int, str, int], int]] = defaultdict(dict)
    for column, its_moves in enumerate(moves):
        for state, said_before in left:
            for target, output in its_moves.get(state, ()):
                for right, said_after in rights_with[target].items():
                    answer = said_before, output, said_after
                    outcome = answers[right].setdefault(answer, len(answers[right]) + 1)
                    rows[right][column] = outcome, output
    return [tuple(rows[right]) for right in range(rights)]


def bimachine_of(grammar: Transducer, classes: tuple[str, ...]) -> Bimachine:
    forwards, backwards, numbers = _numbered_moves(grammar, classes)
    lefts, from_left = _automaton([numbers[grammar.start]], forwards)
    rights, from_right = _automaton([numbers[state] for state in grammar.finals & numbers.keys()], backwards)
    rights_with: dict[int, dict[int, int]] = defaultdict(dict)
    for right, ways in enumerate(rights):
        for state, said in ways:
            rights_with[state][right] = said
    rows: dict[Row, int] = {}
    contexts = [
        [rows.setdefault(row, len(rows)) for row in _rows_after(left, forwards, rights_with, len(rights))]
        for left in lefts
    ]
    outputs = sorted({NULL} | {output for row in rows for _, output in row})
    return Bimachine(
        from_left=from_left,
        from_right=from_right,
        contexts=np.array(contexts, np.int32),
        outcomes=np.array([[outcome for outcome, _ in row] for row in rows], np.float32),
        says=np.array([[outputs.index(output) for _, output in row] for row in rows], np.int32),
        outputs=outputs,
    )
