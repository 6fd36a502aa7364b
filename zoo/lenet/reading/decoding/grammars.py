"""What a line may say. A grammar is a transducer from what is written to the answer."""

from collections.abc import Collection, Hashable
from string import digits as DIGITS

from lenet.errors import UsageError
from lenet.reading.decoding.transducer import NULL, Transducer
from lenet.reading.symbols import COMPARISONS, CURRENCIES, SPACE, SYMBOLS

GRAMMARS = ("digits", "zip", "amount", "decimal")
# Signs and guards. A point or a dash before a number could change its value, and a slash may be a 1.
SIGNS, UNITS = "*#=" + CURRENCIES, "%°"
AFTER = SIGNS + UNITS + ".,-"
# What a grammar makes of a mark with two meanings, such as those of 1,250 and 500-, and the likelier one.
UNSURE_POINT, UNSURE_DASH = "point or separator", "guard or minus"
LIKELIER = {UNSURE_POINT: ".", UNSURE_DASH: ""}


def _with_marks_around(grammar: Transducer, fractions: Collection[Hashable] = ()) -> Transducer:
    """One dash is a minus after a fraction, and may be one after a whole number. In 500.- it is none."""
    grammar.add(grammar.start, SIGNS, grammar.start, NULL)
    for state in (*grammar.finals, "sign"):
        grammar.add(state, SIGNS + UNITS, "sign", NULL)
        grammar.add(state, ".,", "after", NULL)
        grammar.add(state, "/", "slash", NULL)
        grammar.add(state, "-", "dash", NULL)
        if state not in (*fractions, "sign"):
            grammar.add(state, "-", "unsure", UNSURE_DASH)
    grammar.add("after", AFTER, "after", NULL)
    grammar.add("after", "/", "slash", NULL)
    grammar.add("dash", "-", "after", NULL)
    grammar.add("slash", "-=", "after", NULL)  # The closing /- or /= of South Asia and East Africa.
    grammar.finals |= {"sign", "after", "unsure"}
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
    for state in wholes:
        add(state, ".,", "point", ".")
    for separator in ".,'" + SPACE:
        wholes.append((separator, 3))
        for state in (1, 2, 3, (separator, 3)):
            add(state, separator, (separator, 0), NULL)
        for count in range(3):
            add((separator, count), DIGITS, (separator, count + 1))
        add((separator, 3), ".,".replace(separator, ""), "point", ".")
    add((",", 2), ",", (",", 0), NULL)  # Lakhs and crores: 12,34,567.
    return [(start, state) for state in (*wholes, "tenths", "cents")]


def _amount() -> Transducer:
    grammar = Transducer(start="start")
    grammar.finals.update(_add_amount(grammar, "start"))
    _with_marks_around(grammar, fractions=[("start", "tenths"), ("start", "cents")])
    # A dash before the amount may be a minus, as in -500,-. It is a guard only if another follows the digits.
    grammar.add("start", "-", "guarded", NULL)
    grammar.add("guarded", SIGNS + "-", "guarded", NULL)
    for state in _add_amount(grammar, "guarded"):
        grammar.add(state, "-", "after", NULL)
    return grammar


def _decimal() -> Transducer:
    """The states 1 to 3 count whole digits that a thousands separator could follow."""
    grammar = Transducer(start="start", finals={1, 2, 3, "whole", "fraction", "after", *"abd", "unsure"})
    grammar.add("start", SIGNS, "start", NULL)
    grammar.add("start", "+-", "signed")
    grammar.add("signed", SIGNS, "signed", NULL)
    for state in ("start", "signed"):
        grammar.add(state, "0", "whole")
        grammar.add(state, DIGITS[1:], 1)
        grammar.add(state, ".,", "point", "0.")
    steps: dict[Hashable, Hashable] = {
        1: 2,
        2: 3,
        3: "whole",
        "whole": "whole",
        "point": "fraction",
        "fraction": "fraction",
    }
    # After such a comma, one path takes any number of digits but three, and the other takes just three.
    steps |= {"comma": "a", "a": "b", "b": "c", "c": "d", "d": "d", "maybe": "x", "x": "y", "y": "unsure"}
    for before, after in steps.items():
        grammar.add(before, DIGITS, after)
    grammar.add("whole", ".,", "point", ".")
    for count in (1, 2, 3):
        grammar.add(count, ".", "point")
        grammar.add(count, ",", "comma", ".")
        grammar.add(count, ",", "maybe", UNSURE_POINT)
    # A point or a comma parts thousands only if the other mark or a second comma follows.
    for separator, point in ((",", "."), (".", ","), (SPACE, ".,")):
        for count in (1, 2, 3):
            grammar.add(count, separator, (separator, 0), NULL)
        for place in range(8):
            is_between = place % 4 == 3
            to = separator, place + 1 if place < 7 else 4
            grammar.add(
                (separator, place), separator if is_between else DIGITS, to, NULL if is_between else None
            )
        for place in (3, 7):
            grammar.add((separator, place), point, "point", ".")
    grammar.finals |= {(",", 7), (SPACE, 3), (SPACE, 7)}
    for final in grammar.finals:  # No dash: after a value it may be a minus.
        grammar.add(final, SIGNS + UNITS + ".,", "after", NULL)
    return grammar


def _ignoring_marks(grammar: Transducer, labels: Collection[str]) -> Transducer:
    """Those that the grammar itself asks for stay. So do brackets and comparisons, which change a value."""
    marks = [
        label
        for label in labels
        if not label.isalnum() and label not in grammar.moves and label not in "()" + COMPARISONS
    ]
    for state in grammar.finals.union(*grammar.moves.values()):
        grammar.add(state, marks, state, NULL)
    return grammar


def build_grammar(
    name: str | None, pattern: str | None, ignore_marks: bool, labels: Collection[str]
) -> Transducer:
    """`labels` are the characters that the reader knows."""
    labels = [label for label in labels if label not in SYMBOLS]
    if name is not None and pattern is not None:
        raise UsageError("give only one of a grammar and a pattern")
    if name not in (None, *GRAMMARS):
        raise UsageError(f"unknown grammar '{name}'; the grammars are {', '.join(GRAMMARS)}")
    if pattern is not None:
        from lenet.reading.decoding.patterns import compile_pattern

        grammar = compile_pattern(pattern, labels)
        return _ignoring_marks(grammar, labels) if ignore_marks else grammar
    if name == "decimal":
        return _ignoring_marks(_decimal(), labels) if ignore_marks else _decimal()
    bare = _zip() if name == "zip" else _digits()
    if ignore_marks:
        return _ignoring_marks(bare, labels)
    return _amount() if name == "amount" else _with_marks_around(bare)


def settled(answer: str) -> str:
    """With the likelier meaning of each mark that has two."""
    for unsure, likelier in LIKELIER.items():
        answer = answer.replace(unsure, likelier)
    return answer
