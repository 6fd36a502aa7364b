"""Guesses a page's decimal mark from its words. py3langid tells their language, and Babel its mark."""

import threading
from collections import Counter
from functools import cache
from typing import Any

from lenet.errors import extra_needed_for

LONGEST_SAMPLE = 1500  # characters; more would change nothing
LIKELY = 0.9  # A mark counts if the languages that use it together have more than this probability.
UNLIKELY = 0.002  # A less likely language is not looked up, as each takes a file to be loaded.
MARK_NAMES = {".": "point", ",": "comma"}
LATIN_AMERICA = "419"  # the region's code; much of it writes Spanish with a decimal point
_LOADING = threading.Lock()


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@cache
def _countries_by_language() -> Counter[str]:
    """In how many countries each language is official.

    This is the prior over languages: a few words are likelier English than Latin.
    """
    from babel.core import get_global
    from babel.languages import get_official_languages

    countries = get_global("territory_languages")
    official = (
        language for country in countries for language in get_official_languages(country, de_facto=True)
    )
    return Counter(language.partition("_")[0] for language in official)


@cache
def _mark_of(language: str) -> str | None:
    """A language's decimal mark, "point" or "comma". None if it is unknown, or both are widely used."""
    from babel.localedata import exists
    from babel.numbers import get_decimal_symbol

    marks = {get_decimal_symbol(name) for name in (language, f"{language}_{LATIN_AMERICA}") if exists(name)}
    return MARK_NAMES.get(marks.pop()) if len(marks) == 1 else None


def decimal_mark_for(words: str) -> str | None:
    """The decimal mark of the language of these words, "point" or "comma". None if that is not clear."""
    letters = "".join(character if character.isalpha() else " " for character in words[:LONGEST_SAMPLE])
    if not letters.strip():
        return None
    with _LOADING, extra_needed_for("telling a page's language", "documents"):
        ranked = _identifier().rank(" ".join(letters.lower().split()))
        weights = {language: chance * _countries_by_language()[language] for language, chance in ranked}
        total = sum(weights.values())
        weight_by_mark = dict.fromkeys((*MARK_NAMES.values(), None), 0.0)
        for language, weight in weights.items():
            if weight > UNLIKELY * total:
                weight_by_mark[_mark_of(language)] += weight
    return next((mark for mark in MARK_NAMES.values() if weight_by_mark[mark] > LIKELY * total), None)
