"""The reader of tables: find the writing, fit grids to it, read each cell, and account for the rest."""

import os
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from PIL import Image

from lenet.documents.boxes import ReadBox, judged
from lenet.documents.brackets import brackets_in
from lenet.documents.geometry import Place
from lenet.documents.notation import decimal_mark_on, in_notation
from lenet.documents.outside import outside_items
from lenet.documents.picture import draw_regions
from lenet.documents.results import Cell
from lenet.documents.tables.flattening.pages import flattened
from lenet.documents.tables.grids.grid import Grid
from lenet.documents.tables.habits import with_habits
from lenet.documents.tables.layout import Layout, Table
from lenet.documents.tables.template import load_table_template
from lenet.documents.threads import limit_opencv
from lenet.documents.words import require_words
from lenet.documents.writing.pieces import Piece
from lenet.errors import UsageError
from lenet.images.page import Page, corners_of
from lenet.inference.outcome import changed
from lenet.models.model import ModelName
from lenet.models.names import DEFAULT_READER
from lenet.reading.decoding.notation import Notation
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.found import Found
from lenet.reading.orientation import read_upright
from lenet.reading.page_reader import unanswered
from lenet.reading.reader import GrammarReader


def _read_cell(
    cell: Cell, pieces: list[Piece], grid: Grid, layout: Layout, grammar: Transducer
) -> ReadBox[Cell]:
    """Reads a cell's pieces. It is rejected if they are spoilt, or may not all be its own."""
    assert cell.region is not None
    box = ReadBox(cell, cell.region, grammar.facts, layout.page)
    box = box.holding(pieces, layout.script.read(pieces, grammar))
    if any(map(layout.is_spoilt, pieces)):
        return box.rejected("not-a-character")
    if any(layout.is_in_doubt(piece, grid) for piece in pieces):
        return box.rejected("ambiguous")
    return box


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
        own_keys = {
            key: value for key, value in self._grammar.facts.keys.items() if key not in Notation._fields
        }
        if template is not None and own_keys != {"grammar": self.default_grammar}:
            raise UsageError("a template gives each column its grammar and its facts, so give no others")
        self._stated = Notation(options.get("decimal_mark"), options.get("brackets"))
        self._template = None
        if template is not None:
            self._template = load_table_template(template, self._model.record.labels)
            self._stated = self._stated.or_else(self._template.notation)
        self._words = words and require_words()

    def _unreadable(self, failed: Cell) -> list[Cell]:
        return [failed]

    def _draw(self, found: list[Found[Cell]], page: Page | None) -> list[Image.Image]:
        return draw_regions(found, page)

    def _upright_layout(self, page: Page) -> Layout:
        """The layout of the page, once it is flattened and turned the way up that reads best."""
        if page.text and page.text.is_most_ink:  # Such a page is flat.
            flat, shown = page, np.broadcast_to(True, page.grey.size[::-1])
        else:
            flat, shown = flattened(page)
        return read_upright(
            flat,
            lambda turned: Layout(turned, np.rot90(shown, turned.turn // 90), self._pipeline),
            lambda layout: layout.sample(self._grammar),
            legible_words=Layout.legible_words,
        )

    def _find(self, page: Page, empty: Cell) -> list[Found[Cell]]:
        limit_opencv(self._threads)
        layout = self._upright_layout(page)
        tables = layout.tables(self._grammar)
        if not tables:
            return [Found(unanswered(empty, "no-table"))]
        decimal_mark = self._stated.decimal_mark
        if decimal_mark is None:
            columns = [column for table in tables for column in table.grid.pieces_by_column()]
            decimal_mark = decimal_mark_on(layout.page.grey, layout.script, layout.writing, columns)
        return [
            found
            for number, table in enumerate(tables)
            for found in self._read_table(table, layout, decimal_mark, replace(empty, table=number))
        ]

    def _read_table(self, table: Table, layout: Layout, decimal_mark: str, empty: Cell) -> list[Found[Cell]]:
        """An item for each cell, row by row, and then one for each number outside the table."""
        grid, script = table.grid, layout.script
        rows, columns = grid.shape
        template = self._template if self._template and len(self._template.columns) == columns else None
        shown = Notation(decimal_mark, brackets_in(grid.cells, script))

        def on_this_page(grammar: Transducer) -> Transducer:
            return in_notation(grammar, self._model.record.labels, self._stated, shown)

        usual = on_this_page(self._grammar)
        boxes = {}
        places = list(product(range(rows), range(columns)))
        on_flat_page = np.array([grid.box_of(*place) for place in places])
        regions = layout.page.boxes_around(*corners_of(on_flat_page))
        for (row, column), region in zip(places, regions, strict=True):
            own = template.grammar_at(row, column, rows) if template else None
            cell = changed(empty, row=row, column=column, region=region)
            pieces = grid.cells.get((row, column), [])
            grammar = on_this_page(own) if own else usual
            boxes[row, column] = _read_cell(cell, pieces, grid, layout, grammar)
        if self._template and not template:
            note = f"it has {columns} columns, and the template {len(self._template.columns)}"
            return self._unfit(boxes, note)
        sums = template.sums_for(rows) if template else []
        cells = judged(with_habits(boxes, decimal_mark), sums, self._judge, self._words)
        return cells + outside_items(table.outside, empty, layout.page, script, usual, self._judge)

    def _unfit(self, boxes: dict[Place, ReadBox[Cell]], note: str) -> list[Found[Cell]]:
        """The cells of a table that does not fit the template."""
        unfit = {place: box._replace(reject="not-this-form") for place, box in boxes.items()}
        cells = judged(unfit, sums=(), judge=self._judge, words=False)
        return [Found(replace(item, note=note), line) for item, line in cells]
