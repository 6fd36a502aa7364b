"""Finds a line's likely answers under a grammar, by passing tokens as in the 1998 paper's section VIII.

This is a beam search over the lattice composed with the grammar, but the composed graph is never built. A
token stands for all paths to a node that have said the same so far. So one pass gives each plausible answer
with the sum over its paths. What is pruned still counts against every answer, so pruning can only lower a
confidence.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from lenet.models.record import GAP
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.decoding.transducer import NULL, Transducer
from lenet.reading.symbols import kind_of

# Both beams are shares of the chance of a node's best token. A rival, which has already said something
# else, can add nothing to that token's answer, so it needs more to stay.
BEAM, RIVALS_BEAM = 2e-5, 2e-3
# These bound the work on a scribble, where everything is about equally likely.
MOST_CLASSES, MOST_TOKENS = 12, 12
CONSIDERED_PER_KEPT = 4  # So many times MOST_TOKENS are looked through for the best token of each state.

Step = tuple[int, int, str]  # a stretch of the lattice, the class taken there, and what the grammar said
Path = tuple["Path", Step] | None  # the path so far and its last step, so that paths share their beginnings
# What a token's paths have in common: the grammar's state, the kind of character that may run on into the
# next stretch, and all that has been said. It is a plain tuple because the search makes so many.
Progress = tuple[Hashable, str, str]
Key = TypeVar("Key")


@dataclass(slots=True)
class Token:
    """Paths that have said the same."""

    chance: float  # of them all together
    best_chance: float
    best_path: Path

    def steps(self) -> list[Step]:
        """The steps of its best path, from the left."""
        steps, path = [], self.best_path
        while path:
            path, step = path
            steps.append(step)
        return steps[::-1]


class Choice(NamedTuple):
    """A class that a stretch may be."""

    column: int  # its place among the classes
    chance: float


def _add(tokens: dict[Key, Token], key: Key, chance: float, best_chance: float, best_path: Path) -> None:
    """Adds paths to the token of that key."""
    token = tokens.get(key)
    if token is None:
        tokens[key] = Token(chance, best_chance, best_path)
        return
    token.chance += chance
    if best_chance > token.best_chance:
        token.best_chance, token.best_path = best_chance, best_path


def _likeliest_first(tokens: dict[Key, Token]) -> list[tuple[Key, Token]]:
    return sorted(tokens.items(), key=lambda entry: entry[1].chance, reverse=True)


def _pruned(tokens: dict[Progress, Token]) -> list[tuple[Progress, Token]]:
    """The tokens worth passing on, the likeliest first.

    Each state of the grammar keeps its best token within the beam, as it may be the only one that can end.
    """
    ranked = _likeliest_first(tokens)
    if not ranked:
        return []
    (leading_state, _, leading_text), leader = ranked[0]
    kept, states = ranked[:1], {leading_state}
    for progress, token in ranked[1 : CONSIDERED_PER_KEPT * MOST_TOKENS]:
        if token.chance < BEAM * leader.chance:
            break
        state, _, said = progress
        may_agree = leading_text.startswith(said) or said.startswith(leading_text)
        is_close = may_agree or token.chance > RIVALS_BEAM * leader.chance
        if state not in states or (is_close and len(kept) < MOST_TOKENS):
            states.add(state)
            kept.append((progress, token))
    return kept


def _choices_in(lattice: Lattice) -> list[list[Choice]]:
    """For each stretch its best class, and the next ones that are within the beam."""
    # Scaled so that all paths to a node sum to 1, which keeps a long line from underflowing.
    before, after = lattice.forward()[lattice.nodes].T
    chances = np.exp(lattice.scores + (before - after)[:, None])
    columns = np.argsort(-chances)[:, :MOST_CLASSES]
    chances = np.take_along_axis(chances, columns, 1)
    counts = (chances >= BEAM).sum(1).clip(1)
    return [
        list(map(Choice, its_columns[:count], its_chances))
        for its_columns, its_chances, count in zip(
            columns.tolist(), chances.tolist(), counts.tolist(), strict=True
        )
    ]


class _Search:
    def __init__(self, classes: tuple[str, ...], grammar: Transducer, is_swept: bool) -> None:
        self._kinds = [kind_of(name) for name in classes]
        self._moves = [grammar.moves.get(name, {}) for name in classes]
        self._is_swept = is_swept

    def pass_on(
        self,
        tokens: list[tuple[Progress, Token]],
        stretch: int,
        choices: list[Choice],
        reached: dict[Progress, Token],
    ) -> None:
        """Takes the tokens across one stretch, and adds them to those that have `reached` its far end."""
        _, leader = tokens[0]
        least_chance = BEAM * leader.chance
        for (state, running_kind, said), token in tokens:
            for column, chance in choices:
                total = token.chance * chance
                if total < least_chance and column != choices[0].column:
                    break
                kind = self._kinds[column]
                is_new_character = kind != GAP and kind != running_kind
                # A gap, or a character that runs on, leaves the grammar where it is.
                moves = self._moves[column].get(state, ()) if is_new_character else ((state, NULL),)
                for next_state, output in moves:
                    progress = next_state, kind if self._is_swept else GAP, said + output
                    path = token.best_path, (stretch, column, output)
                    _add(reached, progress, total, token.best_chance * chance, path)


def candidates_in(lattice: Lattice, classes: tuple[str, ...], grammar: Transducer) -> dict[str, Token]:
    """The answers that fit the grammar, the likeliest first. Their chances are shares of all paths."""
    search = _Search(classes, grammar, lattice.is_swept)
    waiting: dict[int, dict[Progress, Token]] = defaultdict(dict)  # at each node
    waiting[0][grammar.start, GAP, NULL] = Token(1.0, 1.0, None)
    choices = _choices_in(lattice)
    tokens: list[tuple[Progress, Token]] = []
    node = None
    for stretch, (source, target) in enumerate(lattice.nodes.tolist()):
        if source != node:
            node, tokens = source, _pruned(waiting.pop(source, {}))
        if tokens:
            search.pass_on(tokens, stretch, choices[stretch], waiting[target])

    answers: dict[str, Token] = {}
    for (state, _, said), token in waiting[lattice.last_node].items():
        if said and state in grammar.finals:
            _add(answers, said, token.chance, token.best_chance, token.best_path)
    return dict(_likeliest_first(answers))
