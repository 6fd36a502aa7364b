"""Reads a form's places, sets them in rows and columns, and tells which of them are captions."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PIL import Image, ImageOps

from lenet.documents.forms.proposing.ruling import Place, Rectangle
from lenet.documents.geometry import FEWEST_FOR_A_PATTERN
from lenet.documents.words import words_along
from lenet.documents.writing.pieces import Piece
from lenet.reading.reader import Reader
from lenet.reading.spelling import holds_a_word

PAPER_QUANTILE = 0.9  # of the grey levels around writing. Ink never covers so much.
WIDEST_GAP = 0.4  # in a cell's heights. Cells that lie further apart are in no row or column together.
_LETTER_AND_NUMBER = re.compile(r"[A-Z]\W*\d+")  # as the caption Q1


@dataclass(eq=False)
class Cell:
    """A place to write in, with what stands in it."""

    box: Rectangle
    is_empty: bool
    text: str  # what stands in it, as far as it can be read
    has_room: bool  # whether its lower half is free, as under a small caption
    is_heading: bool = False  # whether it heads a row or a column; `mark_headings` sets it

    @property
    def has_words(self) -> bool:
        return holds_a_word(self.text) or bool(_LETTER_AND_NUMBER.fullmatch(self.text))

    @property
    def is_caption(self) -> bool:
        return self.is_heading or (self.has_words and not self.has_room)


Run = list[Cell]  # neighbours in a row, or in a column


def words_at(page: Image.Image, box: Rectangle) -> str:
    piece = Piece(box.left, box.right, (box.top + box.bottom) / 2, box.height)
    return words_along(page, [piece]).text.strip(" :._")


def _text_at(page: Image.Image, ink: Rectangle, reader: Reader) -> str:
    """Reads the ink in that box: as a number if the reader is sure of one, and else as words.

    The reader comes first, since the OCR may take handwritten digits for letters.
    """
    crop = page.crop(ink)
    paper = int(np.quantile(np.asarray(crop), PAPER_QUANTILE))
    with_border = ImageOps.expand(crop, ink.height // 2, paper)
    first, *others = reader.read(with_border)
    if first.label and not others and not first.label.startswith("0"):  # The reader may take Q3 for 03.
        return first.label
    return words_at(page, ink)


def cell_of(place: Place, page: Image.Image, reader: Reader) -> Cell:
    if place.ink is None:
        return Cell(place.box, is_empty=True, text="", has_room=True)
    has_room = place.ink.bottom < (place.box.top + place.box.bottom) / 2
    return Cell(place.box, is_empty=False, text=_text_at(page, place.ink, reader), has_room=has_room)


def _is_next(before: Rectangle, box: Rectangle, is_down: bool) -> bool:
    """Whether `box` is the next after `before`: under it if `is_down`, and else on its right."""
    shared_width = min(box.right, before.right) - max(box.left, before.left)
    shared_height = min(box.bottom, before.bottom) - max(box.top, before.top)
    reach = WIDEST_GAP * min(box.height, before.height)
    if is_down:
        return abs(box.top - before.bottom) < reach and shared_width > box.width / 2
    return abs(box.left - before.right) < reach and shared_height > box.height / 2


def runs_among(cells: list[Cell], is_down: bool) -> list[Run]:
    """Groups cells into columns if `is_down`, and else into rows. A lone cell is a run by itself."""
    runs: list[Run] = []
    for cell in sorted(cells, key=lambda cell: cell.box.top if is_down else cell.box.left):
        run = next((run for run in runs if _is_next(run[-1].box, cell.box, is_down)), None)
        if run:
            run.append(cell)
        else:
            runs.append([cell])
    return runs


def _follows(before: str, text: str) -> bool:
    """Whether `text` comes right after `before` in counting, as 2 follows 1 and b follows a."""
    if before.isdecimal() and text.isdecimal():
        return int(text) == int(before) + 1
    is_two_letters = len(before) == len(text) == 1 and (before + text).isascii()
    return is_two_letters and ord(text.lower()) == ord(before.lower()) + 1


def _counts_up(cells: list[Cell]) -> bool:
    """Whether the cells count up. Half of the steps are enough, since small print is not always read."""
    steps = sum(_follows(before.text, cell.text) for before, cell in pairwise(cells))
    return steps >= max(FEWEST_FOR_A_PATTERN - 1, len(cells) // 2)


def mark_headings(runs: list[Run], crossing: list[Run]) -> None:
    """Sets `is_heading` on the cells of each row that heads the `crossing` columns, or the other way round.

    A heading's cells have no room to write in. Besides, they are mostly words, or they count up, or each has
    an empty cell after it.
    """
    next_cell = {cell: following for run in crossing for cell, following in pairwise(run)}
    for run in runs:
        heading = [cell for cell in run if cell in next_cell]
        after_the_corner = heading[1:]  # A table's corner may be empty.
        if len(heading) < FEWEST_FOR_A_PATTERN or any(cell.has_room for cell in after_the_corner):
            continue
        is_mostly_words = sum(cell.has_words for cell in heading) > len(heading) / 2
        heads_empty_cells = all(next_cell[cell].is_empty for cell in after_the_corner)
        if is_mostly_words or heads_empty_cells or _counts_up(heading):
            for cell in heading:
                cell.is_heading = True
