"""The characters of the network's best path, and which of them are the crop's number.

The second is `reading.parting` as a graph, for a line with one number.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lenet.export.reader.arithmetic import (
    FAR,
    column_of,
    highest,
    is_any,
    looked_up,
    lowest,
    row_of,
    running_total,
    total,
    transposed,
)
from lenet.images.grey import TINY
from lenet.models.graph_builder import Value
from lenet.models.record import GAP, RUBBISH
from lenet.reading.recognising.sweep import STEP, WINDOW
from lenet.reading.spelling import is_figure, is_letter
from lenet.reading.symbols import BREAK, SPACE, SPOILT, kind_of

FRAMES = 128  # outputs of the network, for the widest strip; a power of two
SLOTS = 40  # for characters, with a gap in the first and the last
RUBBISH_HANDICAP = np.exp(-8)  # As in the command, a poor digit is a better guess, though never accepted.
FRAME_CENTRES = WINDOW / 2 + STEP * column_of(FRAMES)  # in the strip's columns


def chances_from(scores: Value, classes: tuple[str, ...]) -> Value:
    """From the network's [classes, T] to probabilities [FRAMES, classes]. Frames past its end are gaps."""
    chances = transposed(scores).op("Softmax", axis=1)
    gaps = np.tile(np.array(classes) == GAP, (FRAMES, 1))
    return scores.builder.node("Concat", chances, gaps, axis=0).op("Gather", list(range(FRAMES)))


def neighbours(slots: Value, distance: int) -> Value:
    """Each slot takes the row that lies this far to its right, or else the outermost."""
    return slots.op("Gather", (np.arange(SLOTS) + distance).clip(0, SLOTS - 1).tolist())


class Characters(NamedTuple):
    """A row for each slot. Those that no character needs hold the gap."""

    classes: tuple[str, ...]
    columns: Value  # each one's place among the classes
    centres: Value  # in the strip's columns
    frames: Value  # [SLOTS, FRAMES]: 1 along each one's run
    are_too_many: Value

    def are(self, test: Callable[[str], bool]) -> Value:
        """Whether each one's class passes the test."""
        return looked_up(np.array([test(name) for name in self.classes]), self.columns) > 0

    def are_among(self, *names: str) -> Value:
        return self.are(names.__contains__)

    def without(self, is_dropped: Value) -> "Characters":
        return self._replace(columns=is_dropped.where([self.classes.index(GAP)], self.columns))

    def guessed(self, chances: Value) -> "Characters":
        """With the next best class in place of rubbish, unless that is far less likely."""
        handicaps = np.where(np.isin(self.classes, (RUBBISH, SPOILT)), RUBBISH_HANDICAP, 1)
        next_best = (self.frames @ chances * handicaps).op("ArgMax", axis=1)
        return self._replace(columns=self.are_among(RUBBISH, SPOILT).where(next_best, self.columns))


def characters_in(chances: Value, classes: tuple[str, ...]) -> Characters:
    """As in CTC, each run of one kind of class is one character."""
    gap = classes.index(GAP)
    best = chances.op("ArgMax", axis=1).reshape(1, FRAMES)
    # The gap is kind 0, which is also what lies before the first frame.
    kinds = looked_up(
        np.array([(classes.index(kind_of(name)) + 1) * (name != GAP) for name in classes]), best
    )
    is_written = kinds > 0
    starts = (is_written & ~kinds.op("Equal", kinds.op("Pad", [0, 1, 0, 0]).part(1, 0, FRAMES))).as_float()
    numbers = np.where(np.isin(column_of(SLOTS), (0, SLOTS - 1)), -1, column_of(SLOTS))
    frames = (running_total(starts, 1).op("Equal", numbers) & is_written).as_float()
    columns = frames @ transposed(starts * (best.as_float() - gap)) + gap
    centres = frames @ FRAME_CENTRES / (frames.reduce("Sum", 1) + TINY)
    return Characters(classes, columns.as_index(), centres, frames, total(starts) > SLOTS - 2)


class Number(NamedTuple):
    """A line's one number, without the words beside it."""

    characters: Characters  # with the spaces and walls around it
    chances: Value  # [FRAMES, classes], with gaps in place of the words
    is_inside: Value  # for each slot, whether some of the number stands there or before, and some after it
    chance_of_ends: Value  # that it really ends where a word was cut off
    has_lost_a_sign: Value  # to a word before it, as in -USD 45.20
    is_one_of_several: Value


def _are_in_words(characters: Characters) -> Value:
    """Whether each slot lies between two separators that hold more letters than figures."""
    is_separator = characters.are_among(SPACE, BREAK)
    groups = running_total(is_separator.as_float(), 0)
    leads = np.array([is_letter(name) - is_figure(name) for name in characters.classes])
    group_leads = groups.op("Equal", transposed(groups)).as_float() @ looked_up(leads, characters.columns)
    return (group_leads > 0) & ~is_separator


def _chance_of_word(is_dropped: Value, is_cut: Value, log_missed: Value, is_letter: Value) -> Value:
    """The chance that a word has a letter and a separator, or 1 where there is no word."""
    letter, separator = (
        1 - total(flags.where(log_missed, 0.0)).op("Exp") for flags in (is_dropped & is_letter, is_cut)
    )
    return is_any(is_dropped).where(letter * separator, 1.0)


def number_among(characters: Characters, chances: Value) -> Number:
    """A reader that names no spaces never has a word beside a number."""
    is_in_word = _are_in_words(characters)
    own_writing = (characters.are(lambda name: is_letter(name) or is_figure(name)) & ~is_in_word).as_float()
    is_in_word = is_in_word & (total(own_writing) > 0)  # Words alone stay, and are rejected.
    has_begun = running_total(own_writing, 0) > 0
    still_to_come = running_total(own_writing, 0, reverse=True)
    is_inside = has_begun & (still_to_come > own_writing)

    # All is dropped up to the last word before the number, and from the first after it.
    is_before = running_total((is_in_word & ~has_begun).as_float(), 0, reverse=True) > 0
    is_after = running_total((is_in_word & (still_to_come < 1)).as_float(), 0) > 0
    is_left_cut = neighbours(is_before, -1) & ~is_before
    is_right_cut = neighbours(is_after, 1) & ~is_after
    left = highest(is_left_cut.where(characters.centres, 0.0))
    right = lowest(is_right_cut.where(characters.centres, FAR))
    is_kept = (left < FRAME_CENTRES) & (right > FRAME_CENTRES)
    gap = row_of(len(characters.classes)) == characters.classes.index(GAP)

    log_missed = characters.frames @ (1 + TINY - chances.reduce("Max", 1)).op("Log")
    letters = characters.are(is_letter)
    return Number(
        characters=characters.without(is_before | is_after),
        chances=is_kept.where(chances, gap),
        is_inside=is_inside,
        chance_of_ends=_chance_of_word(is_before, is_left_cut, log_missed, letters)
        * _chance_of_word(is_after, is_right_cut, log_missed, letters),
        has_lost_a_sign=is_any(is_before & characters.are_among("-", "(")),
        is_one_of_several=is_any(is_inside & (is_in_word | characters.are_among(BREAK))),
    )
