"""Which way up a page is. A PDF's text says so. Otherwise its digits show it, or a table's words."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from lenet.images.page import Page
from lenet.models.record import RUBBISH
from lenet.reading.found import AnyLine
from lenet.reading.read_line import ReadLine
from lenet.reading.symbols import SPOILT

Found = TypeVar("Found")

AS_IT_LIES = 0  # the first of the four ways up
ONE_WAY_DIGITS = "23457"  # Turned round, 0, 1, 6, 8 and 9 are digits still.
CLEAR_DIGIT = 0.97  # the chance of one that counts as evidence
# In pixels. A crop has too little writing to outvote a lucky misreading, so it is never turned.
SMALLEST_PAGE, SMALLEST_TABLE = 300, 60
LEAD = 2.5  # of the evidence for one way, against that for any other
FEWEST_DIGITS = 5  # that it takes to turn a page
# A table of marks may hold little but 6, 8 and 9. There two words will do, or two digits in this share.
FEWEST_IN_A_TABLE, TELLING_SHARE = 2, 0.16
LEGIBLE_MARGIN, LEGIBLE_SHARE = 1.0, 0.3  # So many lines with such a margin show that a page is upright.


def _in_pixels(lines: Iterable[AnyLine]) -> list[ReadLine]:
    """The lines that were read from pixels. A PDF's text reads the same whichever way the page lies."""
    return [line for line in lines if isinstance(line, ReadLine)]


def _is_clean(line: ReadLine) -> bool:
    return not any(glyph.written in (RUBBISH, SPOILT) for glyph in line.interpretation.seen)


def _one_way_digits(lines: Iterable[ReadLine]) -> int:
    """How many clear digits the lines hold that would be no digits upside down."""
    glyphs = (glyph for line in lines if _is_clean(line) for glyph in line.interpretation.seen)
    return sum(glyph.written in ONE_WAY_DIGITS and glyph.chance > CLEAR_DIGIT for glyph in glyphs)


def _is_plainly_upright(lines: list[ReadLine]) -> bool:
    """Whether the lines read so well that no other way up is worth trying."""
    # Lines are counted and not characters, as one long line in a foreign script may be spoilt throughout.
    spoilt = sum(any(glyph.written == SPOILT for glyph in line.interpretation.seen) for line in lines)
    evidence = _one_way_digits(lines)
    if evidence >= FEWEST_DIGITS:
        return evidence > LEAD * spoilt
    legible = sum(line.interpretation.margin > LEGIBLE_MARGIN for line in lines)
    return not spoilt and legible > LEGIBLE_SHARE * len(lines)


def _leading_way(evidence: Sequence[int], fewest: Sequence[float]) -> int | None:
    """The index of the way up with the most evidence. None unless it has its `fewest` and a clear lead."""
    rival, best = sorted(evidence)[-2:]
    way = evidence.index(best)
    return way if best >= max(fewest[way], LEAD * rival) else None


def _is_worth_turning(page: Page, lines: list[ReadLine], is_table: bool) -> bool:
    """Whether the page is large enough to show its way up, and its digits leave that in doubt."""
    if min(page.grey.size) < (SMALLEST_TABLE if is_table else SMALLEST_PAGE):
        return False
    if is_table and _one_way_digits(lines) < FEWEST_IN_A_TABLE:
        return True
    return not _is_plainly_upright(lines)


def read_upright(
    page: Page,
    read: Callable[[Page], Found],
    lines_of: Callable[[Found], Sequence[AnyLine]],
    legible_words: Callable[[Found], int] | None = None,
) -> Found:
    """What `read` finds on the page as it lies, unless a turn reads far better.

    `legible_words` is given for a table, and counts the words that can be read in what was found.
    """
    if page.text and page.text.is_most_ink:
        return read(page.turned(page.text.main_turn))
    first = read(page)
    lines = _in_pixels(lines_of(first))
    if not _is_worth_turning(page, lines, is_table=legible_words is not None):
        return first
    if legible_words and legible_words(first) >= FEWEST_IN_A_TABLE:
        return first

    tries = [first, *(read(page.turned(degrees)) for degrees in (90, 180, 270))]
    lines_by_way = [lines, *(_in_pixels(lines_of(found)) for found in tries[1:])]
    digits = list(map(_one_way_digits, lines_by_way))
    if legible_words is None:
        by_digits = _leading_way(digits, [FEWEST_DIGITS] * len(tries))
        return tries[by_digits or AS_IT_LIES]
    # Words come first, as parts of digits that lie on their side can pass for other digits.
    by_words = _leading_way([0, *map(legible_words, tries[1:])], [FEWEST_IN_A_TABLE] * len(tries))
    fewest_digits = [max(FEWEST_IN_A_TABLE, TELLING_SHARE * len(own)) for own in lines_by_way]
    by_digits = _leading_way(digits, fewest_digits)
    return tries[by_words or by_digits or AS_IT_LIES]
