"""A reader's two graphs, and the way from a grey page to the interpretation of each line."""

import numpy as np
from PIL import Image

from lenet.errors import ImageError, ModelError
from lenet.inference.runtime import NetworkSession, open_session, trying_graphs
from lenet.models.model import Model
from lenet.models.record import Method, ReaderRecord, StripGeometry
from lenet.reading.decoding.graphs import Transducer
from lenet.reading.decoding.interpreting import interpret
from lenet.reading.finding.lines import find_lines
from lenet.reading.layout import columns_of, with_doubts
from lenet.reading.line import Line, Plane
from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.segmentation import segment
from lenet.reading.recognising.strips import HEIGHT, cut_strip
from lenet.reading.recognising.sweep import sweep

MAX_WRITING = 2000  # the length of all lines together, in line heights


class Pipeline:
    def __init__(
        self,
        frontend: bytes,
        network: bytes,
        method: Method,
        geometry: StripGeometry,
        classes: tuple[str, ...],
    ) -> None:
        self._finder, self._network = open_session(frontend), NetworkSession(network)
        self._score, self._geometry, self._classes = (
            {"sweep": sweep, "segment": segment}[method],
            geometry,
            classes,
        )

    @classmethod
    def of(cls, model: Model[ReaderRecord]) -> "Pipeline":
        """Tries both graphs, so that a damaged one fails here and not amid a user's batch."""
        record, damaged = model.record, f"the model {model.path} is damaged"
        with trying_graphs(damaged):
            pipeline = cls(model.frontend, model.network, record.method, record.strip, record.classes)
            maps = pipeline._find(np.zeros((1, 1, 16, 16), np.float32))
            scores = pipeline._score(
                np.ones((HEIGHT, 36), np.float32), pipeline._network, record.classes
            ).scores
        if (
            maps.shape != (1, 4, 4, 4)
            or scores.shape[1:] != (len(record.classes),)
            or not np.isfinite(scores).all()
        ):
            raise ModelError(f"{damaged}: its graphs do not fit its labels")
        return pipeline

    def _find(self, grey: Plane) -> Plane:
        maps: Plane = self._finder.run(None, {"grey": grey})[0]
        return maps

    def _read(self, page: Image.Image, line: Line, grammar: Transducer) -> ReadLine:
        strip = cut_strip(page, line, self._geometry)
        lattice = self._score(strip.ink, self._network, self._classes)
        found = interpret(lattice, self._classes, grammar, line.penalty)
        return with_doubts(ReadLine(strip, lattice, found), grammar)

    def __call__(self, page: Image.Image, grammar: Transducer) -> list[ReadLine]:
        """What the finder took for a line and the recogniser found empty is left out."""
        lines = find_lines(page, self._find)
        if sum((line.xs[-1] - line.xs[0]) / line.height for line in lines) > MAX_WRITING:
            raise ImageError(
                f"the image holds more than the limit of about {MAX_WRITING:,} characters; crop it"
            )
        read = []
        for whole in (self._read(page, line, grammar) for line in lines):
            parts = columns_of(whole)
            read += [whole] if len(parts) == 1 else [self._read(page, part, grammar) for part in parts]
        return [line for line in read if line.interpretation.misfit != "blank"]
