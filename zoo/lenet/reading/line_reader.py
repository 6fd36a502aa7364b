"""Reads given lines of a page, whoever found them: the line finder, or a caller who knows a box."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from lenet.reading.decoding.interpreting import interpret
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.decoding.parting import as_one, has_a_word, likeliest_runs, numbers_in
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.decoding.weighing import with_facts
from lenet.reading.line import Line
from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.recogniser import Recogniser
from lenet.reading.recognising.slant import UPRIGHT, more_upright
from lenet.reading.recognising.strips import Strip, cut_strip
from lenet.reading.symbols import BREAK, SPACE

# A character this far past a line's end, in line heights, shows that the finder stopped short.
OVERRUN, MOST_EXTENSIONS = 0.6, 4
RUN_OUT = 8  # columns of paper, as a line has in its training bundle; a cut digit is named only there
Scored = tuple[Strip, Lattice]


@dataclass(frozen=True)
class LineReader:
    recogniser: Recogniser

    @property
    def _sees_layout(self) -> bool:
        """The two readers of 1998 do not."""
        return BREAK in self.recogniser.classes

    def score(self, page: Image.Image, line: Line) -> Scored:
        """A line that runs on past its strip is cut again, so that no fragment passes for the whole."""
        geometry, classes = self.recogniser.geometry, self.recogniser.classes
        if not self._sees_layout:
            return (strip := cut_strip(page, line, geometry)), self.recogniser.lattice_of(strip.ink)
        first, last = max(line.room[0], 0), min(line.room[1], page.width)
        for _ in range(1 + MOST_EXTENSIONS):
            strip = cut_strip(page, line, geometry)
            ink = np.hstack(
                [more_upright(strip.ink, UPRIGHT), np.zeros((len(strip.ink), RUN_OUT), np.float32)]
            )
            lattice = self.recogniser.lattice_of(ink)
            runs = [run for run in likeliest_runs(lattice, classes) if run.name not in (SPACE, BREAK)]
            xs = [strip.left + lattice.spans[run.first].mean() / strip.across for run in runs[:1] + runs[-1:]]
            reach, overrun = geometry.reach * line.height, OVERRUN * line.height
            left = xs[0] if xs and first + reach < line.xs[0] > xs[0] + overrun else None
            right = xs[-1] if xs and last - reach > line.xs[-1] < xs[-1] - overrun else None
            if left is None and right is None:
                break
            line = line.extended(left, right)
        return strip, lattice

    def interpret(self, scored: Scored, grammar: Transducer, is_comb: bool = False) -> list[ReadLine]:
        """An item for each number along the line, and none if it is empty. A comb's walls part nothing."""
        (strip, lattice), classes = scored, self.recogniser.classes
        parts = [(lattice, 0.0)]
        if self._sees_layout:
            parts = numbers_in(as_one(lattice, classes) if is_comb else lattice, classes, grammar)
        read = []
        for part, penalty in parts:
            found = with_facts(interpret(part, classes, grammar, strip.line.penalty + penalty), grammar.facts)
            is_part = len(part.scores) < len(lattice.scores)
            if found.misfit != "blank" and (found.margin or not strip.line.may_be_grain):
                read.append(ReadLine(strip, part, found, is_part, is_part and has_a_word(lattice, classes)))
        return read

    def read_all(self, page: Image.Image, lines: list[Line], grammar: Transducer) -> list[ReadLine]:
        return [each for line in lines for each in self.interpret(self.score(page, line), grammar)]
