"""Parts a spelling into its words and its numbers, whether a reader spelled it or a PDF's text did.

A break parts two numbers. A space parts only a word from its neighbour, since `1 250` is one number.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from lenet.reading.spelling import is_word, is_writing
from lenet.reading.symbols import BREAK

_TOKEN = re.compile(r"[^\s|]+")
# A word whose opening mark may be the sign of the number after it: -USD, - Rs. or (USD. Before a word that is
# longer than a currency's code, a dash that stands apart is a bullet.
_SIGN_AND_WORD = re.compile(r"\W*-[^\s|]*\w\W*|\W*-\W*\w{1,3}\W*|\W*\([^)]*")
_DASH_APART = re.compile(r"-[ |]")


class Span(NamedTuple):
    """A word or a number, with the marks that belong to it."""

    start: int
    end: int
    is_number: bool


def _is_nearer_to_next(marks: re.Match[str], previous: Span, spelled: str) -> bool:
    """Whether a break stands before these bare marks, and none after them."""
    following = _TOKEN.search(spelled, marks.end())
    has_break_before = BREAK in spelled[previous.end : marks.start()]
    return (
        has_break_before and following is not None and BREAK not in spelled[marks.end() : following.start()]
    )


def _with_marks_joined(spelled: str) -> list[Span]:
    """A span for each word and each number.

    Bare marks join the number before them, unless they stand nearer to what follows. Others join that.
    """
    spans: list[Span] = []
    marks_start = None  # of the bare marks that wait for the next word or number
    for token in _TOKEN.finditer(spelled):
        follows_a_number = bool(spans) and spans[-1].is_number and marks_start is None
        has_writing = any(map(is_writing, token[0]))
        is_number = has_writing and not is_word(token[0])
        if not follows_a_number:
            goes_on = False
        elif has_writing:
            goes_on = is_number and BREAK not in spelled[spans[-1].end : token.start()]
        else:
            goes_on = not _is_nearer_to_next(token, spans[-1], spelled)

        start = token.start() if marks_start is None else marks_start
        if goes_on:
            spans[-1] = spans[-1]._replace(end=token.end())
        elif has_writing:
            spans.append(Span(start, token.end(), is_number))
            marks_start = None
        else:
            marks_start = start
    if marks_start is not None and spans:
        spans[-1] = spans[-1]._replace(end=len(spelled.rstrip(" |")))
    return spans


def _is_sign_in_doubt(word: Span, number: Span, spelled: str) -> bool:
    """Whether a mark may or may not be the number's sign, as in `-USD 45.20` and in `Total - 45`."""
    has_sign_before_word = _SIGN_AND_WORD.fullmatch(spelled[word.start : word.end])
    has_dash_between = _DASH_APART.match(spelled[number.start : number.end])
    return bool(has_sign_before_word or has_dash_between)


@lru_cache(maxsize=4096)
def spans_in(spelled: str) -> tuple[Span, ...]:
    """The words and the numbers of a spelling, in order. It has none if it is only marks.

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
