"""The borders between a table's rows or columns, and which of them its rules give.

The code serves both directions. `along` is the stretch along which a border runs, and `across` the stretch
over which the borders are spread: for columns, the table's ys and its xs.
"""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lenet.documents.geometry import Span
from lenet.documents.writing.rules import Rules
from lenet.images.page import Numbers

# In heights of the writing. The fragments of one rule wander by less than this, even in a photo.
SAME_RULE = 0.45
# In heights of the writing. No character fits between two rules that are closer, so they are a double rule.
NARROWEST_CELL = 0.85
# Against the usual row or column. A smaller strip is a margin, and a larger one may be two cells.
SMALLEST_CELL, DOUBLE_CELL = 0.7, 1.65
# As a share of a stretch. A rule that is drawn along so much of it runs through, with breaks from wear.
UNBROKEN = 0.8
# As a share of the table's extent. A border that is drawn along so much is ruled, but for merged cells.
WELL_DRAWN = 0.65
# Against the strip that most rules cross. A strip that fewer cross is a margin, or lies between two tables.
CROSSED_STRIP = 0.45


@dataclass(frozen=True)
class Border:
    place: float  # the x of a column's border, or the y of a row's
    rules: Rules | None = None  # None where only white space shows it

    def drawn(self, start: float, end: float) -> float:
        """The share of that stretch along which a rule is drawn."""
        return self.rules.drawn(start, end) if self.rules else 0


def in_order(borders: Iterable[Border]) -> list[Border]:
    return sorted(borders, key=lambda border: border.place)


def strips_between(borders: list[Border]) -> list[Span]:
    """The stretch that each row or column takes up."""
    return [(before.place, after.place) for before, after in pairwise(borders)]


def strip_at(borders: list[Border], place: float) -> int:
    """The index of the row or column at that place. Past either end it is the outermost one."""
    return bisect_left(borders[1:-1], place, key=lambda border: border.place)


# As a share of the table's extent. A shorter rule underlines a word or a subtotal.
SHORTEST_BORDER = 0.3


def _ruled_borders(rules: Rules, along: Span, across: Span, height: float) -> list[Border]:
    """A border for each long rule. Of a double rule, the more complete line counts."""
    start, end = across
    near = rules[(rules.places > start - height) & (rules.places < end + height)]
    borders: list[Border] = []
    for line in near.grouped_into_lines(*along, SAME_RULE * height):
        if line.drawn(*along) <= SHORTEST_BORDER:
            continue
        border = Border(line.place, line)
        is_double = bool(borders) and border.place - borders[-1].place < NARROWEST_CELL * height
        if not is_double:
            borders.append(border)
        elif border.drawn(*along) > borders[-1].drawn(*along):
            borders[-1] = border
    return borders


def drawn_borders(
    rules: Rules, along: Span, across: Span, height: float, middles: list[float]
) -> list[Border]:
    """The borders that rules give, and one at each end of `across` that no rule closes.

    `middles` are the places of the table's pieces, and `height` is their usual height.
    """
    borders = _ruled_borders(rules, along, across, height)
    start, end = Border(across[0]), Border(across[1])
    if len(borders) <= 1:
        first_piece, last_piece = min(middles, default=0), max(middles, default=0)
        inner = [border for border in borders if first_piece < border.place < last_piece]
        return in_order([start, *inner, end])

    first, last = borders[0].place, borders[-1].place
    usual_cell = np.median(np.diff([border.place for border in borders]))
    if first - start.place > SMALLEST_CELL * usual_cell or any(middle < first for middle in middles):
        borders.insert(0, start)
    if end.place - last > SMALLEST_CELL * usual_cell or any(middle > last for middle in middles):
        borders.append(end)
    return borders


# As a share of a cell's size: how much the cells of an evenly ruled table differ, by hand or in a photo.
UNEVENNESS = 0.15
# As a share of the table's extent. So little of a rule will do where the even spacing asks for one.
SHORTEST_TRACE = 0.05
# Longer runs of faded rules cannot be told from one wide cell.
MOST_CELLS_IN_A_GAP = 4


def _faded_borders(gap: Span, sizes: Numbers, rules: Rules, along: Span, writing: Numbers) -> list[Border]:
    """The borders that faint traces of rules give within a wide gap. Empty if there are none.

    They must divide the gap evenly, into cells as large as two or more of the table's `sizes`, and cut no
    piece. `writing` has a row for each piece: where it starts and ends, across the borders.
    """
    start, end = gap
    piece_starts, piece_ends = writing[:, :1], writing[:, 1:]
    for cell_count in range(MOST_CELLS_IN_A_GAP, 1, -1):
        size = (end - start) / cell_count
        is_a_usual_size = (abs(sizes / size - 1) < UNEVENNESS).sum() > 1
        if not is_a_usual_size:
            continue
        places = start + size * np.arange(1, cell_count)
        cuts_writing = ((piece_starts < places) & (places < piece_ends)).any()
        traces = [rules[abs(rules.places - place) < UNEVENNESS * size] for place in places]
        if not cuts_writing and all(trace.drawn(*along) > SHORTEST_TRACE for trace in traces):
            return [Border(trace.place, trace) for trace in traces]
    return []


def with_faded_borders(borders: list[Border], rules: Rules, along: Span, writing: Numbers) -> list[Border]:
    """Adds the rules that have nearly vanished from an evenly ruled table.

    `writing` has a row for each piece: where it starts and ends, across the borders.
    """
    sizes = np.diff([border.place for border in borders])
    start, end = along
    near = rules[(rules.starts < end) & (rules.ends > start)]
    faded: list[Border] = []
    for gap in strips_between(borders):
        faded += _faded_borders(gap, sizes, near, along, writing)
    return in_order(borders + faded)
