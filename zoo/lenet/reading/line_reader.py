"""Reads given lines of a page, whoever found them: the line finder, or a caller who knows a box."""

from dataclasses import dataclass, replace

from PIL import Image

from lenet.reading.decoding.interpreting import interpret
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.decoding.parting import as_one, has_a_word, likeliest_runs, numbers_in
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.decoding.weighing import with_facts
from lenet.reading.layout import columns_of, with_doubts
from lenet.reading.line import Line
from lenet.reading.looks import FIRST_LOOK, LOOKS, mean_of, needs_another
from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.recogniser import Recogniser
from lenet.reading.recognising.strips import Strip, cut_strip
from lenet.reading.symbols import BREAK, SPACE

# A character this far past a line's end, in line heights, shows that the finder stopped short.
OVERRUN, MOST_EXTENSIONS = 0.6, 4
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
            lattice = self.recogniser.lattice_of(FIRST_LOOK.at(strip.ink))
            runs = [run for run in likeliest_runs(lattice, classes) if run.name not in (SPACE, BREAK)]
            xs = [strip.left + lattice.spans[run.first].mean() / strip.across for run in runs[:1] + runs[-1:]]
            reach, overrun = geometry.reach * line.height, OVERRUN * line.height
            left = xs[0] if xs and first + reach < line.xs[0] > xs[0] + overrun else None
            right = xs[-1] if xs and last - reach > line.xs[-1] < xs[-1] - overrun else None
            if left is None and right is None:
                break
            line = line.extended(left, right)
        return strip, lattice

    def _numbers(self, scored: Scored, grammar: Transducer, is_comb: bool) -> list[ReadLine]:
        (strip, lattice), classes = scored, self.recogniser.classes
        parts = [(lattice, 0.0)]
        if self._sees_layout:
            parts = numbers_in(as_one(lattice, classes) if is_comb else lattice, classes, grammar)
        return [
            ReadLine(
                strip,
                part,
                interpret(part, classes, grammar, strip.line.penalty + penalty),
                is_part := len(part.scores) < len(lattice.scores),
                is_part and has_a_word(lattice, classes),
            )
            for part, penalty in parts
        ]

    def _looked_at(
        self, page: Image.Image, scored: Scored, grammar: Transducer, is_comb: bool = False
    ) -> list[ReadLine]:
        numbers, line = [[part] for part in self._numbers(scored, grammar, is_comb)], scored[0].line
        for look in LOOKS if self._sees_layout else ():  # The readers of 1998 were calibrated on one.
            if not (doubtful := [looks[0] for looks in numbers if needs_another(looks)]):
                break
            strip = cut_strip(page, line, look.geometry_for(doubtful[0], self.recogniser.geometry))
            parts = self._numbers((strip, self.recogniser.lattice_of(look.at(strip.ink))), grammar, is_comb)
            for looks, part in zip(numbers, parts, strict=True) if len(parts) == len(numbers) else ():
                looks += [part] * needs_another(looks)
        means = map(mean_of, numbers)
        return [
            with_doubts(replace(each, interpretation=with_facts(each.interpretation, grammar.facts)), grammar)
            for each in means
        ]

    def read(
        self, page: Image.Image, scored: Scored, grammar: Transducer, is_comb: bool = False
    ) -> list[ReadLine]:
        """An item for each number along the line, and none if it is empty. A comb's walls part nothing."""
        read = []
        for whole in self._looked_at(page, scored, grammar, is_comb):
            if is_comb or len(columns := columns_of(whole)) == 1:
                read.append(whole)
            else:
                read += [
                    each
                    for part in columns
                    for each in self._looked_at(page, self.score(page, part), grammar)
                ]
        written = [each for each in read if each.interpretation.misfit != "blank"]
        return [each for each in written if each.interpretation.margin or not scored[0].line.may_be_grain]

    def read_all(self, page: Image.Image, lines: list[Line], grammar: Transducer) -> list[ReadLine]:
        return [each for line in lines for each in self.read(page, self.score(page, line), grammar)]
