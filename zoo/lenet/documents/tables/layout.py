"""The tables of a flat page, ruled or parted by white space."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from lenet.documents.ink import Blots, Pixels, bar, darkness, runs_of, unit_of, without
from lenet.documents.tables.marks import Marks
from lenet.documents.tables.rules import Grid, erase_rule, level_rules, ruled_grids
from lenet.errors import ImageError

MAX_CELLS = 10_000  # on a page
# Lengths are in the heights of the usual character.
GUTTER, NARROWEST_COLUMN, SHORTEST_LINE, FARTHEST_ROW = 1.1, 1.35, 0.55, 4
# Of the rows that may cross a gutter, and of the columns whose lines may touch.
STRAY_SHARE, TOUCHING_SHARE = 0.12, 0.35
# In units. The last two are the side of a cell that can hold writing, and the length of a sure rule.
WIDEST_STROKE, WIDEST_RULE, ROOMY, PAST_DOUBT = 3, 1.7, 1.5, 10
MOST_INK = 0.15  # of a table's area; a picture has more
NEAT, FEWEST_NEAT_CELLS = 0.7, 4  # the share of its walls that a plain table has drawn, and its cells


@dataclass(frozen=True)
class Table:
    grid: Grid
    blots: Blots
    corner: tuple[int, int]  # of the blots' picture, on the page
    writing: dict[tuple[int, ...], Pixels]  # the blots of each written cell, by row and column
    is_cut_off: Pixels  # for each blot, whether the picture's edge runs through it
    is_neat: bool  # whether its rules alone prove it a table
    is_cut: bool  # by the picture's edge


def _parted(
    writing: Pixels, edges: Pixels, across: Pixels, strays: float, least_gap: float, least_size: float
) -> Pixels:
    """`edges`, with more wherever a gutter parts the rows of `writing` in most of the bands `across`."""
    found = [edges]
    inked = np.add.reduceat(writing[:, : across[-1]], across[:-1], 1, dtype=np.int32) > 0
    for first, last in pairwise(edges):
        band = inked[first:last]
        used = band.any(0).sum()
        runs = runs_of(band.sum(1) > strays * band.sum(1).max())
        if len(runs) < 2:
            continue
        wide = np.flatnonzero(runs[1:, 0] - runs[:-1, 1] >= least_gap)
        parts = np.column_stack([runs[[0, *(wide + 1)], 0], runs[[*wide, -1], 1]])
        parts = parts[np.diff(parts)[:, 0] >= least_size]
        filled = np.array([band[start:end].any(0) for start, end in parts]).reshape(
            len(parts), len(across) - 1
        )
        if (filled.sum(0) > 1).sum() > max(used / 2, (len(across) - 1) / 3, len(across) > 2):
            found.append(first + (parts[1:, 0] + parts[:-1, 1]) // 2)
    return np.sort(np.concatenate(found))


def _without_rules(dark: Pixels, grid: Grid, unit: float) -> tuple[Pixels, Pixels]:
    """Also gives the mask of the rules."""
    dark, printed = dark.copy(), np.zeros(dark.shape, bool)
    down, across = (
        round(min(WIDEST_RULE * unit, np.median(np.diff(each)) / 4)) + 1 for each in (grid.ys, grid.xs)
    )
    thicknesses = [erase_rule(dark, printed, y, grid.xs, down, unit) for y in (*grid.ys, *grid.doubles)]
    thicknesses += [erase_rule(dark.T, printed.T, x, grid.ys, across, unit) for x in grid.xs]
    return without(dark, printed, np.quantile(thicknesses, 0.7)), printed


def _table(grid: Grid, dark: Pixels, rim: Pixels, unit: float, is_cut: bool = False) -> Table:
    """`rim` is the mask of the picture's edge and all beyond it."""
    room = round(2 * unit)
    left, top = max(grid.xs[0] - room, 0), max(grid.ys[0] - room, 0)
    window = np.s_[top : grid.ys[-1] + room, left : grid.xs[-1] + room]
    dark, rim, grid = dark[window], rim[window], grid.moved(-left, -top)
    dark, printed = _without_rules(dark, grid, unit) if grid.closed else (dark, np.zeros(dark.shape, bool))
    marks = Marks.of(dark, printed, grid, unit)
    xs, ys, height, writing = grid.xs, grid.ys, marks.height, marks.blots.mask_of(marks.characters)
    for _ in range(2):  # Rows show the columns more clearly, and those the rows.
        ys = _parted(writing, ys, xs, TOUCHING_SHARE, 1, SHORTEST_LINE * height)
        xs = _parted(writing.T, xs, ys, STRAY_SHARE, GUTTER * height, 2)
    # The remains of a rule would make a column of their own.
    is_narrow = np.diff(xs) < NARROWEST_COLUMN * height
    xs = xs[np.isin(xs, grid.xs) | ~(np.append(is_narrow, False) | np.append(False, is_narrow))]
    if (len(xs) - 1) * (len(ys) - 1) > MAX_CELLS:
        raise ImageError(f"the page holds more than the limit of {MAX_CELLS:,} cells; crop it")
    marks = marks.parted_at(ys)
    is_cut_off = np.isin(np.arange(len(marks.blots.areas)) + 1, marks.blots.labels[rim])
    is_cut = is_cut or is_cut_off[marks.characters].sum() > bool(grid.closed)
    is_neat = _is_neat(grid, unit) and writing[grid.window].mean() < MOST_INK
    parted = Grid(xs, ys)
    return Table(
        parted.moved(left, top),
        marks.blots,
        (left, top),
        marks.by_cell(parted),
        is_cut_off,
        is_neat,
        bool(is_cut),
    )


