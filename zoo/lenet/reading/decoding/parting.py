"""Parts a line into its numbers, where the recogniser saw a wall, a wide gap, or a space beside a word."""

import math
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

import numpy as np

from lenet.models.record import GAP, RUBBISH
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.line import Numbers
from lenet.reading.spelling import is_word, is_writing
from lenet.reading.symbols import BREAK, SPACE

LEAST_CHANCE = 1e-30  # It stands for none, and keeps a logarithm finite.
LONGEST_CURRENCY_CODE = 3  # in letters, as USD has


class Run(NamedTuple):
    """Neighbouring stretches of a lattice that have the same best class."""

    name: str
    first: int
    last: int

    @property
    def is_separator(self) -> bool:
        return self.name in (SPACE, BREAK)


@dataclass
class Group:
    """Runs that belong together: a number with its marks, or a word."""

    runs: list[Run]
    has_sign_before_word: bool = False  # as in -USD 45.20, which is no word however short its number is

    @property
    def text(self) -> str:
        return "".join(run.name for run in self.runs)

    @property
    def stretches(self) -> slice:
        return slice(self.runs[0].first, self.runs[-1].last + 1)

    @property
    def writing(self) -> list[Run]:
        return [run for run in self.runs if is_writing(run.name)]

    @property
    def is_word(self) -> bool:
        return is_word(run.name for run in self.runs) and not self.has_sign_before_word

    @property
    def may_sign_the_next(self) -> bool:
        """Whether it is a word that opens with a minus, or with a bracket that it does not close."""
        marks = [run.name for run in takewhile(lambda run: not is_writing(run.name), self.runs)]
        return self.is_word and ("-" in marks or ("(" in marks and ")" not in self.text))

    @property
    def is_number(self) -> bool:
        return bool(self.writing) and not self.is_word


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


def _stand_apart(before: Group, after: Group, has_break: bool) -> bool:
    """Whether two groups with a separator between them stay two.

    A space parts only words. Bare marks stay with their neighbour, as a minus may stand well apart.
    """
    if before.is_word:
        return True
    if not before.writing:  # Before a long word, a dash is a bullet.
        return after.is_word and len(after.writing) > LONGEST_CURRENCY_CODE
    return after.is_word or (has_break and bool(after.writing))


def _groups_in(lattice: Lattice, classes: tuple[str, ...]) -> list[Group]:
    groups: list[Group] = []
    has_break = False
    for is_separator, runs in groupby(_likeliest_runs(lattice, classes), lambda run: run.is_separator):
        group = Group(list(runs))
        if is_separator:
            has_break = BREAK in group.text
        elif groups and groups[-1].may_sign_the_next and group.is_number:
            groups[-1] = Group(groups[-1].runs + group.runs, has_sign_before_word=True)
        elif not groups or _stand_apart(groups[-1], group, has_break):
            groups.append(group)
        else:
            groups[-1].runs += group.runs
    return groups


def has_a_word(lattice: Lattice, classes: tuple[str, ...]) -> bool:
    return any(group.is_word for group in _groups_in(lattice, classes))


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
        if group.is_word:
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
