"""Parses and applies the sums that a template states, such as `total = q1 + q2`.

A sum favours the readings of its cells that make it hold, and rejects a total that differs from its parts.
Below, `read` holds the cells as the reader saw them, and `weighed` holds them once the sums have had effect.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Generic, NamedTuple

from lenet.documents.beliefs import Beliefs
from lenet.documents.beliefs import Key as Key
from lenet.errors import UsageError
from lenet.reading.decoding.facts import Facts, value_of
from lenet.reading.decoding.interpreting import Interpretation
from lenet.reading.decoding.weighing import reweighed

PLAUSIBLE_ODDS = 2  # A sum counts as holding if it makes its total's answer at least so many times as likely.

Cells = Mapping[Key, Interpretation | None]  # None is an empty cell.


@dataclass(frozen=True)
class Sum(Generic[Key]):
    """A stated sum. Its cells are given by their keys: a field's name, or a row and a column."""

    total: Key
    parts: tuple[tuple[int, Key], ...]  # each is a sign, 1 or -1, and a cell
    wording: str  # the parts in words for a person, such as "q1 + q2"

    @property
    def terms(self) -> tuple[tuple[int, Key], ...]:
        """The parts and the negated total, which add up to 0 if the sum holds."""
        return (*self.parts, (-1, self.total))


class _Term(NamedTuple):
    sign: int
    name: str


def _sides_of(text: str, names: Collection[str]) -> list[list[_Term]]:
    """Splits an equation at each `=`, and parses each side into its terms.

    A name may hold any character, even a `-`, so the longest of the `names` that fits is taken.
    """
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    term = re.compile(rf"\s*(?P<equals>=?)\s*(?P<sign>[-+]?)\s*(?P<name>{any_name})\s*(?=[-+=]|$)")
    sides: list[list[_Term]] = [[]]
    at = 0
    while at < len(text):
        match = term.match(text, at)
        if not match or (match["equals"] and at == 0):
            unknown = re.split("[-+=]", text[at:].lstrip("+-= "))[0].strip()
            raise UsageError(f"sums: in '{text}', '{unknown}' is no name of this template")
        if match["equals"]:
            sides.append([])
        sign = -1 if match["sign"] == "-" else 1
        sides[-1].append(_Term(sign, match["name"]))
        at = match.end()
    return sides


def parse_sum(text: str, names: Collection[str]) -> Sum[str]:
    """Parses `total = a + b - c`. The total may stand on either side."""
    sides = sorted(_sides_of(text, names), key=len)
    shorter, *others = sides
    used = [term.name for side in sides for term in side]
    has_a_lone_total = len(others) == 1 and len(shorter) == 1 and shorter[0].sign > 0
    repeats_a_name = len(set(used)) < len(used)
    if not has_a_lone_total or repeats_a_name:
        raise UsageError(f"sums: '{text}' is not like 'total = a + b - c', with each name once")
    total, parts = shorter[0], others[0]
    wording = " ".join(f"{'+' if sign > 0 else '-'} {name}" for sign, name in parts)
    return Sum(total.name, tuple(parts), wording.removeprefix("+ "))


def _sum_of_parts(stated: Sum[Key], cells: Cells[Key]) -> Decimal | None:
    """What the parts' answers come to. None if one of them has no value."""
    result = Decimal(0)
    for sign, key in stated.parts:
        if found := cells[key]:
            value = value_of(found.answer or "")
            if value is None:
                return None
            result += sign * value
    return result


def _checked_against_parts(total: Interpretation, stated: Sum[Key], cells: Cells[Key]) -> Interpretation:
    """The total, marked as a misfit if it differs from what its parts in `cells` come to.

    The misfit is `sum-differs` if the total is more likely than not read correctly, and else `ambiguous`.
    """
    wanted = _sum_of_parts(stated, cells)
    value = value_of(total.answer or "")
    if total.misfit or wanted is None or value in (None, wanted):
        return total
    misfit = "sum-differs" if total.log_odds > 0 else "ambiguous"
    return replace(total, misfit=misfit, note=f"{stated.wording} comes to {wanted:f}")


def _was_overruled(read: Interpretation | None, weighed: Interpretation | None) -> bool:
    """Whether the sums changed a cell's answer to one with a smaller margin than it was read with."""
    return bool(read and weighed and read.answer != weighed.answer and read.margin > weighed.margin)


def _judged_total(
    total: Interpretation, stated: Sum[Key], holds: bool, read: Cells[Key], weighed: Cells[Key]
) -> Interpretation:
    """Decides whether a weighed total may be accepted, and returns it with a misfit if not.

    It may not if it differs from its parts, or if the sum `holds` only because the weighing changed the
    total's own answer or overruled a part.
    """
    if not holds:
        return _checked_against_parts(total, stated, weighed)
    as_read = read[stated.total]
    if as_read and as_read.answer != total.answer:
        # People miscount, so the parts never get a total accepted as anything but its own likeliest reading.
        checked = _checked_against_parts(as_read, stated, weighed)
        if checked.misfit == "sum-differs":
            return checked
        return replace(total, misfit=total.misfit or "ambiguous")
    if not total.misfit and any(_was_overruled(read[key], weighed[key]) for _, key in stated.parts):
        against_parts_as_read = _checked_against_parts(total, stated, read)
        if against_parts_as_read.misfit:
            return replace(against_parts_as_read, misfit="ambiguous")
    return total


def with_sums(
    read: Cells[Key], facts: Mapping[Key, Facts], sums: Sequence[Sum[Key]]
) -> dict[Key, Interpretation | None]:
    """Returns every cell with its readings weighed by its sums, and each total checked against its parts.

    An empty cell counts as 0 among the parts. A sum whose total is empty is ignored.
    """
    sums = [stated for stated in sums if read[stated.total]]
    beliefs = Beliefs(read, [stated.terms for stated in sums])
    weighed = dict(read)
    for key in beliefs.cells:
        if found := read[key]:
            weighed[key] = reweighed(found, partial(beliefs.odds, key), facts[key], is_evidence=True)
    for sum_index, stated in enumerate(sums):
        if total := weighed[stated.total]:
            support = beliefs.odds_from(sum_index, stated.total, total.answer or "")
            holds = support >= PLAUSIBLE_ODDS
            weighed[stated.total] = _judged_total(total, stated, holds, read, weighed)
    return weighed
