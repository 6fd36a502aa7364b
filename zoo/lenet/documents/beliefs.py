"""Weighs the possible values of cells by the sums that they are in, with loopy belief propagation.

Each cell has a probability for each value that it may hold. Each sum sends each of its cells a *message*:
a factor for each of the cell's values, by which that value is likelier given the sum's other cells.
The factor runs from 1, if the sum cannot hold with that value, to HOLDING_ODDS, if it surely does.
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

# The factor by which readings that make a sum hold are likelier than others. A writer's miscount is often one
# digit off, just as a misreading is, so this is less than chance alone would suggest.
HOLDING_ODDS = 60
MOST_VALUES = 16  # that are kept of a partial sum. The others are too unlikely to matter.
MOST_ROUNDS = 3  # Evidence crosses one sum a round: from a row to a column, and on to another row.

Key = TypeVar("Key", bound=Hashable)  # a field's name, or a cell's row and column
Terms = Sequence[tuple[int, Key]]  # a sign, 1 or -1, and a cell. The terms add up to 0 if their sum holds.
Chances = dict[Decimal, float]  # the probability of each value
Message = dict[Decimal, float]  # the factor for each value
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
    """The distribution of the sum of two independent numbers, cut to its MOST_VALUES likeliest values."""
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
    """The messages from all sums to their cells. The constructor runs the propagation."""

    def __init__(self, read: Mapping[Key, Interpretation | None], sums: Sequence[Terms[Key]]) -> None:
        self._values = {key: _values_of(read[key]) for terms in sums for _, key in terms}
        # For each cell, the latest message from each of its sums, by that sum's index.
        self._messages: dict[Key, dict[int, Message]] = {key: {} for key in self._values}
        for _ in range(min(len(sums), MOST_ROUNDS)):
            for sum_index, terms in enumerate(sums):
                self._send_messages(sum_index, terms)

    @property
    def cells(self) -> list[Key]:
        """The keys of the cells that are in any sum."""
        return list(self._values)

    def odds_from(self, sum_index: int, key: Key, reading: str) -> float:
        """The factor by which one sum makes a cell's reading likelier."""
        value = value_of(reading)
        return 1 if value is None else self._messages[key][sum_index].get(value, 1)

    def odds(self, key: Key, reading: str) -> float:
        """The factor by which all of a cell's sums together make its reading likelier."""
        return math.prod(self.odds_from(sum_index, key, reading) for sum_index in self._messages[key])

    def _signed_chances(self, sign: int, key: Key, except_sum: int) -> Chances:
        """The distribution of a cell's value times `sign`, given the messages of all its sums but one.

        That one is the sum which asks. It would otherwise count its own evidence twice.
        """
        messages = [message for index, message in self._messages[key].items() if index != except_sum]
        weights = {
            sign * value: chance * math.prod(message[value] for message in messages)
            for value, chance in self._values[key].items()
        }
        chance_of_no_number = 1 - sum(self._values[key].values())
        total_weight = sum(weights.values()) + chance_of_no_number
        return {value: weight / total_weight for value, weight in weights.items()}

    def _send_messages(self, sum_index: int, terms: Terms[Key]) -> None:
        """Updates the message from one sum to each of its cells."""
        chances = [self._signed_chances(sign, key, except_sum=sum_index) for sign, key in terms]
        # For each term, the distributions of the sum of the terms before it, and of those after it.
        befores = accumulate(chances[:-1], _added, initial=ZERO)
        afters_from_the_end = list(accumulate(reversed(chances[1:]), _added, initial=ZERO))
        afters = reversed(afters_from_the_end)
        for (sign, key), before, after in zip(terms, befores, afters, strict=True):
            message: Message = {}
            for value in self._values[key]:
                chance_of_holding = _chance_of_adding_up(before, after, wanted=-sign * value)
                message[value] = 1 + (HOLDING_ODDS - 1) * chance_of_holding
            self._messages[key][sum_index] = message
