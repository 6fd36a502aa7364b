"""Proposes the fields of a form, as a start for its template. Each is named after its caption.

The form may be blank or filled. Its boxes that hold captions are left out, and a comb becomes one field.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from lenet.documents.forms.ruling import Place, ruling_of
from lenet.documents.words import words_along
from lenet.documents.writing.pieces import Piece
from lenet.images.page import Box, around
from lenet.reading.reader import Reader

FEWEST_IN_A_RUN = 3  # cells, for a comb or a heading. Two boxes are neighbours by chance too.
WIDEST_GAP = 0.4  # between neighbours in a row or a column, in a cell's heights
WIDEST_COMB_CELL = 1.2  # in its heights. A wider one has room for several digits.
LONGEST_NAME = 40  # characters. More is an instruction, and no caption.
# Two letters, or one as in Q1. A lone letter may be a badly written digit.
CAPTION = re.compile(r"[^\W\d_]{2}|^[A-Z]\W*\d+$")


class Proposal(NamedTuple):
    box: Box
    cells: int = 1
    name: str = ""


@dataclass(eq=False)
class _Cell:
    box: Box
    is_empty: bool
    text: str  # what stands in it, as far as it can be read
    has_room: bool  # whether its lower half is free, as under a small caption
    is_heading: bool = False

    @property
    def has_words(self) -> bool:
        return bool(CAPTION.search(self.text))

    @property
    def is_caption(self) -> bool:
        return self.is_heading or (self.has_words and not self.has_room)


Runs = dict[_Cell, list[_Cell]]  # for each cell, the row of neighbours that it is in, or the column


def _words_at(page: Image.Image, box: Box) -> str:
    left, top, right, bottom = box
    piece = Piece(left, right, (top + bottom) / 2, bottom - top)
    return words_along(page, [piece]).text.strip(" :._")


def _cell_of(place: Place, page: Image.Image, reader: Reader) -> _Cell:
    if place.ink is None:
        return _Cell(place.box, is_empty=True, text="", has_room=True)
    _, top, _, bottom = place.box
    _, ink_top, _, ink_bottom = place.ink
    crop = page.crop(place.ink)
    paper = int(np.quantile(np.asarray(crop), 0.9))
    first, *others = reader.read(ImageOps.expand(crop, (ink_bottom - ink_top) // 2, paper))
    number = first.label if first.label and not others else ""
    may_be_a_word = not number or number.startswith("0")  # The reader may take Q3 for 03.
    text = _words_at(page, place.ink) if may_be_a_word else number
    return _Cell(place.box, is_empty=False, text=text, has_room=ink_bottom < (top + bottom) / 2)


def _is_next(before: Box, box: Box, is_down: bool) -> bool:
    """Whether `box` is the right neighbour of `before`, or the one under it."""
    along, across = (1, 0) if is_down else (0, 1)
    gap = box[along] - before[along + 2]
    shared = min(box[across + 2], before[across + 2]) - max(box[across], before[across])
    reach = WIDEST_GAP * min(box[3] - box[1], before[3] - before[1])
    return abs(gap) < reach and shared > (box[across + 2] - box[across]) / 2


def _runs(cells: list[_Cell], is_down: bool) -> Runs:
    runs: list[list[_Cell]] = []
    for cell in sorted(cells, key=lambda cell: cell.box[is_down]):
        run = next((run for run in runs if _is_next(run[-1].box, cell.box, is_down)), None)
        if run:
            run.append(cell)
        else:
            runs.append([cell])
    return {cell: run for run in runs for cell in run}


def _counts_up(cells: list[_Cell]) -> bool:
    """Whether most of them go on from the one before, as in 1, 2, 3 or a, b, c."""
    steps = 0
    for before, cell in pairwise(cell.text for cell in cells):
        if before.isdecimal() and cell.isdecimal():
            steps += int(cell) == int(before) + 1
        elif len(before) == len(cell) == 1:
            steps += ord(cell.lower()) == ord(before.lower()) + 1
    return steps >= max(FEWEST_IN_A_RUN - 1, len(cells) // 3)


def _mark_headings(runs: Runs, crossing: Runs) -> None:
    """Marks the runs of full cells that head others: they count them, name them, or have only empty ones."""
    for first, run in runs.items():
        if first is not run[0]:
            continue
        heading = [cell for cell in run if cell is not crossing[cell][-1]]
        # The corner of a table may be empty.
        if len(heading) < FEWEST_IN_A_RUN or any(cell.has_room for cell in heading[1:]):
            continue
        headed = [crossing[cell][crossing[cell].index(cell) + 1] for cell in heading[1:]]
        is_mostly_words = sum(cell.has_words for cell in heading) > len(heading) / 2
        if is_mostly_words or _counts_up(heading) or all(cell.is_empty for cell in headed):
            for cell in heading:
                cell.is_heading = True


def _caption_in(line: list[_Cell], cell: _Cell) -> str:
    """The heading of a cell's row or column, or else the nearest caption before it there."""
    before = line[: line.index(cell)]
    headings = [other.text for other in before if other.is_heading]
    captions = [other.text for other in reversed(before) if other.is_caption]
    return next(iter(headings + captions), "")


