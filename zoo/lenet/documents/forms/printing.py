"""A form's own print. It tells which writing on a page is new, and is never taken out of the picture."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image

from lenet.documents.boxes import is_text
from lenet.documents.forms.slips import overflows_of
from lenet.documents.forms.template import Template
from lenet.documents.ink import Blots, Pixels, bar, darkness, window_of
from lenet.documents.writing.pieces import Piece, usual_height
from lenet.documents.writing.script import Script
from lenet.documents.writing.survey import Survey, page_finder, strays_in
from lenet.images.page import Box, around
from lenet.reading.pipeline import Pipeline

INKED = 35  # as darkness, out of 255: faint print is darker than this
# In the heights of the usual box.
DRIFT = 0.07  # by which an aligned page may still lie off
WIDEST_STROKE = 0.4  # A wider dark patch is a tint or a shadow.
ROOM = 2  # around the fields, in which writing may have been meant for one

SHORTEST_REST = 0.45  # of a piece, in its heights, once a printed word is left out: a narrow digit
FRESH_SHARE = 0.25  # of a piece's ink. If more lies off the form's print, the piece is new.


def holds(box: Box, piece: Piece) -> bool:
    """Whether the middle of the piece lies in the box."""
    left, top, right, bottom = box
    return left < piece.x < right and top < piece.y < bottom


def _darkness_of(grey: Pixels, box_height: float) -> Pixels:
    return darkness(grey, max(WIDEST_STROKE * box_height, 7))


def _window_around(boxes: list[Box], box_height: float) -> tuple[slice, slice]:
    """The part of a form that has its fields, with their captions on the left."""
    _, top, right, bottom = around(boxes)
    room = ROOM * box_height
    with_room = (0, round(top - room), round(right + 2 * room), round(bottom + room))
    return window_of(around([with_room, *(overflow.box for overflow in overflows_of(boxes))]))


def _beside(word: Piece, piece: Piece) -> list[Piece]:
    """The parts of a piece before and after a word, which may have no length."""
    return [
        replace(piece, right=min(piece.right, word.left)),
        replace(piece, left=max(piece.left, word.right)),
    ]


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
        in_image = [field.box for field in form.fields]
        box_height = float(np.median([bottom - top for _, top, _, bottom in in_image]))
        window = _window_around(in_image, box_height)
        cut_off = window[0].start
        boxes = [(left, top - cut_off, right, bottom - cut_off) for left, top, right, bottom in in_image]

        part = Image.fromarray(form.grey[window])
        survey = Survey.of(part, page_finder(pipeline.finder))
        script = Script(part, survey.pieces, survey.upright, pipeline.line_reader)
        dark = _darkness_of(form.grey[window], box_height)
        mask = dark > INKED
        words = []
        for piece in (piece for piece in survey.pieces if piece.is_sure):
            field = next(
                (each for each, box in zip(form.fields, boxes, strict=True) if holds(box, piece)), None
            )
            if field and script.is_number(piece):  # The image is of a filled form, and this is no print.
                mask[window_of(np.add(piece.box, np.array([-1, -1, 1, 1]) * piece.height / 4))] = False
            elif not field or any(map(is_text, script.read([piece], field.grammar))):
                words.append(piece)
        spread = 2 * max(DRIFT * box_height, 2) + 1
        widened = cv2.dilate(mask.view(np.uint8), bar(spread, spread)) > 0
        return cls(window, boxes, box_height, dark, widened, words)

    def _ink_in(self, piece: Piece, inked: Pixels) -> tuple[int, int]:
        """How many of a page's pixels are inked within the piece, and how many of those lie off the print."""
        window = window_of(piece.box)
        return int(inked[window].sum()), int((inked[window] & ~self.mask[window]).sum())

    def _is_fresh(self, piece: Piece, inked: Pixels) -> bool:
        """Whether it holds ink that the form's print does not explain."""
        if piece.is_light or not self.mask[window_of(piece.box)].any():
            return True
        ink, fresh_ink = self._ink_in(piece, inked)
        ink_of_a_character = (piece.height / 3) ** 2
        return fresh_ink > min(FRESH_SHARE * ink, ink_of_a_character)

    def _is_untouched(self, word: Piece, inked: Pixels) -> bool:
        """Whether nobody has written over a printed word."""
        ink, fresh_ink = self._ink_in(word, inked)
        return word.is_light or fresh_ink < FRESH_SHARE * ink

    def _without_words(self, piece: Piece, inked: Pixels) -> list[Piece]:
        """The parts of a piece beside the form's words, as the finder may join a number to its caption."""
        parts = [piece]
        for word in self.words:
            is_level = abs(word.y - piece.y) < max(word.height, piece.height) / 2
            overlaps = is_level and word.left < piece.right and piece.left < word.right
            if overlaps and self._is_untouched(word, inked):
                rests = (rest for part in parts for rest in _beside(word, part))
                parts = [rest for rest in rests if rest.length > SHORTEST_REST * piece.height]
        return parts

    def new_writing(self, grey: Pixels, survey: Survey, script: Script) -> list[Piece]:
        """The pieces and stray marks that are no print. `grey` is this part of an aligned page."""
        inked = Blots.of(_darkness_of(grey, self.box_height), self.box_height / 2).labels > 0
        new = []
        for piece in survey.pieces:
            fresh = [part for part in self._without_words(piece, inked) if self._is_fresh(part, inked)]
            if fresh:
                new += fresh
            elif any(holds(box, piece) for box in self.boxes) and script.is_number(piece):
                new.append(piece)  # It lies just where a word did on the filled form that is the image.
        height = usual_height(new, self.box_height / 2)
        return new + strays_in(grey, survey.explained(grey.shape, height) | self.mask, height)
