"""Settles once for each page whether 28,408 has decimals, and gives a grammar the page's notation."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from PIL import Image

from lenet.documents.language import MARK_NAMES, decimal_mark_for
from lenet.documents.words import words_along
from lenet.documents.writing.pieces import Piece, boxes_of, lies_on
from lenet.documents.writing.script import Script
from lenet.reading.decoding.grammars import build_grammar
from lenet.reading.decoding.notation import UNKNOWN, Notation, notation_in
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.symbols import CURRENCIES

LEAD = 4  # One sign against four is a misreading or an aside. Against fewer, the signs disagree.
SAMPLED_PHRASES = 10  # From pixels, so many of the longest show the language.
SAMPLED_LENGTH = 30  # of each of those, in its heights: a few words, as the OCR takes time by the length

_NUMBER = re.compile(rf"[-+{CURRENCIES}]*[\d.,']*\d%?")
_COULD_BE_EITHER = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}%?")
_GROUPED = re.compile(
    r"\D*[1-9]\d{0,2}(?P<separator>[.,])(?:\d\d(?P=separator))*\d{3}(?P<rest>(?:[.,]\d+)*)%?"
)
_SWISS = re.compile(r"\D*\d{1,3}(?:'\d{3})+(?:(?P<mark>[.,])\d+)?")
_HEADER_OF_NOTES = re.compile(r"(?i)\b(?:not[ae]s?|notas|noter|anm|anhang|annexe|toelichting|ref)\b")
_SHORT_WHOLE = re.compile(r"\D*[1-9]\d{0,2}")
_NOTES = re.compile(r"[1-9]\d?(?:,[1-9]\d?)*")
_DECIMAL = re.compile(r"(?P<sign>\D*?)(?P<whole>\d*)(?P<mark>[.,])\d+(?P<unit>%?)")
_CITATION = re.compile(r"\[\d+(?:,\d+)+\]|\(\d\d?(?:,\d\d?)+\)")  # as [3,4], or in F(1,24)


def _decimal_mark_in(number: str, is_beside_a_doubtful: bool) -> str | None:
    """The decimal mark that a number proves, "." or ",". None if it proves neither.

    One that may be a label, such as 1.1, counts only in the column of a doubtful number such as 28,408.
    """
    if _COULD_BE_EITHER.fullmatch(number):
        return None
    if swiss := _SWISS.fullmatch(number):
        return swiss["mark"]
    if grouped := _GROUPED.fullmatch(number):
        separator, later_groups = grouped["separator"], grouped["rest"]
        is_well_formed = re.fullmatch(rf"(\{separator}\d{{3}})*([^\d{separator}]\d+)?", later_groups)
        other_mark = "," if separator == "." else "."
        return other_mark if is_well_formed else None
    if not (decimal := _DECIMAL.fullmatch(number)):
        return None
    # 1.1 may be an item's number, and 12.03 a date. Neither has a comma, a sign, a unit or such a whole part.
    may_be_a_label = decimal["mark"] == "." and re.fullmatch(r"0?[1-9]|[1-9]\d", decimal["whole"])
    is_a_value = decimal["sign"] or decimal["unit"] or not may_be_a_label
    return decimal["mark"] if is_a_value or is_beside_a_doubtful else None


def _name_of_mark_in(doubtful: str) -> str:
    return MARK_NAMES["," if "," in doubtful else "."]


def _numbers_in(spellings: Iterable[str]) -> list[str]:
    return [number for spelling in spellings for number in _NUMBER.findall(spelling)]


def _leader(signs: Counter[str]) -> str | None:
    """The mark that has LEAD times as many signs as the other. None if neither has."""
    if not signs:
        return None
    mark, count = signs.most_common(1)[0]
    return mark if count >= LEAD * (signs.total() - count) else None


def _may_be_a_list(number: str) -> bool:
    """Whether it may be the numbers of notes or pages, as 4 and 5,6 may: small, and rising."""
    if not _NOTES.fullmatch(number):
        return False
    notes = [int(note) for note in number.split(",")]
    return notes == sorted(set(notes))


def lists_notes(column: Sequence[str]) -> bool:
    """Whether a column's spellings look like the numbers of notes, some of which stand alone."""
    numbers = _numbers_in(column)
    return all(map(_may_be_a_list, numbers)) and not all("," in number for number in numbers)


def _with_lists_counted_once(numbers: list[str]) -> list[str]:
    """The numbers, with only one of those such as 5,6. That is too weak a sign to decide, but can object."""
    lists = [number for number in numbers if "," in number and _may_be_a_list(number)]
    return [number for number in numbers if number not in lists] + lists[:1]


def _telling_numbers_in(column: Sequence[str]) -> list[str]:
    """Those of a column's numbers that may be signs of the decimal mark."""
    if not lists_notes(column):
        return _numbers_in(column)
    is_headed_so = any(map(_HEADER_OF_NOTES.search, column))
    return [] if is_headed_so else _with_lists_counted_once(_numbers_in(column))


def _mark_among_whole_numbers(columns: Iterable[Sequence[str]]) -> str | None:
    """The usual mark of the doubtful numbers that share a column with a whole one, as 1.250 may with 250."""
    marks = Counter[str]()
    for numbers in map(_numbers_in, columns):
        if any(map(_SHORT_WHOLE.fullmatch, numbers)):
            doubtful = filter(_COULD_BE_EITHER.fullmatch, numbers)
            marks.update(map(_name_of_mark_in, doubtful))
    return _leader(marks)


