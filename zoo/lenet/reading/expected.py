"""A number's grammar and its known facts, as flags, arguments and a template's keys give them."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, TypedDict

from lenet.errors import DataError, UsageError
from lenet.inference.sheets import CsvRow
from lenet.reading.decoding.facts import Facts, Roster, check_named, value_of
from lenet.reading.decoding.grammars import build_grammar, settled
from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.roster import load_roster, roster_of

MOST_DECIMALS, MOST_DIGITS = 15, 100
MOST_REPEATED = 100  # Every item repeats the keys, so a longer list is left out of them.


class Expected(TypedDict, total=False):
    grammar: str | None
    pattern: str | None
    ignore_marks: bool
    range: Sequence[Any] | None
    decimals: int | None
    one_of: Any  # a path, or the numbers themselves
    check_digit: str | None
    ignore_words: bool


def given_keys(expected: Expected) -> dict[str, Any]:
    if unknown := expected.keys() - Expected.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument '{unknown.pop()}'")
    return {key: value for key, value in expected.items() if value is not None and value is not False}


def _range(ends: Iterable[Any]) -> tuple[Decimal, Decimal]:
    try:
        low, high = (Decimal(str(end)) for end in ends)
        if isinstance(ends, str) or not all(abs(end.adjusted()) < MOST_DIGITS for end in (low, high)):
            raise ValueError
        if low > high:
            raise UsageError(f"range: it is empty, since {low} is above {high}")
    except (TypeError, InvalidOperation, ValueError) as error:
        raise error if isinstance(error, UsageError) else UsageError("range: give two numbers") from None
    return low, high


def _roster(given: Any, grammar: Transducer, decimals: int | None) -> Roster:
    def spell(text: str) -> str | None:
        answer = answer_to(text, grammar)
        if not (answer and decimals and (value := value_of(settled(answer))) is not None):
            return answer and settled(answer)
        # A spreadsheet drops closing zeros.
        return f"{value:.{decimals}f}" if value == round(value, decimals) else settled(answer)

    try:
        if isinstance(given, str):
            return load_roster(Path(given), spell)
        return roster_of((CsvRow(0, [each]) for each in given), spell)
    except DataError as error:
        raise UsageError(f"one_of: {error}") from error


def _numbers(one_of: Any, home: Path) -> str | list[str]:
    if isinstance(one_of, str | os.PathLike):
        return os.fspath(home / one_of)
    if not isinstance(one_of, Iterable):
        raise UsageError("one_of: give a file or a list of numbers")
    return list(map(str, one_of))


def grammar_for(
    expected: Expected, labels: Collection[str], usual: str = "digits", home: Path = Path()
) -> Transducer:
    """With its facts. A roster's path starts at `home`."""
    keys = given_keys(expected)
    ends, decimals = _range(keys["range"]) if "range" in keys else None, keys.get("decimals")
    if decimals is not None and (type(decimals) is not int or not 0 <= decimals <= MOST_DECIMALS):
        raise UsageError(f"decimals: give a whole number from 0 to {MOST_DECIMALS}")
    if "pattern" not in keys:
        has_marks = ends and (ends[0] < 0 or any(end != end.to_integral_value() for end in ends))
        keys.setdefault("grammar", "decimal" if has_marks or decimals is not None else usual)
    grammar = build_grammar(keys.get("grammar"), keys.get("pattern"), "ignore_marks" in keys, labels)
    outputs = {said for mark in ".," for moves in grammar.moves.get(mark, {}).values() for _, said in moves}
    if decimals and not any(outputs):
        raise UsageError("decimals: this grammar has no decimal point")
    if ends:
        keys["range"] = [f"{end:f}" for end in ends]
    if "check_digit" in keys:
        check_named(str(keys["check_digit"]))
    if "one_of" in keys:
        keys["one_of"] = _numbers(keys["one_of"], home)
    roster = _roster(keys["one_of"], grammar, decimals) if "one_of" in keys else None
    if isinstance(keys.get("one_of"), list) and len(keys["one_of"]) > MOST_REPEATED:
        del keys["one_of"]
    facts = Facts(ends, decimals, roster, keys.get("check_digit"), "ignore_words" in keys, keys)
    return replace(grammar, facts=facts)
