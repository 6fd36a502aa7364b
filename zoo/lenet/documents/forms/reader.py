"""The reader of forms: align, take the print away, read each box."""

import os
from dataclasses import replace

import numpy as np
from PIL import Image

from lenet.documents.boxed import alone, read_alone
from lenet.documents.boxes import ReadBox, judged, with_words
from lenet.documents.forms.aligning import Aligner
from lenet.documents.forms.printing import PrintedField
from lenet.documents.forms.template import Template, load_template
from lenet.documents.ink import Pixels
from lenet.documents.picture import draw_regions
from lenet.documents.results import Field
from lenet.documents.threads import limit_opencv
from lenet.documents.words import require_words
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
        self._fields = [PrintedField.of(field, form.grey, self._pipeline) for field in form.fields]

    def _unreadable(self, failed: Field) -> list[Field]:
        return [
            replace(expecting(failed, each.grammar.facts), line=line, field=each.name)
            for line, each in enumerate(each.field for each in self._fields)
        ]

    def _draw(self, found: list[Found[Field]], page: Page | None) -> list[Image.Image]:
        return draw_regions(found, page)

    def _find(self, page: Page, empty: Field) -> list[Found[Field]]:
        limit_opencv(self._threads)
        if (aligned := self._aligner.align(page)) is None:
            return list(map(Found, self._unreadable(unanswered(empty, "not-this-form"))))
        flat, grey, shown = aligned[0], np.asarray(aligned[0].grey), aligned[1]
        boxes = {each.field.name: self._read_field(each, flat, grey, shown, empty) for each in self._fields}
        found = judged(boxes, self._sums, self._judge)
        return list(map(with_words, found)) if self._words else found

    def _read_field(
        self, printed: PrintedField, flat: Page, grey: Pixels, shown: Pixels, empty: Field
    ) -> ReadBox[Field]:
        field, (rows, columns) = printed.field, printed.window
        box = ReadBox(
            replace(empty, field=field.name), flat.in_original(field.box), field.grammar.facts, flat
        )
        left, top, right, bottom = field.box
        if shown[top:bottom, left:right].mean() < LEAST_SHOWN:
            return box
        blots, own = printed.writing_on(grey)
        if not own.size:
            return box._replace(reject="blank")
        window = flat.seen_as(flat.grey, lambda xs, ys: (xs + columns.start, ys + rows.start))
        crop, course = alone(window, blots, own, printed.is_comb)
        return box._replace(page=crop, line=read_alone(crop, course, self._pipeline, field.grammar))
