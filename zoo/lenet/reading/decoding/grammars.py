"""What a line may say. A grammar is a transducer from what is written to the answer."""

from collections.abc import Collection, Hashable
from string import digits as DIGITS

from lenet.errors import UsageError
from lenet.reading.decoding.graphs import NULL, Transducer, chain, compose, said_by, viterbi

GRAMMARS = ("digits", "zip", "amount")
# Signs and guards. A point or a dash before a number could change its value, and a slash may be a 1.
BEFORE = "*#=$€£¥"
AFTER = BEFORE + ".,-"


def _with_marks_around(grammar: Transducer) -> Transducer:
    grammar.add(grammar.start, BEFORE, grammar.start, NULL)
    grammar.finals.add("after")
    for state in grammar.finals:
        grammar.add(state, AFTER, "after", NULL)
    return grammar


def _digits() -> Transducer:
    grammar = Transducer(start=0, finals={1})
    for state in (0, 1):
        grammar.add(state, DIGITS, 1)
    return grammar


def _zip() -> Transducer:
    """Five digits, or ZIP+4."""
    grammar = Transducer(start=0, finals={5, 10})
    for place in range(10):
        grammar.add(place, "-" if place == 5 else DIGITS, place + 1)
    return grammar


def _add_amount(grammar: Transducer, start: Hashable) -> list[Hashable]:
    """Returns the states in which it is complete. Three digits after a point make it a separator."""

    def add(state: Hashable, labels: str, to: Hashable, output: str | None = None) -> None:
        grammar.add(start if state is None else (start, state), labels, (start, to), output)

    state: Hashable
    add(None, "0", "plain")
    add(None, DIGITS[1:], 1)
    for state, to in (
        (1, 2),
        (2, 3),
        (3, "plain"),
        ("plain", "plain"),
        ("point", "tenths"),
        ("tenths", "cents"),
    ):
        add(state, DIGITS, to)
    wholes: list[Hashable] = [1, 2, 3, "plain"]
    for separator in ".,'":
        wholes.append((separator, 3))
        for state in (1, 2, 3, (separator, 3)):
            add(state, separator, (separator, 0), NULL)
        for count in range(3):
            add((separator, count), DIGITS, (separator, count + 1))
    add((",", 2), ",", (",", 0), NULL)  # Lakhs and crores: 12,34,567.
    for state in wholes:
        add(state, ".,", "point", ".")
    return [(start, state) for state in (*wholes, "tenths", "cents")]


def _amount() -> Transducer:
    grammar = Transducer(start="start")
    grammar.finals.update(_add_amount(grammar, "start"))
    _with_marks_around(grammar)
    # A dash before the amount may be a minus, as in -500,-. It is a guard only if another follows the digits.
    grammar.add("start", "-", "guarded", NULL)
    grammar.add("guarded", BEFORE + "-", "guarded", NULL)
    for state in _add_amount(grammar, "guarded"):
        grammar.add(state, "-", "after", NULL)
    return grammar


def _ignoring_marks(grammar: Transducer, labels: Collection[str]) -> Transducer:
    """Those that the grammar itself asks for stay."""
    marks = [label for label in labels if not label.isalnum() and label not in grammar.moves]
    for state in grammar.finals.union(*grammar.moves.values()):
        grammar.add(state, marks, state, NULL)
    return grammar


def build_grammar(
    name: str | None, pattern: str | None, ignore_marks: bool, labels: Collection[str]
) -> Transducer:
    """`labels` are the characters that the reader knows."""
    if name is not None and pattern is not None:
        raise UsageError("give only one of a grammar and a pattern")
    if name not in (None, *GRAMMARS):
        raise UsageError(f"unknown grammar '{name}'; the grammars are {', '.join(GRAMMARS)}")
    if pattern is not None:
        from lenet.reading.decoding.patterns import compile_pattern

        grammar = compile_pattern(pattern, labels)
        return _ignoring_marks(grammar, labels) if ignore_marks else grammar
    bare = _zip() if name == "zip" else _digits()
    if ignore_marks:
        return _ignoring_marks(bare, labels)
    return _amount() if name == "amount" else _with_marks_around(bare)


def answer_to(text: str, grammar: Transducer) -> str | None:
    """What the grammar makes of a text, or None if it does not fit."""
    return "".join(said_by(viterbi(compose(chain(text), grammar))[1])) or None
