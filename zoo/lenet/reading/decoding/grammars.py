"""What a line may say. A grammar is a transducer from what is written to the answer.

A state's name says what has been read so far.
"""

from collections.abc import Collection, Hashable, Iterable
from itertools import pairwise
from string import digits as DIGITS

from lenet.errors import UsageError
from lenet.reading.decoding.transducer import NULL, Transducer
from lenet.reading.symbols import COMPARISONS, CURRENCIES, SPACE, SYMBOLS

GRAMMARS = ("digits", "zip", "amount", "decimal")
# These marks never change a value, so a grammar drops them. `*`, `#` and `=` guard a cheque's amount.
SIGNS = "*#=" + CURRENCIES
UNITS = "%°"
# What a grammar writes for a mark with two meanings, such as those of 1,250 and 500-, and the likelier one.
UNSURE_POINT = "point or separator"
UNSURE_DASH = "guard or minus"
LIKELIER = {UNSURE_POINT: ".", UNSURE_DASH: ""}

START = "start"


def settled(answer: str) -> str:
    """The answer with the likelier meaning of each mark that has two."""
    for unsure, likelier in LIKELIER.items():
        answer = answer.replace(unsure, likelier)
    return answer


def _add_digits(grammar: Transducer, states: Iterable[Hashable]) -> None:
    """Let one digit lead from each of these states to the next."""
    for state, following in pairwise(states):
        grammar.add(state, DIGITS, following)


def _add_whole_part(grammar: Transducer, start: Hashable) -> tuple[list[Hashable], Hashable]:
    """Add a run of digits.

    Returns the states after one, two and three digits, where a thousands separator may follow. Then the
    state after more digits or a leading zero, where none may.
    """
    short: list[Hashable] = [(start, count, "digits") for count in (1, 2, 3)]
    ungrouped = start, "ungrouped digits"
    grammar.add(start, "0", ungrouped)
    grammar.add(start, DIGITS[1:], short[0])
    _add_digits(grammar, [*short, ungrouped, ungrouped])
    return short, ungrouped


def _add_group(
    grammar: Transducer, after: Iterable[Hashable], separator: str, name: Hashable, output: str = NULL
) -> list[Hashable]:
    """Add a separator and three digits. Returns the states after none, one, two and all three of those."""
    group: list[Hashable] = [(name, separator, count, "digits in group") for count in range(4)]
    for state in after:
        grammar.add(state, separator, group[0], output)
    _add_digits(grammar, group)
    return group


def _add_marks_around(grammar: Transducer, fractions: Collection[Hashable] = ()) -> None:
    """Add the signs, guards and closing marks of money. `fractions` are the final states after a point.

    One closing dash is a minus after a fraction, and may be one after a whole number. In 500.- it is none.
    """
    grammar.add(grammar.start, SIGNS, grammar.start, NULL)
    for state in (*grammar.finals, "after closing sign"):
        grammar.add(state, SIGNS + UNITS, "after closing sign", NULL)
        grammar.add(state, ".,", "closed", NULL)
        grammar.add(state, "/", "after slash", NULL)
        grammar.add(state, "-", "after first of two dashes", NULL)
    for state in grammar.finals.difference(fractions):
        grammar.add(state, "-", "after lone dash", UNSURE_DASH)
    grammar.add("after first of two dashes", "-", "closed", NULL)
    grammar.add("after slash", "-=", "closed", NULL)  # The closing /- or /= of South Asia and East Africa.
    grammar.add("closed", SIGNS + UNITS + ".,-", "closed", NULL)
    grammar.add("closed", "/", "after slash", NULL)
    grammar.finals |= {"after closing sign", "closed", "after lone dash"}


def _digits() -> Transducer:
    grammar = Transducer(START, finals={"digits"})
    _add_digits(grammar, [START, "digits", "digits"])
    return grammar


def _zip() -> Transducer:
    """Five digits, or ZIP+4."""
    code = [START, *((count, "digits") for count in range(1, 6))]
    extension = [(count, "digits after dash") for count in range(5)]
    grammar = Transducer(START, finals={code[-1], extension[-1]})
    _add_digits(grammar, code)
    grammar.add(code[-1], "-", extension[0])
    _add_digits(grammar, extension)
    return grammar


def _add_amount(grammar: Transducer, start: Hashable) -> tuple[list[Hashable], list[Hashable]]:
    """Add a sum of money. Returns the states in which it is complete: those without cents, and those with.

    Three digits after a point or comma make it a separator, and one or two the decimal point.
    """
    point, *fractions = [(start, count, "decimals") for count in range(3)]
    _add_digits(grammar, [point, *fractions])
    short, ungrouped = _add_whole_part(grammar, start)
    wholes = [*short, ungrouped]
    for state in wholes:
        grammar.add(state, ".,", point, ".")
    for separator in ".,'" + SPACE:
        after_separator, _, two_digits, three_digits = _add_group(grammar, short, separator, start)
        grammar.add(three_digits, separator, after_separator, NULL)
        grammar.add(three_digits, ".,".replace(separator, ""), point, ".")
        if separator == ",":  # Lakhs and crores: 12,34,567.
            grammar.add(two_digits, separator, after_separator, NULL)
        wholes.append(three_digits)
    return wholes, list(fractions)


