"""The reader of tables: flatten, find the grids, read each cell."""

from dataclasses import replace

import numpy as np
from PIL import Image

from lenet.documents.boxed import alone, read_alone
from lenet.documents.picture import draw_regions
from lenet.documents.results import Cell
from lenet.documents.tables.flattening import flattened
from lenet.documents.tables.layout import Table, tables_on
from lenet.documents.tables.lone_digits import with_second_opinion
from lenet.documents.threads import limit_opencv
from lenet.images.page import Page
from lenet.models.record import RUBBISH
from lenet.reading.found import Found, lines_of
from lenet.reading.orientation import read_upright
from lenet.reading.page_reader import unanswered
from lenet.reading.read_line import ReadLine
from lenet.reading.reader import GrammarReader

SAMPLED_CELLS = 12
# Of its written cells. Prose, a logo or the grain of a desk can line up like a table, but holds few numbers.
LEAST_NUMBER_SHARE, FEWEST_NUMBERS = 0.4, 3
LEAST_SHARE_OF_TWO_ROWS = 0.75  # A page's heading has two lines, with its number and its date.
LEGIBLE = 2.0  # as a margin


def _is_text(line: ReadLine) -> bool:
    """Clearly words: a lone letter may be a bad digit."""
    written = [glyph.written for glyph in line.interpretation.seen]
    return written.count(RUBBISH) >= 2 and written.count(RUBBISH) > sum(map(str.isdigit, written))


def _holds_numbers(table: Table, sample: list[ReadLine], written: int) -> bool:
    legible = [line.interpretation.answer for line in sample if line.interpretation.margin > LEGIBLE]
    if not table.is_neat:
        share = LEAST_NUMBER_SHARE if table.grid.shape[0] > 2 else LEAST_SHARE_OF_TWO_ROWS
        return len(legible) >= max(FEWEST_NUMBERS, share * written)
    # The stems of a banner's letters can pass for one row of cells, and for ones in them.
    return min(table.grid.shape) > 1 or not written or any(each != "1" for each in legible)


class TableReader(GrammarReader[Cell]):
    """A `Reader` of the cells of tables. Its grammar is "decimal" unless another is given."""

    item, default_grammar = Cell, "decimal"

    def _draw(self, found: list[Found[Cell]], page: Page | None) -> list[Image.Image]:
        return draw_regions(found, page)

    def _find(self, page: Page, empty: Cell) -> list[Found[Cell]]:
        limit_opencv(self._threads)
        flat, shown = flattened(page)

        def read(turned: Page) -> list[Found[Cell]]:
            tables = tables_on(np.asarray(turned.grey), np.rot90(shown, turned.turn // 90))
            read = [cells for table in tables if (cells := self._read_table(table, turned, empty))]
            return [
                each._replace(item=replace(each.item, table=number))
                for number, cells in enumerate(read)
                for each in cells
            ]

        return read_upright(flat, read, lines_of) or [Found(unanswered(empty, "no-table"))]

    def _read_table(self, table: Table, page: Page, empty: Cell) -> list[Found[Cell]]:
        """Nothing if it proves to be no table."""
        written = list(table.writing)
        sample = [written[at] for at in np.random.default_rng(0).permutation(len(written))[:SAMPLED_CELLS]]
        read = {place: self._read_cell(table, place, page, empty) for place in sample}
        if not _holds_numbers(table, lines_of(list(read.values())), len(read)):
            return []
        return [
            read.get(place) or self._read_cell(table, place, page, empty)
            for place in np.ndindex(table.grid.shape)
        ]

    def _read_cell(self, table: Table, place: tuple[int, ...], page: Page, empty: Cell) -> Found[Cell]:
        (row, column), (left, top) = place, table.corner
        empty, region = (
            replace(empty, row=row, column=column),
            page.in_original(table.grid.box_of(row, column)),
        )
        if (own := table.writing.get(place)) is None:
            return Found(unanswered(empty, "blank", region, page.turn), region=region)
        crop, course = alone(page.seen_as(page.grey, lambda xs, ys: (xs + left, ys + top)), table.blots, own)
        line = read_alone(crop, course, self._pipeline, self._grammar)
        if line is None or table.is_cut_off[own].any():
            return Found(unanswered(empty, "not-a-character", region, page.turn), region=region)
        line = with_second_opinion(line, crop.grey, self._grammar, self._model)
        cell = self._judge(empty, line, crop)
        return Found(replace(cell, label=None, reject="text") if _is_text(line) else cell, line, region)
