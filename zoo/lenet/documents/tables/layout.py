"""The tables of a flat page, with all the ink in them, and the numbers that they leave over."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from lenet.documents.geometry import middle_of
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
# In heights of the writing. What is left of a rule is a sliver so thin and near, or a stray blot so near.
WALL_TRACE, FLOOR_TRACE = 1 / 3, 1 / 5
EDGE_ROOM = 0.25  # in a piece's heights: how far past its ends its ink may go on


class Table(NamedTuple):
    grid: Grid
    outside: list[Piece]  # the numbers that no table holds, and that are nearest to this one


def _distance(region: Region, piece: Piece) -> float:
    across = max(region.left - piece.right, piece.left - region.right, 0)
    down = max(region.top - piece.y, piece.y - region.bottom, 0)
    return across + down


def _is_a_trace_of_a_rule(piece: Piece, grid: Grid, height: float) -> bool:
    """Whether a doubtful mark is only a bit of one of the grid's own rules."""
    is_a_sliver = piece.length < WALL_TRACE * height
    if is_a_sliver and any(abs(wall.place - piece.x) < WALL_TRACE * height for wall in grid.columns):
        return True
    is_a_stray = not piece.odds  # The finder took it for no writing at all.
    drawn_floors = (floor for floor in grid.rows if floor.rules)
    return is_a_stray and any(abs(floor.place - piece.y) < FLOOR_TRACE * height for floor in drawn_floors)


class Layout:
    """A flat page's writing and rules, seen one way up, and the tables that they make."""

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

    def _short_pieces(self) -> list[Piece]:
        return [piece for piece in self._in_pixels if not self.script.is_prose(piece)]

    def sample(self, grammar: Transducer) -> list[AnyLine]:
        """Reads a few short pieces, from all over the page."""
        short = self._short_pieces()
        chosen = np.random.default_rng(0).permutation(len(short))[:SAMPLED_PIECES]
        return [line for index in chosen for line in self.script.read([short[index]], grammar)]

    def legible_words(self) -> int:
        """How many of a few long words can be read as the page lies. Upside down, hardly any can."""
        long_enough = [piece for piece in self._short_pieces() if piece.length > SHORTEST_WORD * piece.height]
        words = [piece for piece in long_enough if not self.script.is_number(piece)]
        longest = sorted(words, key=lambda piece: -piece.length)[:SAMPLED_WORDS]
        return sum(words_along(self.page.grey, [piece]).confidence > LEGIBLE_WORD for piece in longest)

    def _is_cut_off(self, piece: Piece) -> bool:
        """Whether its ink reaches the picture's edge."""
        left, top, right, bottom = (max(round(edge), 0) for edge in piece.box)
        room = round(EDGE_ROOM * piece.height)
        window = np.s_[top : bottom + 1, max(left - room, 0) : right + room]
        if not self._rim[window].any():
            return False
        grey = 255 - self._grey[window] if piece.is_light else self._grey[window]
        dark = darkness(grey, piece.height)
        is_inked = dark[self._rim[window]] > dark.max() / 2
        return bool(is_inked.any() and is_inked.mean() < DARK_RIM)

    def is_spoilt(self, piece: Piece) -> bool:
        """Whether a rule strikes it out, or the picture's edge cuts it. A PDF's text was checked already."""
        if piece.text or not piece.is_sure:
            return False
        return (self._rules_strike and is_struck(piece, self._survey.level)) or self._is_cut_off(piece)

    def is_crossed(self, piece: Piece, grid: Grid) -> bool:
        """Whether a long upright stroke that is no wall crosses it. A stamp's rim could pass for a 1."""
        if piece.text or not piece.is_sure:  # Only sure writing that is read from pixels is checked.
            return False
        strokes = self._survey.upright
        long = strokes[strokes.ends - strokes.starts > LONG_STROKE * piece.height]
        stroke_xs = long.passing(piece.y, piece.height / 2)
        crossing_xs = stroke_xs[(piece.left < stroke_xs) & (stroke_xs < piece.right)]
        if not crossing_xs.size:
            return False
        wall_xs = [wall.rules.at(piece.y) if wall.rules else [wall.place] for wall in grid.columns]
        to_nearest_wall = abs(crossing_xs[:, None] - np.concatenate(wall_xs)).min(1)
        return bool((to_nearest_wall > piece.height / 2).any())

    def _strays_in(self, region: Region, height: float) -> list[Piece]:
        """The blots in a region that no piece or rule explains. They can only lie where the finder looked."""
        windows = np.reshape(self._survey.windows, (-1, 4))
        top_lefts = np.maximum(windows[:, :2], (region.left, region.top))
        bottom_rights = np.minimum(windows[:, 2:], (region.right, region.bottom))
        has_pixels = (bottom_rights - top_lefts > 1).all(1)
        shared = np.hstack([top_lefts, bottom_rights])[has_pixels]  # the windows' parts within the region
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
        height = usual_height(grid.pieces, usual_height(self.writing))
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
            return bool(self._rim[window_of((x, y, x, y), margin=reach)].any())

        drawn = [(border.place, border.rules) for border in borders if border.rules]
        starts = sum(is_at_the_edge(place, rules.starts.min()) for place, rules in drawn)
        ends = sum(is_at_the_edge(place, rules.ends.max()) for place, rules in drawn)
        return max(starts, ends) > len(borders) / 2

    def _is_cut(self, grid: Grid) -> bool:
        """Whether the picture's edge runs through its writing, or most of its walls or level rules."""
        if not self._in_pixels:  # A PDF's own page is whole.
            return False
        if self._run_off_the_page(grid.columns, are_upright=True):
            return True
        if self._run_off_the_page(grid.rows, are_upright=False):
            return True
        return any(self._is_cut_off(piece) for piece in grid.pieces if not piece.text)

    def _in_reading_order(self, grids: Iterable[Grid]) -> list[Grid]:
        """The grids from the top and the left. Those that the picture's edge cuts come last, by size."""
        cut: list[Grid] = []
        rows: list[list[Grid]] = []  # of grids that stand side by side
        for grid in sorted(grids, key=lambda grid: grid.region.top):
            if self._is_cut(grid):
                cut.append(grid)
            elif rows and grid.region.top < middle_of(rows[-1][0].region.ys):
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
        placed = {piece for grid in grids.values() for piece in grid.pieces}
        placed_boxes = boxes_of(list(placed))
        outside = left_over(
            self.writing,
            is_placed=lambda piece: piece in placed or lies_on(placed_boxes, piece),
            spelling_of=self.script.short_spelling,
            page_size=self.page.grey.size,
        )
        for piece in outside:
            nearest = min(tables, key=lambda table: _distance(table.grid.region, piece))
            nearest.outside.append(piece)
        for table in tables:
            self._add_doubtful_ink(table.grid)
            table.grid.disputed.extend(wrapped_numbers(table.grid, self.script))
        return tables
