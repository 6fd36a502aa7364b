"""Joins words into phrases. Each is one number or one run of words, as a finder's piece is."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lenet.images.printed.characters import Characters
from lenet.images.printed.frames import turned
from lenet.images.printed.records import DIGIT_HEIGHT, NO_SHAPE, UNSPACED_GAP, Phrase, Places
from lenet.images.printed.words import DEEPEST_KERNING, NARROWEST_SPACE, SAME_STYLE, Word

# The widest gaps within a phrase, in ems: any gap; a typed space in a fixed-width font or beside a word;
# and one between two words, which a justified line stretches.
# A spreadsheet's padding is as wide as the second, but stands between numbers and signs.
WIDEST_GAP, WIDEST_SPACE, WIDEST_WORD_SPACE = 0.42, 0.8, 1.2
WIDEST_TRACKING = 0.3  # in ems, between the characters of spaced-out type
# In ems, between two baselines: below the first they are level, and above the second they are two lines.
LEVEL, HIGHEST_RISE = 0.15, 0.6
SMALLER = 0.87  # A footnote's mark has at most this share of its line's size.
BAND_PIXELS = 32  # Open phrases are looked up by their baseline, in bands of this height.

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾"
_RAISED = str.maketrans("0123456789+-()", _SUPERSCRIPTS)
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# The dots that lead the eye from a row's name to its numbers, and a typed rule.
_LEADER = re.compile(r"\s*(?:[._·…]\s?){4,}\s*|\s*[-=─]{6,}\s*")
_DIGITS_WITHOUT_A_POINT = re.compile(r"\d+(?![\d.,]*\d)")


def _is_in_prose(word: Word) -> bool:
    """Whether it is letters without digits. A currency's code in capitals may open the next cell."""
    is_a_code = word.text.isupper() and len(word.text.strip("-($")) <= len("USD")
    if word.text in ("CR", "DR"):  # These close an amount, and give its sign.
        return True
    return not word.has_digits and any(map(str.isalpha, word.text)) and not is_a_code


def _is_raised(word: Word, main: Word) -> bool:
    """Whether it stands over the baseline of its line's `main` word. Smaller type needs less rise."""
    rise = (main.baseline - word.baseline) / main.size
    is_smaller = word.size < (1 - SAME_STYLE) * main.size
    return rise > (LEVEL / 2 if is_smaller else LEVEL)


def _as_set(word: Word, main: Word) -> str:
    """Its text, with the digits raised or lowered if it stands so against its line's `main` word."""
    if _is_raised(word, main):
        return word.text.translate(_RAISED)
    is_lowered = word.baseline - main.baseline > LEVEL / 2 * main.size
    return word.text.translate(_LOWERED) if is_lowered else word.text


