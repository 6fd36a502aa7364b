"""Prints in one font and writes by hand, for a page with many things on it."""

from itertools import pairwise

from lenet.reading.symbols import SPACE
from lenet.synthetic.chance import Chance
from lenet.synthetic.glyphs.sources import SCRIBBLE, Font, Sources
from lenet.synthetic.lines import company
from lenet.synthetic.lines.in_type import OLD_STYLE_SHARE, in_font
from lenet.synthetic.lines.writing import Writing, join


def _is_only_marks(word: Writing) -> bool:
    return not any(character.isalnum() or character == SCRIBBLE for character in word.text)


def in_a_row(words: list[Writing], gap: float) -> Writing:
    """The words as one line. A lone sign belongs to its neighbour, so no SPACE parts the two."""
    line = words[0]
    for previous, word in pairwise(words):
        label = "" if _is_only_marks(previous) or _is_only_marks(word) else SPACE
        line = join(line, gap, word, label)
    return line


class Scribe:
    def __init__(self, sources: Sources, chance: Chance) -> None:
        self.sources, self.chance, self.font = sources, chance, sources.any_font(chance)
        self.old_style, self.tracking = (
            chance.happens(1.5 * OLD_STYLE_SHARE),
            chance.choice((0, chance.uniform(-5, 3))),
        )
        is_fixed_width = chance.happens(0.12)
        self.space = chance.uniform(0.8, 1.05) if is_fixed_width else chance.uniform(0.35, 0.65)

    def _word(self, word: str, height: float, font: Font) -> Writing:
        writing, digit = in_font(word, font, self.tracking, old_style=self.old_style), in_font("8", font)
        if not (writing and digit):  # Another font stands in for one that lacks a character.
            if self.chance.happens(0.05):  # Perhaps all do.
                return self.written(word, height)
            return self._word(word, height, self.sources.any_font(self.chance))
        return writing.at_height(height * writing.middle_and_height()[1] / digit.middle_and_height()[1])

    def printed(self, text: str, height: float) -> Writing:
        """`height` is a digit's."""
        return in_a_row([self._word(word, height, self.font) for word in text.split()], self.space * height)

    def written(self, text: str, height: float, cramped: bool = False) -> Writing:
        words = [company.write(each, self.sources, self.chance, 0, cramped) for each in text.split()]
        # A lone mark has no height of its own to go by.
        words = [each.at_height(height if any(each.is_tall) else height / 4) for each in words]
        return in_a_row(words, height * self.chance.uniform(0.45, 0.9))
