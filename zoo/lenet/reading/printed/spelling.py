"""Spells a phrase as a reader would: with a break between two numbers, and its symbols for other digits."""

import re
from functools import lru_cache

import numpy as np

from lenet.images.printed.records import UNSPACED_GAP, Phrase
from lenet.reading.parting import Span, spans_in
from lenet.reading.symbols import BREAK, CURRENCIES, RAISED, SPACE, SPOILT

_AS_A_READER = str.maketrans(
    {"\N{EN DASH}": "-", "\N{EM DASH}": "-", "\N{HORIZONTAL BAR}": "-", "\N{MIDDLE DOT}": "."}
    | {"\N{RIGHT SINGLE QUOTATION MARK}": "'", "\N{ASTERISK OPERATOR}": "*"}
    | dict.fromkeys("₩₪₫₦₱₴₺₽฿₡₵₸", CURRENCIES[0])  # A grammar drops one sign as it does another.
    | dict.fromkeys("\N{DAGGER}\N{DOUBLE DAGGER}", RAISED)  # They mark a footnote even on the baseline.
    | {SPOILT: "!", BREAK: "¦", RAISED: "ˆ"}  # These would pass for a reader's symbols.  # noqa: RUF001
)
_CAPTION_COLON = re.compile(r"(?<=[^\W\d]):")
_GAP_BETWEEN_NUMBERS = re.compile(r"(?<=[\d%)])\s(?=[-+($€£¥₹]*\.?\d|[$€£¥₹] \(?\d)")
# What stands before and after a space that may only part the groups of one number.
_GROUP_BEFORE_SPACE = re.compile(r"(?<![\d.,])\d+ $")
_GROUP_AFTER_SPACE = re.compile(r"\d+(?![\d.,]*\d)|\d{3}(?:[.,]\d+)?(?![\d.,]*\d)")
_GROUPED_DECIMALS = re.compile(r"(?<=[.,]\d{3}) (?=\d{1,3}(?![\d.,%]))")  # as scientists set 3.141 593


def _with_breaks(spelled: str) -> str:
    """Put a break for each space between two numbers. Bare digits may be the groups of one, as in 1 250."""
    letters = list(spelled)
    for gap in _GAP_BETWEEN_NUMBERS.finditer(spelled):
        follows_a_group = _GROUP_BEFORE_SPACE.search(spelled, 0, gap.end())
        precedes_a_group = _GROUP_AFTER_SPACE.match(spelled, gap.end())
        parts_decimals = _GROUPED_DECIMALS.match(spelled, gap.start())
        if not ((follows_a_group and precedes_a_group) or parts_decimals):
            letters[gap.start()] = BREAK
    return "".join(letters)


@lru_cache(maxsize=4096)
def _spelled(text: str) -> str:
    return _with_breaks(text.translate(_AS_A_READER).replace(UNSPACED_GAP, BREAK))


def spelling_of(phrase: Phrase) -> str:
    """A character for each of the phrase's. A raised one is RAISED, and a struck-out digit SPOILT."""
    spelled = _spelled(phrase.text)
    if np.count_nonzero(phrase.is_raised):
        pairs = zip(spelled, phrase.is_raised.tolist(), strict=True)
        spelled = "".join(RAISED if is_raised and name != "." else name for name, is_raised in pairs)
    return re.sub(r"\d", SPOILT, spelled) if phrase.is_struck else spelled


def spans_of_phrase(spelled: str) -> tuple[Span, ...]:
    """The words and the numbers of a phrase's spelling. A caption's colon parts them as a space does."""
    return spans_in(_CAPTION_COLON.sub(SPACE, spelled))
