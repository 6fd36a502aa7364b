"""The reader of tables: flatten, find the grids, read each cell."""

import os
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from PIL import Image

from lenet.documents.boxed import alone, read_alone
from lenet.documents.boxes import ReadBox, judged, with_words
from lenet.documents.picture import draw_regions
from lenet.documents.results import Cell
from lenet.documents.tables.flattening import flattened
from lenet.documents.tables.layout import Table, tables_on
from lenet.documents.tables.lone_digits import with_second_opinion
from lenet.documents.tables.template import load_table_template
from lenet.documents.threads import limit_opencv
from lenet.documents.words import require_words
from lenet.errors import UsageError
from lenet.images.page import Page
from lenet.models.model import ModelName
from lenet.models.names import DEFAULT_READER
from lenet.models.record import RUBBISH
from lenet.reading.decoding.transducer import Transducer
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

    def __init__(
        self,
        model: ModelName = DEFAULT_READER,
        *,
        template: str | os.PathLike[str] | None = None,
        words: bool = True,
        **options: Any,
    ) -> None:
        super().__init__(model, **options)
        if template is not None and self._grammar.facts.keys != {"grammar": self.default_grammar}:
            raise UsageError("a template gives each column its grammar and its facts, so give no others")
        self._template = (
            None if template is None else load_table_template(template, self._model.record.labels)
        )
        self._words = words and require_words()

    def _unreadable(self, failed: Cell) -> list[Cell]:
        return [failed]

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

        found = read_upright(flat, read, lines_of) or [Found(unanswered(empty, "no-table"))]
        return list(map(with_words, found)) if self._words else found

    def _read_table(self, table: Table, page: Page, empty: Cell) -> list[Found[Cell]]:
        """Nothing if it proves to be no table."""
        (rows, columns), template = table.grid.shape, self._template
        fitting = template if template and len(template.columns) == columns else None

        def read_cell(row: int, column: int) -> ReadBox[Cell]:
            grammar = (fitting and fitting.grammar_at(row, column, rows)) or self._grammar
            return self._read_cell(table, page, replace(empty, row=row, column=column), grammar)

        written = list(table.writing)
        sample = [written[at] for at in np.random.default_rng(0).permutation(len(written))[:SAMPLED_CELLS]]
        read = {place: read_cell(*place) for place in sample}
        if not _holds_numbers(table, [each.line for each in read.values() if each.line], len(read)):
            return []
        boxes = {
            place: read.get(place) or read_cell(*place) for place in product(range(rows), range(columns))
        }
        if template and not fitting:
            note = f"it has {columns} columns, and the template {len(template.columns)}"
            found = judged(
                {at: box._replace(reject="not-this-form") for at, box in boxes.items()}, (), self._judge
            )
            return [each._replace(item=replace(each.item, note=note)) for each in found]
        return judged(boxes, fitting.sums_for(rows) if fitting else (), self._judge)

    def _read_cell(self, table: Table, page: Page, cell: Cell, grammar: Transducer) -> ReadBox[Cell]:
        place, (left, top) = (cell.row or 0, cell.column or 0), table.corner
        box = ReadBox(cell, page.in_original(table.grid.box_of(*place)), grammar.facts, page)
        if (own := table.writing.get(place)) is None:
            return box._replace(reject="blank")
        crop, course = alone(page.seen_as(page.grey, lambda xs, ys: (xs + left, ys + top)), table.blots, own)
        line = read_alone(crop, course, self._pipeline, grammar)
        if line is None or table.is_cut_off[own].any():
            return box
        line = with_second_opinion(line, crop.grey, grammar, self._model)
        return box._replace(page=crop, line=line, reject="text" if _is_text(line) else None)
