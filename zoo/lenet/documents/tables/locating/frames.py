"""Finds a page's frames: the rectangles that crossing rules divide into cells.

A line is the fragments of one rule taken together, and a strip is the space between two neighbouring lines.
A wall is an upright line, and a floor a level one.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lenet.documents.geometry import Span, spans_overlap
from lenet.documents.ink import runs_of
from lenet.documents.tables.borders import CROSSED_STRIP, NARROWEST_CELL, SAME_RULE, UNBROKEN
from lenet.documents.tables.region import Region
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
    start, end = across
    near = rules[(rules.places > start - height / 2) & (rules.places < end + height / 2)]
    lines = near.grouped_into_lines(*along, SAME_RULE * height)
    shares = [line.drawn(*along) for line in lines]
    return [line for line, share in zip(lines, shares, strict=True) if share > SHORTEST_LINE * max(shares)]


def _crossed_spans(lines: list[Rules], crossing: list[Rules], height: float) -> list[Span]:
    """The runs of strips between `lines` that most of the `crossing` lines go through."""
    if len(lines) <= 1 or not crossing:
        return []
    places = [line.place for line in lines]
    # For each strip, how much of it the crossing lines are drawn through, on average.
    shares = np.array([np.mean([line.drawn(*strip) for line in crossing]) for strip in pairwise(places)])
    is_double_rule = np.diff(places) < NARROWEST_CELL * height
    is_inside = shares > CROSSED_STRIP * shares[~is_double_rule].max(initial=0)
    # Nothing need cross the inside of a double rule.
    is_inside[1:-1] |= is_double_rule[1:-1] & is_inside[:-2] & is_inside[2:]
    return [
        (places[first], places[last])
        for first, last in runs_of(is_inside)
        if not is_double_rule[first:last].all()
    ]


# As a share of the crossing lines. If only fewer stop short of a place, the frame reaches that far.
STOPPING_SHORT = 0.4


def _end_past_merged_cells(end: float, direction: int, lines: list[Rules], crossing: list[Rules]) -> float:
    """Moves a frame's end outwards, line by line, as long as its two outer `crossing` lines go on.

    Merged cells have no inner rules. `direction` is -1 at the frame's low end, and 1 at its high one.
    """
    beyond = [line.place for line in lines if direction * (line.place - end) > 0]
    for place in sorted(beyond, reverse=direction < 0):
        stretch = sorted((end, place))
        if min(crossing[0].drawn(*stretch), crossing[-1].drawn(*stretch)) < UNBROKEN:
            break
        end = place
    return end


def _end_past_an_open_cell(end: float, direction: int, crossing: list[Rules]) -> float:
    """Moves a frame's end to where most `crossing` lines stop, since no line may close its last cell."""
    reaches = [max(direction * line.starts.min(), direction * line.ends.max()) for line in crossing]
    open_end = direction * float(np.quantile(reaches, STOPPING_SHORT, method="lower"))
    if direction * (open_end - end) <= 0:
        return end
    stretch = sorted((end, open_end))
    usually_drawn = np.median([line.drawn(*stretch) for line in crossing])
    return open_end if usually_drawn > UNBROKEN else end


def _extended(span: Span, lines: list[Rules], crossing: list[Rules]) -> Span:
    """A frame's span with the merged and the open cells at both of its ends."""
    start, end = span
    start = _end_past_merged_cells(start, -1, lines, crossing)
    end = _end_past_merged_cells(end, 1, lines, crossing)
    return _end_past_an_open_cell(start, -1, crossing), _end_past_an_open_cell(end, 1, crossing)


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
                if spans_overlap(xs, rough_xs) and _has_several_cells(own_floors, own_walls):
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
