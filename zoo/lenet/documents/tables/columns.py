"""A table's columns, from its walls and from the white space between its writing."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lenet.documents.ink import runs_of
from lenet.documents.writing.pieces import Piece, boxes_of
from lenet.documents.writing.rules import Rules
from lenet.images.page import Numbers

# Lengths are in the heights of the usual writing.
NARROWEST, WALLED_GUTTER = 0.85, 0.7
OPEN_CELL = 0.75  # Rules that run on by this share of a cell have one more, with no wall at its end.
DRAWN, TRACE = 0.3, 0.05  # of its length: for a border, and for one that the pitch asks for
CROSSING_SHARE = 0.25  # of the pieces on the emptier side of a gutter
DOUBLE = 1.7  # as wide as the usual column: two, whose wall has faded


@dataclass(frozen=True)
class Border:
    place: float
    rules: Rules | None = None  # None where only white space shows it

    def drawn(self, start: float, end: float) -> float:
        return self.rules.drawn(start, end) if self.rules else 0


def drawn_borders(
    rules: Rules, along: tuple[float, float], across: tuple[float, float], height: float, writing: list[float]
) -> list[Border]:
    """With one more at an end of `across`, where `writing` or a whole cell lies. A double rule is one."""
    near = rules[(rules.places > across[0] - height) & (rules.places < across[1] + height)]
    borders: list[Border] = []
    for line in near.in_lines(*along, 0.45 * height):
        if line.drawn(*along) > DRAWN:
            borders.append(Border(line.place, line))
            if len(borders) > 1 and borders[-1].place - borders[-2].place < NARROWEST * height:
                borders[-2:] = [max(borders[-2:], key=lambda each: each.drawn(*along))]
    if len(borders) < 2:
        return sorted(
            [
                Border(across[0]),
                *(each for each in borders if min(writing, default=0) < each.place < max(writing, default=0)),
                Border(across[1]),
            ],
            key=lambda each: each.place,
        )
    first, last, usual = (
        borders[0].place,
        borders[-1].place,
        np.median(np.diff([each.place for each in borders])),
    )
    is_open_before = first - across[0] > OPEN_CELL * usual or min(writing, default=first) < first
    is_open_after = across[1] - last > OPEN_CELL * usual or max(writing, default=last) > last
    return [Border(across[0])] * bool(is_open_before) + borders + [Border(across[1])] * bool(is_open_after)


def _gutters(pieces: Sequence[Piece], least_width: float, least_pairs: float) -> list[float]:
    """Where few pieces run across, against how many stand on each side. A header's space is no gutter."""
    if len(pieces) < 2:
        return []
    lefts, tops, rights, bottoms = boxes_of(pieces).T
    edges = np.sort(np.concatenate([lefts, rights]))
    middles = (edges[1:] + edges[:-1]) / 2
    cover = ((lefts < middles[:, None]) & (middles[:, None] < rights)).sum(1)
    sides = np.minimum(np.maximum.accumulate(cover), np.maximum.accumulate(cover[::-1])[::-1])
    shares = np.where(sides > 0, cover / sides.clip(1), 1)
    if shares.min() > CROSSING_SHARE:
        return []
    for first, last in sorted(runs_of(shares == shares.min()), key=lambda run: edges[run[0]] - edges[run[1]]):
        x = float(edges[first] + edges[last]) / 2
        before, after = rights <= x, lefts >= x
        pairs = (
            (tops[before, None] < (tops + bottoms)[after] / 2)
            & (bottoms[before, None] > (tops + bottoms)[after] / 2)
        ).any(1)
        width = edges[last] - edges[first]
        is_a_space = min(before.sum(), after.sum()) == 1 < len(pieces) - 2 and width < (bottoms - tops).min()
        if width >= least_width and pairs.sum() >= least_pairs and not is_a_space:
            halves = (
                [each for each, is_own in zip(pieces, side, strict=True) if is_own]
                for side in (before, after)
            )
            return sorted(
                [x, *(gutter for half in halves for gutter in _gutters(half, least_width, least_pairs))]
            )
    return []


def with_faded_ones(
    borders: list[Border], rules: Rules, along: tuple[float, float], spans: Numbers
) -> list[Border]:
    """Where a gap is so many usual cells, a trace of a rule will do, if no writing `spans` it."""
    gaps, found = np.diff([each.place for each in borders]), list(borders)
    near = rules[(rules.starts < along[1]) & (rules.ends > along[0])]
    for first, gap in zip(borders, gaps.tolist(), strict=False):
        for parts in (4, 3, 2):
            places = first.place + gap * np.arange(1, parts) / parts
            traces = [near[abs(near.places - place) < 0.15 * gap / parts] for place in places]
            is_clear = not ((spans[:, :1] < places) & (places < spans[:, 1:])).any()
            if (
                (abs(gaps * parts / gap - 1) < 0.15).sum() >= 2
                and is_clear
                and all(each.drawn(*along) > TRACE for each in traces)
            ):
                found += [Border(each.place, each) for each in traces]
                break
    return sorted(found, key=lambda each: each.place)


def _under_their_headers(borders: list[Border], header: list[Piece], body: list[Piece]) -> list[Border]:
    """A header may stand to one side of its numbers. It then shares their column."""
    for at in reversed(range(1, len(borders) - 1)):
        sides = [(first.place, last.place) for first, last in pairwise(borders[at - 1 : at + 2])]
        holds = [
            tuple(any(low < each.x < high for each in some) for some in (header, body)) for low, high in sides
        ]
        if not borders[at].rules and holds == [(True, False), (False, True)]:
            borders = borders[:at] + borders[at + 1 :]
    return borders


def columns_of(
    borders: list[Border], header: list[Piece], lines: list[list[Piece]], height: float
) -> list[Border]:
    """`borders` are the walls, and `lines` the rows that hold numbers. A header of years is among those."""
    body, rows = [each for line in lines for each in line], len(lines)
    # An empty column shows only by its header.
    body += [
        each
        for each in header
        if not any(other.left < each.right and each.left < other.right for other in body)
    ]
    widths, found = np.diff([each.place for each in borders]), list(borders)
    for (first, last), width in zip(pairwise(borders), widths, strict=True):
        own = [each for each in body if first.place < each.x < last.place]
        # Between two walls, it takes more to show that there are two columns.
        is_walled = first.rules and last.rules and len(borders) > 3 and width < DOUBLE * np.median(widths)
        needs = (WALLED_GUTTER * height, max(rows / 2, 2)) if is_walled else (0, 0)
        found += map(Border, _gutters(own, *needs))
    header, *below = [header] * bool(header) + lines or [[]]
    return _under_their_headers(
        sorted(found, key=lambda each: each.place), header, [each for line in below for each in line]
    )
