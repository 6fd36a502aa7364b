"""Between a field's keys and what a person types for them. Numbers are taken as people write them."""

import math
import re
from collections.abc import Mapping
from typing import Any

import msgspec

from lenet.errors import UsageError

NUMBER = re.compile(r"[-+]?([0-9]+|[0-9]*[.,][0-9]+)")
THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
WITH_DECIMALS = re.compile(r"[-+]?[0-9]*[.,][0-9]+")


class Controls(msgspec.Struct):
    """The text in each of a field's controls, and its ticks. All but the range are named as their keys."""

    grammar: str = ""
    pattern: str = ""
    low: str = ""
    high: str = ""
    decimals: str = ""
    one_of: str = ""
    check_digit: str = ""
    ignore_marks: bool = False
    ignore_words: bool = False


def controls_of(keys: Mapping[str, Any]) -> Controls:
    low, high = ("" if math.isinf(end) else str(end) for end in keys.get("range", (-math.inf, math.inf)))
    one_of = keys.get("one_of", "")
    return Controls(
        grammar=keys.get("grammar", ""),
        pattern=keys.get("pattern", ""),
        low=low,
        high=high,
        decimals=str(keys.get("decimals", "")),
        one_of=one_of if isinstance(one_of, str) else " ".join(map(str, one_of)),
        check_digit=keys.get("check_digit", ""),
        ignore_marks=keys.get("ignore_marks", False),
        ignore_words=keys.get("ignore_words", False),
    )


def _with_a_point(text: str, control: str) -> str:
    """The number with a point for its decimal mark, unless that mark may as well part thousands."""
    if THOUSANDS_OR_DECIMALS.fullmatch(text):
        whole = re.sub("[.,]", "", text)
        raise UsageError(f"{control}: {text} can be read in two ways; write {whole}, or {text}0 for decimals")
    return text.replace(",", ".")


def _number(typed: str, control: str) -> float:
    text = typed.strip().replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
    if not NUMBER.fullmatch(text):
        raise UsageError(f"{control}: '{typed}' is no number; write it like 1200, 7.5 or 7,5")
    text = _with_a_point(text, control)
    return float(text) if "." in text else int(text)


def _range(typed: Controls, old: Mapping[str, Any]) -> list[float] | None:
    """The key `range` for the controls Lowest and Highest, or None if both are empty.

    An end that was not typed anew keeps its `old` value. With only a highest value the range starts at 0,
    or has no lower end if that value is negative.
    """
    if not typed.low.strip() and not typed.high.strip():
        return None
    shown = controls_of(old)
    low, high = old.get("range", (0, math.inf))
    if typed.high != shown.high:
        high = _number(typed.high, "Highest") if typed.high.strip() else math.inf
    if typed.low != shown.low:
        low = _number(typed.low, "Lowest") if typed.low.strip() else 0
    if low > high and typed.low.strip():
        raise UsageError(f"the lowest value, {typed.low}, is above the highest, {typed.high}")
    if low > high:  # The highest is negative, and the 0 was only our default.
        low = -math.inf
    return [low, high]


def _decimals(typed: str) -> int | None:
    text = typed.strip()
    if not re.fullmatch("[0-9]*", text):
        raise UsageError(f"Decimals: '{typed}' is no count of digits; write it like 2")
    return int(text) if text else None


def _listed_numbers(text: str) -> list[str]:
    """Splits a typed list at spaces, at semicolons, and at each comma that cannot be a decimal one.

    A list such as `5,10`, which may be one number or two, is refused.
    """
    words = [word.strip(",") for word in re.split(r"[\s;]+", text)]
    if len(words) == 1 and re.fullmatch("[0-9]+,[0-9]+", text):
        raise UsageError(
            f"One of: {text} may be one number or two; "
            f"write {text.replace(',', '.')}, or {text.replace(',', ' ')}"
        )
    numbers = []
    for word in words:
        if WITH_DECIMALS.fullmatch(word):
            numbers.append(_with_a_point(word, "One of"))
        else:
            numbers += filter(None, word.split(","))
    return numbers


def _one_of(typed: str) -> str | list[str] | None:
    """A file's name, or else the numbers. They stay text, which keeps their leading zeros."""
    text = typed.strip()
    if any(map(str.isalpha, text)):
        return text
    return _listed_numbers(text) or None


def _lists_decimals(one_of: object) -> bool:
    return isinstance(one_of, list) and any(map(WITH_DECIMALS.fullmatch, one_of))


def changed_keys(typed: Controls, old: Mapping[str, Any]) -> dict[str, Any]:
    """The keys whose controls differ from what the `old` keys show. None takes a key away."""
    shown = controls_of(old)
    changed: dict[str, Any] = {}
    for key in ("grammar", "pattern", "check_digit"):
        if getattr(typed, key) != getattr(shown, key):
            changed[key] = getattr(typed, key).strip() or None
    for key in ("ignore_marks", "ignore_words"):
        if getattr(typed, key) != getattr(shown, key):
            changed[key] = getattr(typed, key) or None
    if (typed.low, typed.high) != (shown.low, shown.high):
        changed["range"] = _range(typed, old)
    if typed.decimals != shown.decimals:
        changed["decimals"] = _decimals(typed.decimals)
    if typed.one_of != shown.one_of:
        changed["one_of"] = _one_of(typed.one_of)
    # Without a grammar a field holds digits alone, and could not hold these.
    if _lists_decimals(changed.get("one_of")) and not typed.grammar and not typed.pattern.strip():
        changed["grammar"] = "decimal"
    return changed