class _Joiner:
    def __init__(self, characters: Characters, shape_numbers: NDArray[np.intp], rules: Places) -> None:
        self._characters, self._shape_numbers = characters, shape_numbers
        self._rules = {turn: sorted(turned(rules, turn).tolist()) for turn in (0, 90, 180, 270)}

    def _is_typed_apart(self, before: Word, word: Word) -> bool:
        """Whether the gap between them is a space in one run of text, and not just where two runs lie."""
        follows_space, runs = self._characters.follows_space, self._characters.runs
        if before.own.stop != word.own.start:
            return False
        return bool(follows_space[word.own.start] or runs[word.own.start] == runs[word.own.start - 1])

    def _has_a_wall_between(self, before: Word, word: Word) -> bool:
        rules = self._rules[word.turn]
        middle = word.baseline - DIGIT_HEIGHT * word.size / 2
        # No wall is thicker than a word is high.
        first, last = (bisect(rules, [x]) for x in (before.end - word.size, word.start + 1))
        return any(
            right > before.end - 1 and top < middle < bottom for _, top, right, bottom in rules[first:last]
        )

    def _is_a_wide_space(self, before: Word, word: Word, gap: float) -> bool:
        """Whether a gap of so many ems, wider than most spaces, is still only a space between the two."""
        if not self._is_typed_apart(before, word):
            return False
        first = word.own.start
        are_words = [_is_in_prose(before), _is_in_prose(word)]
        if all(are_words) and self._characters.follows_space[first]:
            return True
        return gap <= WIDEST_SPACE and (any(are_words) or bool(self._characters.is_fixed_width[first]))

    def _goes_on(self, before: Word, word: Word) -> bool:
        size = max(before.size, word.size)
        gap, step = (word.start - before.end) / size, abs(word.baseline - before.baseline) / size
        if not -DEEPEST_KERNING < gap < WIDEST_WORD_SPACE or step > HIGHEST_RISE:
            return False
        is_smaller = min(before.size, word.size) < SMALLER * size
        if step > LEVEL and not is_smaller and gap > NARROWEST_SPACE:
            return False
        if gap > WIDEST_GAP and not self._is_a_wide_space(before, word, gap):
            return False
        return not self._has_a_wall_between(before, word)

    def lines_of(self, words: list[Word]) -> list[list[Word]]:
        lines: list[list[Word]] = []
        by_band: dict[tuple[int, int], list[list[Word]]] = defaultdict(list)
        for word in sorted(words, key=lambda word: word.start):
            band = int(word.baseline // BAND_PIXELS)
            reach = word.start - 2 * WIDEST_WORD_SPACE * word.size
            near = [
                line
                for step in (0, -1, 1)
                for line in by_band[word.turn, band + step]
                if line[-1].end > reach and self._goes_on(line[-1], word)
            ]
            if near:
                min(near, key=lambda line: abs(line[-1].baseline - word.baseline)).append(word)
            else:
                lines.append([word])
                by_band[word.turn, band].append(lines[-1])
        return lines

    def _space_between(self, before: Word, word: Word) -> str:
        gap = (word.start - before.end) / max(before.size, word.size)
        if before.own.stop == word.own.start and self._characters.follows_space[word.own.start]:
            return " "
        if gap < NARROWEST_SPACE:
            # Smaller digits on the same baseline may be cents.
            is_smaller = min(before.size, word.size) < SMALLER * max(before.size, word.size)
            is_level = abs(word.baseline - before.baseline) < LEVEL * word.size
            return " " if is_smaller and is_level and (before.text[-1] + word.text[0]).isdigit() else ""
        if gap < WIDEST_TRACKING and len(before.text) == len(word.text) == 1:
            return ""
        return " " if self._is_typed_apart(before, word) else UNSPACED_GAP

    def phrase_of(self, line: list[Word]) -> Phrase:
        main = max(line, key=lambda word: (round(word.size), len(word.text)))
        text, places, is_raised = "", list[int](), list[bool]()
        for before, word in pairwise([None, *line]):
            assert word is not None
            if before and (space := self._space_between(before, word)):
                text += space
                places.append(-1)
                is_raised.append(False)
            text += _as_set(word, main)
            places += range(word.own.start, word.own.stop)
            is_high = _is_raised(word, main)
            is_raised += [is_high or character in _SUPERSCRIPTS for character in word.text]

        indices = np.array(places)
        boxes, shapes = self._characters.upright[indices], self._shape_numbers[indices]
        if len(line) > 1:
            (spaces,) = (indices < 0).nonzero()
            boxes[spaces, 0], boxes[spaces, 2] = boxes[spaces - 1, 2], boxes[spaces + 1, 0]
            shapes[spaces] = NO_SHAPE
        boxes[:, 1::2] = main.baseline - DIGIT_HEIGHT * main.size, main.baseline
        return Phrase(
            text=text,
            boxes=turned(boxes, -main.turn),
            is_raised=np.array(is_raised),
            shapes=shapes,
            turn=main.turn,
            is_light=main.is_light,
            is_struck=any(word.is_struck for word in line),
        )


def _start_after(leader: re.Match[str], text: str) -> int:
    """Where the writing after a leader starts. The leader's last dot may be the point of .05."""
    end = leader.end()
    if not leader[0].endswith(" .") or not _DIGITS_WITHOUT_A_POINT.match(text, end):
        return end
    if leader[0].endswith(" . ."):  # Nothing tells the two apart, and with both dots no grammar takes it.
        return end - len(". .")
    return end - len(".")


def _without_leaders(phrase: Phrase) -> Iterator[Phrase]:
    start = 0
    for leader in _LEADER.finditer(phrase.text):
        if leader.start() > start:
            yield phrase.part(start, leader.start())
        start = _start_after(leader, phrase.text)
    if not start:
        yield phrase
    elif start < len(phrase.text):
        yield phrase.part(start, len(phrase.text))


def phrases_of(
    words: list[Word], characters: Characters, shape_numbers: NDArray[np.intp], rules: Places
) -> tuple[list[Phrase], list[Word]]:
    """The phrases that can be trusted, and the words of all others. One doubtful word spoils its phrase."""
    joiner = _Joiner(characters, shape_numbers, rules)
    phrases: list[Phrase] = []
    doubted: list[Word] = []
    for line in joiner.lines_of(words):
        if any(word.is_doubtful for word in line):
            doubted += line
        else:
            phrases += _without_leaders(joiner.phrase_of(line))
    return phrases, doubted
