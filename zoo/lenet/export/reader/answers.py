"""The grammar's answer for the best path, and that answer's probability.

The command searches for every likely answer. An accepted one is far likelier than all others together, so
the graph only follows the best path's. It sums the chances of all paths that give the same answer, which
is the forward pass of CTC, over a chain that also allows the marks which the grammar would drop.
"""

from typing import NamedTuple

import numpy as np

from lenet.export.reader.arithmetic import (
    TO_THE_END,
    counted_up_to,
    is_any,
    looked_up,
    running_total,
    total,
    transposed,
)
from lenet.export.reader.bimachine import Bimachine
from lenet.export.reader.characters import FRAMES, SLOTS, Number, neighbours
from lenet.models.graph_builder import Value
from lenet.models.record import GAP
from lenet.reading.decoding.grammars import settled
from lenet.reading.symbols import BREAK, SPACE, kind_of

LONGEST_ANSWER = 28  # in characters that it cannot do without


class Answer(NamedTuple):
    codes: Value  # int64 [SLOTS, 2]: the code points that each character says, and 0 for none
    fits: Value  # whether the grammar gives the best path an answer at all
    is_unsure: Value  # whether a mark has two meanings, as in 1,250
    is_too_long: Value
    changes_if_added: Value  # [SLOTS, classes]: whether that class after that slot gives another answer
    chain: Value  # [states, classes, states]: 1 where that class leads from one state to the other


def _states_after(columns: Value, table: "np.typing.NDArray[np.int64]", way: int) -> Value:
    """An automaton's state after each slot, as it reads to the right (1) or to the left (-1).

    Each slot begins with the map from state to state of its own character. Each round joins that to the map
    of as many slots before it, so six rounds stand for a loop over them all.
    """
    maps = looked_up(columns.builder.table(table), columns.reshape(SLOTS))
    for doublings in range((SLOTS - 1).bit_length()):
        maps = maps.op("GatherElements", neighbours(maps, -way * 2**doublings), axis=1)
    return maps.op("Gather", [0], axis=1)


def _chain(is_needed: Value, stand_ins: Value, fillers: Value, same_kind: Value) -> Value:
    """A deterministic automaton for the paths that give the answer, so that no path counts twice.

    State 2n - 1 is in the nth character that the answer needs, and state 2n is after it. The last three
    arguments are [SLOTS, classes]: what may stand in a slot's place, what may be added after it, and what
    continues its run.
    """
    needed = transposed(is_needed.as_float())
    needed_so_far = running_total(needed, 1)
    states = counted_up_to(total(needed).clip(1, LONGEST_ANSWER) * 2 + 1, np.arange(2 * LONGEST_ANSWER + 1))
    sources = transposed(states)
    numbers = ((sources + 1) / 2).op("Floor")
    is_in_character = numbers * 2 - sources
    own_slots = needed_so_far.op("Equal", numbers).as_float()  # [states, SLOTS]
    own_character = own_slots * needed * is_in_character
    next_character = needed_so_far.op("Equal", numbers + 1).as_float() * needed

    # Each is [states, classes]. The first that applies to a class decides where it leads.
    runs_on = own_character @ same_kind
    begins_next = (next_character @ stand_ins - runs_on).relu()
    stays = ((own_character @ stand_ins).op("Max", runs_on) - begins_next).relu()
    fills = ((own_slots @ fillers).clip() - begins_next - stays).relu()

    def leading_to(targets: Value, classes: Value) -> Value:
        return classes.op("Unsqueeze", [2]) * states.op("Equal", targets).as_float().op("Unsqueeze", [1])

    return (
        leading_to(sources, stays) + leading_to(numbers * 2, fills) + leading_to(numbers * 2 + 1, begins_next)
    )


def _codes_of(outputs: list[str]) -> "np.typing.NDArray[np.int64]":
    texts = [settled(output) for output in outputs]
    longest = max(map(len, texts))
    return np.array([[ord(letter) for letter in text.ljust(longest, "\0")] for text in texts], np.int64)


def answer_for(number: Number, grammar: Bimachine) -> Answer:
    characters = number.characters.guessed(number.chances)
    characters = characters.without(characters.are_among(SPACE, BREAK) & ~number.is_inside)
    classes, columns, builder = characters.classes, characters.columns, characters.columns.builder
    lefts = _states_after(columns, grammar.from_left, 1)
    rights = neighbours(_states_after(columns, grammar.from_right, -1), 1)
    contexts, all_outcomes = builder.table(grammar.contexts.ravel()), builder.constant(grammar.outcomes)
    row_starts = lefts * [grammar.contexts.shape[1]]
    around = looked_up(contexts, neighbours(row_starts, -1) + rights).reshape(SLOTS)  # each slot
    after = looked_up(contexts, row_starts + rights).reshape(SLOTS)  # between it and the next

    outcomes, gap = looked_up(all_outcomes, around), [classes.index(GAP)]
    own_outcome = outcomes.op("GatherElements", columns, axis=1)
    stand_ins = outcomes.op("Equal", own_outcome)
    is_needed = ~stand_ins.op("Gather", gap, axis=1)
    outcomes = looked_up(all_outcomes, after)
    is_harmless = outcomes.op("Equal", outcomes.op("Gather", gap, axis=1))
    fillers = is_harmless | (stand_ins & ~is_needed)
    fillers = fillers.as_float() + (~number.is_inside).as_float() * np.isin(classes, (SPACE, BREAK))
    kinds = np.array([kind_of(name) for name in classes])
    same_kind = looked_up(kinds[:, None] == kinds, columns.reshape(SLOTS))

    says = looked_up(builder.table(grammar.says), around).op("GatherElements", columns, axis=1).reshape(SLOTS)
    codes = looked_up(builder.table(_codes_of(grammar.outputs)), says)
    has_two_meanings = np.array([[settled(output) != output] for output in grammar.outputs])
    return Answer(
        codes=codes,
        fits=total(codes.as_float()) > 0,
        is_unsure=total(looked_up(has_two_meanings, says)) > 0,
        is_too_long=is_any(running_total(is_needed.as_float(), 0) > LONGEST_ANSWER),
        changes_if_added=(outcomes > 0) & ~is_harmless,
        chain=_chain(is_needed, stand_ins.as_float(), fillers, same_kind),
    )


def chance_of(answer: Answer, chances: Value) -> Value:
    """The probability of the answer, under the network's chances [FRAMES, classes].

    Each frame has a matrix of the chances to pass from state to state. Multiplying neighbours, round after
    round, gives the product of them all without a loop.
    """
    steps = (chances @ answer.chain).op("Transpose", perm=[1, 0, 2])
    for _ in range(FRAMES.bit_length() - 1):
        earlier, later = (steps.op("Slice", [first], [TO_THE_END], [0], [2]) for first in (0, 1))
        steps = earlier @ later
    from_start = steps.op("Squeeze", [0]).part(0, 0, 1)
    in_or_after_last_character = from_start.part(1, -2, TO_THE_END)
    return answer.fits.where(total(in_or_after_last_character), 0.0)
