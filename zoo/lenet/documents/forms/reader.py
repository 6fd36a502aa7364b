"""The reader of forms: align, find the new writing, and give it to the fields."""

import os
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PIL import Image

from lenet.documents.boxes import ReadBox, judged
from lenet.documents.forms.aligning import Aligner, Alignment
from lenet.documents.forms.captions import has_other_captions
from lenet.documents.forms.combs import comb_cells, has_a_gap
from lenet.documents.forms.filling import ON_A_RULE, Fields, Filling
from lenet.documents.forms.printing import Print
from lenet.documents.forms.slips import overflows_of
from lenet.documents.forms.template import Template, load_template
from lenet.documents.forms.turning import upright_turn
from lenet.documents.ink import Pixels, window_of
from lenet.documents.notation import brackets_in, decimal_mark_on, in_notation
from lenet.documents.outside import Outside, outside_items, with_sideways
from lenet.documents.picture import draw_regions
from lenet.documents.results import Field
from lenet.documents.threads import limit_opencv
from lenet.documents.totals import parts_of
from lenet.documents.words import require_words
from lenet.documents.writing.pieces import Piece, boxes_of, lies_on
from lenet.documents.writing.rules import Rules
from lenet.documents.writing.script import Script
from lenet.documents.writing.survey import Survey, page_finder
from lenet.images.documents import PageChoice
from lenet.images.page import Page
from lenet.models.model import ModelName
from lenet.models.names import DEFAULT_READER
from lenet.reading.accounting import left_over
from lenet.reading.decoding.notation import Notation, notation_in
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.expected import grammar_for
from lenet.reading.found import Found
from lenet.reading.page_reader import PageReader, expecting, unanswered
from lenet.reading.printed.placing import Printed
from lenet.reading.sideways import Upright

LEAST_SHOWN = 0.95  # of a box; the rest of its number may lie outside the picture


class _Filled(NamedTuple):
    """What is written on one copy of the form."""

    fillings: list[Filling]  # of its fields
    outside: list[Outside]  # the numbers that no field holds
    notation: Notation
    script: Script


def _stands_on_a_rule(piece: Piece, level: Rules) -> bool:
    drops = (level.passing(piece.x) - piece.y) / piece.height
    return bool(((drops > 0) & (drops < ON_A_RULE)).any())


