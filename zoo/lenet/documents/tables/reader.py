"""The reader of tables: find the writing, fit grids to it, read each cell, and account for the rest."""

import os
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from PIL import Image

from lenet.documents.boxes import ReadBox, judged
from lenet.documents.picture import draw_regions
from lenet.documents.results import Cell
from lenet.documents.tables.flattening import flattened
from lenet.documents.tables.habits import with_habits
from lenet.documents.tables.layout import Layout, Table
from lenet.documents.tables.template import load_table_template
from lenet.documents.threads import limit_opencv
from lenet.documents.words import require_words
from lenet.errors import UsageError
from lenet.images.page import Page
from lenet.models.model import ModelName
from lenet.models.names import DEFAULT_READER
from lenet.reading.found import Found
from lenet.reading.orientation import read_upright
from lenet.reading.page_reader import unanswered
from lenet.reading.reader import GrammarReader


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
        layout = read_upright(
            flat,
            lambda turned: Layout(turned, np.rot90(shown, turned.turn // 90), self._pipeline),
            lambda each: each.sample(self._grammar),
            is_table=True,
        )
        found = [
            each
            for number, table in enumerate(layout.tables())
            for each in self._read_table(table, layout, replace(empty, table=number))
        ]
        return found or [Found(unanswered(empty, "no-table"))]

    def _read_table(self, table: Table, layout: Layout, empty: Cell) -> list[Found[Cell]]:
        (rows, columns), template, page = table.grid.shape, self._template, layout.page
        fitting = template if template and len(template.columns) == columns else None

        def read_cell(row: int, column: int) -> ReadBox[Cell]:
            grammar = (fitting and fitting.grammar_at(row, column, rows)) or self._grammar
            region = page.in_original(table.grid.box_of(row, column))
            box = ReadBox(replace(empty, row=row, column=column), region, grammar.facts, page)
            pieces = table.grid.cells.get((row, column), [])
            box = box.holding(pieces, layout.script.read(pieces, grammar))
            if any(map(layout.is_spoilt, pieces)):
                return box.rejected("not-a-character")
            is_doubtful = (
                each in table.grid.disputed or layout.is_crossed(each, table.grid) for each in pieces
            )
            return box.rejected("ambiguous") if any(is_doubtful) else box

        boxes = {place: read_cell(*place) for place in product(range(rows), range(columns))}
        if template and not fitting:
            note = f"it has {columns} columns, and the template {len(template.columns)}"
            unfit = {at: box._replace(reject="not-this-form") for at, box in boxes.items()}
            return [
                each._replace(item=replace(each.item, note=note))
                for each in judged(unfit, (), self._judge, False)
            ]
        outside = {
            piece: ReadBox(empty, page.in_original(piece.box), self._grammar.facts, page)
            .holding([piece], layout.script.read([piece], self._grammar))
            ._replace(reject="outside")
            for piece in table.outside
        }
        cells = judged(
            with_habits(boxes), fitting.sums_for(rows) if fitting else (), self._judge, self._words
        )
        return cells + judged(outside, (), self._judge, False)
