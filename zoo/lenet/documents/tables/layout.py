"""The tables of a flat page, with all the ink in them and every number beside them."""

from typing import NamedTuple

import cv2
import numpy as np

from lenet.documents.ink import Pixels, bar, darkness, window_of
from lenet.documents.tables.grid import Grid, fit_grid
from lenet.documents.tables.regions import Region, regions_on
from lenet.documents.tables.rows import is_struck
from lenet.documents.writing.pieces import Piece, usual_height
from lenet.documents.writing.script import LONGEST_NUMBER, Script
from lenet.documents.writing.survey import Survey, page_finder, strays_in
from lenet.errors import ImageError
from lenet.images.page import Page
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.pipeline import Pipeline
from lenet.reading.read_line import ReadLine

MAX_CELLS = 10_000  # on a page
SAMPLED_PIECES = 30  # They show which way up a page is.
BESIDE, UNDER, OVER, IN_A_SENTENCE, LONG_STROKE = 14, 8, 3, 1.5, 3  # in the heights of the writing
RULED_PAPER = 0.3  # If rules run through this share of a page's writing, they strike nothing out.


class Table(NamedTuple):
    grid: Grid
    outside: list[Piece]  # numbers beside it or just under it


class Layout:
    def __init__(self, page: Page, shown: Pixels, pipeline: Pipeline) -> None:
        """`shown` is the mask of what the picture shows of the page."""
        self.page, self._grey = page, np.asarray(page.grey)
        self._rim = cv2.erode(shown.astype(np.uint8), bar(3, 3), borderValue=(0,)) == 0
        self._survey = survey = Survey.of(page.grey, page_finder(pipeline.finder))
        self.script = Script(page.grey, survey.pieces, survey.upright, pipeline.line_reader)
        self._sure = [each for each in survey.pieces if each.is_sure]
        struck = sum(is_struck(each, survey.level) for each in self._sure)
        self._rules_strike = struck < RULED_PAPER * len(self._sure)

    def sample(self, grammar: Transducer) -> list[ReadLine]:
        short = [each for each in self._sure if each.length < LONGEST_NUMBER * each.height]
        chosen = np.random.default_rng(0).permutation(len(short))[:SAMPLED_PIECES]
        return [line for at in chosen for line in self.script.read([short[at]], grammar)]

    def _is_cut_off(self, piece: Piece) -> bool:
        """Whether its ink reaches the picture's edge."""
        left, top, right, bottom = (max(round(edge), 0) for edge in piece.box)
        room = round(piece.height / 4)
        window = np.s_[top : bottom + 1, max(left - room, 0) : right + room]
        if not self._rim[window].any():
            return False
        dark = darkness(255 - self._grey[window] if piece.is_light else self._grey[window], piece.height)
        at_the_edge = (dark > dark.max() / 2) & self._rim[window]
        return bool(at_the_edge.any() and (dark[self._rim[window]] > dark.max() / 2).mean() < 0.8)

    def is_spoilt(self, piece: Piece) -> bool:
        return piece.is_sure and (
            (self._rules_strike and is_struck(piece, self._survey.level)) or self._is_cut_off(piece)
        )

    def is_crossed(self, piece: Piece, grid: Grid) -> bool:
        """By a long upright stroke that is no wall, such as a stamp's rim. It could pass for a 1."""
        strokes = self._survey.upright
        long = strokes[strokes.ends - strokes.starts > LONG_STROKE * piece.height]
        places = long.passing(piece.y, piece.height / 2)
        places = places[(piece.left < places) & (places < piece.right)]
        if not (piece.is_sure and places.size):
            return False
        walls = [each.rules.at(piece.y) if each.rules else [each.place] for each in grid.columns]
        return bool((abs(places[:, None] - np.concatenate(walls)).min(1) > piece.height / 2).any())

    def _add_doubtful_ink(self, grid: Grid, region: Region) -> None:
        height = usual_height(
            [piece for own in grid.cells.values() for piece in own], usual_height(self._sure)
        )
        window = window_of((region.left, region.top, region.right, region.bottom))
        top, left = (each.start for each in window)
        explained = self._survey.explained(self._grey.shape, height) | self._rim
        strays = (each.moved(left, top) for each in strays_in(self._grey[window], explained[window], height))
        for piece in (*(each for each in self._survey.pieces if not each.is_sure), *strays):
            # A trace of a faint rule is no writing.
            is_a_wall = piece.length < height / 3 and any(
                abs(each.place - piece.x) < height / 3 for each in grid.columns
            )
            is_a_rule = not piece.odds and any(
                abs(each.place - piece.y) < height / 5 for each in grid.rows if each.rules
            )
            if region.holds(piece) and not (is_a_wall or is_a_rule):
                for place in grid.places_of(piece):
                    grid.cells.setdefault(place, []).append(piece)

    def _is_outside(self, piece: Piece, region: Region) -> bool:
        height = piece.height
        is_beside = (
            region.top < piece.y < region.bottom
            and max(region.left - piece.right, piece.left - region.right) < BESIDE * height
        )
        is_under = (
            region.left < piece.x < region.right
            and region.top - OVER * height < piece.y < region.bottom + UNDER * height
        )
        if not (is_beside or is_under) or not self.script.is_number(piece):
            return False
        # A footnote's number, or one within a sentence, is no entry.
        after = (each for each in self._sure if abs(each.y - piece.y) < height and each.x > piece.x)
        return not any(
            each.left - piece.right < IN_A_SENTENCE * height and not self.script.is_number(each)
            for each in after
        )

    def _is_cut(self, grid: Grid) -> bool:
        """Whether the picture's edge runs through its writing, or most of its walls or level rules."""
        reach = usual_height(self._sure) / 2
        for borders, way in ((grid.columns, 1), (grid.rows, -1)):
            lines = [(each.place, each.rules) for each in borders if each.rules]
            ends = (
                [(place, rules.starts.min()) for place, rules in lines],
                [(place, rules.ends.max()) for place, rules in lines],
            )
            for points in ends:
                boxes = (np.add(point[::way] * 2, (-reach, -reach, reach, reach)) for point in points)
                if 2 * sum(self._rim[window_of(box)].any() for box in boxes) > len(borders):
                    return True
        return any(self._is_cut_off(piece) for own in grid.cells.values() for piece in own)

    def tables(self) -> list[Table]:
        """In reading order. Those that the picture's edge cuts come last, the largest first."""
        fitted = (
            fit_grid(each, self._survey, self.script)
            for each in regions_on(self._survey, self.script.is_number)
        )
        grids = {grid.region: grid for grid in fitted if grid}
        if sum(np.prod(grid.shape) for grid in grids.values()) > MAX_CELLS:
            raise ImageError(f"the page holds more than the limit of {MAX_CELLS:,} cells; crop it")
        order: dict[Region, tuple[float, ...]] = {}
        top = bottom = 0.0
        for region in sorted(grids, key=lambda each: each.top):
            if self._is_cut(grids[region]):
                order[region] = 1, -region.area
                continue
            if not top <= region.top < (top + bottom) / 2:
                top, bottom = region.top, region.bottom
            order[region] = 0, top, region.left
        rest, tables = [each for each in self._sure if not any(region.holds(each) for region in grids)], []
        for region in sorted(grids, key=order.__getitem__):
            self._add_doubtful_ink(grids[region], region)
            outside = [each for each in rest if self._is_outside(each, region)]
            rest = [each for each in rest if each not in outside]
            tables.append(Table(grids[region], sorted(outside, key=lambda each: (each.y, each.x))))
        return tables
