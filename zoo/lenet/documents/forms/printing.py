"""A form's own print. It tells which writing on a page is new, and stays in the picture that is read."""

from dataclasses import dataclass, replace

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
from lenet.documents.writing.survey import Survey, page_finder, strays_in
from lenet.images.page import Box, around
from lenet.reading.pipeline import Pipeline

FAINTEST_PRINT = 35  # as darkness, out of 255: faint print is darker than this
# In the heights of the usual box.
DRIFT = 0.07  # by which an aligned page may still lie off
WIDEST_STROKE = 0.4  # A wider dark patch is a tint or a shadow.
ROOM = 2  # around the fields, in which writing may have been meant for one

SHORTEST_REST = 0.45  # of a piece, in its heights, once a printed word is left out: a narrow digit
FRESH_SHARE = 0.25  # of a piece's ink. If more lies off the form's print, the piece is new.
CHARACTER_INK_SIDE = 1 / 3  # in a piece's heights. One character has about as much ink as a square this wide.
NUMBER_MARGIN = 0.25  # in a number's heights: room around it for its tails and marks
# In pixels, for a form with very low boxes, since blur does not shrink with them.
LEAST_DRIFT, LEAST_WIDEST_STROKE = 2, 7
# In the heights of the usual box. A digit on a line of print adds at least the ink of a square this wide.
OVERPRINT_SIDE = 0.08
# Print that merely lies off gains about as much ink as it loses. Writing adds more than so many times that.
GAIN_OVER_LOSS = 2


def form_darkness(grey: Pixels, box_height: float) -> Pixels:
    """How dark each pixel of a form is against its paper, from 0 to 255."""
    return darkness(grey, max(WIDEST_STROKE * box_height, LEAST_WIDEST_STROKE))


def _widened(mask: Pixels, box_height: float) -> Pixels:
    """The mask, widened by how far an aligned page may be off."""
    spread = 2 * max(DRIFT * box_height, LEAST_DRIFT) + 1
    return cv2.dilate(mask.view(np.uint8), bar(spread, spread)) > 0


def _window_around(boxes: list[Box], box_height: float) -> tuple[slice, slice]:
    """The part of a form that has its fields, with their captions on the left."""
    _, top, right, bottom = around(boxes)
    room = ROOM * box_height
    with_room = (0, round(top - room), round(right + 2 * room), round(bottom + room))
    return window_of(around([with_room, *(overflow.box for overflow in overflows_of(boxes))]))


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
    return [rest for rest in rests if rest.length > SHORTEST_REST * rest.height]


@dataclass(frozen=True)
class Print:
    """The print on the part of the form that has its fields. All places are in that part's pixels."""

    window: tuple[slice, slice]  # that part, in the form's image
    boxes: list[Box]
    box_height: float  # the median
    dark: Pixels
    mask: Pixels  # of its ink, widened by how far an aligned page may be off
    words: list[Piece]  # A sign or a point inside a box is none: it belongs to the number.

    @classmethod
    def of(cls, form: Template, pipeline: Pipeline) -> "Print":
        """Finds the print in the template's own image, which may be of a blank form or a filled one."""
        in_image = [field.box for field in form.fields]
        box_height = float(np.median([bottom - top for _, top, _, bottom in in_image]))
        window = _window_around(in_image, box_height)
        cut_off = window[0].start
        boxes = [(left, top - cut_off, right, bottom - cut_off) for left, top, right, bottom in in_image]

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
            if field and script.is_number(piece):  # The image is of a filled form, and this is no print.
                mask[window_of(piece.box, margin=NUMBER_MARGIN * piece.height)] = False
            elif not field or any(map(is_text, script.read([piece], field.grammar))):
                words.append(piece)
        return cls(window, boxes, box_height, dark, _widened(mask, box_height), words)

    def _ink_in(self, piece: Piece, page_ink: Pixels) -> tuple[int, int]:
        """How many of a page's pixels are inked within the piece, and how many of those lie off the print."""
        window = window_of(piece.box)
        return int(page_ink[window].sum()), int((page_ink[window] & ~self.mask[window]).sum())

    def _is_fresh(self, piece: Piece, page_ink: Pixels) -> bool:
        """Whether it holds ink that the form's print does not explain."""
        if piece.is_light or not self.mask[window_of(piece.box)].any():
            return True
        ink, fresh_ink = self._ink_in(piece, page_ink)
        ink_of_a_character = (CHARACTER_INK_SIDE * piece.height) ** 2
        return fresh_ink > min(FRESH_SHARE * ink, ink_of_a_character)

    def _is_written_over(self, word: Piece, page_ink: Pixels) -> bool:
        """Whether the page has much new ink on a printed word."""
        ink, fresh_ink = self._ink_in(word, page_ink)
        return not word.is_light and fresh_ink >= FRESH_SHARE * ink

    def _without_printed_words(self, piece: Piece, page_ink: Pixels) -> list[Piece]:
        """What is left of a piece once the form's own words are cut out of it.

        The finder may join a number to its caption. A word that somebody has written over stays in, as
        the page's mask of ink shows.
        """
        parts = [piece]
        for word in self.words:
            if _overlap(word, piece) and not self._is_written_over(word, page_ink):
                parts = _with_word_cut_out(parts, word)
        return parts

    def painted_out_of(self, part: Image.Image) -> Image.Image:
        """This part of an aligned page with paper in place of the print."""
        grey = np.asarray(part)
        return Image.fromarray(np.where(self.mask, np.uint8(np.median(sample_of(grey))), grey))

    def blots_on(self, grey: Pixels) -> Blots:
        """All the ink on this part of an aligned page."""
        return Blots.of(form_darkness(grey, self.box_height), self.box_height / 2)

    def is_overprinted(self, box: Box, blots: Blots) -> bool:
        """Whether something is written across the form's words in that box. It is seldom legible there."""
        window = window_of(box)
        in_words = np.zeros(self.mask.shape, bool)
        for word in self.words:
            in_words[window_of(word.box)] = not word.is_light
        in_words, labels = in_words[window], blots.labels[window]
        if not in_words.any():
            return False
        page_ink = labels > 0
        touches_a_word = np.isin(labels, labels[page_ink & in_words])
        gained = touches_a_word & ~self.mask[window]
        form_ink = in_words & (self.dark[window] > FAINTEST_PRINT)
        lost = form_ink & ~_widened(page_ink, self.box_height)
        least_gain = (OVERPRINT_SIDE * self.box_height) ** 2
        return bool(gained.sum() > least_gain + GAIN_OVER_LOSS * lost.sum())

    def new_writing(self, grey: Pixels, blots: Blots, survey: Survey, script: Script) -> list[Piece]:
        """The pieces and stray marks that are no print. `grey` is this part of an aligned page."""
        page_ink = blots.labels > 0
        new = []
        for piece in survey.pieces:
            parts = self._without_printed_words(piece, page_ink)
            fresh = [part for part in parts if self._is_fresh(part, page_ink)]
            if fresh:
                new += fresh
            elif any(holds(box, piece) for box in self.boxes) and script.is_number(piece):
                # The template's image may be a filled form, whose entries then count as print. A number in
                # a field is kept even if it lies just where such an entry did.
                new.append(piece)
        height = usual_height(new, self.box_height / 2)
        explained = survey.explained(grey.shape, height) | self.mask
        return new + strays_in(grey, explained, height)
