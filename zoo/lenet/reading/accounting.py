"""The last step of every command: which numbers on a page have no item yet, and need one."""

import re
from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from lenet.reading.spelling import holds_an_amount, is_letter, is_no_value, is_number, is_sentence, is_word

# Lengths are in the heights of the number.
SAME_LINE = 1  # Writing whose middle is less far above or below stands on the same line.
OFF_CENTRE = 1  # how far a centred page number may lie from the middle of the page
WIDEST_INDENT = 7  # from the number of a heading or a footnote to its words
LINE_PITCH = 2.2  # The next line of a paragraph is nearer.
CLEAR_OF_THE_PAGE = 3  # from a page number to the lines above and below it
PAGE_MARGIN = 0.12  # the share of a page's height, at its head and its foot, in which a page number stands
_PAGE_NUMBER = re.compile(r"(?:.*[^\d.,])?\d{1,3}[- ]*")  # It may end a running head.
_ORDINAL = re.compile(r"[(\[]?\d{1,3}(?:\.\d{1,2})*[.)\]]?")  # as 3, 2.1 or (4) before a heading


class Writing(Protocol):
    @property
    def box(self) -> tuple[float, float, float, float]: ...


AnyWriting = TypeVar("AnyWriting", bound=Writing)


class _Page(Generic[AnyWriting]):
    """A page's writing, each piece of which is known by its place in the list."""

    def __init__(
        self,
        writing: Sequence[AnyWriting],
        spelling_of: Callable[[AnyWriting], str],
        is_prose: Callable[[AnyWriting], bool],
        size: tuple[int, int] | None,
    ) -> None:
        self._writing, self._spelling_of, self._is_prose = writing, spelling_of, is_prose
        self._size = size
        self.lefts, tops, self._rights, bottoms = np.array([piece.box for piece in writing]).reshape(-1, 4).T
        self.middles, self._heights = (tops + bottoms) / 2, bottoms - tops

    def _lines_apart(self, place: int) -> NDArray[np.float64]:
        """How far above or below this piece each piece lies, in this one's heights."""
        return np.asarray(abs(self.middles - self.middles[place]) / self._heights[place])

    def _any_spelling(self, is_chosen: NDArray[np.bool_], passes: Callable[[str], bool]) -> bool:
        """Whether any chosen piece's spelling passes a test. Prose always does, and is not read."""
        chosen = (self._writing[other] for other in is_chosen.nonzero()[0].tolist())
        return any(self._is_prose(piece) or passes(self._spelling_of(piece)) for piece in chosen)

    def _starts_a_heading(self, place: int) -> bool:
        """Whether it is the first on its line, and words follow it."""
        is_level = self._lines_apart(place) < SAME_LINE
        gaps = (self.lefts - self._rights[place]) / self._heights[place]
        is_after = is_level & (self.lefts > self.lefts[place])
        is_first = not (is_level & (self.lefts < self.lefts[place])).any()
        return is_first and self._any_spelling(is_after & (gaps < WIDEST_INDENT), is_word)

    def _is_in_a_paragraph(self, place: int, is_long: bool) -> bool:
        """Whether it goes on from a sentence in the line above or, if it `is_long`, in one below."""
        is_near = (self._lines_apart(place) > SAME_LINE / 2) & (self._lines_apart(place) < LINE_PITCH)
        if not is_long:
            is_near &= self.middles < self.middles[place]
        is_in_line = (self.lefts < self._rights[place]) & (self.lefts[place] < self._rights)
        return self._any_spelling(is_near & is_in_line, is_sentence)

    def _lies_like_a_page_number(self, place: int) -> bool:
        """Whether it is clear of other lines, and either in a margin or centred alone on the last line."""
        if self._size is None:
            return False
        apart = self._lines_apart(place)
        is_on_a_near_line = (apart > SAME_LINE) & (apart < CLEAR_OF_THE_PAGE)
        if is_on_a_near_line.any():
            return False
        page_width, page_height = self._size
        x, y = (self.lefts[place] + self._rights[place]) / 2, self.middles[place]
        is_in_margin = min(y, page_height - y) < PAGE_MARGIN * page_height
        is_centred = abs(x - page_width / 2) < OFF_CENTRE * self._heights[place]
        is_lowest = y == self.middles.max()
        is_alone_on_its_line = np.count_nonzero(apart < SAME_LINE) == 1
        return bool(is_in_margin or (is_centred and is_lowest and is_alone_on_its_line))

    def stands_alone(self, place: int) -> bool:
        """Whether it is a number, or a few words with an amount, and not a part of the page's prose."""
        piece = self._writing[place]
        if self._is_prose(piece) and self._is_in_a_paragraph(place, is_long=True):
            return False  # Reading all of a page's paragraphs would take most of its time.
        spelling = self._spelling_of(piece)
        if not spelling or is_no_value(spelling):
            return False
        if _PAGE_NUMBER.fullmatch(spelling) and self._lies_like_a_page_number(place):
            return False
        # A letter in a number is a unit or a misreading.
        is_one_number = is_number(spelling) and " " not in spelling
        if any(map(is_letter, spelling)) and not is_one_number:
            return holds_an_amount(spelling) and not self._is_in_a_paragraph(place, is_sentence(spelling))
        if not is_number(spelling):
            return False
        numbers_a_heading = _ORDINAL.fullmatch(spelling) and self._starts_a_heading(place)
        return not numbers_a_heading


def left_over(
    writing: Sequence[AnyWriting],
    is_placed: Callable[[AnyWriting], bool],
    spelling_of: Callable[[AnyWriting], str],
    page_size: tuple[int, int] | None,
    is_prose: Callable[[AnyWriting], bool] = lambda _: False,
) -> list[AnyWriting]:
    """The numbers that stand alone among a page's writing and that nothing holds, from the top.

    A number within a sentence, a date, and the number of a page or a heading need no item.
    `is_prose` tells a long line, which is not worth spelling unless it stands alone.
    `page_size` is None for a part of a page, which has no page number.
    """
    page = _Page(writing, spelling_of, is_prose, page_size)
    alone = [
        place for place, piece in enumerate(writing) if not is_placed(piece) and page.stands_alone(place)
    ]
    alone.sort(key=lambda place: (page.middles[place], page.lefts[place]))
    return [writing[place] for place in alone]
