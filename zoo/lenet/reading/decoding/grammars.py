"""What a line may say. A grammar is a transducer from what is written to the answer.

A state's name says what has been read so far.
"""

from collections.abc import Collection, Hashable, Iterable
from itertools import pairwise
from string import digits as DIGITS
from typing import NamedTuple

from lenet.errors import UsageError
from lenet.reading.decoding.notation import EITHER, LIKELIER, UNKNOWN, UNSTATED, UNSURE_BRACKETS, Notation
from lenet.reading.decoding.notation import UNSURE_DASH as UNSURE_DASH
from lenet.reading.decoding.notation import UNSURE_POINT as UNSURE_POINT
from lenet.reading.decoding.transducer import NULL, Transducer
from lenet.reading.symbols import COMPARISONS, CURRENCIES, SPACE, SYMBOLS

GRAMMARS = ("digits", "zip", "amount", "decimal")
# These marks never change a value, so a grammar drops them. `*`, `#` and `=` guard a cheque's amount.
SIGNS = "*#=" + CURRENCIES
UNITS = "%°"
# For each decimal mark: what a point and a comma become in 1.250 and 1,250, where nothing else tells.
BEFORE_THREE_DIGITS = {
    None: {".": ".", ",": UNSURE_POINT},
    "point": {".": ".", ",": NULL},
    "comma": {".": NULL, ",": "."},
    EITHER: {".": ".", ",": "."},
    UNKNOWN: {".": UNSURE_POINT, ",": UNSURE_POINT},
}
OPENING_BRACKET = {"minus": "-", "ignore": NULL, UNKNOWN: UNSURE_BRACKETS}  # what it becomes


START = "start"
ZIP_DIGITS, ZIP_EXTENSION_DIGITS = 5, 4


class _Group(NamedTuple):
    """The states within a group of thousands."""

    after_separator: Hashable
    one_digit: Hashable
    two_digits: Hashable
    three_digits: Hashable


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
) -> _Group:
    """Let a separator and three digits follow these states. `name` tells this group's states from others'."""
    group = _Group(*((name, separator, seen) for seen in _Group._fields))
    for state in after:
        grammar.add(state, separator, group.after_separator, output)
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


def _thousands_mark(decimal_mark: str | None) -> str:
    """The point or comma that surely parts thousands. Empty if neither does."""
    return "".join(mark for mark, output in BEFORE_THREE_DIGITS[decimal_mark].items() if output == NULL)


def _decimal_marks_beside(separator: str) -> str:
    """The marks that may be the decimal point of a number whose thousands this one parts."""
    return ".,".replace(separator, "")


def _digits(decimal_mark: str | None) -> Transducer:
    """A whole number. It may have thousands separators only where the decimal mark is known."""
    grammar = Transducer(START, finals={"digits"})
    separator = _thousands_mark(decimal_mark)
    if separator:
        short, ungrouped = _add_whole_part(grammar, START)
        group = _add_group(grammar, short, separator, START)
        grammar.add(group.three_digits, separator, group.after_separator, NULL)
        grammar.finals = {*short, ungrouped, group.three_digits}
    else:
        _add_digits(grammar, [START, "digits", "digits"])
    return grammar


def _zip() -> Transducer:
    """Five digits, or ZIP+4."""
    code = [START, *((count, "digits") for count in range(1, ZIP_DIGITS + 1))]
    extension = [(count, "digits after dash") for count in range(ZIP_EXTENSION_DIGITS + 1)]
    grammar = Transducer(START, finals={code[-1], extension[-1]})
    _add_digits(grammar, code)
    grammar.add(code[-1], "-", extension[0])
    _add_digits(grammar, extension)
    return grammar


