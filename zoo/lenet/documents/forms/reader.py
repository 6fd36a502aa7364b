"""The reader of forms: align, find the new writing, and give it to the fields."""

import os
from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image

from lenet.documents.boxes import ReadBox, judged
from lenet.documents.forms.aligning import Aligner
from lenet.documents.forms.captions import has_other_captions
from lenet.documents.forms.combs import comb_cells, has_a_gap
from lenet.documents.forms.filling import fillings_of
from lenet.documents.forms.printing import Print
from lenet.documents.forms.template import Template, load_template
from lenet.documents.ink import window_of
from lenet.documents.picture import draw_regions
from lenet.documents.results import Field
from lenet.documents.threads import limit_opencv
from lenet.documents.words import require_words
from lenet.documents.writing.script import Script
from lenet.documents.writing.survey import Survey, page_finder
from lenet.images.documents import PageChoice
from lenet.images.page import Page
from lenet.models.model import ModelName
from lenet.models.names import DEFAULT_READER
from lenet.reading.found import Found
from lenet.reading.page_reader import PageReader, expecting, unanswered

LEAST_SHOWN = 0.95  # of a box; the rest of its number may lie outside the picture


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
    ) -> None:
        super().__init__(model, max_error, margin, reject, threads, pages)
        limit_opencv(self._threads)
        form = (
            template if isinstance(template, Template) else load_template(template, self._model.record.labels)
        )
        self._sums, self._words = form.sums, words and require_words()
        self._aligner = Aligner(form.grey, [field.box for field in form.fields])
        self._fields, self._print = form.fields, Print.of(form, self._pipeline)
        self._combs = [comb_cells(self._print.dark, box) for box in self._print.boxes]

    def _unreadable(self, failed: Field) -> list[Field]:
        return [
            replace(expecting(failed, each.grammar.facts), line=line, field=each.name)
            for line, each in enumerate(self._fields)
        ]

    def _draw(self, found: list[Found[Field]], page: Page | None) -> list[Image.Image]:
        return draw_regions(found, page)

    def _find(self, page: Page, empty: Field) -> list[Found[Field]]:
        limit_opencv(self._threads)
        aligned, window = self._aligner.align(page), self._print.window
        if not aligned or has_other_captions(self._print, grey := np.asarray(aligned[0].grey)[window]):
            return list(map(Found, self._unreadable(unanswered(empty, "not-this-form"))))
        part = aligned[0].seen_as(Image.fromarray(grey), lambda xs, ys: (xs, ys + window[0].start))
        survey = Survey.of(part.grey, page_finder(self._pipeline.finder))
        # It is given no walls, since a minus may stand beyond a box's.
        script_among = partial(Script, part.grey, walls=survey.upright[:0], reader=self._pipeline.line_reader)
        writing = self._print.new_writing(grey, survey, script_among(survey.pieces))
        script = script_among(writing + self._print.words)
        fillings, boxes = fillings_of(self._print.boxes, writing, survey.level, script), {}
        for field, edges, comb, filling in zip(
            self._fields, self._print.boxes, self._combs, fillings, strict=True
        ):
            box = ReadBox(
                replace(empty, field=field.name), part.in_original(edges), field.grammar.facts, part
            )
            if aligned[1][window_of(field.box)].mean() >= LEAST_SHOWN:
                box = box.holding(filling.pieces, script.read(filling.pieces, field.grammar, bool(comb)))
            if box.line and filling.is_outside and box.reject != "text":
                box = box._replace(reject="outside")
            boxes[field.name] = box.rejected("ambiguous") if box.line and has_a_gap(box.line, comb) else box
        return judged(boxes, self._sums, self._judge, self._words)