def _amount() -> Transducer:
    grammar = Transducer(START)
    wholes, fractions = _add_amount(grammar, START)
    grammar.finals.update(wholes, fractions)
    _add_marks_around(grammar, fractions)
    # A dash before the amount may be a minus, as in -500,-. It is a guard only if another follows the digits.
    grammar.add(START, "-", "after opening dash", NULL)
    grammar.add("after opening dash", SIGNS + "-", "after opening dash", NULL)
    wholes, fractions = _add_amount(grammar, "after opening dash")
    for state in wholes + fractions:
        grammar.add(state, "-", "closed", NULL)
    return grammar


def _add_decimals_but_not_three(grammar: Transducer, short: list[Hashable], mark: str) -> None:
    """Add `mark` as the decimal point before any count of digits that is no group of thousands."""
    _, one, two, three = _add_group(grammar, short, mark, "decimals", output=".")
    grammar.add(three, DIGITS, "fraction")
    grammar.finals |= {one, two}


def _add_thousands(grammar: Transducer, short: list[Hashable], separator: str) -> tuple[Hashable, Hashable]:
    """Add groups of thousands. Returns the state after the first group, and that after any later one."""
    first = _add_group(grammar, short, separator, "first")
    later = _add_group(grammar, [first[-1]], separator, "later")
    grammar.add(later[-1], separator, later[0], NULL)
    for state in (first[-1], later[-1]):
        grammar.add(state, ".,".replace(separator, ""), "after point", ".")
    return first[-1], later[-1]


def _decimal() -> Transducer:
    """A measured value. A point or a comma parts thousands only if the other, or a second comma, follows."""
    grammar = Transducer(START)
    grammar.add(START, SIGNS, START, NULL)
    grammar.add(START, "+-", "after sign")
    grammar.add("after sign", SIGNS, "after sign", NULL)

    short, ungrouped = _add_whole_part(grammar, START)
    grammar.add("after sign", "0", ungrouped)
    grammar.add("after sign", DIGITS[1:], short[0])

    grammar.add(START, ".,", "after point", "0.")
    grammar.add("after sign", ".,", "after point", "0.")
    grammar.add(ungrouped, ".,", "after point", ".")
    _add_digits(grammar, ["after point", "fraction", "fraction"])
    grammar.finals |= {*short, ungrouped, "fraction"}

    for state in short:
        grammar.add(state, ".", "after point")
    _add_decimals_but_not_three(grammar, short, ",")
    grammar.finals.add(_add_group(grammar, short, ",", "unsure", UNSURE_POINT)[-1])

    _add_thousands(grammar, short, ".")
    grammar.finals.add(_add_thousands(grammar, short, ",")[-1])
    grammar.finals.update(_add_thousands(grammar, short, SPACE))

    grammar.finals.add("closed")
    for state in grammar.finals:  # No dash: after a value it may be a minus.
        grammar.add(state, SIGNS + UNITS + ".,", "closed", NULL)
    return grammar


def _add_ignored_marks(grammar: Transducer, labels: Collection[str]) -> None:
    """Let marks stand anywhere, and drop them.

    Those that the grammar itself asks for stay. So do brackets and comparisons, which change a value.
    """
    kept = {*grammar.moves, *"()", *COMPARISONS}
    marks = [label for label in labels if not label.isalnum() and label not in kept]
    for state in grammar.finals.union(*grammar.moves.values()):
        grammar.add(state, marks, state, NULL)


def _named(name: str | None, ignore_marks: bool) -> Transducer:
    if name == "decimal":
        return _decimal()
    if name == "amount" and not ignore_marks:
        return _amount()
    grammar = _zip() if name == "zip" else _digits()
    if not ignore_marks:
        _add_marks_around(grammar)
    return grammar


def build_grammar(
    name: str | None, pattern: str | None, ignore_marks: bool, labels: Collection[str]
) -> Transducer:
    """Build one of `GRAMMARS`, or that of a pattern. `labels` are the characters that the reader knows."""
    labels = [label for label in labels if label not in SYMBOLS]
    if name is not None and pattern is not None:
        raise UsageError("give only one of a grammar and a pattern")
    if name not in (None, *GRAMMARS):
        raise UsageError(f"unknown grammar '{name}'; the grammars are {', '.join(GRAMMARS)}")
    if pattern is None:
        grammar = _named(name, ignore_marks)
    else:
        from lenet.reading.decoding.patterns import compile_pattern

        grammar = compile_pattern(pattern, labels)
    if ignore_marks:
        _add_ignored_marks(grammar, labels)
    return grammar