def _add_amount(
    grammar: Transducer, start: Hashable, decimal_mark: str | None
) -> tuple[list[Hashable], list[Hashable]]:
    """Add a sum of money. Returns the states in which it is complete: those without cents, and those with.

    Three digits after a point or comma make it a separator, and one or two the decimal point.
    """
    # The states carry `start` in their names, as one grammar may hold several amounts.
    after_point = start, "after point"
    fractions: list[Hashable] = [(start, "one decimal"), (start, "two decimals")]
    _add_digits(grammar, [after_point, *fractions])

    short, ungrouped = _add_whole_part(grammar, start)
    wholes = [*short, ungrouped]
    for state in wholes:
        grammar.add(state, ".,", after_point, ".")

    thousands_marks = _thousands_mark(decimal_mark) or ".,"
    for separator in (*thousands_marks, "'", SPACE):
        group = _add_group(grammar, short, separator, start)
        grammar.add(group.three_digits, separator, group.after_separator, NULL)
        grammar.add(group.three_digits, _decimal_marks_beside(separator), after_point, ".")
        if separator == ",":  # Lakhs and crores: 12,34,567.
            grammar.add(group.two_digits, separator, group.after_separator, NULL)
        wholes.append(group.three_digits)
    return wholes, fractions


def _amount(decimal_mark: str | None) -> Transducer:
    grammar = Transducer(START)
    wholes, fractions = _add_amount(grammar, START, decimal_mark)
    grammar.finals.update(wholes, fractions)
    _add_marks_around(grammar, fractions)
    # A dash before the amount may be a minus, as in -500,-. It is a guard only if another follows the digits.
    grammar.add(START, "-", "after opening dash", NULL)
    grammar.add("after opening dash", SIGNS + "-", "after opening dash", NULL)
    wholes, fractions = _add_amount(grammar, "after opening dash", decimal_mark)
    for state in wholes + fractions:
        grammar.add(state, "-", "closed", NULL)
    return grammar


def _add_mark_after_few_digits(grammar: Transducer, short: list[Hashable], mark: str, meaning: str) -> None:
    """Add a point or comma after one to three digits. Before exactly three more, it becomes `meaning`."""
    if meaning == ".":
        for state in short:
            grammar.add(state, mark, "after point", ".")
        return
    # One way takes the mark as a point. It may end after any number of digits but three.
    decimals = _add_group(grammar, short, mark, "decimals", output=".")
    grammar.finals |= {decimals.one_digit, decimals.two_digits}
    grammar.add(decimals.three_digits, DIGITS, "fraction")
    for state in (decimals.one_digit, decimals.two_digits, decimals.three_digits):
        grammar.add(state, "Ee", "after e", "e")
    # The other way ends only after three.
    only_group = _add_group(grammar, short, mark, "only", output=meaning)
    grammar.finals.add(only_group.three_digits)


def _add_thousands(grammar: Transducer, short: list[Hashable], separator: str) -> tuple[Hashable, Hashable]:
    """Add groups of thousands. Returns the state after the first group, and that after any later one."""
    first = _add_group(grammar, short, separator, "first")
    later = _add_group(grammar, [first.three_digits], separator, "later")
    grammar.add(later.three_digits, separator, later.after_separator, NULL)
    if separator == ",":  # Lakhs and crores: 12,34,567.
        grammar.add(first.two_digits, separator, later.after_separator, NULL)
        grammar.add(later.two_digits, separator, later.after_separator, NULL)
    for state in (first.three_digits, later.three_digits):
        grammar.add(state, _decimal_marks_beside(separator), "after point", ".")
    return first.three_digits, later.three_digits


def _add_exponent(grammar: Transducer, short: list[Hashable]) -> None:
    """Add the E+03 of 1.79E+03. After a whole number it needs its sign, or a code such as 12E4 would fit."""
    grammar.add("fraction", "Ee", "after e", "e")
    for state in short:
        grammar.add(state, "Ee", "after e that needs a sign", "e")
    grammar.add("after e", "+-", "after exponent's sign")
    grammar.add("after e that needs a sign", "+-", "after exponent's sign")
    exponent: list[Hashable] = [(count, "digits in exponent") for count in (1, 2, 3)]
    _add_digits(grammar, ["after e", *exponent])
    grammar.add("after exponent's sign", DIGITS, exponent[0])
    grammar.finals.update(exponent)


