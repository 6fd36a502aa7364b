"""Sums that a template states. They weigh their cells' readings together, and may find a total miscounted."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from itertools import accumulate
from typing import Generic, TypeVar

from lenet.errors import UsageError
from lenet.reading.decoding.facts import Facts, value_of
from lenet.reading.decoding.interpreting import Interpretation
from lenet.reading.decoding.weighing import chances_of, reweighed

# How much likelier the readings are that make a sum hold. A miscount is often one digit off, just as a
# misreading is, so this is less than chance alone would suggest.
HOLDING_ODDS = 60
PLAUSIBLE_ODDS = 2  # A sum that tells its total less than this more likely does not hold.
MOST_VALUES, ROUNDS = 16, 3  # of a partial sum; and of passing beliefs between sums that share cells

Key = TypeVar("Key", bound=Hashable)
Chances = dict[Decimal, float]


@dataclass(frozen=True)
class Sum(Generic[Key]):
    total: Key
    parts: tuple[tuple[int, Key], ...]  # each with its sign
    wording: str  # of the parts

    @property
    def terms(self) -> tuple[tuple[int, Key], ...]:
        """They add up to 0."""
        return (*self.parts, (-1, self.total))


def parse_sum(text: str, names: Collection[str]) -> Sum[str]:
    """Names may hold any character, so the longest one that fits is taken."""
    known = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    term, at = re.compile(rf"\s*([-+=]?)\s*({known})\s*(?=[-+=]|$)"), 0
    sides: list[list[tuple[int, str]]] = [[]]
    while at < len(text):
        if not (match := term.match(text, at)) or (match[1] == "=" and not at):
            rest = text[at:].lstrip("+-= ")
            unknown = re.split("[-+=]", rest)[0].strip()
            raise UsageError(f"sums: in '{text}', '{unknown}' is no name of this template")
        sides += [[]] * (match[1] == "=")
        sides[-1].append((-1 if match[1] == "-" else 1, match[2]))
        at = match.end()
    used = [name for side in sides for _, name in side]
    total, *parts = sorted(sides, key=len)
    if len(parts) != 1 or len(total) != 1 or total[0][0] < 0 or len(set(used)) < len(used):
        raise UsageError(f"sums: '{text}' is not like 'total = a + b - c', with each name once")
    wording = " ".join(f"{'+' if sign > 0 else '-'} {name}" for sign, name in parts[0])
    return Sum(total[0][1], tuple(parts[0]), wording.removeprefix("+ "))


def _added(first: Chances, second: Chances) -> Chances:
    sums: Chances = defaultdict(float)
    for one, its_chance in first.items():
        for other, chance in second.items():
            sums[one + other] += its_chance * chance
    return dict(sorted(sums.items(), key=lambda each: -each[1])[:MOST_VALUES])


class _Beliefs(Generic[Key]):
    """Each sum tells each of its cells how much likelier that makes each of its values."""

    def __init__(self, read: Mapping[Key, Interpretation | None]) -> None:
        self.values: dict[Key, Chances] = {}
        self.told: dict[Key, dict[int, Chances]] = defaultdict(dict)
        for key, found in read.items():
            self.values[key] = defaultdict(float, {} if found else {Decimal(0): 1.0})
            for said, chance in chances_of(found)[0].items() if found else ():
                if (value := value_of(said)) is not None:
                    self.values[key][value] += chance

    def odds(self, key: Key, value: Decimal | None, but: int = -1) -> float:
        odds = 1.0
        for teller, told in self.told[key].items():
            odds *= 1 if teller == but or value is None else told.get(value, 1)
        return odds

    def odds_of_reading(self, key: Key, reading: str) -> float:
        return self.odds(key, value_of(reading))

    def _signed(self, sign: int, key: Key, but: int) -> Chances:
        weights = {
            sign * value: each * self.odds(key, value, but) for value, each in self.values[key].items()
        }
        whole = sum(weights.values()) + 1 - sum(self.values[key].values())
        return {value: weight / whole for value, weight in weights.items()}

    def hear(self, number: int, stated: Sum[Key]) -> None:
        terms, nothing = [self._signed(*term, number) for term in stated.terms], {Decimal(0): 1.0}
        before = list(accumulate(terms, _added, initial=nothing))
        after = list(accumulate(terms[::-1], _added, initial=nothing))[::-1]
        for (sign, key), earlier, later in zip(stated.terms, before, after[1:], strict=False):
            self.told[key][number] = {
                value: 1
                + (HOLDING_ODDS - 1)
                * sum(each * later.get(-sign * value - part, 0) for part, each in earlier.items())
                for value in self.values[key]
            }


def _checked(
    total: Interpretation, stated: Sum[Key], read: Mapping[Key, Interpretation | None]
) -> Interpretation:
    """A part that has no reading at all leaves the sum unknown."""
    parts = [(sign, read[key]) for sign, key in stated.parts]
    values = [(sign, value_of(found.answer or "")) for sign, found in parts if found]
    known = [sign * value for sign, value in values if value is not None]
    if total.misfit or len(known) < len(values) or value_of(total.answer or "") in (None, sum(known)):
        return total
    misfit = "sum-differs" if total.log_odds > 0 else "ambiguous"
    return replace(total, misfit=misfit, note=f"{stated.wording} comes to {sum(known, Decimal(0)):f}")


def _leans_on_a_guess(
    stated: Sum[Key], read: Mapping[Key, Interpretation | None], weighed: Mapping[Key, Interpretation | None]
) -> bool:
    """Whether it holds only by a part that was clearly read as something else."""
    pairs = ((read[key], weighed[key]) for _, key in stated.parts)
    return any(old and new and old.answer != new.answer and old.margin > new.margin for old, new in pairs)


def with_sums(
    read: Mapping[Key, Interpretation | None], facts: Mapping[Key, Facts], sums: Sequence[Sum[Key]]
) -> dict[Key, Interpretation | None]:
    """None is an empty cell. It counts as 0 among the parts, and as a total it states nothing."""
    sums = [each for each in sums if read[each.total]]
    beliefs, weighed = _Beliefs(read), dict(read)
    for number, stated in [*enumerate(sums)] * min(len(sums), ROUNDS):
        beliefs.hear(number, stated)
    for key in list(beliefs.told):
        if found := read[key]:
            weighed[key] = reweighed(
                found, partial(beliefs.odds_of_reading, key), facts[key], is_evidence=True
            )
    for number, stated in enumerate(sums):
        total = weighed[stated.total]
        if total and beliefs.told[stated.total][number].get(value_of(total.answer or ""), 1) < PLAUSIBLE_ODDS:  # type: ignore[arg-type]
            weighed[stated.total] = _checked(total, stated, weighed)
        elif (
            total
            and not total.misfit
            and (unsure := _checked(total, stated, read)).misfit
            and _leans_on_a_guess(stated, read, weighed)
        ):
            weighed[stated.total] = replace(unsure, misfit="ambiguous")
    return weighed
