"""Finds the ruled grids on a flat page."""

from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from lenet.documents.ink import Pixels, bar, runs_of

# Lengths are in units.
SHORTEST, THICKEST, SLACK, NARROWEST_CELL = 4.2, 1.7, 0.35, 0.9
WIDEST_BREAK = 2.5  # in a level rule
LONG_WALL = 15  # So much of a wall is no writing, however broken the rest is.
FAINTEST, ABOVE_GRAIN = 3, 2  # as darkness, and against the streaks in the paper's grain
# Shares of a rule's length, or of a wall's: to be tried at all; to close a wall; of walls closed, to be kept.
TRIED, CLOSED, KEPT = 0.2, 0.85, 0.3
DOUBLED = 0.3  # Two rules closer than this share of the usual cell are one double rule.
CREASE = 0.25  # of the usual rule's darkness
SECTION_GAP = 0.8  # of the lowest row
OPEN_CELL = 0.45  # Rules that run on by this share of a cell have one more, with no wall at its end.
FEW_RULES, USUAL_WIDTH = 4, 0.25  # across a table that rules only its head and foot; off the median width
OBLONG = 4  # Sides in a greater ratio may be those of two cells, whose wall has faded.
# A rule that the pitch asks for needs only this share of its length a little darker than beside it.
HINT = 0.6


@dataclass(frozen=True)
class Grid:
    xs: Pixels  # the edges of its columns
    ys: Pixels
    closed: float = 0  # the share of its cells' walls that are drawn
    doubles: tuple[int, ...] = ()  # level rules that are no edge

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ys) - 1, len(self.xs) - 1

    def moved(self, across: int, down: int) -> "Grid":
        return replace(
            self, xs=self.xs + across, ys=self.ys + down, doubles=tuple(y + down for y in self.doubles)
        )

    def box_of(self, row: int, column: int) -> tuple[int, int, int, int]:
        return self.xs[column], self.ys[row], self.xs[column + 1], self.ys[row + 1]

    @property
    def window(self) -> tuple[slice, slice]:
        return np.s_[self.ys[0] : self.ys[-1] + 1, self.xs[0] : self.xs[-1] + 1]


