"""Cuts a line's lattice into one for each number, where `reading.parting` parts its likeliest spelling."""

import math
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from lenet.models.record import GAP, RUBBISH
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.line import Numbers
from lenet.reading.parting import spans_in
from lenet.reading.spelling import is_writing, spelled
from lenet.reading.symbols import BREAK, SPACE

LEAST_CHANCE = 1e-30  # It stands for none, and keeps a logarithm finite.


class Run(NamedTuple):
    """Neighbouring stretches of a lattice that have the same best class."""

    name: str
    first: int
    last: int


class Group(NamedTuple):
    """The runs of one word, or of one number with its marks."""

    runs: list[Run]  # without any separators among them
    is_number: bool

    @property
    def text(self) -> str:
        return "".join(run.name for run in self.runs)

    @property
    def stretches(self) -> slice:
        return slice(self.runs[0].first, self.runs[-1].last + 1)

    @property
    def writing(self) -> list[Run]:
        return [run for run in self.runs if is_writing(run.name)]


class Part(NamedTuple):
    """One number of a line."""

    lattice: Lattice
    penalty: float  # -log of the chance that the number really ends where it was cut


def _likeliest_runs(lattice: Lattice, classes: tuple[str, ...]) -> list[Run]:
    """The runs of a sweep's best path, without its gaps."""
    runs, first = [], 0
    for best, alike in groupby(lattice.scores.argmax(1).tolist()):
        count = len(list(alike))
        if classes[best] != GAP:
            runs.append(Run(classes[best], first, first + count - 1))
        first += count
    return runs


def _groups_in(lattice: Lattice, classes: tuple[str, ...]) -> list[Group]:
    """The words and the numbers along a sweep's best path."""
    runs = _likeliest_runs(lattice, classes)
    groups = []
    for span in spans_in(spelled(run.name for run in runs)):
        own = [run for run in runs[span.start : span.end] if run.name not in (SPACE, BREAK)]
        groups.append(Group(own, span.is_number))
    return groups


def has_a_word(lattice: Lattice, classes: tuple[str, ...]) -> bool:
    return not all(group.is_number for group in _groups_in(lattice, classes))


def _pass_over(scores: Numbers, classes: tuple[str, ...], *names: str) -> None:
    """Gives the chances of these classes to the gap, in place."""
    gap = classes.index(GAP)
    for column in map(classes.index, names):
        scores[:, gap] = np.logaddexp(scores[:, gap], scores[:, column])
        scores[:, column] = math.log(LEAST_CHANCE)


def as_one(lattice: Lattice, classes: tuple[str, ...]) -> Lattice:
    """The line as one number, with every wall and space passed over."""
    scores = lattice.scores.copy()
    _pass_over(scores, classes, SPACE, BREAK)
    return replace(lattice, scores=scores)


def _fit_only_together(groups: list[Group], grammar: Transducer) -> bool:
    """Whether the grammar takes the groups joined but none alone, as a telephone number's pattern does."""
    if len(groups) == 1 or any(answer_to(group.text, grammar) for group in groups if group.is_number):
        return False
    return bool(answer_to("".join(group.text for group in groups), grammar))


def _penalty_for(scores: Numbers, classes: tuple[str, ...], *names: str) -> float:
    """-log of the chance that one of these classes stands somewhere along the scores."""
    chances = np.exp(scores[:, [classes.index(name) for name in names]]).sum(1)
    nowhere = (1 - chances).clip(0).prod()
    return -math.log(max(1 - nowhere, LEAST_CHANCE))


def _cut_between(
    before: Group, after: Group, lattice: Lattice, classes: tuple[str, ...]
) -> tuple[int, float]:
    """The stretch at which two groups part, and the penalty for the doubt that they do."""
    first = before.stretches.stop
    between = lattice.scores[first : after.stretches.start]
    separators = between[:, [classes.index(SPACE), classes.index(BREAK)]]
    penalty = _penalty_for(between, classes, SPACE, BREAK)
    for group in (before, after):
        if not group.is_number:
            penalty += _penalty_for(lattice.scores[group.stretches], classes, RUBBISH)
    return first + int(separators.max(1).argmax()), penalty


def _lattice_of(
    number: Group, stretches: slice, lattice: Lattice, classes: tuple[str, ...], grammar: Transducer
) -> Lattice:
    """The number's own stretches as a lattice, without the separators that cannot change its value."""
    scores = lattice.scores[stretches].copy()
    if SPACE not in grammar.moves:
        _pass_over(scores, classes, SPACE)
    # Only between two of its digits would a break change the number, or a space hide a point.
    end_of_first_digit = number.writing[0].last - stretches.start
    start_of_last_digit = number.writing[-1].first - stretches.start
    _pass_over(scores[:end_of_first_digit], classes, SPACE, BREAK)
    _pass_over(scores[start_of_last_digit:], classes, SPACE, BREAK)
    return replace(lattice, nodes=lattice.nodes[: len(scores)], spans=lattice.spans[stretches], scores=scores)


def numbers_in(lattice: Lattice, classes: tuple[str, ...], grammar: Transducer) -> list[Part]:
    """A part for each number along a sweep's lattice, and one for a line that has none.

    A word beside a number is left out. Where a break is only possible, it stays among the number's rivals.
    """
    groups = _groups_in(lattice, classes)
    if not any(group.is_number for group in groups) or _fit_only_together(groups, grammar):
        return [Part(as_one(lattice, classes), 0)]
    inner_cuts = [_cut_between(before, after, lattice, classes) for before, after in pairwise(groups)]
    cuts = [(0, 0.0), *inner_cuts, (len(lattice.scores), 0.0)]
    parts = []
    for group, ((start, left_penalty), (stop, right_penalty)) in zip(groups, pairwise(cuts), strict=True):
        if group.is_number:
            own = _lattice_of(group, slice(start, stop), lattice, classes, grammar)
            parts.append(Part(own, left_penalty + right_penalty))
    return parts
