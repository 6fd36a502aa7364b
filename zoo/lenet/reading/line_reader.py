"""Reads given lines of a page, whoever found them: the line finder, or a caller who knows a box."""

from dataclasses import dataclass, replace

from PIL import Image

from lenet.reading.decoding.interpreting import interpret
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.decoding.parting import has_a_word, likeliest_runs, numbers_in
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.decoding.weighing import with_facts
from lenet.reading.layout import columns_of, with_doubts
from lenet.reading.line import Line, Plane
from lenet.reading.looks import FIRST_LOOK, LOOKS, Look, mean_of, needs_another
from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.recogniser import Recogniser
from lenet.reading.recognising.strips import Strip, cut_strip
from lenet.reading.symbols import BREAK, SYMBOLS

# A character this far past a line's end, in line heights, shows that the finder stopped short.
OVERRUN, MOST_EXTENSIONS = 0.6, 4


@dataclass(frozen=True)
class LineReader:
    recogniser: Recogniser

    @property
    def _sees_layout(self) -> bool:
        return BREAK in self.recogniser.classes

    def _lattice_of(self, ink: Plane, look: Look = FIRST_LOOK) -> Lattice:
        return self.recogniser.lattice_of(look.at(ink) if self._sees_layout else ink)

    def _scored(self, page: Image.Image, line: Line) -> tuple[Strip, Lattice]:
        """A line that runs on past its strip is cut again, so that no fragment passes for the whole."""
        geometry, classes = self.recogniser.geometry, self.recogniser.classes
        for _ in range(1 + MOST_EXTENSIONS * self._sees_layout):
            strip = cut_strip(page, line, geometry)
            lattice = self._lattice_of(strip.ink)
            runs = [run for run in likeliest_runs(lattice, classes) if run.name not in SYMBOLS[:2]]
            xs = [strip.left + lattice.spans[run.first].mean() / strip.across for run in runs]
            reach, overrun = geometry.reach * line.height, OVERRUN * line.height
            left = xs[0] if xs and reach < line.xs[0] > xs[0] + overrun else None
            right = xs[-1] if xs and page.width - reach > line.xs[-1] < xs[-1] - overrun else None
            if left is None and right is None:
                break
            line = line.extended(left, right)
        return strip, lattice

    def _parts(self, strip: Strip, lattice: Lattice, grammar: Transducer) -> list[ReadLine]:
        classes = self.recogniser.classes
        parts = numbers_in(lattice, classes, grammar) if self._sees_layout else [(lattice, 0.0)]
        return [
            ReadLine(
                strip,
                part,
                interpret(part, classes, grammar, strip.line.penalty + penalty),
                is_part=len(part.scores) < len(lattice.scores),
                has_a_word=len(part.scores) < len(lattice.scores) and has_a_word(lattice, classes),
            )
            for part, penalty in parts
        ]

    def _numbers(self, page: Image.Image, line: Line, grammar: Transducer) -> list[ReadLine]:
        numbers = [[part] for part in self._parts(*self._scored(page, line), grammar)]
        # The two readers of 1998 were calibrated on one look.
        for look in LOOKS if self._sees_layout else ():
            if not (doubtful := [looks[0] for looks in numbers if needs_another(looks)]):
                break
            strip = cut_strip(
                page, doubtful[0].strip.line, look.geometry_for(doubtful[0], self.recogniser.geometry)
            )
            parts = self._parts(strip, self._lattice_of(strip.ink, look), grammar)
            for looks, part in zip(numbers, parts, strict=True) if len(parts) == len(numbers) else ():
                looks += [part] * needs_another(looks)
        weighed = (
            replace(each, interpretation=with_facts(each.interpretation, grammar.facts))
            for each in map(mean_of, numbers)
        )
        return [with_doubts(each, grammar) for each in weighed]

    def read(self, page: Image.Image, line: Line, grammar: Transducer) -> list[ReadLine]:
        """An item for each number along the line, and none if it is empty."""
        read = []
        for whole in self._numbers(page, line, grammar):
            columns = columns_of(whole)
            if len(columns) == 1:
                read.append(whole)
            else:
                read += [each for column in columns for each in self._numbers(page, column, grammar)]
        written = [each for each in read if each.interpretation.misfit != "blank"]
        return [each for each in written if each.interpretation.margin or not line.may_be_grain]

    def read_all(self, page: Image.Image, lines: list[Line], grammar: Transducer) -> list[ReadLine]:
        return [each for line in lines for each in self.read(page, line, grammar)]
