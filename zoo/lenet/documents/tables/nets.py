"""The parts of a page that a net of rules divides into cells."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lenet.documents.ink import runs_of
from lenet.documents.writing.rules import Rules, groups_of

# Lengths are in the heights of the usual writing.
TOUCHING, WIDEST_BREAK, DOUBLE_RULE = 0.7, 1.5, 0.85  # between two rules that cross, within one, and of two
LEAST_LENGTH = 0.2  # of a line, against the longest that runs its way
CROSSED, CLOSED = 0.45, 0.8  # shares of the rules through the best strip; and of a rule at a strip's end

Span = tuple[float, float]


def _collinear(rules: Rules, height: float) -> NDArray[np.intp]:
    gaps = rules.starts - rules.ends[:, None]
    aside = abs(rules.at(rules.starts) - rules.at(rules.ends)[:, None])
    return np.argwhere((abs(gaps) < WIDEST_BREAK * height) & (aside < height / 3))


def _lines(rules: Rules, along: Span, across: Span, height: float) -> list[Rules]:
    near = rules[(rules.places > across[0] - height / 2) & (rules.places < across[1] + height / 2)]
    lines = near.in_lines(*along, 0.45 * height)
    drawn = [each.drawn(*along) for each in lines]
    return [line for line, share in zip(lines, drawn, strict=True) if share > LEAST_LENGTH * max(drawn)]


def _cores(borders: list[Rules], crossing: list[Rules], height: float) -> list[Span]:
    """Runs of the strips between `borders` that most `crossing` rules go through."""
    places = [each.place for each in borders]
    if len(places) < 2 or not crossing:
        return []
    shares = np.array([np.mean([each.drawn(*strip) for each in crossing]) for strip in pairwise(places)])
    is_double = np.diff(places) < DOUBLE_RULE * height
    is_inside = shares > CROSSED * shares[~is_double].max(initial=0)
    is_inside[1:-1] |= is_double[1:-1] & is_inside[:-2] & is_inside[2:]
    return [
        (places[first], places[last]) for first, last in runs_of(is_inside) if not is_double[first:last].all()
    ]


def _continued(core: Span, borders: list[Rules], crossing: list[Rules]) -> Span:
    """On through merged cells, for as long as the two outer rules go; or most rules, to an open end."""
    ends = []
    for way, end in zip((-1, 1), core, strict=True):
        for place in sorted(
            (each.place for each in borders if way * each.place > way * end), reverse=way < 0
        ):
            if min(each.drawn(*sorted((end, place))) for each in (crossing[0], crossing[-1])) < CLOSED:
                break
            end = place
        reaches = [max(way * each.starts.min(), way * each.ends.max()) for each in crossing]
        farthest = way * float(np.quantile(reaches, 0.4, method="lower"))
        is_open = (
            way * (farthest - end) > 0
            and np.median([each.drawn(*sorted((end, farthest))) for each in crossing]) > CLOSED
        )
        ends.append(farthest if is_open else end)
    return ends[0], ends[1]


def _tables_in(level: Rules, upright: Rules, height: float) -> Iterator[tuple[float, float, float, float]]:
    """A net may take in a frame around its table, or a neighbour."""
    wide, high = ((each.starts.min(), each.ends.max()) for each in (level, upright))
    for xs in _cores(_lines(upright, high, wide, height), _lines(level, wide, high, height), height):
        rules = _lines(level, xs, high, height)
        for ys in _cores(rules, _lines(upright, high, xs, height), height):
            across, walls = _lines(level, xs, ys, height), _lines(upright, ys, wide, height)
            for own in _cores(walls, across, height):
                down = _lines(upright, ys, own, height)
                if (
                    own[0] < xs[1]
                    and xs[0] < own[1]
                    and min(len(across), len(down)) >= 2 < max(len(across), len(down))
                ):
                    (left, right), (top, bottom) = _continued(own, walls, across), _continued(ys, rules, down)
                    yield left, top, right, bottom


def nets_of(level: Rules, upright: Rules, height: float) -> Iterator[tuple[float, float, float, float]]:
    links = (
        np.argwhere(level.crossing(upright, TOUCHING * height)) + np.array([0, len(level)]),
        _collinear(level, height),
        _collinear(upright, height) + len(level),
    )
    for group in map(np.array, groups_of(len(level) + len(upright), np.concatenate(links).tolist())):
        across, down = level[group[group < len(level)]], upright[group[group >= len(level)] - len(level)]
        if min(len(across), len(down)) >= 2:
            yield from _tables_in(across, down, height)
