"""Belief propagation between sums and their cells.

Each cell has a probability for each value that it may hold. Each sum tells each of its cells how much
likelier each value is, given what the sum's other cells may hold.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from itertools import accumulate
from typing import Generic, TypeVar

from lenet.reading.decoding.facts import value_of
from lenet.reading.decoding.interpreting import Interpretation
from lenet.reading.decoding.weighing import chances_of

# How much likelier the readings are that make a sum hold. A miscount is often one digit off, just as a
# misreading is, so this is less than chance alone would suggest.
HOLDING_ODDS = 60
MOST_VALUES = 16  # that are kept of a partial sum. The others are too unlikely to matter.
MOST_ROUNDS = 3  # A belief passes one sum in each: from a row to a column, and on to another row.

Key = TypeVar("Key", bound=Hashable)  # a field's name, or a cell's row and column
Terms = Sequence[tuple[int, Key]]  # of a sum that should come to 0: each cell after its sign
Chances = dict[Decimal, float]  # for each value
ZERO: Chances = {Decimal(0): 1.0}


def _values_of(found: Interpretation | None) -> Chances:
    """The probability of each value that a cell may hold. An empty cell, None, is surely 0.

    They add up to less than 1 by the probability that the cell holds no number.
    """
    if found is None:
        return ZERO
    values: Chances = defaultdict(float)
    for reading, chance in chances_of(found).readings.items():
        if (value := value_of(reading)) is not None:
            values[value] += chance
    return values


def _added(first: Chances, second: Chances) -> Chances:
    """The likeliest values of the sum of two uncertain numbers."""
    sums: Chances = defaultdict(float)
    for first_value, first_chance in first.items():
        for second_value, second_chance in second.items():
            sums[first_value + second_value] += first_chance * second_chance
    likeliest_first = sorted(sums, key=sums.__getitem__, reverse=True)
    return {value: sums[value] for value in likeliest_first[:MOST_VALUES]}


def _chance_of_adding_up(first: Chances, second: Chances, wanted: Decimal) -> float:
    """The probability that two uncertain numbers add up to `wanted`."""
    return sum(chance * second.get(wanted - value, 0) for value, chance in first.items())


class Beliefs(Generic[Key]):
    """What the sums make of the readings of their cells. Making one runs the propagation."""

    def __init__(self, read: Mapping[Key, Interpretation | None], sums: Sequence[Terms[Key]]) -> None:
        self._values = {key: _values_of(read[key]) for terms in sums for _, key in terms}
        # For each cell, and each of its sums by index, the odds that this gives each of the cell's values.
        self._messages: dict[Key, dict[int, Chances]] = {key: {} for key in self._values}
        for _ in range(min(len(sums), MOST_ROUNDS)):
            for sum_index, terms in enumerate(sums):
                self._send_messages(sum_index, terms)

    @property
    def cells(self) -> list[Key]:
        """Those that are in any sum."""
        return list(self._values)

    def odds_from(self, sum_index: int, key: Key, reading: str) -> float:
        """How much likelier one sum makes a cell's reading."""
        value = value_of(reading)
        return 1 if value is None else self._messages[key][sum_index].get(value, 1)

    def odds(self, key: Key, reading: str) -> float:
        """How much likelier all its sums together make a cell's reading."""
        return math.prod(self.odds_from(sum_index, key, reading) for sum_index in self._messages[key])

    def _term_as_others_see_it(self, sign: int, key: Key, own_index: int) -> Chances:
        """A cell's signed values, weighed by all its sums but one, which must not hear its own echo."""
        messages = [odds for index, odds in self._messages[key].items() if index != own_index]
        weights = {
            sign * value: chance * math.prod(odds[value] for odds in messages)
            for value, chance in self._values[key].items()
        }
        chance_of_no_number = 1 - sum(self._values[key].values())
        whole = sum(weights.values()) + chance_of_no_number
        return {value: weight / whole for value, weight in weights.items()}

    def _send_messages(self, sum_index: int, terms: Terms[Key]) -> None:
        """Tells each cell of one sum how much likelier each of its values is, given the sum's other cells."""
        values = [self._term_as_others_see_it(sign, key, sum_index) for sign, key in terms]
        # For each term, the sum of those before it and the sum of those after it.
        befores = accumulate(values[:-1], _added, initial=ZERO)
        afters = reversed(list(accumulate(reversed(values[1:]), _added, initial=ZERO)))
        for (sign, key), before, after in zip(terms, befores, afters, strict=True):
            self._messages[key][sum_index] = {
                value: 1 + (HOLDING_ODDS - 1) * _chance_of_adding_up(before, after, -sign * value)
                for value in self._values[key]
            }
