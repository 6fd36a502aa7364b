"""The tables of a flat page, with all the ink in them, and the numbers that they leave over."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from lenet.documents.ink import Pixels, bar, darkness, window_of
from lenet.documents.tables.borders import Border
from lenet.documents.tables.grid import Grid, fit_grid
from lenet.documents.tables.region import Region
from lenet.documents.tables.regions import regions_on
from lenet.documents.tables.rows import is_struck
from lenet.documents.tables.wrapping import wrapped_numbers
from lenet.documents.words import words_along
from lenet.documents.writing.pieces import Piece, boxes_of, lies_on, usual_height
from lenet.documents.writing.script import Script
from lenet.documents.writing.survey import Survey, page_finder, strays_in
from lenet.errors import ImageError
from lenet.images.page import Page
from lenet.reading.accounting import left_over
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.found import AnyLine
from lenet.reading.pipeline import Pipeline
from lenet.reading.printed.placing import Printed

MAX_CELLS = 10_000  # on a page
SAMPLED_PIECES, SAMPLED_WORDS = 30, 5  # They show which way up a page is.
LEGIBLE_WORD = 0.95  # RapidOCR's confidence. Upside down, a word seldom gets as much.
SHORTEST_WORD = 2.5  # in its heights; a shorter one may read as well either way up
LONG_STROKE = 3  # in the heights of the writing; a 1 is shorter
RULED_PAPER = 0.3  # If rules run through this share of a page's writing, they strike nothing out.
DARK_RIM = 0.8  # If this share of the picture's edge beside a piece is dark, that is a frame and no digit.


class Table(NamedTuple):
    grid: Grid
    outside: list[Piece]  # the numbers that no table holds, and that are nearest to this one


def _distance(region: Region, piece: Piece) -> float:
    across = max(region.left - piece.right, piece.left - region.right, 0)
    down = max(region.top - piece.y, piece.y - region.bottom, 0)
    return across + down


def _is_a_trace_of_a_rule(piece: Piece, grid: Grid, height: float) -> bool:
    is_a_wall = piece.length < height / 3 and any(
        abs(wall.place - piece.x) < height / 3 for wall in grid.columns
    )
    drawn_floors = (floor for floor in grid.rows if floor.rules)
    return is_a_wall or (
        not piece.odds and any(abs(floor.place - piece.y) < height / 5 for floor in drawn_floors)
    )


class Layout:
    def __init__(self, page: Page, shown: Pixels, pipeline: Pipeline) -> None:
        """`shown` is the mask of what the picture shows of the page."""
        self.page, self._shown = page, shown
        self._survey = Survey.of(page.grey, page_finder(pipeline.finder), Printed.on(page))
        self.script = Script(page.grey, self._survey.pieces, self._survey.upright, pipeline.line_reader)
        self.writing = [piece for piece in self._survey.pieces if piece.is_sure]
        self._in_pixels = [piece for piece in self.writing if not piece.text]
        struck = sum(is_struck(piece, self._survey.level) for piece in self._in_pixels)
        self._rules_strike = struck < RULED_PAPER * len(self.writing)

    @cached_property
    def _grey(self) -> Pixels:
        return np.asarray(self.page.grey)

    @cached_property
    def _rim(self) -> Pixels:
        """The mask of the picture's edge, and of all beyond it."""
        return cv2.erode(self._shown.astype(np.uint8), bar(3, 3), borderValue=(0,)) == 0

    def sample(self, grammar: Transducer) -> list[AnyLine]:
        """Read a few short pieces, from all over the page."""
        short = [piece for piece in self._in_pixels if not self.script.is_prose(piece)]
        chosen = np.random.default_rng(0).permutation(len(short))[:SAMPLED_PIECES]
        return [line for place in chosen for line in self.script.read([short[place]], grammar)]

    def legible_words(self) -> int:
        """How many of its few longest short phrases can be read as the page lies."""
        short = [piece for piece in self._in_pixels if not self.script.is_prose(piece)]
        words = [
            each
            for each in short
            if each.length > SHORTEST_WORD * each.height and not self.script.is_number(each)
        ]
        longest = sorted(words, key=lambda piece: -piece.length)[:SAMPLED_WORDS]
        return sum(words_along(self.page.grey, [piece]).confidence > LEGIBLE_WORD for piece in longest)

    def _is_cut_off(self, piece: Piece) -> bool:
        """Whether its ink reaches the picture's edge."""
        left, top, right, bottom = (max(round(edge), 0) for edge in piece.box)
        room = round(piece.height / 4)
        window = np.s_[top : bottom + 1, max(left - room, 0) : right + room]
        if not self._rim[window].any():
            return False
        dark = darkness(255 - self._grey[window] if piece.is_light else self._grey[window], piece.height)
        is_inked = dark[self._rim[window]] > dark.max() / 2
        return bool(is_inked.any() and is_inked.mean() < DARK_RIM)

    def is_spoilt(self, piece: Piece) -> bool:
        """Whether a rule strikes it out, or the picture's edge cuts it. A PDF's text was checked already."""
        if piece.text or not piece.is_sure:
            return False
        return (self._rules_strike and is_struck(piece, self._survey.level)) or self._is_cut_off(piece)

    def is_crossed(self, piece: Piece, grid: Grid) -> bool:
        """Whether a long upright stroke that is no wall crosses it. A stamp's rim could pass for a 1."""
        if piece.text or not piece.is_sure:
            return False
        strokes = self._survey.upright
        long = strokes[strokes.ends - strokes.starts > LONG_STROKE * piece.height]
        places = long.passing(piece.y, piece.height / 2)
        places = places[(piece.left < places) & (places < piece.right)]
        if not places.size:
            return False
        walls = [wall.rules.at(piece.y) if wall.rules else [wall.place] for wall in grid.columns]
        return bool((abs(places[:, None] - np.concatenate(walls)).min(1) > piece.height / 2).any())

    def _strays_in(self, region: Region, height: float) -> list[Piece]:
        """They can only lie where the finder looked."""
        windows = np.reshape(self._survey.windows, (-1, 4))
        shared = np.hstack(
            [np.maximum(windows[:, :2], region.box[:2]), np.minimum(windows[:, 2:], region.box[2:])]
        )
        shared = shared[(shared[:, 2:] - shared[:, :2] > 1).all(1)]
        if not shared.size:
            return []
        explained = self._survey.explained(self._grey.shape, height) | self._rim
        return [
            stray.moved(columns.start, rows.start)
            for rows, columns in map(window_of, shared)
            for stray in strays_in(self._grey[rows, columns], explained[rows, columns], height)
        ]

    def _add_doubtful_ink(self, grid: Grid) -> None:
        """Give the cells their faint pieces and stray blots too, so that no ink is passed over unseen."""
        own = [piece for cell in grid.cells.values() for piece in cell]
        height = usual_height(own, usual_height(self.writing))
        faint = [piece for piece in self._survey.pieces if not piece.is_sure]
        for piece in faint + self._strays_in(grid.region, height):
            if grid.region.holds(piece) and not _is_a_trace_of_a_rule(piece, grid, height):
                for place in grid.places_of(piece):
                    grid.cells.setdefault(place, []).append(piece)

    def _run_off_the_page(self, borders: list[Border], are_upright: bool) -> bool:
        """Whether most of these borders reach the picture's edge, at one end or the other."""
        reach = usual_height(self.writing) / 2

        def is_at_the_edge(place: float, end: float) -> bool:
            x, y = (place, end) if are_upright else (end, place)
            return bool(self._rim[window_of((x - reach, y - reach, x + reach, y + reach))].any())

        starts = sum(is_at_the_edge(each.place, each.rules.starts.min()) for each in borders if each.rules)
        ends = sum(is_at_the_edge(each.place, each.rules.ends.max()) for each in borders if each.rules)
        return 2 * max(starts, ends) > len(borders)

    def _is_cut(self, grid: Grid) -> bool:
        """Whether the picture's edge runs through its writing, or most of its walls or level rules."""
        if not self._in_pixels:  # A PDF's own page is whole.
            return False
        if self._run_off_the_page(grid.columns, True) or self._run_off_the_page(grid.rows, False):
            return True
        return any(
            self._is_cut_off(piece) for cell in grid.cells.values() for piece in cell if not piece.text
        )

    def _in_reading_order(self, grids: Iterable[Grid]) -> list[Grid]:
        """Those that the picture's edge cuts come last, the largest first."""
        cut, rows = list[Grid](), list[list[Grid]]()
        for grid in sorted(grids, key=lambda grid: grid.region.top):
            if self._is_cut(grid):
                cut.append(grid)
            elif rows and grid.region.top < sum(rows[-1][0].region.ys) / 2:  # It stands beside that table.
                rows[-1].append(grid)
            else:
                rows.append([grid])
        whole = [grid for row in rows for grid in sorted(row, key=lambda grid: grid.region.left)]
        return whole + sorted(cut, key=lambda grid: -grid.region.area)

    def tables(self) -> list[Table]:
        """The page's tables in reading order."""
        regions = regions_on(self._survey, self.script)
        fitted = (fit_grid(region, self._survey, self.script) for region in regions)
        grids = {grid.region: grid for grid in fitted if grid}
        if sum(np.prod(grid.shape) for grid in grids.values()) > MAX_CELLS:
            raise ImageError(f"the page holds more than the limit of {MAX_CELLS:,} cells; crop it")
        if not grids:
            return []
        tables = [Table(grid, []) for grid in self._in_reading_order(grids.values())]
        placed = {piece for grid in grids.values() for cell in grid.cells.values() for piece in cell}
        placed_boxes = boxes_of(list(placed))
        outside = left_over(
            self.writing,
            is_placed=lambda piece: piece in placed or lies_on(placed_boxes, piece),
            spelling_of=self.script.short_spelling,
            page_size=self.page.grey.size,
        )
        for piece in outside:
            min(tables, key=lambda table: _distance(table.grid.region, piece)).outside.append(piece)
        for table in tables:
            self._add_doubtful_ink(table.grid)
            table.grid.disputed.extend(wrapped_numbers(table.grid, self.script))
        return tables