def _decimal(decimal_mark: str | None, plain_separators: str) -> Transducer:
    """A measured value. One that can be read only one way, such as 12,5 or 1.234,50, needs no notation."""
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
    _add_exponent(grammar, short)

    for mark, meaning in BEFORE_THREE_DIGITS[decimal_mark].items():
        _add_mark_after_few_digits(grammar, short, mark, meaning)
        _, after_several_groups = _add_thousands(grammar, short, mark)
        if meaning != "." or mark == ",":  # Where a point is the decimal mark, 1.234.567 is a code.
            grammar.finals.add(after_several_groups)
    for separator in plain_separators:
        grammar.finals.update(_add_thousands(grammar, short, separator))

    grammar.finals.add("closed")
    for state in grammar.finals:  # No dash: after a value it may be a minus.
        grammar.add(state, SIGNS + UNITS + ".,", "closed", NULL)
    return grammar


def _add_brackets(grammar: Transducer, opening: str) -> None:
    """Let a number without a sign of its own stand in brackets. The first one becomes `opening`."""
    # Within brackets stands a copy of the whole grammar.
    for label, moves_by_state in grammar.moves.items():
        for state, moves in list(moves_by_state.items()):
            is_second_sign = bool(opening) and state == grammar.start and label in "+-"
            if is_second_sign:
                continue
            for following, output in moves:
                grammar.add(("in brackets", state), [label], ("in brackets", following), output)
    grammar.add(grammar.start, "(", ("in brackets", grammar.start), opening)
    for state in grammar.finals:
        grammar.add(("in brackets", state), ")", "after brackets", NULL)
    grammar.add("after brackets", SIGNS + UNITS, "after brackets", NULL)
    grammar.finals.add("after brackets")


def _write_commas_as_points(grammar: Transducer) -> None:
    for own in grammar.moves.get(",", {}).values():
        own[:] = [(following, ".") for following, _ in own]


def _add_ignored_marks(grammar: Transducer, labels: Collection[str]) -> None:
    """Let marks stand anywhere, and drop them.

    Those that the grammar itself asks for stay. So do brackets and comparisons, which change a value.
    """
    kept = {*grammar.moves, *"()", *COMPARISONS}
    marks = [label for label in labels if not label.isalnum() and label not in kept]
    all_states = grammar.finals.union(*grammar.moves.values())
    for state in all_states:
        grammar.add(state, marks, state, NULL)


def _named(name: str | None, ignore_marks: bool, decimal_mark: str | None) -> Transducer:
    """The grammar of that name. If marks are to be ignored, it leaves out its own rules for them."""
    if name == "decimal":
        return _decimal(decimal_mark, plain_separators=SPACE if ignore_marks else SPACE + "'")
    if ignore_marks:
        return _zip() if name == "zip" else _digits(None)
    if name == "amount":
        return _amount(decimal_mark)
    grammar = _zip() if name == "zip" else _digits(decimal_mark)
    _add_marks_around(grammar)
    return grammar


def build_grammar(
    name: str | None,
    pattern: str | None,
    ignore_marks: bool,
    labels: Collection[str],
    notation: Notation = UNSTATED,
) -> Transducer:
    """Build one of `GRAMMARS`, or that of a pattern. `labels` are the characters that the reader knows."""
    labels = [label for label in labels if label not in SYMBOLS]
    if name is not None and pattern is not None:
        raise UsageError("give only one of a grammar and a pattern")
    if name not in (None, *GRAMMARS):
        raise UsageError(f"unknown grammar '{name}'; the grammars are {', '.join(GRAMMARS)}")
    if pattern is None:
        grammar = _named(name, ignore_marks, notation.decimal_mark)
    else:
        from lenet.reading.decoding.patterns import compile_pattern

        # A reader whose only letter is E knows it just as an exponent's, so [A-Z] is refused.
        letters = [label for label in labels if label.isalpha()]
        for_pattern = [label for label in labels if label != "E"] if letters == ["E"] else labels
        grammar = compile_pattern(pattern, for_pattern)
        if notation.decimal_mark == EITHER:
            _write_commas_as_points(grammar)
    if notation.brackets and pattern is None and name != "zip":
        _add_brackets(grammar, OPENING_BRACKET[notation.brackets])
    if ignore_marks:
        _add_ignored_marks(grammar, labels)
    return grammar
