"""A form's own print. It tells which writing on a page is new, and is never taken out of the picture."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image

from lenet.documents.boxes import is_text
from lenet.documents.forms.template import Template
from lenet.documents.ink import Blots, Pixels, bar, darkness, window_of
from lenet.documents.writing.pieces import Piece, usual_height
from lenet.documents.writing.script import Script
from lenet.documents.writing.survey import Survey, page_finder, strays_in
from lenet.images.page import Box
from lenet.reading.pipeline import Pipeline

INKED = 35  # as darkness
DRIFT, WIDEST_STROKE, AROUND = 0.07, 0.4, 2  # in the heights of the usual box
SHORTEST_REST = 0.45  # of a piece, in its heights, once a printed word is left out
FRESH = 0.25  # of a piece's ink


def holds(box: Box, piece: Piece) -> bool:
    return box[0] < piece.x < box[2] and box[1] < piece.y < box[3]


@dataclass(frozen=True)
class Print:
    """Of the part of the form that has its fields. All places are in that part's pixels."""

    window: tuple[slice, slice]
    boxes: list[Box]
    box_height: float
    dark: Pixels
    mask: Pixels  # widened by how far an aligned page may be off
    words: list[Piece]  # A sign or a point inside a box is none: it belongs to the number.

    @classmethod
    def of(cls, form: Template, pipeline: Pipeline) -> "Print":
        edges = np.array([field.box for field in form.fields])
        height = float(np.median(edges[:, 3] - edges[:, 1]))
        room = AROUND * height
        window = window_of(
            (0, edges[:, 1].min() - room, edges[:, 2].max() + 2 * room, edges[:, 3].max() + room)
        )
        boxes = [
            (left, top - window[0].start, right, bottom - window[0].start)
            for left, top, right, bottom in edges.tolist()
        ]
        survey = Survey.of(page := Image.fromarray(form.grey[window]), page_finder(pipeline.finder))
        script, words = Script(page, survey.pieces, survey.upright, pipeline.line_reader), []
        mask = (dark := darkness(form.grey[window], max(WIDEST_STROKE * height, 7))) > INKED
        for piece in (each for each in survey.pieces if each.is_sure):
            field = next(
                (field for field, box in zip(form.fields, boxes, strict=True) if holds(box, piece)), None
            )
            lines = script.read([piece], field.grammar) if field else []
            if field and script.is_number(piece):  # The image may be of a filled form.
                mask[window_of(np.add(piece.box, np.array([-1, -1, 1, 1]) * piece.height / 4))] = False
            elif not field or any(map(is_text, lines)):
                words.append(piece)
        drift = 2 * max(DRIFT * height, 2) + 1
        return cls(window, boxes, height, dark, cv2.dilate(mask.view(np.uint8), bar(drift, drift)) > 0, words)

    def _is_fresh(self, piece: Piece, inked: Pixels) -> bool:
        ink = inked[window := window_of(piece.box)]
        fresh = int(np.count_nonzero(ink & ~self.mask[window]))
        return (
            piece.is_light
            or not self.mask[window].any()
            or fresh > min(FRESH * int(ink.sum()), (piece.height / 3) ** 2)
        )

    def _without_words(self, piece: Piece, inked: Pixels) -> list[Piece]:
        """The finder may join a number to its caption. A word that was written over stays."""
        parts = [piece]
        for word in self.words:
            is_level = abs(word.y - piece.y) < max(word.height, piece.height) / 2
            if is_level and word.left < piece.right and piece.left < word.right:
                ink = inked[window := window_of(word.box)]
                if word.is_light or np.count_nonzero(ink & ~self.mask[window]) < FRESH * ink.sum():
                    rests = (
                        (
                            replace(each, right=min(each.right, word.left)),
                            replace(each, left=max(each.left, word.right)),
                        )
                        for each in parts
                    )
                    parts = [
                        each for pair in rests for each in pair if each.length > SHORTEST_REST * piece.height
                    ]
        return parts

    def new_writing(self, grey: Pixels, survey: Survey, script: Script) -> list[Piece]:
        """`grey` is that part of an aligned page."""
        inked = (
            Blots.of(darkness(grey, max(WIDEST_STROKE * self.box_height, 7)), self.box_height / 2).labels > 0
        )
        new = []
        for piece in survey.pieces:
            parts = [each for each in self._without_words(piece, inked) if self._is_fresh(each, inked)]
            # A number may lie just where a filled form's word did.
            is_hidden = not parts and any(holds(box, piece) for box in self.boxes) and script.is_number(piece)
            new += [piece] if is_hidden else parts
        height = usual_height(new, self.box_height / 2)
        return new + strays_in(grey, survey.explained(grey.shape, height) | self.mask, height)
