"""Reads given lines of a page, whoever found them: the line finder, or a caller who knows a box."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from PIL import Image

from lenet.reading.columns import columns_of
from lenet.reading.decoding.interpreting import interpret
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.decoding.parting import Part, as_one, has_a_word, numbers_in
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.decoding.weighing import with_facts
from lenet.reading.line import Line
from lenet.reading.looks import FIRST_LOOK, FURTHER_LOOKS, mean_of, needs_another
from lenet.reading.missed_points import with_point_checked
from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.recogniser import Recogniser
from lenet.reading.recognising.strips import Strip, cut_strip
from lenet.reading.symbols import BREAK, SPACE

OVERRUN = 0.6  # in line heights; a character this far past a line's end shows that the finder stopped short
MOST_EXTENSIONS = 4  # Each adds up to the strip's reach, so a line can grow by about ten characters.


class Scored(NamedTuple):
    """A line's strip, and the network's scores for it."""

    strip: Strip
    lattice: Lattice


@dataclass(frozen=True)
class LineReader:
    recogniser: Recogniser

    @property
    def _sees_layout(self) -> bool:
        """Whether it names spaces and walls. The two readers of 1998 do not, and get one plain look."""
        return BREAK in self.recogniser.classes

    def _longer_line(self, page: Image.Image, scored: Scored) -> Line | None:
        """The line extended to the characters beyond its ends, if more may lie beyond the strip there."""
        strip, lattice = scored
        line, spelling = strip.line, lattice.spelling(self.recogniser.classes)
        stretches = [stretch for stretch, name in spelling if name not in (SPACE, BREAK)]
        if not stretches:
            return None
        first_x = strip.x_of(float(lattice.spans[stretches[0]].mean()))
        last_x = strip.x_of(float(lattice.spans[stretches[-1]].mean()))
        reach, overrun = self.recogniser.geometry.reach * line.height, OVERRUN * line.height
        left_limit, right_limit = line.room
        has_room_on_left = line.xs[0] - reach > max(left_limit, 0)
        has_room_on_right = line.xs[-1] + reach < min(right_limit, page.width)
        left = first_x if has_room_on_left and first_x < line.xs[0] - overrun else None
        right = last_x if has_room_on_right and last_x > line.xs[-1] + overrun else None
        if left is None and right is None:
            return None
        return line.extended(left, right)

    def score(self, page: Image.Image, line: Line) -> Scored:
        """Cuts a line's strip out of the page, and runs the network on it.

        If the writing runs on past the line's ends, the line is extended and scored again. Otherwise a
        fragment would pass for the whole number. A reader that knows no spaces and walls gets one pass.
        """
        if not self._sees_layout:
            strip = cut_strip(page, line, self.recogniser.geometry)
            return Scored(strip, self.recogniser.lattice_of(strip.ink))
        for _ in range(1 + MOST_EXTENSIONS):
            strip = cut_strip(page, line, self.recogniser.geometry)
            scored = Scored(strip, self.recogniser.lattice_of(FIRST_LOOK.at(strip.ink)))
            longer = self._longer_line(page, scored)
            if longer is None:
                break
            line = longer
        return scored

    def _numbers_in(self, scored: Scored, grammar: Transducer, is_comb: bool) -> list[ReadLine]:
        """Each number of a line, as one look sees it."""
        strip, lattice = scored
        classes = self.recogniser.classes
        if not self._sees_layout:
            parts = [Part(lattice, penalty=0)]
        elif is_comb:
            parts = numbers_in(as_one(lattice, classes), classes, grammar)
        else:
            parts = numbers_in(lattice, classes, grammar)
        numbers = []
        for part in parts:
            found = interpret(part.lattice, classes, grammar, strip.line.penalty + part.penalty)
            is_part = len(part.lattice.scores) < len(lattice.scores)
            is_beside_a_word = is_part and has_a_word(lattice, classes)
            numbers.append(ReadLine(strip, part.lattice, found, is_part, is_beside_a_word))
        return numbers

    def _looked_at_again(
        self, page: Image.Image, numbers: list[ReadLine], grammar: Transducer, is_comb: bool
    ) -> list[ReadLine]:
        """The numbers of one line, each doubtful one as the mean of several looks."""
        looks_at_each = [[number] for number in numbers]
        for look in FURTHER_LOOKS:
            doubtful = [looks[0] for looks in looks_at_each if needs_another(looks)]
            if not doubtful:
                break
            geometry = look.geometry_for(doubtful[0], self.recogniser.geometry)
            strip = cut_strip(page, doubtful[0].strip.line, geometry)
            scored = Scored(strip, self.recogniser.lattice_of(look.at(strip.ink)))
            seen_again = self._numbers_in(scored, grammar, is_comb)
            if len(seen_again) != len(numbers):  # This look parts the line otherwise, so none can be paired.
                continue
            for looks, number in zip(looks_at_each, seen_again, strict=True):
                if needs_another(looks):
                    looks.append(number)
        return [mean_of(looks) for looks in looks_at_each]

    def _looked_at(
        self, page: Image.Image, scored: Scored, grammar: Transducer, is_comb: bool
    ) -> list[ReadLine]:
        """The numbers of a line, after all the looks that they need."""
        numbers = self._numbers_in(scored, grammar, is_comb)
        return self._looked_at_again(page, numbers, grammar, is_comb) if self._sees_layout else numbers

    def _in_columns(self, page: Image.Image, number: ReadLine, grammar: Transducer) -> list[ReadLine]:
        """The number, or its parts read anew where the network has missed a break between them."""
        if self._sees_layout and number.interpretation.misfit != "not-a-character":
            return [number]
        columns = columns_of(number)
        if len(columns) == 1:
            return [number]
        parts = []
        for column in columns:
            parts += self._looked_at(page, self.score(page, column), grammar, is_comb=False)
        return parts

    def read(
        self, page: Image.Image, scored: Scored, grammar: Transducer, is_comb: bool = False
    ) -> list[ReadLine]:
        """An item for each number along the line, and none if it is empty. A comb's walls part nothing."""
        numbers = self._looked_at(page, scored, grammar, is_comb)
        if not is_comb:
            numbers = [part for number in numbers for part in self._in_columns(page, number, grammar)]
        written = []
        for number in numbers:
            weighed = replace(number, interpretation=with_facts(number.interpretation, grammar.facts))
            judged = with_point_checked(weighed, grammar)
            is_grain = judged.strip.line.may_be_grain and not judged.interpretation.is_likely
            if judged.interpretation.misfit != "blank" and not is_grain:
                written.append(judged)
        return written

    def read_all(self, page: Image.Image, lines: list[Line], grammar: Transducer) -> list[ReadLine]:
        return [number for line in lines for number in self.read(page, self.score(page, line), grammar)]
