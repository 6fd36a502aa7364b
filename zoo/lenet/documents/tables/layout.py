"""The tables of a flat page, with all the ink in them, and the numbers that they leave over."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lenet.documents.geometry import middle_of
from lenet.documents.ink import Pixels
from lenet.documents.outside import Outside, with_sideways
from lenet.documents.tables.edges import PictureEdge
from lenet.documents.tables.grids.grid import Grid, fit_grid
from lenet.documents.tables.grids.wrapping import wrapped_numbers
from lenet.documents.tables.locating.regions import regions_on
from lenet.documents.tables.strokes import is_crossed, is_struck
from lenet.documents.tables.uncertain_ink import add_uncertain_ink
from lenet.documents.words import words_along
from lenet.documents.writing.pieces import Piece, boxes_of, lies_on, usual_height
from lenet.documents.writing.script import Script
from lenet.documents.writing.survey import Survey, page_finder
from lenet.errors import ImageError
from lenet.images.page import Box, Page
from lenet.reading.accounting import left_over
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.found import AnyLine
from lenet.reading.pipeline import Pipeline
from lenet.reading.printed.placing import Printed
from lenet.reading.sideways import Upright

MAX_CELLS = 10_000  # on a page
SAMPLED_PIECES, SAMPLED_WORDS = 30, 5  # They show which way up a page is.
LEGIBLE_WORD = 0.95  # RapidOCR's confidence. Upside down, a word seldom gets as much.
SHORTEST_WORD = 2.5  # in its heights; a shorter one may read as well either way up
RULED_PAPER = 0.3  # If rules run through this share of a page's writing, they strike nothing out.


class Table(NamedTuple):
    grid: Grid
    outside: list[Outside]  # the numbers that no table holds, and that are nearest to this one


def _distance(box: Box, other: Box) -> float:
    """How far two boxes lie apart: across and down together."""
    left, top, right, bottom = box
    other_left, other_top, other_right, other_bottom = other
    across = max(left - other_right, other_left - right, 0)
    down = max(top - other_bottom, other_top - bottom, 0)
    return across + down


class Layout:
    """A flat page's writing and rules, seen one way up, and the tables that they make."""

    def __init__(self, page: Page, shown: Pixels, pipeline: Pipeline) -> None:
        """`shown` is the mask of what the picture shows of the page."""
        self.page, self._pipeline = page, pipeline
        self._edge = PictureEdge(page.grey, shown)
        self._survey = Survey.of(page.grey, page_finder(pipeline.finder), Printed.on(page))
        self.script = Script(page.grey, self._survey.pieces, self._survey.upright, pipeline.line_reader)
        self.writing = [piece for piece in self._survey.pieces if piece.is_sure]
        self._in_pixels = [piece for piece in self.writing if not piece.is_text]
        struck = sum(is_struck(piece, self._survey.level) for piece in self._in_pixels)
        self._is_ruled_paper = struck >= RULED_PAPER * len(self.writing)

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

    def is_spoilt(self, piece: Piece) -> bool:
        """Whether a rule strikes it out, or the picture's edge cuts it. A PDF's text was checked already."""
        if piece.is_text or not piece.is_sure:
            return False
        is_struck_out = not self._is_ruled_paper and is_struck(piece, self._survey.level)
        return is_struck_out or self._edge.cuts_piece(piece)

    def is_in_doubt(self, piece: Piece, grid: Grid) -> bool:
        """Whether it may be a part of another cell's number, or a stray stroke may have added a digit."""
        if piece in grid.disputed:
            return True
        return not piece.is_text and piece.is_sure and is_crossed(piece, self._survey.upright, grid.columns)

    def _in_page_order(self, grids: Iterable[Grid]) -> list[Grid]:
        """The grids from the top and the left. Those that the picture's edge cuts come last, by size."""
        may_be_cut = bool(self._in_pixels)  # A PDF's own page is whole.
        cut: list[Grid] = []
        rows: list[list[Grid]] = []  # of grids that stand side by side
        for grid in sorted(grids, key=lambda grid: grid.region.top):
            if may_be_cut and self._edge.cuts_grid(grid, usual_height(self.writing)):
                cut.append(grid)
            elif rows and grid.region.top < middle_of(rows[-1][0].region.ys):
                rows[-1].append(grid)
            else:
                rows.append([grid])
        whole = [grid for row in rows for grid in sorted(row, key=lambda grid: grid.region.left)]
        return whole + sorted(cut, key=lambda grid: -grid.region.area)

    def _outside(self, grids: list[Grid], grammar: Transducer) -> list[Outside]:
        """The numbers that stand alone on the page, and in none of the grids."""
        placed = {piece for grid in grids for piece in grid.pieces}
        placed_boxes = boxes_of(list(placed))
        loose = {piece for piece in self.writing if piece not in placed and not lies_on(placed_boxes, piece)}
        numbers = left_over(
            self.writing,
            is_placed=lambda piece: piece not in loose,
            spelling_of=self.script.spelling,
            page_size=self.page.grey.size,
            is_prose=self.script.is_prose,
        )
        places = [Upright(grid.region.box, usual_height(grid.pieces)) for grid in grids]
        return with_sideways(
            numbers, loose.difference(numbers), places, self.page, self.script, self._pipeline, grammar
        )

    def _grids(self) -> list[Grid]:
        """The grid of each table on the page."""
        by_region = {}  # Two regions may give the same grid.
        for region in regions_on(self._survey, self.script):
            if grid := fit_grid(region, self._survey, self.script):
                by_region[grid.region] = grid
        if sum(np.prod(grid.shape) for grid in by_region.values()) > MAX_CELLS:
            raise ImageError(f"the page holds more than the limit of {MAX_CELLS:,} cells; crop it")
        return list(by_region.values())

    def tables(self, grammar: Transducer) -> list[Table]:
        """The page's tables in reading order. `grammar` serves to read what lies sideways outside them."""
        grids = self._grids()
        if not grids:
            return []
        tables = [Table(grid, []) for grid in self._in_page_order(grids)]
        boxes = [self.page.in_original(table.grid.region.box) for table in tables]
        for outside in self._outside(grids, grammar):
            nearest = np.argmin([_distance(box, outside.region) for box in boxes])
            tables[nearest].outside.append(outside)
        for table in tables:
            add_uncertain_ink(table.grid, self.page.grey, self._survey, self._edge)
            table.grid.disputed.extend(wrapped_numbers(table.grid, self.script))
        return tables
