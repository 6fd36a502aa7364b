"""Separates the new writing on a page from the form's own print.

The print only decides which pieces are new. It is not erased from the picture in which the fields are read.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from lenet.documents.boxes import is_text
from lenet.documents.forms.slips import overflows_of
from lenet.documents.forms.template import Template
from lenet.documents.geometry import holds, share_a_column
from lenet.documents.ink import Blots, Pixels, bar, darkness, sample_of, window_of
from lenet.documents.writing.pieces import Piece, usual_height
from lenet.documents.writing.script import Script
from lenet.documents.writing.strays import mask_of_known_ink, strays_in
from lenet.documents.writing.survey import Survey, page_finder
from lenet.images.page import Box, around
from lenet.reading.pipeline import Pipeline

FAINTEST_PRINT = 35  # as darkness, out of 255: faint print is darker than this

# In heights of the form's median box.
DRIFT = 0.07  # how far an aligned page may still lie off the form
WIDEST_STROKE = 0.4  # A wider dark patch is a tint or a shadow.
ROOM = 2  # around the fields. Writing so near may have been meant for one of them.
OVERPRINT_SIDE = 0.08  # A digit on a line of print adds at least the ink of a square this wide.
# The lower limits of two of those in pixels, since blur does not shrink with a form's boxes.
LEAST_DRIFT, LEAST_WIDEST_STROKE = 2, 7

# In heights of the piece.
NARROWEST_DIGIT = 0.45  # If less is left once a printed word is cut out of a piece, the rest is dropped.
CHARACTER_INK_SIDE = 1 / 3  # One character has about as much ink as a square this wide.
NUMBER_MARGIN = 0.25  # room around a number for its tails and marks

NEW_INK_SHARE = 0.25  # of a piece's ink. If more lies off the form's print, the piece is new.
# Print that is merely shifted gains about as much ink as it loses. Writing gains over so many times that.
GAIN_OVER_LOSS = 2


class _Ink(NamedTuple):
    """Counts of a page's inked pixels within a box."""

    total: int
    new: int  # those that lie off the form's print


def form_darkness(grey: Pixels, box_height: float) -> Pixels:
    """How dark each pixel of a form is against its paper, from 0 to 255."""
    return darkness(grey, max(WIDEST_STROKE * box_height, LEAST_WIDEST_STROKE))


def _widened(mask: Pixels, box_height: float) -> Pixels:
    """The mask, widened by how far an aligned page may be off."""
    spread = 2 * max(DRIFT * box_height, LEAST_DRIFT) + 1
    return cv2.dilate(mask.view(np.uint8), bar(spread, spread)) > 0


def _window_around(boxes: list[Box], box_height: float) -> tuple[slice, slice]:
    """The rows and columns of the form's image that hold its fields, with some room around them.

    It starts at the image's left edge, to take in the captions, and also covers each `Overflow`.
    """
    _, top, right, bottom = around(boxes)
    room = ROOM * box_height
    with_room = (0, round(top - room), round(right + 2 * room), round(bottom + room))
    overflow_boxes = [overflow.box for overflow in overflows_of(boxes)]
    return window_of(around([with_room, *overflow_boxes]))


def _overlap(word: Piece, piece: Piece) -> bool:
    is_level = abs(word.y - piece.y) < max(word.height, piece.height) / 2
    return is_level and share_a_column(word, piece)


def _with_word_cut_out(pieces: list[Piece], word: Piece) -> list[Piece]:
    """The parts of the pieces before and after a word, except those that are too short for a digit."""
    rests = []
    for piece in pieces:
        before = replace(piece, right=min(piece.right, word.left))
        after = replace(piece, left=max(piece.left, word.right))
        rests += [before, after]
    return [rest for rest in rests if rest.length > NARROWEST_DIGIT * rest.height]


