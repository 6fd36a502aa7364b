"""A reader's two halves joined: the way from a grey page to the interpretation of each number on it."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from lenet.errors import ImageError, ModelError
from lenet.inference.runtime import trying_graphs
from lenet.models.model import Model
from lenet.models.record import ReaderRecord
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.finding.lines import find_lines
from lenet.reading.finding.votes import PIECE, Finder
from lenet.reading.line_reader import LineReader
from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.recogniser import Recogniser
from lenet.reading.recognising.strips import HEIGHT

MAX_WRITING = 20_000  # the length of all lines together, in line heights


@dataclass(frozen=True)
class Pipeline:
    finder: Finder
    line_reader: LineReader

    @classmethod
    def of(cls, model: Model[ReaderRecord]) -> "Pipeline":
        """Tries both graphs, so that a damaged one fails here and not amid a user's batch."""
        record, damaged = model.record, f"the model {model.path} is damaged"
        with trying_graphs(damaged):
            finder = Finder(model.frontend)
            recogniser = Recogniser(model.network, record.method, record.strip, record.classes)
            maps = finder(np.zeros((16, 16), np.float32))
            scores = recogniser.lattice_of(np.ones((HEIGHT, 36), np.float32)).scores
        if maps[:PIECE].shape != (PIECE, 4, 4) or scores.shape[1:] != (len(record.classes),):
            raise ModelError(f"{damaged}: its graphs do not fit its labels")
        return cls(finder, LineReader(recogniser))

    def __call__(self, page: Image.Image, grammar: Transducer) -> list[ReadLine]:
        lines = find_lines(page, self.finder)
        if sum(line.length / line.height for line in lines) > MAX_WRITING:
            raise ImageError(
                f"the image holds more than the limit of about {MAX_WRITING:,} characters; crop it"
            )
        return self.line_reader.read_all(page, lines, grammar)
