"""A table's rows, from its rules and from the levels of its writing."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import pairwise

import numpy as np

from lenet.documents.tables.columns import Border, drawn_borders, with_faded_ones
from lenet.documents.tables.regions import Region
from lenet.documents.writing.pieces import Piece, boxes_of, hull_of, text_lines
from lenet.documents.writing.rules import Rules

# Lengths are in the heights of the writing.
THROUGH_THE_MIDDLE, ONE_LEVEL, STACKED, APART = 0.2, 0.15, 0.4, 0.8
TALL = 1.6  # against the usual band between two rules
Row = tuple[Border, list[Piece]]  # its upper border, and its writing


def is_struck(piece: Piece, level: Rules) -> bool:
    across = level[
        (level.starts < piece.left + piece.height / 3) & (level.ends > piece.right - piece.height / 3)
    ]
    return bool((abs(across.at(piece.x) - piece.y) < THROUGH_THE_MIDDLE * piece.height).any())


def _levels(columns: Mapping[int, list[Piece]]) -> dict[Piece, float]:
    """Each column is moved up or down to agree with those before it, as a page may sag and a hand wander."""
    levels: dict[Piece, float] = {}
    for _, own in sorted(columns.items()):
        known, ys = np.array([*levels.values()][-3 * len(own) - 30 :]), np.array([each.y for each in own])
        offsets = ys[:, None] - known if known.size else np.zeros((len(own), 1))
        nearest = np.take_along_axis(offsets, abs(offsets).argmin(1)[:, None], 1)[:, 0]
        fitting = nearest[abs(nearest) < APART * np.median([each.height for each in own])]
        shift = float(np.median(fitting)) if len(fitting) > 2 else 0
        levels |= {each: each.y - shift for each in own}
    return levels


def _is_over(one: Piece, other: Piece) -> bool:
    """Neighbours on one level may touch too."""
    overlap = min(one.right, other.right) - max(one.left, other.left)
    return overlap > 0 and abs(one.y - other.y) > STACKED * min(one.height, other.height)


def _text_rows(pieces: list[Piece], levels: Mapping[Piece, float], height: float) -> list[list[Piece]]:
    """The closest are joined first, unless one's writing stands over the other's."""
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=levels.__getitem__):
        if rows and levels[piece] - levels[rows[-1][0]] < ONE_LEVEL * height:
            rows[-1].append(piece)
        else:
            rows.append([piece])

    def distance(upper: list[Piece], lower: list[Piece]) -> float:
        first, second = (sum(map(levels.__getitem__, row)) / len(row) for row in (upper, lower))
        gap = (second - first) / max(
            height, *(sum(each.height for each in row) / len(row) for row in (upper, lower))
        )
        is_over = (_is_over(one, other) for one in upper for other in lower)
        return np.inf if gap > APART or any(is_over) else gap

    gaps = [distance(*pair) for pair in pairwise(rows)]
    while gaps and gaps[at := int(np.argmin(gaps))] < np.inf:
        rows[at : at + 2] = [rows[at] + rows[at + 1]]
        first = max(at - 1, 0)
        gaps[first : at + 2] = [distance(*pair) for pair in pairwise(rows[first : at + 2])]
    return rows


def _by_column(pieces: list[Piece], column_of: Mapping[Piece, int]) -> dict[int, list[Piece]]:
    columns = defaultdict(list)
    for piece in pieces:
        columns[column_of[piece]].append(piece)
    return columns


def _is_mostly_stacked(own: list[Piece], column_of: Mapping[Piece, int]) -> bool:
    columns = _by_column(own, column_of).values()
    return 2 * sum(len(text_lines(column)) > 1 for column in columns) > len(columns) > 2


def _holds_several_rows(
    own: list[Piece], column_of: Mapping[Piece, int], is_number: Callable[[Piece], bool]
) -> bool:
    """Words may wrap, and one cell may be crowded. Numbers under numbers across the table are rows."""
    columns = _by_column(own, column_of).values()
    stacked = sum(len(text_lines(column)) > 1 for column in columns)
    of_numbers = [len(text_lines([each for each in column if is_number(each)])) for column in columns]
    return stacked > 1 and sum(count > 1 for count in of_numbers) > 0.4 * sum(map(bool, of_numbers))


def _is_staggered(own: list[Piece], is_number: Callable[[Piece], bool]) -> bool:
    """As a ledger's debits and credits are."""
    numbers = [each for each in own if is_number(each)]
    return any(
        lower[0].y - upper[0].y > 1.3 * upper[0].height for upper, lower in pairwise(text_lines(numbers))
    )


def rows_of(
    region: Region,
    column_of: Mapping[Piece, int],
    level: Rules,
    height: float,
    is_number: Callable[[Piece], bool],
) -> tuple[list[Row], Border]:
    """And the border under the last."""
    pieces, along = list(column_of), (region.left, region.right)

    def strikes(border: Border) -> bool:
        return bool(border.rules) and 2 * sum(
            is_struck(each, border.rules)
            for each in pieces
            if border.rules and abs(each.y - border.place) < height
        ) > max(len(set(column_of.values())), 2)

    borders = drawn_borders(level, along, (region.top, region.bottom), height, [each.y for each in pieces])
    borders = [borders[0], *(each for each in borders[1:-1] if not strikes(each)), borders[-1]]
    borders = with_faded_ones(borders, level, along, boxes_of(pieces)[:, 1::2])
    places = np.array([each.place for each in borders])
    bands: list[list[Piece]] = [[] for _ in borders[1:]]
    for piece in pieces:
        bands[int(places[1:-1].searchsorted(piece.y))].append(piece)
    are_tall = (heights := np.diff(places)) > TALL * np.median(heights)
    is_several = [
        _holds_several_rows(band, column_of, is_number) or (is_tall and _is_staggered(band, is_number))
        for band, is_tall in zip(bands, are_tall, strict=True)
    ]
    with_numbers = [
        several for band, several in zip(bands, is_several, strict=True) if any(map(is_number, band))
    ]
    is_ruled = len(bands) > 2 and 2 * sum(with_numbers) < max(len(with_numbers), 1)
    levels, rows = _levels(_by_column(pieces, column_of)), list[Row]()
    for border, band, several in zip(borders, bands, is_several, strict=False):
        if not several and (is_ruled or (region.is_framed and not _is_mostly_stacked(band, column_of))):
            rows += [(border, band)] * bool(band or region.is_framed)
            continue
        own = _text_rows(band, levels, height)
        between = [Border((hull_of(upper)[3] + hull_of(lower)[1]) / 2) for upper, lower in pairwise(own)]
        rows += zip([border, *between], own, strict=False)
    return rows, borders[-1]
