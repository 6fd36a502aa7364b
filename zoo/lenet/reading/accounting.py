"""The last step of every command: which numbers on a page have no item yet, and need one."""

import re
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

import numpy as np

from lenet.reading.spelling import holds_an_amount, is_letter, is_no_value, is_number, is_word

# Lengths are in the heights of the number.
WORD_SPACE = 1.5  # A word that follows this closely makes it a heading's or a footnote's number.
CLEAR_OF_THE_PAGE = 2.5  # from a page number to all other writing
PAGE_MARGIN = 0.12  # the share of a page's height, at its head and its foot, in which a page number stands
_PAGE_NUMBER = re.compile(r"[- ]*\d{1,3}[- ]*")


class Writing(Protocol):
    @property
    def box(self) -> tuple[float, float, float, float]: ...


AnyWriting = TypeVar("AnyWriting", bound=Writing)


def left_over(
    writing: Sequence[AnyWriting],
    is_placed: Callable[[AnyWriting], bool],
    spelling_of: Callable[[AnyWriting], str],
    page_height: float,
) -> list[AnyWriting]:
    """The numbers that stand alone among a page's writing and that nothing holds, from the top.

    A number within a sentence, a date and a page number need no item.
    """
    lefts, tops, rights, bottoms = np.array([each.box for each in writing]).reshape(-1, 4).T
    middles, heights = (tops + bottoms) / 2, bottoms - tops

    def leads_words(place: int) -> bool:
        gaps = lefts - rights[place]
        is_next = (abs(middles - middles[place]) < heights[place] / 2) & (lefts > lefts[place])
        following = np.flatnonzero(is_next & (gaps < WORD_SPACE * heights[place]))
        return any(is_word(spelling_of(writing[other]) or "x") for other in following)

    def is_in_the_margin(place: int) -> bool:
        from_edge = min(middles[place], page_height - middles[place])
        apart = abs(middles - middles[place]) / heights[place]
        is_clear = not ((apart > 1) & (apart < 1 + CLEAR_OF_THE_PAGE)).any()
        return bool(from_edge < PAGE_MARGIN * page_height and is_clear)

    def stands_alone(place: int) -> bool:
        spelling = spelling_of(writing[place])
        if holds_an_amount(spelling) and not _PAGE_NUMBER.fullmatch(spelling):
            return True
        if not is_number(spelling) or any(map(is_letter, spelling)) or is_no_value(spelling):
            return False
        is_page_number = _PAGE_NUMBER.fullmatch(spelling) and is_in_the_margin(place)
        return not (is_page_number or leads_words(place))

    unplaced = [place for place, each in enumerate(writing) if not is_placed(each)]
    alone = sorted(filter(stands_alone, unplaced), key=lambda place: (middles[place], lefts[place]))
    return [writing[place] for place in alone]