class _Form:
    """A form's cells in their rows and columns, with the captions of each."""

    def __init__(self, page: Image.Image, reader: Reader) -> None:
        ruling = ruling_of(np.asarray(page))
        self._phrases = ruling.phrases
        self._words_at = cache(partial(_words_at, page))
        self.cells = [_cell_of(place, page, reader) for place in ruling.places]
        self._rows = _runs(self.cells, is_down=False)
        self._columns = _runs(self.cells, is_down=True)
        _mark_headings(self._rows, self._columns)
        _mark_headings(self._columns, self._rows)

    def _phrase_over(self, box: Box) -> Box | None:
        """The nearest phrase that stands just over the box, and over no neighbour."""
        left, top, right, bottom = box
        slack = (right - left) / 10
        within = [
            phrase for phrase in self._phrases if left - slack < phrase[0] and phrase[2] < right + slack
        ]
        over = [phrase for phrase in within if 0 <= top - phrase[3] < (bottom - top) / 2]
        return max(over, key=lambda phrase: phrase[3], default=None)

    def _phrase_before(self, box: Box) -> Box | None:
        """The nearest phrase on the box's left, unless another box is nearer."""
        left, top, _, bottom = box
        things = self._phrases + [cell.box for cell in self.cells]
        level = [thing for thing in things if top < (thing[1] + thing[3]) / 2 < bottom and thing[2] <= left]
        nearest = max(level, key=lambda thing: thing[2], default=None)
        return nearest if nearest in self._phrases else None

    def _has_its_own_caption(self, cell: _Cell) -> bool:
        """Whether a caption stands in it, or over its column alone."""
        top = self._columns[cell][0]
        if top.has_words or top.is_heading:
            return top.box[2] - top.box[0] < 2 * (cell.box[2] - cell.box[0])
        return self._phrase_over(top.box) is not None

    def combs(self) -> list[list[_Cell]]:
        """The runs of narrow cells that hold one number. Under a caption each, they hold a number each."""
        narrow = [
            cell
            for cell in self.cells
            if not cell.is_caption
            and cell.box[2] - cell.box[0] < WIDEST_COMB_CELL * (cell.box[3] - cell.box[1])
        ]
        runs = [run for cell, run in _runs(narrow, is_down=False).items() if cell is run[0]]
        return [
            run
            for run in runs
            if len(run) >= FEWEST_IN_A_RUN and sum(map(self._has_its_own_caption, run)) < len(run) / 2
        ]

    def caption_before(self, field: list[_Cell]) -> str:
        """The caption in the field's first cell, or else one on its left."""
        first = field[0]
        if first.has_words:
            return first.text
        row = self._rows[first]
        return _caption_in(row, first) or self._words_of(self._phrase_before(row[0].box))

    def caption_over(self, field: list[_Cell]) -> str:
        first = field[0]
        tops = around([self._columns[cell][0].box for cell in field])
        return _caption_in(self._columns[first], first) or self._words_of(self._phrase_over(tops))

    def _words_of(self, phrase: Box | None) -> str:
        return self._words_at(phrase) if phrase else ""


def _names(befores: list[str], overs: list[str]) -> list[str]:
    """For each field, the caption that is its alone, or else both of its captions."""
    uses = Counter(befores + overs)
    names = []
    for before, over in zip(befores, overs, strict=True):
        own = [caption for caption in (before, over) if caption and uses[caption] == 1]
        name = own[0] if own else f"{over} {before}".strip()
        names.append(name if len(name) <= LONGEST_NAME else "")
    return names


def _in_reading_order(proposals: list[Proposal]) -> list[Proposal]:
    """Line by line. Each box is compared with the one on its left, so a line may lean."""
    lines: list[list[Proposal]] = []
    for proposal in sorted(proposals):
        middle = (proposal.box[1] + proposal.box[3]) / 2
        line = next((line for line in lines if line[-1].box[1] < middle < line[-1].box[3]), None)
        if line:
            line.append(proposal)
        else:
            lines.append([proposal])
    lines.sort(key=lambda line: line[0].box[1])
    return [proposal for line in lines for proposal in line]


def proposals_on(page: Image.Image, reader: Reader) -> list[Proposal]:
    """The fields of an upright, grey form, in reading order. The reader tells numbers from captions."""
    form = _Form(page, reader)
    combs = form.combs()
    in_combs = {cell for comb in combs for cell in comb}
    fields = combs + [[cell] for cell in form.cells if not cell.is_caption and cell not in in_combs]
    names = _names(list(map(form.caption_before, fields)), list(map(form.caption_over, fields)))
    proposals = [
        Proposal(around([cell.box for cell in field]), len(field), name)
        for field, name in zip(fields, names, strict=True)
    ]
    return _in_reading_order(proposals)
