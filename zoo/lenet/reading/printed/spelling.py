"""Spells a phrase as a reader would, and parts it into its words and numbers."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lenet.images.printed.records import UNSPACED_GAP, Phrase
from lenet.reading.spelling import is_figure, is_letter, is_word, is_writing
from lenet.reading.symbols import BREAK, CURRENCIES, RAISED, SPOILT

_AS_A_READER = str.maketrans(
    {"\N{EN DASH}": "-", "\N{EM DASH}": "-", "\N{HORIZONTAL BAR}": "-", "\N{MIDDLE DOT}": "."}
    | {"\N{RIGHT SINGLE QUOTATION MARK}": "'", "\N{ASTERISK OPERATOR}": "*"}
    | dict.fromkeys("₩₪₫₦₱₴₺₽฿₡₵₸", CURRENCIES[0])  # A grammar drops one sign as it does another.
    | {SPOILT: "!", BREAK: "¦", RAISED: "ˆ"}  # These would pass for a reader's symbols.  # noqa: RUF001
)
# A token ends at a space, and after the colon of a caption.
_TOKEN = re.compile(r"[^\s|]*?[^\W\d]:|[^\s|]+")
_GAP_BETWEEN_NUMBERS = re.compile(r"(?<=[\d%)])\s(?=[-+($€£¥₹]*\.?\d|[$€£¥₹] \(?\d)")
# What stands before and after a space that may only part the groups of one number.
_GROUP_BEFORE_SPACE = re.compile(r"(?<![\d.,])\d+ $")
_GROUP_AFTER_SPACE = re.compile(r"\d+(?![\d.,]*\d)|\d{3}(?:[.,]\d+)?(?![\d.,]*\d)")
_WORD_AFTER_DASH = re.compile(
    r"-[ |]?\w{1,3}\.?|-\w+"
)  # as -USD or - Rs.; before a long word, "- " is a bullet
_DASH_APART = re.compile(r"-[ |]")
SIGN_REACH = 3  # in characters; a currency sign or a bracket opens a number that begins within so many


class Span(NamedTuple):
    """A word, or a number with the marks that belong to it."""

    start: int
    end: int
    is_number: bool


def _with_breaks(spelled: str) -> str:
    """Put a break for each space between two numbers. Bare digits may be the groups of one, as in 1 250."""
    letters = list(spelled)
    for gap in _GAP_BETWEEN_NUMBERS.finditer(spelled):
        follows_a_group = _GROUP_BEFORE_SPACE.search(spelled, 0, gap.end())
        precedes_a_group = _GROUP_AFTER_SPACE.match(spelled, gap.end())
        if not (follows_a_group and precedes_a_group):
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


def _has_figures(token: str) -> bool:
    return any(map(is_figure, token))


def _with_marks_joined(spelled: str) -> list[Span]:
    """Parts a phrase into spans at its spaces, but leaves a space within a number in it.

    A bare mark joins the number before it, unless it opens the next. Any other joins what follows it.
    """
    spans: list[Span] = []
    marks_start = None  # of the bare marks that wait for the next word or number
    for match in _TOKEN.finditer(spelled):
        token, (start, end) = match[0], match.span()
        follows_number = bool(spans) and spans[-1].is_number and marks_start is None
        may_join_number = follows_number and BREAK not in spelled[spans[-1].end : start]
        if not any(map(is_writing, token)):
            opens_the_next = token[-1] in CURRENCIES + "(" and _has_figures(spelled[end : end + SIGN_REACH])
            if may_join_number and not opens_the_next:
                spans[-1] = spans[-1]._replace(end=end)
            elif marks_start is None:
                marks_start = start
            continue
        is_number = _has_figures(token) and not is_word(token)
        if is_number and may_join_number and not any(map(is_letter, spelled[spans[-1].start : end])):
            spans[-1] = spans[-1]._replace(end=end)
        else:
            spans.append(Span(start if marks_start is None else marks_start, end, is_number))
        marks_start = None
    if marks_start is not None and spans:
        spans[-1] = spans[-1]._replace(end=len(spelled))
    return spans


def _is_sign_in_doubt(word: Span, number: Span, spelled: str) -> bool:
    """Whether a dash may or may not be the number's minus, as in `-USD 45.20` and in `Total - 45`."""
    has_dash_before_word = _WORD_AFTER_DASH.fullmatch(spelled[word.start : word.end])
    has_dash_between = _DASH_APART.match(spelled[number.start : number.end])
    return bool(has_dash_before_word or has_dash_between)


@lru_cache(maxsize=4096)
def spans_in(spelled: str) -> tuple[Span, ...]:
    """The words and the numbers of a spelled phrase, in order. It has none if it is only marks.

    A number whose sign is in doubt keeps the word before it, so that no grammar accepts it.
    """
    spans: list[Span] = []
    for span in _with_marks_joined(spelled):
        is_number_after_word = span.is_number and spans and not spans[-1].is_number
        if is_number_after_word and _is_sign_in_doubt(spans[-1], span, spelled):
            word = spans.pop()
            spans.append(Span(word.start, span.end, is_number=True))
        else:
            spans.append(span)
    return tuple(spans)
