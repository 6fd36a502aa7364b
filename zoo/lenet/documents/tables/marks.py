"""What is written in a table, and to which cell each blot of it belongs."""

from collections import defaultdict
from dataclasses import dataclass

import cv2
import numpy as np

from lenet.documents.ink import FAINTEST_SHARE, Blots, Pixels, bar
from lenet.documents.tables.rules import Grid

# In the heights of the usual character.
SPECK, TWO_ROWS, TALLEST, CLOSE, OVERHANG = 0.42, 1.7, 4, 0.4, 0.55
PENCIL_SHARE = 0.17  # of the usual darkness, for what is as tall as a character
RULE_SHARE, LOWER_SHARE = 0.75, 0.25  # of a blot: hugging a rule, as its ragged edge; lying in a second row


@dataclass(frozen=True)
class Marks:
    blots: Blots
    height: float  # of the usual character
    is_ink: Pixels  # for each blot; the others are grain, or the remains of rules
    by_rules: Pixels  # a mask

    @classmethod
    def of(cls, dark: Pixels, printed: Pixels, grid: Grid, unit: float) -> "Marks":
        by_rules = cv2.dilate(printed.view(np.uint8), bar(unit / 3 + 3, unit / 3 + 3)) > 0
        blots = Blots.of(dark, 1.2 * unit)
        (xs, ys), is_free = blots.centres.T, cls._is_free(blots, by_rules)
        inside = is_free & (xs > grid.xs[0]) & (xs < grid.xs[-1]) & (ys > grid.ys[0]) & (ys < grid.ys[-1])
        return cls._sorted(blots, blots.usual(blots.heights, inside), by_rules)

    @staticmethod
    def _is_free(blots: Blots, by_rules: Pixels) -> Pixels:
        hugging = np.bincount(blots.labels[by_rules], minlength=len(blots.areas) + 1)[1:]
        return hugging < RULE_SHARE * blots.areas

    @classmethod
    def _sorted(cls, blots: Blots, height: float, by_rules: Pixels) -> "Marks":
        is_free = cls._is_free(blots, by_rules)
        # Print breaks up at its hairlines, and a piece by a rule still belongs to its digit.
        wholes, inked = np.zeros(len(blots.areas) + 1, int), blots.labels > 0
        joined = Blots.within(blots.dark, cv2.dilate(inked.view(np.uint8), bar(3, 3)) > 0)
        wholes[blots.labels[inked]] = joined.labels[inked] - 1
        is_free |= (cls._is_free(joined, by_rules) & (joined.heights < TWO_ROWS * height))[wholes[1:]]
        least = np.where(blots.heights > 2 * SPECK * height, PENCIL_SHARE, FAINTEST_SHARE)
        is_dark = blots.peaks > least * blots.usual(blots.peaks, is_free)
        # A point may sit right on its rule.
        is_point = np.maximum(blots.widths, blots.heights) < np.minimum(
            SPECK * height, 2 * np.minimum(blots.widths, blots.heights)
        )
        is_point &= (blots.peaks > blots.usual(blots.peaks, is_free) / 2) & (blots.areas > (height / 9) ** 2)
        return cls(
            blots, height, (is_free | is_point) & is_dark & (blots.heights < 2 * TALLEST * height), by_rules
        )

    @property
    def characters(self) -> Pixels:
        heights = self.blots.heights
        return np.flatnonzero(
            self.is_ink & (heights > SPECK * self.height) & (heights < TALLEST * self.height)
        )

    def parted_at(self, ys: Pixels) -> "Marks":
        """Characters of two rows that touch are cut apart."""
        blots, inked, is_changed = self.blots, self.blots.labels > 0, False
        for blot in np.flatnonzero(self.is_ink & (blots.heights > TWO_ROWS * self.height)):
            left, top, right, bottom = blots.boxes[blot]
            above = (blots.labels[top:bottom, left:right] == blot + 1).sum(1).cumsum() / blots.areas[blot]
            for y in ys[(ys > top) & (ys < bottom)]:
                if (
                    min(y - top, bottom - y) > 0.6 * self.height
                    and LOWER_SHARE < above[y - top] < 1 - LOWER_SHARE
                ):
                    inked[y, left:right], is_changed = False, True
        return (
            self._sorted(Blots.within(blots.dark, inked), self.height, self.by_rules) if is_changed else self
        )

    def by_cell(self, grid: Grid) -> dict[tuple[int, ...], Pixels]:
        """The blots of each written cell. Specks alone make no writing."""
        blots, (height, width) = self.blots, grid.shape
        rows, columns = (
            edges.searchsorted(each) - 1
            for edges, each in zip((grid.ys, grid.xs), blots.centres.T[::-1], strict=True)
        )
        cells, is_character = defaultdict(list), np.isin(np.arange(len(rows)), self.characters)
        for row in range(height):
            own = np.flatnonzero(
                self.is_ink & (rows == row) & (is_character | ((columns >= 0) & (columns < width)))
            )
            own = own[blots.centres[own, 0].argsort()]
            for blot, column in zip(
                own, self._with_overhangs(own, columns[own], is_character[own], grid.xs), strict=True
            ):
                if 0 <= column < width:
                    cells[row, int(column)].append(blot)
        # A dash says something too.
        is_written = is_character | (blots.widths > 2 * SPECK * self.height)
        is_free = self._is_free(blots, self.by_rules)

        def without_remains(own: Pixels) -> Pixels:
            """A speck on a rule is a point only if it stands close to the writing."""
            (lefts, _, rights, _), (first, last) = blots.boxes[own].T, own[is_written[own]][[0, -1]]
            reach = CLOSE * self.height
            is_close = (rights > blots.boxes[first, 0] - reach) & (lefts < blots.boxes[last, 2] + reach)
            return own[is_free[own] | is_close]

        return {
            place: without_remains(np.array(own))
            for place, own in sorted(cells.items())
            if is_written[own].any()
        }

    def _with_overhangs(self, own: Pixels, columns: Pixels, is_character: Pixels, xs: Pixels) -> Pixels:
        """A number that runs over a rule keeps the character beyond, if that is close to it alone."""
        columns, places = columns.copy(), np.flatnonzero(is_character)
        lefts, rights = self.blots.boxes[own[places]][:, ::2].T
        gaps = np.concatenate([[np.inf], lefts[1:] - rights[:-1], [np.inf]]) / max(self.height, 1)
        was = columns[places]
        for at in np.flatnonzero((np.diff(was) != 0) & (gaps[1:-1] < CLOSE)):
            is_alone = gaps[[at, at + 2]] > 2 * CLOSE
            if is_alone[0] != is_alone[1]:
                stray, host = (at, at + 1) if is_alone[0] else (at + 1, at)
                is_at_the_rule = abs(xs - (lefts[stray] + rights[stray]) / 2).min() < OVERHANG * self.height
                is_a_number = (
                    np.count_nonzero(was == was[host]) > 1 and gaps[at + 2 * (host - at)] < 2 * CLOSE
                )
                if is_at_the_rule and is_a_number:
                    columns[places[stray]] = was[host]
        return columns
