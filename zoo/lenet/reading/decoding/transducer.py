"""The form of a grammar: it reads what is written, a label at a time, and writes the answer."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from lenet.reading.decoding.facts import Facts

NULL = ""  # the output of a move that says nothing


@dataclass
class Transducer:
    """It never moves without reading, so no path is counted twice."""

    start: Hashable
    finals: set[Hashable] = field(default_factory=set)
    # For each label and state, the next states with their outputs.
    moves: dict[str, dict[Hashable, list[tuple[Hashable, str]]]] = field(default_factory=dict)
    facts: Facts = field(default_factory=Facts)  # They weigh the readings that it allows.

    def add(self, state: Hashable, labels: Iterable[str], to: Hashable, output: str | None = None) -> None:
        """Without `output`, it writes what it reads."""
        for label in labels:
            move = to, label if output is None else output
            self.moves.setdefault(label, {}).setdefault(state, []).append(move)


def answer_to(text: str, grammar: Transducer) -> str | None:
    """What the grammar makes of a text, or None if it does not fit."""
    ways = {grammar.start: NULL}
    for label in text:
        moves = grammar.moves.get(label, {})
        ways = {to: said + output for state, said in ways.items() for to, output in moves.get(state, ())}
    return next((said for state, said in ways.items() if state in grammar.finals), None) or None