def _runs_off(grid: Grid, ends: Pixels) -> bool:
    """`ends` is the mask of rules at the picture's edge."""
    across, down = (int(np.median(np.diff(each))) for each in (grid.xs, grid.ys))
    near = ends[
        max(grid.ys[0] - down, 0) : grid.ys[-1] + down, max(grid.xs[0] - across, 0) : grid.xs[-1] + across
    ]
    return bool(cv2.connectedComponents(near)[0] - 1 > max(grid.shape) / 2)


def _is_neat(grid: Grid, unit: float) -> bool:
    """A single row must be even too, as the letters of a logo are not."""
    sides = np.diff(grid.xs), np.diff(grid.ys)
    is_even = min(grid.shape) > 1 or all(np.median(abs(each / np.median(each) - 1)) < 0.06 for each in sides)
    is_roomy = min(map(np.median, sides)) > ROOMY * unit and np.prod(grid.shape) >= FEWEST_NEAT_CELLS
    return bool(grid.closed > NEAT and is_roomy and is_even)


def _unruled_grids(dark: Pixels, unit: float) -> list[Grid]:
    """Runs of close lines, each of which has a gutter where the one before has."""
    whole = Grid(np.array([0, dark.shape[1]]), np.array([0, len(dark)]))
    marks = Marks.of(dark, np.zeros(dark.shape, bool), whole, unit)
    if (height := marks.height) < 5:
        return []
    writing = marks.blots.mask_of(marks.characters)
    words = cv2.morphologyEx(writing, cv2.MORPH_CLOSE, bar(1, GUTTER * height))
    blocks: list[list[tuple[int, int]]] = []
    before = np.zeros(words.shape[1], bool)
    for top, bottom in runs_of(words.any(1)):
        inked = words[top:bottom].any(0)
        if len(runs_of(inked)) < 2 and not (blocks and len(runs_of(inked | before)) == len(runs_of(before))):
            before[:] = False
            continue
        if not (
            before.any()
            and top - blocks[-1][-1][1] < FARTHEST_ROW * height
            and len(runs_of(inked | before)) > 1
        ):
            blocks.append([])
            before[:] = False
        blocks[-1].append((top, bottom))
        before |= inked
    grids = []
    for lines in (np.array(block) for block in blocks if len(block) > 1):
        columns = runs_of(words[lines[0, 0] : lines[-1, 1]].any(0))
        if len(lines) * len(columns) >= 6:
            xs, ys = _edges(columns, height / 2, dark.shape[1]), _edges(lines, height / 2, len(dark))
            grids.append(Grid(xs, ys))
    return grids


def _edges(runs: Pixels, room: float, size: int) -> Pixels:
    edges = np.array([runs[0, 0] - room, *(runs[1:, 0] + runs[:-1, 1]) / 2, runs[-1, 1] + room])
    return edges.clip(0, size - 1).astype(int)


def _in_reading_order(tables: list[Table]) -> list[Table]:
    places, bottom, top = {}, 0, 0
    for table in sorted(tables, key=lambda each: (each.is_cut, each.grid.ys[0])):
        ys = table.grid.ys
        if not top <= ys[0] < (top + bottom) / 2:
            top, bottom = ys[0], ys[-1]
        places[id(table)] = (
            (1, -np.ptp(ys) * np.ptp(table.grid.xs), 0) if table.is_cut else (0, top, table.grid.xs[0])
        )
    return sorted(tables, key=lambda each: places[id(each)])


def tables_on(grey: Pixels, shown: Pixels) -> list[Table]:
    unit = unit_of(grey)
    dark = darkness(grey, WIDEST_STROKE * unit) * shown
    level, upright = level_rules(dark, unit), level_rules(np.ascontiguousarray(dark.T), unit).T
    rim = cv2.erode(shown.astype(np.uint8), bar(3, 3), borderValue=(0,)) == 0
    grids = [grid for grid in ruled_grids(dark, level, upright, unit) if max(grid.shape) > 1]
    rules = cv2.bitwise_or(level, upright)
    ends = cv2.bitwise_and(rules, cv2.dilate(rim.view(np.uint8), bar(5, 5)))
    ruled = [_table(grid, dark, rim, unit, _runs_off(grid, ends)) for grid in grids]
    # The bars of neighbouring characters can line up like a short rule.
    long = cv2.morphologyEx(level, cv2.MORPH_OPEN, bar(1, PAST_DOUBT * unit))
    rest = dark * (cv2.dilate(cv2.bitwise_or(long, upright), bar(3, 3)) == 0)
    taken = np.zeros(dark.shape, bool)
    for grid in grids:
        taken[grid.window] = True
    others = [grid for grid in _unruled_grids(rest * ~taken, unit) if taken[grid.window].mean() < STRAY_SHARE]
    return _in_reading_order(ruled + [_table(grid, rest, rim, unit) for grid in others])
