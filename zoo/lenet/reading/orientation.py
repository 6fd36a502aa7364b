"""Which way up a page is: the way in which digits are read that no turn could have made."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from lenet.images.page import Page
from lenet.models.record import RUBBISH
from lenet.reading.read_line import ReadLine
from lenet.reading.symbols import SPOILT

Found = TypeVar("Found")

ONE_WAY_DIGITS, SURE = "23457", 0.97  # Turned round, 0, 1, 6, 8 and 9 are digits still.
# A crop has too little writing to outvote a lucky misreading, so it is never turned.
SMALLEST_PAGE = 300
FEWEST_DIGITS, LEAD = 5, 2.5  # that it takes to turn a page, and against the digits of any other way
FEWEST_IN_A_TABLE, TELLING_SHARE, SMALLEST_TABLE = 2, 0.16, 60  # The share is of its pieces.
LEGIBLE, LEGIBLE_SHARE = 1.0, 0.3  # as a margin; and of the lines, on a page that is plainly upright


def _is_clean(line: ReadLine) -> bool:
    return not any(glyph.written in (RUBBISH, SPOILT) for glyph in line.interpretation.seen)


def _evidence(lines: Iterable[ReadLine]) -> int:
    glyphs = (glyph for line in lines if _is_clean(line) for glyph in line.interpretation.seen)
    return sum(glyph.written in ONE_WAY_DIGITS and glyph.chance > SURE for glyph in glyphs)


def _is_plainly_upright(lines: list[ReadLine]) -> bool:
    spoilt = sum(glyph.written == SPOILT for line in lines for glyph in line.interpretation.seen)
    if _evidence(lines) >= FEWEST_DIGITS:
        return _evidence(lines) > LEAD * spoilt
    legible = sum(line.interpretation.margin > LEGIBLE for line in lines)
    return not spoilt and legible > LEGIBLE_SHARE * len(lines)


def read_upright(
    page: Page,
    read: Callable[[Page], Found],
    lines_of: Callable[[Found], list[ReadLine]],
    is_table: bool = False,
) -> Found:
    """What `read` finds on the page as it lies, unless a turn reads far better.

    A table of marks may hold little but 6, 8 and 9, so there fewer digits decide, whatever its size.
    """
    lines = lines_of(first := read(page))
    is_settled = _is_plainly_upright(lines) and (not is_table or _evidence(lines) >= FEWEST_IN_A_TABLE)
    if is_settled or min(page.grey.size) < (SMALLEST_TABLE if is_table else SMALLEST_PAGE):
        return first
    tries = [first, *(read(page.turned(degrees)) for degrees in (90, 180, 270))]
    every = [lines, *map(lines_of, tries[1:])]
    rival, best = sorted(evidence := list(map(_evidence, every)))[-2:]
    way = evidence.index(best)
    fewest = max(FEWEST_IN_A_TABLE, TELLING_SHARE * len(every[way])) if is_table else FEWEST_DIGITS
    return tries[way] if best >= max(fewest, LEAD * rival) else first
