"""Finds a page's frames: the rectangles that crossing rules divide into cells.

A line is the fragments of one rule taken together, and a strip is the space between two neighbouring lines.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lenet.documents.ink import runs_of
from lenet.documents.tables.borders import NARROWEST_CELL, SAME_RULE, UNBROKEN
from lenet.documents.tables.region import Region, Span
from lenet.documents.writing.rules import Rules, groups_of

# In heights of the writing. A number that is written over a rule hides about so much of it.
WIDEST_BREAK = 1.5


def _collinear_pairs(rules: Rules, height: float) -> NDArray[np.intp]:
    """The indices of each two rules of which one continues the other after a short break."""
    breaks = abs(rules.starts - rules.ends[:, None])
    offsets = abs(rules.at(rules.starts) - rules.at(rules.ends)[:, None])
    return np.argwhere((breaks < WIDEST_BREAK * height) & (offsets < SAME_RULE * height))


# Against the longest line that runs the same way. A shorter one is a stroke of writing or an underline.
SHORTEST_LINE = 0.2


def _lines(rules: Rules, along: Span, across: Span, height: float) -> list[Rules]:
    """The long lines, in order, that run along one stretch and lie within the other."""
    near = rules[(rules.places > across[0] - height / 2) & (rules.places < across[1] + height / 2)]
    lines = near.in_lines(*along, SAME_RULE * height)
    shares = [line.drawn(*along) for line in lines]
    return [line for line, share in zip(lines, shares, strict=True) if share > SHORTEST_LINE * max(shares)]


# Against the strip that most rules cross. A strip that fewer cross is a margin, or lies between two tables.
CROSSED_STRIP = 0.45


def _crossed_spans(lines: list[Rules], crossing: list[Rules], height: float) -> list[Span]:
    """The runs of strips between `lines` that most of the `crossing` lines go through."""
    if len(lines) <= 1 or not crossing:
        return []
    places = [line.place for line in lines]
    crossed = np.array([np.mean([line.drawn(*strip) for line in crossing]) for strip in pairwise(places)])
    is_double_rule = np.diff(places) < NARROWEST_CELL * height
    is_inside = crossed > CROSSED_STRIP * crossed[~is_double_rule].max(initial=0)
    # Nothing need cross the inside of a double rule.
    is_inside[1:-1] |= is_double_rule[1:-1] & is_inside[:-2] & is_inside[2:]
    return [
        (places[first], places[last])
        for first, last in runs_of(is_inside)
        if not is_double_rule[first:last].all()
    ]


# As a share of the crossing lines. If only fewer stop short of a place, the frame reaches that far.
STOPPING_SHORT = 0.4


def _farthest_end(end: float, direction: int, lines: list[Rules], crossing: list[Rules]) -> float:
    """How far a frame goes on past `end`. `direction` is -1 at its low end, and 1 at its high one."""
    # Merged cells have no inner rules, but the two outer ones go on.
    beyond = [line.place for line in lines if direction * (line.place - end) > 0]
    for place in sorted(beyond, reverse=direction < 0):
        stretch = sorted((end, place))
        if min(crossing[0].drawn(*stretch), crossing[-1].drawn(*stretch)) < UNBROKEN:
            break
        end = place

    # An open last cell has no line at its end, but most crossing lines go on.
    reaches = [max(direction * line.starts.min(), direction * line.ends.max()) for line in crossing]
    open_end = direction * float(np.quantile(reaches, STOPPING_SHORT, method="lower"))
    if direction * (open_end - end) <= 0:
        return end
    stretch = sorted((end, open_end))
    return open_end if np.median([line.drawn(*stretch) for line in crossing]) > UNBROKEN else end


def _extended(span: Span, lines: list[Rules], crossing: list[Rules]) -> Span:
    return _farthest_end(span[0], -1, lines, crossing), _farthest_end(span[1], 1, lines, crossing)


def _has_several_cells(floors: list[Rules], walls: list[Rules]) -> bool:
    rows, columns = len(floors) - 1, len(walls) - 1
    return min(rows, columns) > 0 and rows * columns > 1


def _frames_among(level: Rules, upright: Rules, height: float) -> Iterator[Region]:
    """The frames in one connected group of rules, which may include a box around a table, or its neighbour.

    The search narrows in turns: to the crossed columns, to the crossed rows in those, and to their columns.
    """
    all_xs = level.starts.min(), level.ends.max()
    all_ys = upright.starts.min(), upright.ends.max()
    all_walls = _lines(upright, all_ys, all_xs, height)
    all_floors = _lines(level, all_xs, all_ys, height)
    for rough_xs in _crossed_spans(all_walls, all_floors, height):
        floors = _lines(level, rough_xs, all_ys, height)
        for ys in _crossed_spans(floors, _lines(upright, all_ys, rough_xs, height), height):
            own_floors = _lines(level, rough_xs, ys, height)
            walls = _lines(upright, ys, all_xs, height)
            for xs in _crossed_spans(walls, own_floors, height):
                own_walls = _lines(upright, ys, xs, height)
                is_same_part = xs[0] < rough_xs[1] and rough_xs[0] < xs[1]
                if is_same_part and _has_several_cells(own_floors, own_walls):
                    left, right = _extended(xs, walls, own_floors)
                    top, bottom = _extended(ys, floors, own_walls)
                    yield Region(left, top, right, bottom, is_framed=True)


# In heights of the writing. A rule that is drawn by hand may stop so far short of the one that it meets.
NEARLY_MEETING = 0.7


def frames_of(level: Rules, upright: Rules, height: float) -> list[Region]:
    """The frames that a page's rules make. `height` is the usual height of its writing."""
    # One graph holds all rules. The level ones are numbered first.
    first_upright = len(level)
    crossings = np.argwhere(level.crossing(upright, NEARLY_MEETING * height)) + np.array([0, first_upright])
    continuations = _collinear_pairs(level, height), _collinear_pairs(upright, height) + first_upright
    links = np.concatenate([crossings, *continuations]).tolist()

    frames: list[Region] = []
    for group in map(np.array, groups_of(len(level) + len(upright), links)):
        own_level = level[group[group < first_upright]]
        own_upright = upright[group[group >= first_upright] - first_upright]
        if len(own_level) > 1 and len(own_upright) > 1:
            frames += _frames_among(own_level, own_upright, height)
    return frames
