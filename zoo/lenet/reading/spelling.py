"""Tells a word from a number, by its characters. They may be a reader's classes, or a PDF's own text."""

from collections.abc import Iterable

from lenet.models.record import RUBBISH
from lenet.reading.symbols import SPOILT


def is_letter(name: str) -> bool:
    """A reader names most letters alike, as rubbish."""
    return name == RUBBISH or (len(name) == 1 and name.isalpha())


def is_figure(name: str) -> bool:
    """A digit, even a spoilt one, or a fraction such as ¾."""
    return name == SPOILT or name.isnumeric()


def _lead_of_letters(names: Iterable[str]) -> int:
    return sum(is_letter(name) - is_figure(name) for name in names)


def is_word(names: Iterable[str]) -> bool:
    """Whether it has more letters than figures. Some letters may have passed for digits, as o, l and S do."""
    return _lead_of_letters(names) > 0


def is_number(names: Iterable[str]) -> bool:
    """Whether it has more figures than letters. Bare marks are neither a word nor a number."""
    return _lead_of_letters(names) < 0
