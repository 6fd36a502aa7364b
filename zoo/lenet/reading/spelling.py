"""Tells a word from a number, by its characters. They may be a reader's classes, or a PDF's own text."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise

from lenet.models.record import RUBBISH
from lenet.reading.symbols import COMPARISONS, CURRENCIES, SPACE, SPOILT

MOST_LABEL_WORDS = 4  # More words make a sentence.
FEWEST_AMOUNT_DIGITS = 3  # Pages, notes and sections mostly have fewer.
TOKENS_AT_THE_END = 2  # among which an amount stands: it comes last, or before its unit

# What may stand before a number's digits: a comparison, a currency, a sign or a bracket, or two of those.
OPENING_MARKS = re.compile(
    rf"[-+({CURRENCIES}{COMPARISONS}]|[-+(][ |]?[{CURRENCIES}]|[{CURRENCIES}][ |]?[-+(]"
)
_GAPS = re.compile(r"[ |]+")
YEAR = re.compile(r"(?:18|19|20)\d\d")
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"  # or a month, as either may come first
_DASH_DATE_OR_TIME = re.compile(
    rf"""[{CURRENCIES}]? (?: -+ | \.{{2,}} ) %?
    | {_DAY} (?P<mark>[-./]) {_DAY} (?P=mark) (?:{YEAR.pattern}|\d\d)
    | {YEAR.pattern} (?P<other_mark>[-./]) {_DAY} (?P=other_mark) {_DAY}
    | \d\d \. \d\d \.                # a day and a month, as 01.03.
    | {YEAR.pattern} / \d\d          # a fiscal year
    | (?:[01]?\d|2[0-4]) (?: :[0-5]\d ){{1,2}}""",
    re.VERBOSE,
)
_MONTH = (
    r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
)
# With its year in full, any word may be the month. Without, `12 kg` would be a date too.
_DATE_IN_WORDS = re.compile(
    rf"""(?: [^\W\d]{{3,9}} \.? [ ] {_DAY} ,? | {_DAY} \.? [- ] [^\W\d]{{3,9}} \.? ,? ) [- |] {YEAR.pattern}
    | (?: {_DAY} \.? [- ]? {_MONTH} | {_MONTH} \.? [- ] {_DAY} ) \.? (?: [- ] \d\d )?""",
    re.VERBOSE,
)
_IN_THOUSANDS = r"\d{1,3} (?: [.,'] \d{3} )+"
_MONEY_AT_THE_END = re.compile(
    rf"""(?: ^ | [ |:] ) (?: - | (?P<bracket> \( ) )?
    (?: [{CURRENCIES}] [ ]? -? [\d.,']* \d | (?: \d+ | {_IN_THOUSANDS} ) [.,] \d\d | {_IN_THOUSANDS} )
    (?(bracket) \) ) (?: [ ]? [{CURRENCIES}] )? $""",
    re.VERBOSE,
)
_NUMBER_IN_A_TOKEN = re.compile(r"[^\d?]*(?P<digits>[\d?]+(?:[.,'][\d?]+)*)[^\d?]{0,4}")
_RANGE = re.compile(r"(\d[\d,]*(?:\.\d+)?)%?-(\d[\d,]*(?:\.\d+)?)%?")


@cache
def is_letter(name: str) -> bool:
    """Whether a character or a class is a letter. A reader names most letters alike, as rubbish."""
    return name == RUBBISH or (len(name) == 1 and name.isalpha())


@cache
def is_figure(name: str) -> bool:
    """Whether it is a digit, even a spoilt one, or a fraction such as ¾."""
    return name == SPOILT or name.isnumeric()


def is_writing(name: str) -> bool:
    """Whether it is a letter or a figure, and so more than a mark."""
    return is_letter(name) or is_figure(name)


@cache
def _weight(name: str) -> int:
    """1 for a letter, -1 for a figure and 0 for a mark."""
    return is_letter(name) - is_figure(name)


def _lead_of_letters(names: Iterable[str]) -> int:
    """How many more letters there are than figures."""
    return sum(map(_weight, names))


def is_word(names: Iterable[str]) -> bool:
    """Whether it has more letters than figures. Some letters may have passed for digits, as o, l and S do."""
    return _lead_of_letters(names) > 0


def is_surely_a_word(names: Sequence[str]) -> bool:
    """Whether it is a word of several letters. In pixels, a lone letter may be a bad digit."""
    return is_word(names) and sum(map(is_letter, names)) > 1


def holds_a_word(spelling: str) -> bool:
    """Whether some part of it, between two gaps, is surely a word."""
    return any(map(is_surely_a_word, _GAPS.split(spelling)))


def is_number(names: Iterable[str]) -> bool:
    """Whether it has more figures than letters. Bare marks are neither a word nor a number."""
    return _lead_of_letters(names) < 0


def spelled(names: Iterable[str]) -> str:
    """The classes joined as one text, with an x for each letter that a reader could not name."""
    return "".join("x" if name == RUBBISH else name for name in names)


def is_no_value(spelling: str) -> bool:
    """Whether it is a dash, a date, a time or a range. Those are whole as they are, and no number."""
    plain = spelling.replace(SPACE, "")
    if match := _RANGE.fullmatch(plain):
        low, high = (float(end.replace(",", "")) for end in match.groups())
        is_fiscal_year = YEAR.fullmatch(match[1]) and len(match[2]) <= len("yy")
        return low < high or bool(is_fiscal_year)
    return bool(_DASH_DATE_OR_TIME.fullmatch(plain) or _DATE_IN_WORDS.fullmatch(spelling))


def is_sentence(spelling: str) -> bool:
    return sum(map(is_word, _GAPS.split(spelling))) > MOST_LABEL_WORDS


def _is_an_amount(token: str, token_before: str) -> bool:
    """Whether it is a long number other than a year, or any number after a colon or with a currency sign."""
    number = _NUMBER_IN_A_TOKEN.fullmatch(token)
    if number is None or is_no_value(token):
        return False
    is_long = sum(map(is_figure, token)) >= FEWEST_AMOUNT_DIGITS
    is_year = YEAR.fullmatch(number["digits"])
    follows_a_label = token_before.endswith((":", "="))
    has_currency = any(sign in token or token_before.endswith(sign) for sign in CURRENCIES)
    return (is_long and not is_year) or follows_a_label or has_currency


def ends_in_money(spelling: str) -> bool:
    """Whether it ends in a number with a currency sign, cents or thousands. A reference number has none."""
    return bool(_MONEY_AT_THE_END.search(spelling))


def holds_an_amount(spelling: str) -> bool:
    """Whether a few words stand beside a number that matters, as in `Total due 4,812.60`.

    The small numbers of `Table 3` and `Page 2 of 10` do not, nor does a year. After many words only money
    does, if nothing follows it.
    """
    if is_no_value(spelling):
        return False
    if is_sentence(spelling):
        return ends_in_money(spelling)
    neighbours = list(pairwise(["", *_GAPS.split(spelling)]))
    return any(_is_an_amount(token, before) for before, token in neighbours[-TOKENS_AT_THE_END:])
