"""Reads a form's fields: it aligns each page, finds the new writing, and reads what each field holds."""

import os
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PIL import Image

from lenet.documents.boxes import ReadBox, judged
from lenet.documents.brackets import brackets_in
from lenet.documents.forms.aligning import Aligner, Alignment
from lenet.documents.forms.captions import has_other_captions
from lenet.documents.forms.combs import comb_cells, skips_a_cell
from lenet.documents.forms.filling import ON_A_RULE, FieldFiller, Filling
from lenet.documents.forms.printing import FormPrint
from lenet.documents.forms.slips import overflows_of
from lenet.documents.forms.template import Template, load_template
from lenet.documents.forms.turning import upright_turn
from lenet.documents.ink import Pixels, window_of
from lenet.documents.notation import decimal_mark_on, in_notation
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

# As a share of a field's box. If the picture shows less of it, a part of the number may be cut off.
LEAST_SHOWN = 0.95


class _CopyContent(NamedTuple):
    """What is written on one copy of the form."""

    fillings: list[Filling]  # one for each field
    outside: list[Outside]  # the numbers that no field holds
    notation: Notation  # what a comma, a point and brackets mean on this copy
    script: Script  # reads its pieces


def _stands_on_a_rule(piece: Piece, level_rules: Rules) -> bool:
    heights_below = (level_rules.passing(piece.x) - piece.y) / piece.height
    return bool(((heights_below > 0) & (heights_below < ON_A_RULE)).any())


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
        self._stated_notation = in_options.or_else(form.notation)
        self._reads_words = words and require_words()
        self._any_number = grammar_for({}, self._model.record.labels, "decimal")
        self._aligner = Aligner(form.grey, [field.box for field in form.fields])
        self._print = FormPrint.of(form, self._pipeline)
        self._overflows = overflows_of(self._print.boxes)
        self._combs = [comb_cells(self._print.dark, box) for box in self._print.boxes]

    def _turn_of(self, form: Template) -> int:
        """The degrees anticlockwise that bring the form upright, as its template or else its words tell."""
        if form.turn is not None:
            return form.turn
        require_words()
        image = Image.fromarray(form.grey)
        return upright_turn(Page.of(image, image.size), self._pipeline)

    def _unreadable(self, failed: Field) -> list[Field]:
        """Repeats a failed page's item for each field, so that the page's row has every column."""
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
        copies = self._aligner.copies_on(page)
        return [found for copy in copies for found in self._read_copy(copy, empty)]

    def _numbered(self, found: list[Found[Field]]) -> list[Found[Field]]:
        """Gives each item its `line`. Each copy of the form starts at 0, and so gets a row of its own."""
        numbered, place = [], 0
        for item, line in found:
            place = 0 if item.field == self._fields[0].name else place + 1
            numbered.append(Found(replace(item, line=place), line))
        return numbered

    def _read_copy(self, alignment: Alignment | None, empty: Field) -> list[Found[Field]]:
        """Reads one copy of the form. Returns an item for each field, and for each number outside them.

        `alignment` is None for a sheet that is not this form. Each item is a filled-in copy of `empty`.
        """
        if alignment is None:
            return self._not_this_form(empty)
        part = self._part_with_fields(alignment.page)
        if has_other_captions(self._print, np.asarray(part.grey)):
            return self._not_this_form(empty)
        content = self._content_of(part)
        boxes = self._read_boxes(part, content, alignment.shown, empty)
        fields = judged(boxes, self._sums, self._judge, self._reads_words)
        any_number = self._in_notation_of(content, self._any_number)
        outside = outside_items(content.outside, empty, part, content.script, any_number, self._judge)
        return fields + outside

    def _in_notation_of(self, content: _CopyContent, grammar: Transducer) -> Transducer:
        """The grammar with the decimal mark and the brackets that hold on this copy."""
        return in_notation(grammar, self._model.record.labels, self._stated_notation, content.notation)

    def _not_this_form(self, empty: Field) -> list[Found[Field]]:
        rejected = unanswered(empty, "not-this-form")
        return [Found(item) for item in self._unreadable(rejected)]

    def _part_with_fields(self, aligned: Page) -> Page:
        """Crops an aligned page to the fields and their captions. The later steps call that its `part`."""
        rows, columns = self._print.window
        part = Image.fromarray(np.asarray(aligned.grey)[rows, columns])
        return aligned.seen_as(part, lambda xs, ys: (xs + columns.start, ys + rows.start))

    def _content_of(self, part: Page) -> _CopyContent:
        """Finds the new writing on a copy, and assigns it to the fields."""
        survey = Survey.of(part.grey, page_finder(self._pipeline.finder), Printed.on(part))
        grey = np.asarray(part.grey)
        blots = self._print.blots_on(grey)
        script_of_all = self._script_among(survey.pieces, part, survey)
        writing = self._print.find_new_writing(grey, blots, survey, script_of_all)

        script = self._script_among(writing + self._print.words, part, survey)
        is_overprinted = partial(self._print.is_overprinted, blots=blots)
        filler = FieldFiller(self._print.boxes, self._overflows, survey, script, is_overprinted)
        fillings = filler.fill(writing)

        in_fields = [filling.pieces for filling in fillings]
        sure = [piece for piece in writing if piece.is_sure]
        notation = self._notation_on(part, sure, in_fields, script)
        outside = self._numbers_outside(part, sure, in_fields, survey.level, script)
        return _CopyContent(fillings, outside, notation, script)

    def _script_among(self, pieces: list[Piece], part: Page, survey: Survey) -> Script:
        """A `Script` that stops reading a piece before it meets another of these `pieces`."""
        no_walls = survey.upright[:0]  # It does not stop at the wall of a box, as a minus may stand beyond.
        return Script(part.grey, pieces, no_walls, self._pipeline.line_reader, is_over_print=True)

    def _notation_on(
        self, part: Page, writing: list[Piece], in_fields: list[list[Piece]], script: Script
    ) -> Notation:
        """Works out what a copy's brackets mean, and its decimal mark if that is needed and not stated."""
        decimal_mark = self._stated_notation.decimal_mark
        has_decimals = any(field.grammar.facts.keys.get("grammar") == "decimal" for field in self._fields)
        if decimal_mark is None and has_decimals:
            decimal_mark = decimal_mark_on(part.grey, script, writing + self._print.words, in_fields)
        as_one_row = {(0, column): pieces for column, pieces in enumerate(in_fields)}
        return Notation(decimal_mark, brackets_in(as_one_row, script))

    def _numbers_outside(
        self, part: Page, writing: list[Piece], in_fields: list[list[Piece]], level: Rules, script: Script
    ) -> list[Outside]:
        """The numbers among the new `writing` that are in no field, upright or sideways.

        A number that stands on one of the `level` rules is left out, since a template need not name every
        field of its form.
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
        self, part: Page, content: _CopyContent, shown: Pixels, empty: Field
    ) -> dict[str, ReadBox[Field]]:
        """Reads each field. `shown` is the mask of the form's pixels that the page's picture shows."""
        boxes = {}
        for field, box_in_part, comb, filling in zip(
            self._fields, self._print.boxes, self._combs, content.fillings, strict=True
        ):
            item = replace(empty, field=field.name)
            box = ReadBox(item, part.in_original(box_in_part), field.grammar.facts, part)
            shown_share = shown[window_of(field.box)].mean()
            if shown_share >= LEAST_SHOWN:
                grammar = self._in_notation_of(content, field.grammar)
                lines = content.script.read(filling.pieces, grammar, is_comb=bool(comb))
                box = box.holding(filling.pieces, lines)
            if box.line and filling.is_outside and box.reject != "text":
                box = box._replace(reject="outside")
            if box.line and skips_a_cell(box.line, comb):
                box = box.rejected("ambiguous")
            boxes[field.name] = box
        return boxes
