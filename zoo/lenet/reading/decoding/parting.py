"""Parts a line into its numbers, where the recogniser saw a wall, a wide gap, or a space beside a word."""

import math
from dataclasses import replace
from itertools import groupby, pairwise, product
from typing import NamedTuple

import numpy as np

from lenet.models.record import GAP, RUBBISH
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.line import Numbers
from lenet.reading.symbols import BREAK, SPACE, SPOILT

LEAST_CHANCE = 1e-30


class Run(NamedTuple):
    """Neighbouring stretches of a lattice that have the same best class."""

    name: str
    first: int
    last: int


def likeliest_runs(lattice: Lattice, classes: tuple[str, ...]) -> list[Run]:
    runs, first = [], 0
    for best, alike in groupby(lattice.scores.argmax(1).tolist()):
        count = len(list(alike))
        if classes[best] != GAP:
            runs.append(Run(classes[best], first, first + count - 1))
        first += count
    return runs


def _is_a_word(runs: list[Run]) -> bool:
    """Some of its letters may have passed for digits, as o, l and S do."""
    names = [run.name for run in runs]
    return 2 * names.count(RUBBISH) > names.count(RUBBISH) + sum(map(str.isdigit, names))


def _has_writing(runs: list[Run]) -> bool:
    return any(run.name.isalnum() or run.name == SPOILT for run in runs)


def _groups(runs: list[Run]) -> list[list[Run]]:
    """Bare marks stay with their neighbour: a minus may stand well apart. A space parts only words."""
    groups: list[list[Run]] = []
    between: set[str] = set()
    for is_between, alike in groupby(runs, lambda run: run.name in (SPACE, BREAK)):
        group = list(alike)
        if is_between:
            between = {run.name for run in group}
        elif groups and not (
            _is_a_word(groups[-1])
            or (
                _has_writing(groups[-1]) and (_is_a_word(group) or (BREAK in between and _has_writing(group)))
            )
        ):
            groups[-1] += group
        else:
            groups.append(group)
    return groups


def _penalty_for(lattice: Lattice, stretches: slice, columns: list[int]) -> float:
    """-log of the chance that one of these classes stands somewhere along the stretches."""
    nowhere = (1 - np.exp(lattice.scores[stretches][:, columns]).sum(1)).clip(0).prod()
    return -math.log(max(1 - nowhere, LEAST_CHANCE))


def has_a_word(lattice: Lattice, classes: tuple[str, ...]) -> bool:
    return any(map(_is_a_word, _groups(likeliest_runs(lattice, classes))))


def _pass_over(scores: Numbers, stretches: slice, column: int, gap: int) -> None:
    scores[stretches, gap] = np.logaddexp(scores[stretches, gap], scores[stretches, column])
    scores[stretches, column] = math.log(LEAST_CHANCE)


def _part(lattice: Lattice, first: int, end: int, passed_over: list[int], gap: int) -> Lattice:
    scores = lattice.scores[first:end].copy()
    for column in passed_over:
        _pass_over(scores, np.s_[:], column, gap)
    return replace(lattice, nodes=lattice.nodes[: len(scores)], spans=lattice.spans[first:end], scores=scores)


def as_one(lattice: Lattice, classes: tuple[str, ...]) -> Lattice:
    """With every wall and space passed over."""
    return _part(lattice, 0, len(lattice.scores), [*map(classes.index, (SPACE, BREAK))], classes.index(GAP))


def numbers_in(
    lattice: Lattice, classes: tuple[str, ...], grammar: Transducer
) -> list[tuple[Lattice, float]]:
    """The lattice of each number, and a penalty for the doubt that it really ends there.

    A word beside a number is left out. Where a break is only possible, it stays among the number's rivals.
    """
    space, wall, gap, rubbish = map(classes.index, (SPACE, BREAK, GAP, RUBBISH))
    runs, length = likeliest_runs(lattice, classes), len(lattice.scores)
    groups = _groups(runs)
    numbers = [group for group in groups if _has_writing(group) and not _is_a_word(group)]

    def fits(some: list[Run]) -> bool:
        return bool(answer_to("".join(run.name for run in some), grammar))

    # A pattern may ask for groups that stand apart, as a telephone number's do.
    is_one = (
        len(groups) > 1 and not any(map(fits, numbers)) and fits([run for each in groups for run in each])
    )
    if not numbers or is_one:
        return [(as_one(lattice, classes), 0)]

    betweens = [slice(before[-1].last + 1, after[0].first) for before, after in pairwise(groups)]
    ends = [
        0,
        *(each.start + int(lattice.scores[each][:, [space, wall]].max(1).argmax()) for each in betweens),
        length,
    ]
    parts = []
    for place, group in enumerate(groups):
        if group not in numbers:
            continue
        penalty = 0.0
        for side, neighbour in ((place - 1, place - 1), (place, place + 1)):
            if 0 <= neighbour < len(groups):
                penalty += _penalty_for(lattice, betweens[side], [space, wall])
                if _is_a_word(other := groups[neighbour]):
                    penalty += _penalty_for(lattice, slice(other[0].first, other[-1].last + 1), [rubbish])
        part = _part(lattice, ends[place], ends[place + 1], [] if SPACE in grammar.moves else [space], gap)
        # Only between two of its digits would a break change the number, or a space hide a point.
        writing = [run for run in group if _has_writing([run])]
        before, after = np.s_[: writing[0].last - ends[place]], np.s_[writing[-1].first - ends[place] :]
        for outside, column in product((before, after), (space, wall)):
            _pass_over(part.scores, outside, column, gap)
        parts.append((part, penalty))
    return parts