class FormReader(PageReader[Field]):
    """A `Reader` of the fields that a template names. Each has its own grammar."""

    item = Field

    def __init__(
        self,
        template: str | os.PathLike[str] | Template,
        model: ModelName = DEFAULT_READER,
        *,
        max_error: float | None = None,
        margin: float | None = None,
        reject: bool = True,
        threads: int | None = None,
        pages: PageChoice = None,
        words: bool = True,
        decimal_mark: str | None = None,
        brackets: str | None = None,
    ) -> None:
        super().__init__(model, max_error, margin, reject, threads, pages)
        limit_opencv(self._threads)
        if not isinstance(template, Template):
            template = load_template(template, self._model.record.labels)
        form = template.turned(self._turn_of(template))
        self._fields, self._sums = form.fields, form.sums
        in_options = notation_in({"decimal_mark": decimal_mark, "brackets": brackets})
        self._stated = in_options.or_else(form.notation)
        self._words = words and require_words()
        self._any_number = grammar_for({}, self._model.record.labels, "decimal")
        self._aligner = Aligner(form.grey, [field.box for field in form.fields])
        self._print = Print.of(form, self._pipeline)
        self._overflows = overflows_of(self._print.boxes)
        self._combs = [comb_cells(self._print.dark, box) for box in self._print.boxes]

    def _turn_of(self, form: Template) -> int:
        """The degrees anticlockwise that bring the form upright: by its template, or else its words."""
        if form.turn is not None:
            return form.turn
        require_words()
        image = Image.fromarray(form.grey)
        return upright_turn(Page.of(image, image.size), self._pipeline)

    def _unreadable(self, failed: Field) -> list[Field]:
        """An item for each field of a page that gave nothing, so that its row has every column."""
        return [
            replace(
                expecting(failed, field.grammar.facts),
                line=line,
                field=field.name,
                sums=parts_of(field.name, self._sums),
            )
            for line, field in enumerate(self._fields)
        ]

    def _draw(self, found: list[Found[Field]], page: Page | None) -> list[Image.Image]:
        return draw_regions(found, page)

    def _find(self, page: Page, empty: Field) -> list[Found[Field]]:
        limit_opencv(self._threads)
        return [found for copy in self._aligner.copies_on(page) for found in self._read_copy(copy, empty)]

    def _numbered(self, found: list[Found[Field]]) -> list[Found[Field]]:
        """Gives each item its `line`. Each copy of the form starts at 0, and so gets a row of its own."""
        numbered, place = [], 0
        for item, line in found:
            place = 0 if item.field == self._fields[0].name else place + 1
            numbered.append(Found(replace(item, line=place), line))
        return numbered

    def _read_copy(self, alignment: Alignment | None, empty: Field) -> list[Found[Field]]:
        """An item for each field of one copy, and for each number outside them. None is another form."""
        if alignment is None:
            return self._another_form(empty)
        part = self._part_with_fields(alignment.page)
        if has_other_captions(self._print, np.asarray(part.grey)):
            return self._another_form(empty)
        filled = self._filled(part)
        boxes = self._read_boxes(part, filled, alignment.shown, empty)
        fields = judged(boxes, self._sums, self._judge, self._words)
        any_number = self._on_the_page(self._any_number, filled)
        return fields + outside_items(filled.outside, empty, part, filled.script, any_number, self._judge)

    def _on_the_page(self, grammar: Transducer, filled: _Filled) -> Transducer:
        """The grammar with the decimal mark and the brackets that hold on this copy."""
        return in_notation(grammar, self._model.record.labels, self._stated, filled.notation)

    def _another_form(self, empty: Field) -> list[Found[Field]]:
        return list(map(Found, self._unreadable(unanswered(empty, "not-this-form"))))

    def _part_with_fields(self, aligned: Page) -> Page:
        rows, columns = self._print.window
        part = Image.fromarray(np.asarray(aligned.grey)[rows, columns])
        return aligned.seen_as(part, lambda xs, ys: (xs + columns.start, ys + rows.start))

    def _filled(self, part: Page) -> _Filled:
        """Finds the new writing on an aligned part of a page, and gives it to the fields."""
        survey = Survey.of(part.grey, page_finder(self._pipeline.finder), Printed.on(part))
        no_walls = survey.upright[:0]  # A minus may stand beyond the wall of a box.
        script_among = partial(
            Script, part.grey, walls=no_walls, reader=self._pipeline.line_reader, is_over_print=True
        )
        grey = np.asarray(part.grey)
        blots = self._print.blots_on(grey)
        writing = self._print.new_writing(grey, blots, survey, script_among(survey.pieces))
        script = script_among(writing + self._print.words)
        is_overprinted = partial(self._print.is_overprinted, blots=blots)
        fields = Fields(self._print.boxes, self._overflows, survey, script, is_overprinted)
        fillings = fields.filled_with(writing)
        in_fields = [filling.pieces for filling in fillings]
        sure = [piece for piece in writing if piece.is_sure]
        decimal_mark = self._stated.decimal_mark
        has_decimals = any(field.grammar.facts.keys.get("grammar") == "decimal" for field in self._fields)
        if decimal_mark is None and has_decimals:
            decimal_mark = decimal_mark_on(part.grey, script, sure + self._print.words, in_fields)
        notation = Notation(decimal_mark, brackets_in([in_fields], script))
        return _Filled(fillings, self._outside(part, sure, in_fields, survey.level, script), notation, script)

    def _outside(
        self, part: Page, writing: list[Piece], in_fields: list[list[Piece]], level: Rules, script: Script
    ) -> list[Outside]:
        """The numbers among the new `writing` that are in no field.

        One on a rule has its place, as a template need not name every field of its form.
        """
        placed = boxes_of([piece for pieces in in_fields for piece in pieces])

        def is_placed(piece: Piece) -> bool:
            return _stands_on_a_rule(piece, level) or lies_on(placed, piece)

        numbers = left_over(writing, is_placed, script.spelling, page_size=None, is_prose=script.is_prose)
        other_writing = set(writing).difference(numbers)
        places = [Upright(box, self._print.box_height / 2) for box in self._print.boxes]
        only_new = replace(part, grey=self._print.painted_out_of(part.grey))
        return with_sideways(
            numbers, other_writing, places, only_new, script, self._pipeline, self._any_number
        )

    def _read_boxes(
        self, part: Page, filled: _Filled, shown: Pixels, empty: Field
    ) -> dict[str, ReadBox[Field]]:
        """Reads each field. `shown` is the mask of the form's pixels that the page's picture shows."""
        boxes = {}
        for field, edges, comb, filling in zip(
            self._fields, self._print.boxes, self._combs, filled.fillings, strict=True
        ):
            item = replace(empty, field=field.name)
            box = ReadBox(item, part.in_original(edges), field.grammar.facts, part)
            if shown[window_of(field.box)].mean() >= LEAST_SHOWN:
                grammar = self._on_the_page(field.grammar, filled)
                lines = filled.script.read(filling.pieces, grammar, is_comb=bool(comb))
                box = box.holding(filling.pieces, lines)
            if box.line and filling.is_outside and box.reject != "text":
                box = box._replace(reject="outside")
            if box.line and has_a_gap(box.line, comb):
                box = box.rejected("ambiguous")
            boxes[field.name] = box
        return boxes
