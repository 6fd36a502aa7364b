"""The form of a grammar: it reads what is written, a label at a time, and writes the answer."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from lenet.reading.decoding.facts import Facts

NULL = ""  # the output of a move that says nothing
Move = tuple[Hashable, str]  # the next state, and the output


@dataclass
class Transducer:
    """A finite-state transducer. Every move reads a label, so no path is counted twice."""

    start: Hashable
    finals: set[Hashable] = field(default_factory=set)  # the states in which a text may end
    moves: dict[str, dict[Hashable, list[Move]]] = field(default_factory=dict)  # by label, then by state
    facts: Facts = field(default_factory=Facts)  # They weigh the readings that it allows.

    def add(self, state: Hashable, labels: Iterable[str], to: Hashable, output: str | None = None) -> None:
        """Adds a move for each of the labels. Without `output`, a move writes the label that it reads."""
        for label in labels:
            move = to, label if output is None else output
            self.moves.setdefault(label, {}).setdefault(state, []).append(move)


def answer_to(text: str, grammar: Transducer) -> str | None:
    """What the grammar makes of a text, or None if it does not fit."""
    said_in = {grammar.start: NULL}  # for each state that the text so far can lead to
    for label in text:
        moves = grammar.moves.get(label, {})
        said_in = {
            to: said + output for state, said in said_in.items() for to, output in moves.get(state, ())
        }
    for state, said in said_in.items():
        if state in grammar.finals:
            return said or None
    return None
