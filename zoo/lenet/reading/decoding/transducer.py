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


def outputs_for(labels: Iterable[str], grammar: Transducer) -> tuple[str, ...] | None:
    """What the grammar writes for each of these labels. None if they do not fit, or it writes nothing."""
    outputs_by_state: dict[Hashable, tuple[str, ...]] = {grammar.start: ()}  # where the labels so far lead
    for label in labels:
        moves = grammar.moves.get(label, {})
        reached = {}
        for state, outputs in outputs_by_state.items():
            for next_state, output in moves.get(state, ()):
                reached[next_state] = (*outputs, output)
        if not reached:
            return None
        outputs_by_state = reached
    for state, outputs in outputs_by_state.items():
        if state in grammar.finals and any(outputs):
            return outputs
    return None


def answer_to(text: str, grammar: Transducer) -> str | None:
    """What the grammar makes of a text, or None if it does not fit."""
    outputs = outputs_for(text, grammar)
    return None if outputs is None else "".join(outputs)
