"""Prints in one font and writes by hand, for a page with many things on it."""

from functools import reduce

from lenet.reading.symbols import SPACE
from lenet.synthetic.chance import Chance
from lenet.synthetic.glyphs.sources import Font, Sources
from lenet.synthetic.lines import company
from lenet.synthetic.lines.in_type import in_font
from lenet.synthetic.lines.writing import Writing, join


def in_a_row(parts: list[Writing], gap: float) -> Writing:
    return reduce(lambda line, part: join(line, gap, part, SPACE), parts)


class Scribe:
    def __init__(self, sources: Sources, chance: Chance) -> None:
        self.sources, self.chance, self.font = sources, chance, sources.any_font(chance)

    def _word(self, word: str, height: float, font: Font) -> Writing:
        writing, digit = in_font(word, font), in_font("8", font)
        if not (writing and digit):  # Another font stands in for one that lacks a character.
            return self._word(word, height, self.sources.any_font(self.chance))
        return writing.at_height(height * writing.middle_and_height()[1] / digit.middle_and_height()[1])

    def printed(self, text: str, height: float) -> Writing:
        """`height` is a digit's."""
        return in_a_row([self._word(word, height, self.font) for word in text.split()], 0.5 * height)

    def written(self, text: str, height: float) -> Writing:
        words = [company.write(each, self.sources, self.chance, 0).at_height(height) for each in text.split()]
        return in_a_row(words, height * self.chance.uniform(0.45, 0.9))