@dataclass(frozen=True)
class FormPrint:
    """The print on the part of the form that has its fields. All places are in that part's pixels.

    The methods take the same part of an aligned page: as `grey`, as its `blots`, or as the mask `page_ink`.
    """

    window: tuple[slice, slice]  # the rows and columns of that part in the form's image
    boxes: list[Box]  # of the fields
    box_height: float  # the median
    dark: Pixels  # the darkness of the form
    mask: Pixels  # of the print's ink, widened by how far an aligned page may be off
    words: list[Piece]  # A printed sign or point inside a box is left out, as it belongs to the number.

    @classmethod
    def of(cls, form: Template, pipeline: Pipeline) -> "FormPrint":
        """Finds the print in the template's own image, which may be of a blank form or a filled one."""
        in_image = [field.box for field in form.fields]
        box_height = float(np.median([bottom - top for _, top, _, bottom in in_image]))
        window = _window_around(in_image, box_height)
        rows, _ = window  # The columns start at 0.
        boxes = [
            (left, top - rows.start, right, bottom - rows.start) for left, top, right, bottom in in_image
        ]

        part = Image.fromarray(form.grey[window])
        survey = Survey.of(part, page_finder(pipeline.finder))
        script = Script(part, survey.pieces, survey.upright, pipeline.line_reader)
        dark = form_darkness(form.grey[window], box_height)
        mask = dark > FAINTEST_PRINT
        words = []
        for piece in survey.pieces:
            if not piece.is_sure:
                continue
            holders = (field for field, box in zip(form.fields, boxes, strict=True) if holds(box, piece))
            field = next(holders, None)
            if field is None:
                words.append(piece)
            elif script.is_number(piece):  # The image is of a filled form, and this entry is not print.
                mask[window_of(piece.box, margin=NUMBER_MARGIN * piece.height)] = False
            elif any(is_text(line) for line in script.read([piece], field.grammar)):
                words.append(piece)
        return cls(window, boxes, box_height, dark, _widened(mask, box_height), words)

    def _ink_in(self, piece: Piece, page_ink: Pixels) -> _Ink:
        window = window_of(piece.box)
        inked = page_ink[window]
        off_the_print = inked & ~self.mask[window]
        return _Ink(total=int(inked.sum()), new=int(off_the_print.sum()))

    def _has_new_ink(self, piece: Piece, page_ink: Pixels) -> bool:
        """Whether enough of the piece's ink lies off the print: a fair share, or a character's worth."""
        # The masks hold only dark ink, so they say nothing of light writing on a dark ground.
        if piece.is_light or not self.mask[window_of(piece.box)].any():
            return True
        ink = self._ink_in(piece, page_ink)
        ink_of_a_character = (CHARACTER_INK_SIDE * piece.height) ** 2
        return ink.new > min(NEW_INK_SHARE * ink.total, ink_of_a_character)

    def _is_written_over(self, word: Piece, page_ink: Pixels) -> bool:
        """Whether the page has much new ink on a printed word."""
        ink = self._ink_in(word, page_ink)
        return not word.is_light and ink.new >= NEW_INK_SHARE * ink.total

    def _without_printed_words(self, piece: Piece, page_ink: Pixels) -> list[Piece]:
        """What is left of a piece once the form's own words are cut out of it.

        The finder may join a number to its caption. A word that somebody has written over stays in.
        """
        parts = [piece]
        for word in self.words:
            if _overlap(word, piece) and not self._is_written_over(word, page_ink):
                parts = _with_word_cut_out(parts, word)
        return parts

    def _new_parts_of(self, piece: Piece, page_ink: Pixels, script: Script) -> list[Piece]:
        """The parts of one piece that are new writing. The list is empty if all of it is print."""
        parts = self._without_printed_words(piece, page_ink)
        new_parts = [part for part in parts if self._has_new_ink(part, page_ink)]
        if new_parts:
            return new_parts
        # The template's image may be a filled form, and an entry of it may have been taken for print. So a
        # number in a field is kept even if it lies just where that entry did.
        is_in_a_field = any(holds(box, piece) for box in self.boxes)
        if is_in_a_field and script.is_number(piece):
            return [piece]
        return []

    def painted_out_of(self, part: Image.Image) -> Image.Image:
        """A copy of the page's part in which the print is painted over with the grey of the paper."""
        grey = np.asarray(part)
        paper = np.uint8(np.median(sample_of(grey)))
        return Image.fromarray(np.where(self.mask, paper, grey))

    def blots_on(self, grey: Pixels) -> Blots:
        """The connected patches of ink on the page, whether print or new writing."""
        return Blots.of(form_darkness(grey, self.box_height), self.box_height / 2)

    def is_overprinted(self, box: Box, blots: Blots) -> bool:
        """Whether something is written across the form's words in that box. It is seldom legible there."""
        window = window_of(box)
        word_mask = np.zeros(self.mask.shape, bool)
        for word in self.words:
            word_mask[window_of(word.box)] = not word.is_light
        in_words = word_mask[window]
        if not in_words.any():
            return False
        labels = blots.labels[window]
        page_ink = labels > 0
        touches_a_word = np.isin(labels, labels[page_ink & in_words])
        gained = touches_a_word & ~self.mask[window]
        form_ink = in_words & (self.dark[window] > FAINTEST_PRINT)
        lost = form_ink & ~_widened(page_ink, self.box_height)
        least_gain = (OVERPRINT_SIDE * self.box_height) ** 2
        return bool(gained.sum() > least_gain + GAIN_OVER_LOSS * lost.sum())

    def find_new_writing(self, grey: Pixels, blots: Blots, survey: Survey, script: Script) -> list[Piece]:
        """Finds what was filled in on a page, in the fields or around them.

        Returns the `survey`'s pieces without the form's print, followed by the stray marks that the finder
        missed, such as a dash or faint pencil. `script` reads the survey's pieces.
        """
        page_ink = blots.labels > 0
        new_pieces = []
        for piece in survey.pieces:
            new_pieces += self._new_parts_of(piece, page_ink, script)
        height = usual_height(new_pieces, default=self.box_height / 2)
        pieces_rules_and_print = mask_of_known_ink(survey, grey.shape, height) | self.mask
        return new_pieces + strays_in(grey, pieces_rules_and_print, height)
