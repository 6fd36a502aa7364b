"""A reader's two halves joined: the way from a page to the interpretation of each number on it."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from lenet.errors import ImageError, ModelError
from lenet.images.page import Page
from lenet.inference.runtime import trying_graphs
from lenet.models.model import Model
from lenet.models.record import ReaderRecord
from lenet.reading.arrangement import Position, reading_order
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.finding.lines import find_lines
from lenet.reading.finding.votes import CELL, PIECE, Finder
from lenet.reading.found import AnyLine, box_on_page
from lenet.reading.line import Line
from lenet.reading.line_reader import LineReader
from lenet.reading.printed.combs import with_combs_joined
from lenet.reading.printed.numbers import TextLine, read_phrase
from lenet.reading.printed.placing import Printed
from lenet.reading.printed.spelling import spans_of_phrase, spelling_of
from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.recogniser import Recogniser
from lenet.reading.recognising.strips import HEIGHT

MAX_WRITING = 20_000  # the length of all lines together, in line heights
# In pixels: a small picture and a short strip, on which the graphs are tried.
TRIAL_SIDE, TRIAL_WIDTH = 16, 36


def _in_reading_order(lines: list[AnyLine]) -> list[AnyLine]:
    """The lines from the top, and from the left within a row, on a page that lies straight."""
    positions = [Position(left, bottom, bottom - top) for left, top, _, bottom in map(box_on_page, lines)]
    return [lines[index] for index in reading_order(positions)]


def exact_numbers(printed: Printed, grammar: Transducer) -> list[TextLine]:
    """Every number in a page's own text."""
    numbers = []
    for phrase in with_combs_joined(printed.phrases):
        if any(span.is_number for span in spans_of_phrase(spelling_of(phrase))):
            numbers += read_phrase(phrase, grammar)
    return numbers


@dataclass(frozen=True)
class Pipeline:
    finder: Finder
    line_reader: LineReader

    @classmethod
    def of(cls, model: Model[ReaderRecord]) -> "Pipeline":
        """Open both graphs and try them, so that a damaged one fails here and not amid a user's batch."""
        record, damaged = model.record, f"the model {model.path} is damaged"
        with trying_graphs(damaged):
            finder = Finder(model.frontend)
            recogniser = Recogniser(model.network, record.method, record.strip, record.classes)
            maps = finder(np.zeros((TRIAL_SIDE, TRIAL_SIDE), np.float32))
            scores = recogniser.lattice_of(np.ones((HEIGHT, TRIAL_WIDTH), np.float32)).scores
        cells = TRIAL_SIDE // CELL
        if maps[:PIECE].shape != (PIECE, cells, cells) or scores.shape[1:] != (len(record.classes),):
            raise ModelError(f"{damaged}: its graphs do not fit its labels")
        return cls(finder, LineReader(recogniser))

    def __call__(self, page: Image.Image, grammar: Transducer) -> list[ReadLine]:
        """Find and read the lines of a grey picture."""
        return self._read(page, find_lines(page, self.finder), grammar)

    def _read(self, page: Image.Image, lines: list[Line], grammar: Transducer) -> list[ReadLine]:
        if sum(line.length / line.height for line in lines) > MAX_WRITING:
            raise ImageError(
                f"the image holds more than the limit of about {MAX_WRITING:,} characters; crop it"
            )
        return self.line_reader.read_all(page, lines, grammar)

    def numbers_on(self, page: Page, grammar: Transducer) -> list[AnyLine]:
        """The numbers of a page's own text, and those that its other ink holds, in reading order."""
        printed = Printed.on(page)
        found = []
        for window in printed.windows:
            left, top, _, _ = window
            for line in find_lines(printed.rest_in(window, page.grey), self.finder):
                found.append(replace(line, xs=line.xs + left, ys=line.ys + top))
        lines: list[AnyLine] = list(self._read(page.grey, found, grammar))
        if not printed.phrases:
            return lines
        lines += exact_numbers(printed, grammar)
        if not lines:  # A page of nothing but words gets one item, which says that it is not blank.
            lines += read_phrase(printed.phrases[0], grammar)
        return _in_reading_order(lines)
