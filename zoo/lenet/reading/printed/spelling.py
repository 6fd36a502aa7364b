"""Spells a phrase as a reader would, and parts it into its words and numbers."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lenet.images.printed.records import UNSPACED_GAP, Phrase
from lenet.reading.spelling import is_figure, is_letter, is_word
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
_GROUPS = re.compile(r"(?<![\d.,])\d+ $"), re.compile(r"\d+(?![\d.,]*\d)|\d{3}(?:[.,]\d+)?(?![\d.,]*\d)")


class Span(NamedTuple):
    """A word, or a number with the marks that belong to it."""

    start: int
    end: int
    is_number: bool


def _with_breaks(spelled: str) -> str:
    """Put a break for each space between two numbers. Bare digits may be the groups of one, as in 1 250."""
    letters = list(spelled)
    for gap in _GAP_BETWEEN_NUMBERS.finditer(spelled):
        ends_in_digits, starts_with_digits = _GROUPS
        are_groups = ends_in_digits.search(spelled, 0, gap.end()) and starts_with_digits.match(
            spelled, gap.end()
        )
        if not are_groups:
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


def _is_marks(token: str) -> bool:
    return not any(is_letter(name) or is_figure(name) for name in token)


def _with_marks_joined(spelled: str) -> list[Span]:
    """Give each bare mark to the number after it or before it. A space within a number stays in it."""
    spans: list[Span] = []
    marks_start = None
    for match in _TOKEN.finditer(spelled):
        token, (start, end) = match[0], match.span()
        follows_number = bool(spans) and spans[-1].is_number and marks_start is None
        is_joined = follows_number and BREAK not in spelled[spans[-1].end : start]
        if _is_marks(token):
            opens_the_next = token[-1] in CURRENCIES + "(" and _has_figures(spelled[end : end + 3])
            if is_joined and not opens_the_next:
                spans[-1] = spans[-1]._replace(end=end)
            elif marks_start is None:
                marks_start = start
            continue
        is_number = _has_figures(token) and not is_word(token)
        if is_number and is_joined and not any(map(is_letter, spelled[spans[-1].start : end])):
            spans[-1] = spans[-1]._replace(end=end)
        else:
            spans.append(Span(start if marks_start is None else marks_start, end, is_number))
        marks_start = None
    if marks_start is not None and spans:
        spans[-1] = spans[-1]._replace(end=len(spelled))
    return spans


@lru_cache(maxsize=4096)
def spans_in(spelled: str) -> tuple[Span, ...]:
    """Its words and its numbers, in order. It has none if it is only marks.

    A word stays with the number after it, and so spoils it, where a dash leaves that number's sign in doubt:
    in `-USD 45.20` and in `Total - 45`.
    """
    spans = _with_marks_joined(spelled)
    for place, (word, number) in reversed(list(enumerate(pairwise(spans)))):
        if number.is_number and not word.is_number:
            is_sign_before = re.fullmatch(r"-[ |]?\w{1,3}\.?|-\w+", spelled[word.start : word.end])
            if is_sign_before or re.match(r"-[ |]", spelled[number.start : number.end]):
                spans[place : place + 2] = [Span(word.start, number.end, is_number=True)]
    return tuple(spans)