def level_rules(dark: Pixels, unit: float) -> Pixels:
    """The mask of what is dark all along and thin. It may waver by a pixel or two."""
    smooth = cv2.dilate(cv2.blur(dark, (3, 1)), bar(3, 1))
    along, across = bar(1, SHORTEST * unit), bar(THICKEST * unit + 6, 1)
    thin = cv2.morphologyEx(cv2.morphologyEx(smooth, cv2.MORPH_OPEN, along), cv2.MORPH_TOPHAT, across)
    mean = cv2.morphologyEx(cv2.blur(smooth, along.shape[::-1]), cv2.MORPH_TOPHAT, across)
    grain = np.quantile(thin[::4, ::4], 0.7)
    is_rule = (thin > FAINTEST + ABOVE_GRAIN * grain) & (thin >= cv2.dilate(thin, bar(unit, 1)) // 2)
    return (is_rule & (thin > mean // 2)).view(np.uint8)


def _candidates(mask: Pixels, unit: float) -> Pixels:
    """The rows of a mask along which a rule may run."""
    cover = cv2.blur(mask.mean(1, dtype=np.float32)[:, None], (1, 3))[:, 0]
    is_peak = cover == cv2.dilate(cover[:, None], bar(2 * NARROWEST_CELL * unit, 1))[:, 0]
    return runs_of(is_peak & (cover > TRIED)).sum(1) // 2


def _walls(mask: Pixels, rules: Pixels, crossing: Pixels, unit: float) -> Pixels:
    """For each rule, whether it is drawn between each two crossing ones."""
    lengths = np.diff(crossing)
    needed = np.minimum(CLOSED * lengths, np.maximum(LONG_WALL * unit, KEPT * lengths))
    return np.diff(mask[rules].cumsum(1)[:, crossing]) > needed


def _kept(mask: Pixels, rules: Pixels, crossing: Pixels, unit: float) -> Pixels:
    if len(crossing) < 2:
        return rules[:0]
    return rules[_walls(mask, rules, crossing, unit) @ np.diff(crossing) > KEPT * np.ptp(crossing)]


def _firm(dark: Pixels, rules: Pixels, unit: float) -> Pixels:
    """Without creases and what shows through from the back. The pitch may bring a faint rule back."""
    reach = np.arange(-round(SLACK * unit), round(SLACK * unit) + 1)
    strengths = np.quantile(dark[(rules[:, None] + reach).clip(0, len(dark) - 1)].max(1), 0.7, axis=1)
    return rules[strengths >= CREASE * np.median(strengths)]


def _bands_of_one_table(walls: Pixels) -> Pixels:
    """Runs of bands. Between tables that only touch, hardly a rule crosses; a merged row keeps its ends."""
    is_inside = (walls.mean(0) > KEPT) & (walls.sum(0) >= min(2, len(walls) - 2)) | (walls[0] & walls[-1])
    is_inside[-1] |= walls[[0, -1], -1].any() and is_inside[-2:].any()
    return runs_of(is_inside)


def _without_margins(xs: Pixels, walls: Pixels) -> Pixels:
    """The page's edge can close a column beside the table, which few of its rows run into."""
    is_crossed = np.flatnonzero(walls.mean(0) > KEPT * walls.mean(0).max())
    return xs[is_crossed[0] : is_crossed[-1] + 2] if is_crossed.size and len(walls) > FEW_RULES else xs


def _columns_of_one_table(walls: Pixels, xs: Pixels) -> Pixels:
    """Runs of columns. Where few rules run across, they may all have faded over one of the usual width."""
    is_inside, widths = walls.any(0), np.diff(xs)
    if len(walls) <= FEW_RULES < is_inside.sum():
        is_inside |= abs(widths / np.median(widths[is_inside]) - 1) < USUAL_WIDTH
    return runs_of(is_inside)


def _undoubled(rules: Pixels) -> Pixels:
    gaps = np.diff(rules)
    groups = np.split(
        rules, 1 + np.flatnonzero(gaps > DOUBLED * min(np.quantile(gaps, 0.7), np.median(gaps) * 2))
    )
    return np.array(
        [
            group[-1] if not place else group[0] if place == len(groups) - 1 else group.mean()
            for place, group in enumerate(groups)
        ],
        int,
    )


def _with_faint_ones(dark: Pixels, rules: Pixels, unit: float) -> Pixels:
    """Where a gap is a whole number of the usual cell, a trace of a rule will do."""
    pieces = cv2.resize(
        dark, (max(round(dark.shape[1] / unit / 2), 1), len(dark)), interpolation=cv2.INTER_AREA
    )
    ridges = cv2.morphologyEx(cv2.blur(pieces, (1, 3)), cv2.MORPH_TOPHAT, bar(unit, 1))
    hints = (cv2.dilate(ridges, bar(2 * SLACK * unit, 1)) > 1).mean(1)
    found = [rules]
    for first, last in pairwise(rules):
        for parts in (4, 3, 2):
            pitch = (last - first) / parts
            is_usual = (abs(np.diff(rules) / pitch - 1) < 0.15).sum() >= 2
            reach = np.arange(-round(pitch / 10), round(pitch / 10) + 1)
            near = (first + pitch * np.arange(1, parts)).round().astype(int)[:, None] + reach
            if is_usual and hints[near].max(1).min() > HINT:
                found.append(near[np.arange(parts - 1), np.median(ridges, 1)[near].argmax(1)])
                break
    return np.sort(np.concatenate(found))


def _with_open_ends(crossing_mask: Pixels, rules: Pixels, crossing: Pixels, unit: float) -> Pixels:
    """`crossing_mask` is transposed, so that the crossing rules run along its rows."""
    mended = cv2.morphologyEx(crossing_mask[crossing], cv2.MORPH_CLOSE, bar(1, unit))
    drawn = runs_of(mended.mean(0) > 0.6)
    across = np.median(np.diff(crossing)) if len(crossing) > 1 else np.inf
    least = OPEN_CELL * (min(np.median(np.diff(rules)), OBLONG * across) if len(rules) > 1 else across)
    before = [start for start, end in drawn if start + least < rules[0] <= end]
    after = [end - 1 for start, end in drawn if start <= rules[-1] < end - least]
    return np.concatenate([before, rules, after]).astype(int)


def _grids_in(level: Pixels, upright: Pixels, dark: Pixels, unit: float) -> list[Grid]:
    """In one connected net of rules. `upright` is transposed."""
    ys, xs = _candidates(level, unit), _candidates(upright, unit)
    level, upright = (cv2.dilate(each, bar(2 * SLACK * unit, 1)) for each in (level, upright))
    if not (len(xs) and len(ys)) or len(xs) + len(ys) < 4:
        return []
    if len(xs) > 1 and len(ys) > 1:
        for _ in range(2):
            xs = _kept(upright, xs, ys, unit)
            ys = _kept(level, ys, xs, unit)
        if min(len(xs), len(ys)) < 2:
            return []
        xs, ys = _undoubled(_firm(dark.T, xs, unit)), _undoubled(_firm(dark, ys, unit))
    xs, ys = _with_open_ends(level, xs, ys, unit), _with_open_ends(upright, ys, xs, unit)
    if min(len(xs), len(ys)) < 2:
        return []
    xs = _without_margins(xs, _walls(level, ys, xs, unit))
    grids = []
    for first, last in _bands_of_one_table(_walls(upright, xs, ys, unit)):
        own_ys = ys[first : last + 1]
        for start, end in _columns_of_one_table(_walls(level, own_ys, xs, unit), xs):
            own_xs = xs[start : end + 1]
            rows = _with_faint_ones(dark[:, own_xs[0] : own_xs[-1]], own_ys, unit)
            columns = _with_faint_ones(dark[rows[0] : rows[-1]].T, own_xs, unit)
            walls = _walls(upright, own_xs, own_ys, unit), _walls(level, own_ys, own_xs, unit)
            grids.append(Grid(columns, rows, min(float(each.mean()) for each in walls)))
    return grids


def _with_sections_joined(grids: list[Grid], unit: float) -> list[Grid]:
    """A table goes on after a gap that is lower than its rows, if its columns do."""
    joined: list[Grid] = []
    for grid in sorted(grids, key=lambda each: each.ys[0]):
        for place, above in enumerate(joined):
            is_next = -unit < grid.ys[0] - above.ys[-1] < SECTION_GAP * np.diff(above.ys).min()
            if is_next and len(grid.xs) == len(above.xs) and abs(grid.xs - above.xs).max() < unit:
                joined[place] = replace(
                    above, ys=np.concatenate([above.ys, grid.ys[1:]]), doubles=(*above.doubles, grid.ys[0])
                )
                break
        else:
            joined.append(grid)
    return joined


def ruled_grids(dark: Pixels, level: Pixels, upright: Pixels, unit: float) -> list[Grid]:
    joined = cv2.bitwise_or(cv2.dilate(level, bar(1, WIDEST_BREAK * unit)), cv2.dilate(upright, bar(unit, 1)))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
    grids = []
    for label in 1 + np.flatnonzero(stats[1:, 2:4].min(1) > SHORTEST * unit):
        left, top, width, height, _ = stats[label]
        window = np.s_[top : top + height, left : left + width]
        own = labels[window] == label
        found = _grids_in(
            level[window] & own, np.ascontiguousarray((upright[window] & own).T), dark[window], unit
        )
        grids += [each.moved(left, top) for each in found]
    return _with_sections_joined(grids, unit)


def _course(band: Pixels, step: int) -> Pixels:
    """The darkest smooth way along a band, as a row for each of its columns."""
    pieces = np.stack(
        [
            np.sort(band[:, at : at + step])[:, min(step, band.shape[1] - at) // 4]
            for at in range(0, band.shape[1], step)
        ]
    )
    rows, usual = np.arange(len(band)), np.median(pieces.max(1)) + 1
    gains = np.minimum(pieces / usual, 1.2) - 0.3 * abs(rows / (len(band) / 2) - 1) ** 2
    bends, totals, choices = 0.15 * (rows[:, None] - rows) ** 2, gains[0], []
    for gain in gains[1:]:
        choices.append((totals - bends).argmax(1))
        totals = gain + (totals - bends).max(1)
    way = [totals.argmax()]
    for choice in reversed(choices):
        way.append(choice[way[-1]])
    return (
        np.interp(np.arange(band.shape[1]), (np.arange(len(way)) + 0.5) * step, way[::-1]).round().astype(int)
    )


def erase_rule(dark: Pixels, printed: Pixels, row: int, ends: Pixels, reach: int, unit: float) -> int:
    """Marks one level rule in `printed`, takes its blur off `dark`, and returns its thickness."""
    columns = np.arange(max(ends[0] - reach, 0), min(ends[-1] + reach, dark.shape[1]))
    offsets = np.arange(-reach, reach + 1)[:, None]
    course = row - reach + _course(dark[(row + offsets).clip(0, len(dark) - 1), columns], round(3 * unit))
    rows = (course + offsets).clip(0, len(dark) - 1)
    band = dark[rows, columns]
    steady, profile = np.quantile(band, (0.3, 0.6), axis=1)
    if np.ptp(profile) < 2:
        return 0
    is_rule = profile > profile.min() + np.ptp(profile) / 3
    first, last = min(runs_of(is_rule), key=lambda run: abs(run.mean() - reach))
    is_rule &= steady > profile.max() / 3  # the second line of a double rule
    is_rule[first:last] = True
    is_rule = np.convolve(is_rule, (1, 1, 1), "same") > 0
    printed[rows[is_rule], columns] = True
    dark[rows[~is_rule], columns] = (band - (steady - steady.min())[:, None])[~is_rule].clip(0)
    return int(last - first + 2)
