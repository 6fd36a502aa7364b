"""A number's grammar and its known facts, as flags, arguments and a template's keys give them."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from functools import partial
from pathlib import Path
from typing import Any, TypedDict

from lenet.errors import DataError, UsageError
from lenet.inference.user_tables import TableRow
from lenet.reading.decoding.facts import Facts, Range, Roster, check_named, value_of
from lenet.reading.decoding.grammars import build_grammar, settled
from lenet.reading.decoding.notation import UNSTATED, notation_in
from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.roster import load_roster, roster_of

MOST_DECIMALS = 15  # A spreadsheet keeps no more digits.
MOST_DIGITS = 100  # of a range's end, which messages spell out in full
MOST_REPEATED = 100  # numbers of `one_of`. Every item repeats the keys, so a longer list is left out of them.


class Expected(TypedDict, total=False):
    grammar: str | None
    pattern: str | None
    ignore_marks: bool
    range: Sequence[Any] | None
    decimals: int | None
    one_of: Any  # a path, or the numbers themselves
    check_digit: str | None
    ignore_words: bool
    decimal_mark: str | None
    brackets: str | None


def given_keys(expected: Expected) -> dict[str, Any]:
    """The keys that were given: those that are neither None nor False."""
    if unknown := expected.keys() - Expected.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument '{unknown.pop()}'")
    return {key: value for key, value in expected.items() if value is not None and value is not False}


def _checked_range(ends: Iterable[Any]) -> Range:
    """The range between two numbers, either of which may be infinite. Anything else is a UsageError."""
    try:
        low, high = (Decimal(str(end)) for end in ends)
        is_empty = low > high  # This also raises for NaN.
    except (TypeError, InvalidOperation, ValueError):
        raise UsageError("range: give two numbers") from None
    if isinstance(ends, str) or any(abs(end.adjusted()) >= MOST_DIGITS for end in (low, high)):
        raise UsageError("range: give two numbers")
    if is_empty:
        raise UsageError(f"range: it is empty, since {low} is above {high}")
    return Range(low, high)


def _checked_decimals(decimals: Any) -> int:
    if type(decimals) is not int or not 0 <= decimals <= MOST_DECIMALS:
        raise UsageError(f"decimals: give a whole number from 0 to {MOST_DECIMALS}")
    return decimals


def _path_or_numbers(one_of: Any, home: Path) -> str | list[str]:
    if isinstance(one_of, str | os.PathLike):
        return os.fspath(home / one_of)
    if not isinstance(one_of, Iterable):
        raise UsageError("one_of: give a file or a list of numbers")
    return list(map(str, one_of))


def _label_for(text: str, grammar: Transducer, decimals: int | None) -> str | None:
    """What a reader would call a roster's entry, with the closing zeros that a spreadsheet has dropped."""
    answer = answer_to(text, grammar)
    if answer is None:
        return None
    label = settled(answer)
    value = value_of(label)
    if decimals and value is not None and value == round(value, decimals):
        return f"{value:.{decimals}f}"
    return label


def _roster(given: str | list[str], grammar: Transducer, decimals: int | None) -> Roster:
    spell = partial(_label_for, grammar=grammar, decimals=decimals)
    try:
        if isinstance(given, str):
            return load_roster(Path(given), spell)
        return roster_of((TableRow(0, [number]) for number in given), spell)
    except DataError as error:
        raise UsageError(f"one_of: {error}") from error


def _needs_sign_or_point(ends: Range) -> bool:
    return ends.low < 0 or any(end != end.to_integral_value() for end in ends)


def _writes_a_point(grammar: Transducer) -> bool:
    """Whether a point or a comma ever reaches its answer."""
    for mark in ".,":
        for moves in grammar.moves.get(mark, {}).values():
            if any(output for _, output in moves):
                return True
    return False


def grammar_for(
    expected: Expected, labels: Collection[str], usual: str = "digits", home: Path = Path()
) -> Transducer:
    """The grammar that `expected` names or implies, with its facts. A roster's path starts at `home`."""
    keys = given_keys(expected)
    ends = _checked_range(keys["range"]) if "range" in keys else None
    decimals = _checked_decimals(keys["decimals"]) if "decimals" in keys else None
    notation = notation_in(keys)
    if "pattern" not in keys:
        has_decimal_range = ends is not None and _needs_sign_or_point(ends)
        is_decimal = notation != UNSTATED or decimals is not None or has_decimal_range
        keys.setdefault("grammar", "decimal" if is_decimal else usual)
    grammar_in = partial(
        build_grammar, keys.get("grammar"), keys.get("pattern"), "ignore_marks" in keys, labels
    )
    grammar = grammar_in(notation)
    if decimals and not _writes_a_point(grammar):
        raise UsageError("decimals: this grammar has no decimal point")
    if ends:
        keys["range"] = [f"{end:f}" for end in ends]
    if "check_digit" in keys:
        check_named(str(keys["check_digit"]))  # An unknown name fails here, and not amid the pages.
    roster = None
    if "one_of" in keys:
        keys["one_of"] = _path_or_numbers(keys["one_of"], home)
        # The notation is the pages'. A list's 1.125 has a decimal point, whatever they have.
        roster = _roster(keys["one_of"], grammar_in(UNSTATED), decimals)
        if isinstance(keys["one_of"], list) and len(keys["one_of"]) > MOST_REPEATED:
            del keys["one_of"]
    facts = Facts(ends, decimals, roster, keys.get("check_digit"), "ignore_words" in keys, keys)
    return replace(grammar, facts=facts)
