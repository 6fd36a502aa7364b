"""Makes fields of a form's cells, and names each after its caption.

The form may be blank or filled. Its boxes that hold captions are left out, and a comb becomes one field.
"""

from collections import Counter
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from PIL import Image

from lenet.documents.forms.proposing.cells import Cell, Run, cell_of, mark_headings, runs_among, words_at
from lenet.documents.forms.proposing.ruling import Rectangle, ruling_of
from lenet.documents.geometry import FEWEST_FOR_A_PATTERN
from lenet.images.page import Box, around
from lenet.reading.reader import Reader

WIDEST_COMB_CELL = 1.2  # in its heights. A wider one has room for several digits.
LONGEST_NAME = 40  # characters. More is an instruction, and no caption.
CAPTION_OVERHANG = 0.1  # in a box's widths. A phrase that sticks out further is over its neighbour too.
SHARED_CAPTION_WIDTH = 2  # in a cell's widths. So wide a caption heads several columns.


class Proposal(NamedTuple):
    """A proposed field."""

    box: Box
    cells: int = 1  # more than 1 for a comb
    name: str = ""  # empty if no caption fits


class _Captions(NamedTuple):
    """The two captions that a field may have. A missing one is empty."""

    before: str
    over: str


def _box_of(cells: list[Cell]) -> Rectangle:
    return Rectangle(*around([cell.box for cell in cells]))


def _caption_in(run: Run, cell: Cell) -> str:
    """The text of the heading of a cell's run, or else of the nearest caption before the cell, or ""."""
    before = run[: run.index(cell)]
    headings = [other.text for other in before if other.is_heading]
    nearest_first = [other.text for other in reversed(before) if other.is_caption]
    captions = headings or nearest_first
    return captions[0] if captions else ""


class _Form:
    """A form's cells in their rows and columns, with the captions of each."""

    def __init__(self, page: Image.Image, reader: Reader) -> None:
        ruling = ruling_of(np.asarray(page))
        self._phrases = ruling.phrases
        self._words_at = cache(partial(words_at, page))
        self._cells = [cell_of(place, page, reader) for place in ruling.places]
        rows = runs_among(self._cells, is_down=False)
        columns = runs_among(self._cells, is_down=True)
        mark_headings(rows, crossing=columns)
        mark_headings(columns, crossing=rows)
        self._row_of = {cell: row for row in rows for cell in row}
        self._column_of = {cell: column for column in columns for cell in column}

    def _phrase_over(self, box: Rectangle) -> Rectangle | None:
        """The nearest phrase that stands just over the box, and over no neighbour."""
        overhang = CAPTION_OVERHANG * box.width
        over = [
            phrase
            for phrase in self._phrases
            if box.left - overhang < phrase.left
            and phrase.right < box.right + overhang
            and 0 <= box.top - phrase.bottom < box.height / 2
        ]
        return max(over, key=lambda phrase: phrase.bottom, default=None)

    def _phrase_before(self, box: Rectangle) -> Rectangle | None:
        """The nearest phrase on the box's left, unless another box is nearer."""
        phrases_and_boxes = self._phrases + [cell.box for cell in self._cells]
        before = [
            other for other in phrases_and_boxes if other.is_level_with(box) and other.right <= box.left
        ]
        nearest = max(before, key=lambda other: other.right, default=None)
        return nearest if nearest in self._phrases else None

    def _has_its_own_caption(self, cell: Cell) -> bool:
        """Whether the cell's column has a caption, in its top cell or over that, which no other shares."""
        top = self._column_of[cell][0]
        if top.has_words or top.is_heading:
            return top.box.width < SHARED_CAPTION_WIDTH * cell.box.width
        return self._phrase_over(top.box) is not None

    def _is_a_comb(self, narrow: Run) -> bool:
        """Whether a row of narrow cells holds one number. Cells with a caption each hold a number each."""
        with_captions = sum(self._has_its_own_caption(cell) for cell in narrow)
        return len(narrow) >= FEWEST_FOR_A_PATTERN and with_captions < len(narrow) / 2

    def fields(self) -> list[Run]:
        """The cells of each field: those of a comb, or a single one."""
        free = [cell for cell in self._cells if not cell.is_caption]
        narrow = [cell for cell in free if cell.box.width < WIDEST_COMB_CELL * cell.box.height]
        combs = [run for run in runs_among(narrow, is_down=False) if self._is_a_comb(run)]
        in_combs = {cell for comb in combs for cell in comb}
        return combs + [[cell] for cell in free if cell not in in_combs]

    def caption_before(self, field: Run) -> str:
        """The caption in the field's first cell, or else one on its left."""
        first = field[0]
        if first.has_words:
            return first.text
        row = self._row_of[first]
        return _caption_in(row, first) or self._words_of(self._phrase_before(row[0].box))

    def caption_over(self, field: Run) -> str:
        """The caption in the field's column, or else the phrase over that column's top cell."""
        first = field[0]
        tops = _box_of([self._column_of[cell][0] for cell in field])
        return _caption_in(self._column_of[first], first) or self._words_of(self._phrase_over(tops))

    def _words_of(self, phrase: Rectangle | None) -> str:
        return self._words_at(phrase) if phrase else ""


def _names(captions: list[_Captions]) -> list[str]:
    """Names each field after a caption that no other field has, or else after both of its captions."""
    uses = Counter(caption for pair in captions for caption in pair)
    names = []
    for before, over in captions:
        unique = [caption for caption in (before, over) if caption and uses[caption] == 1]
        name = unique[0] if unique else f"{over} {before}".strip()
        names.append(name if len(name) <= LONGEST_NAME else "")
    return names


def _in_reading_order(fields: list[Run]) -> list[Run]:
    """Sorts the fields line by line. Each is compared with the one on its left, so a line may lean."""
    lines: list[list[Run]] = []
    for field in sorted(fields, key=_box_of):
        box = _box_of(field)
        line = next((line for line in lines if box.is_level_with(_box_of(line[-1]))), None)
        if line:
            line.append(field)
        else:
            lines.append([field])
    lines.sort(key=lambda line: _box_of(line[0]).top)
    return [field for line in lines for field in line]


def proposals_on(page: Image.Image, reader: Reader) -> list[Proposal]:
    """The fields of an upright, grey form, in reading order. The reader tells numbers from captions."""
    form = _Form(page, reader)
    fields = _in_reading_order(form.fields())
    captions = [_Captions(form.caption_before(field), form.caption_over(field)) for field in fields]
    names = _names(captions)
    return [Proposal(_box_of(field), len(field), name) for field, name in zip(fields, names, strict=True)]