class _Evidence(NamedTuple):
    """What a page's numbers say about its decimal mark."""

    signs: Counter[str]  # for each mark, how many numbers speak for it
    proven: set[str]  # by numbers in groups, such as 3.677.472, which no misreading forms by chance
    is_needed: bool  # whether any number's value depends on the mark


def _evidence_in(columns: Sequence[Sequence[str]], other: Sequence[str]) -> _Evidence:
    signs = Counter[str]()
    proven = set()
    is_needed = False
    in_prose = _numbers_in(_CITATION.sub(" ", spelling) for spelling in other)
    groups = [(_telling_numbers_in(column), True) for column in columns]
    groups.append((_with_lists_counted_once(in_prose), False))
    has_apostrophes = any(_SWISS.fullmatch(number) for numbers, _ in groups for number in numbers)
    for numbers, is_column in groups:
        doubtful = list(filter(_COULD_BE_EITHER.fullmatch, numbers))
        is_needed |= bool(doubtful)
        if has_apostrophes:  # Those part the thousands, so a point or a comma does not.
            signs.update(map(_name_of_mark_in, doubtful))
        for number in numbers:
            if mark := _decimal_mark_in(number, is_beside_a_doubtful=is_column and bool(doubtful)):
                signs[MARK_NAMES[mark]] += 1
                if _GROUPED.fullmatch(number):
                    proven.add(MARK_NAMES[mark])
    return _Evidence(signs, proven, is_needed)


def _would_lead_against_one_more(signs: Counter[str]) -> bool:
    """Whether one mark leads so far that a further sign for the other could not change that."""
    most = max(signs.values(), default=0)
    return most >= LEAD * (signs.total() - most + 1)


def decimal_mark_shown(
    columns: Sequence[Sequence[str]], other: Sequence[str], words: Callable[[], str]
) -> str:
    """The decimal mark that a page shows: "point", "comma" or UNKNOWN.

    `columns` has the spellings in each column of its tables, and `other` those elsewhere. Each number that
    can be read only one way is a sign for a mark, and the language of the page's `words` is one more.
    A number in groups is never outvoted.
    """
    signs, proven, is_needed = _evidence_in(columns, other)
    # Reading the words is slow, so it is done only if it could matter.
    may_matter = is_needed and not _would_lead_against_one_more(signs)
    by_language = decimal_mark_for(words()) if may_matter else None
    if by_language:
        # A German firm's English report keeps its points. So the language alone may not make 1.250 a
        # fraction where 250 stands in its column, as the error would be a thousandfold.
        if not signs and by_language == _mark_among_whole_numbers(columns):
            return UNKNOWN
        signs[by_language] += 1
    leader = _leader(signs)
    if leader is None or proven - {leader}:
        return UNKNOWN
    return leader


def _sample_of_words(page: Image.Image, pieces: Sequence[Piece], script: Script) -> str:
    """All of a PDF's own words, and a few of those in its pixels."""
    words = [piece for piece in pieces if piece.is_sure and not script.is_number(piece)]
    exact = [piece for piece in words if piece.is_text]
    longest = sorted((piece for piece in words if not piece.is_text), key=lambda piece: -piece.length)
    wanted = max(SAMPLED_PHRASES - len(exact), 0)
    starts = [
        replace(piece, right=min(piece.right, piece.left + SAMPLED_LENGTH * piece.height))
        for piece in longest[:wanted]
    ]
    return " ".join(words_along(page, [piece]).text for piece in exact + starts)


def decimal_mark_on(
    page: Image.Image, script: Script, pieces: Sequence[Piece], columns: Sequence[Sequence[Piece]]
) -> str:
    """The decimal mark that a page's `pieces` show. `columns` are those in each column of its tables."""
    in_columns = {piece for column in columns for piece in column}
    boxes = boxes_of(list(in_columns))
    other = [piece for piece in pieces if piece not in in_columns and not lies_on(boxes, piece)]

    def spellings_of(some: Sequence[Piece]) -> list[str]:
        return [script.spelling(piece) for piece in some if piece.is_text or script.is_number(piece)]

    return decimal_mark_shown(
        list(map(spellings_of, columns)), spellings_of(other), lambda: _sample_of_words(page, pieces, script)
    )


@lru_cache(maxsize=64)
def _built(name: str, ignore_marks: bool, labels: tuple[str, ...], notation: Notation) -> Transducer:
    return build_grammar(name, None, ignore_marks, labels, notation)


def in_notation(grammar: Transducer, labels: Sequence[str], stated: Notation, shown: Notation) -> Transducer:
    """The grammar as it holds on a page. Its own keys count first, then what the user `stated` for all.

    What the page has `shown` counts last. It gives the decimal mark only to `decimal`, since an amount shows
    its own, and brackets only to those two, since the other grammars have no minus.
    """
    keys = grammar.facts.keys
    name = keys.get("grammar")
    if name not in ("digits", "amount", "decimal"):
        return grammar
    shown_mark = shown.decimal_mark if name == "decimal" else None
    shown_brackets = shown.brackets if name != "digits" else None
    fitting = Notation(shown_mark, shown_brackets)
    own = Notation(keys.get("decimal_mark"), keys.get("brackets"))
    notation = own.or_else(stated).or_else(notation_in(keys)).or_else(fitting)
    return replace(_built(name, "ignore_marks" in keys, tuple(labels), notation), facts=grammar.facts)
