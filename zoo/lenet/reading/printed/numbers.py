"""Understands the numbers of a phrase. Each has one sure spelling, and goes through the same grammar."""

import re
from dataclasses import dataclass
from itertools import pairwise

from lenet.images.printed.records import Phrase
from lenet.reading.decoding.interpreting import Glyph, Interpretation, in_doubt, interpret_sure
from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.decoding.weighing import with_facts
from lenet.reading.parting import Span
from lenet.reading.printed.spelling import spans_of_phrase, spelling_of
from lenet.reading.symbols import BREAK, RAISED, SPACE

_GAPS = SPACE + BREAK
_OUTER_GAPS = re.compile(r"(?<![\d.,])[ |]+|[ |]+(?!\d)")  # all but those between two digits
_HAS_NOTHING_TO_DROP = re.compile(r"[^ |^;:]+")
_THOUSANDS = re.compile(r"\D*[1-9]\d{0,2}([ |]\d{3})+(?!\d).*")  # as 1 250 000
_EVEN_GROUPS = re.compile(r"\d( \d){2,}|\d\d( \d\d){2,}|\d{4}( \d{4}){2,}( \d{1,3})?")  # as on a bank card
_RAISED_AT_AN_END = re.compile(r"^\^+|\^[ ^]*(?=\D*$)")  # before all else, or after the last digit
_NO_FOOTNOTE = re.compile(  # Raised digits that may be a part of the value.
    r"""(?<![\d.,]) (?:10|2) [⁰¹²³⁴-⁹]                  # a power of ten or two
    | [⁻⁺]                                              # a sign
    | (?<![.,]\d) \d \s? [⁰¹²³⁴-⁹]{2} (?![⁰¹²³⁴-⁹⁾])    # cents
    | \d [.,] \s? [⁰¹²³⁴-⁹]                             # decimals after their mark
    | (?<![\d.,]) \d [.,] \d\d ⁹                        # the last digit of a price of fuel""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class TextLine:
    """A number from a PDF's own text. A glyph's `left` is its place among the phrase's characters."""

    phrase: Phrase
    interpretation: Interpretation
    has_a_word: bool = False

    @property
    def width(self) -> float:
        """The width of its characters together, in the page's pixels."""
        seen = self.interpretation.seen
        left, _, _, _ = self.phrase.boxes[seen[0].left]
        _, _, right, _ = self.phrase.boxes[seen[-1].left]
        return float(abs(right - left))


def _places_of(pattern: re.Pattern[str], text: str) -> set[int]:
    """The places of all characters that the pattern matches."""
    return {place for match in pattern.finditer(text) for place in range(*match.span())}


def _places_to_drop(spelled: str, text: str, grammar: Transducer) -> set[int]:
    """Where a number has a footnote, a closing colon, or a space that says nothing.

    `text` is the number as the PDF has it, which still shows which digits the raised ones are.
    """
    if _HAS_NOTHING_TO_DROP.fullmatch(spelled):
        return set()
    dropped = _places_of(_OUTER_GAPS, spelled)
    if RAISED in spelled and not _NO_FOOTNOTE.search(text):
        dropped |= _places_of(_RAISED_AT_AN_END, spelled)
    if spelled[-1] in ";:":
        dropped.add(len(spelled) - 1)
    is_grouped = _THOUSANDS.fullmatch(spelled) or "pattern" in grammar.facts.keys
    grammar_reads_spaces = SPACE in grammar.moves
    if _EVEN_GROUPS.fullmatch(spelled) or (is_grouped and not grammar_reads_spaces):
        dropped.update(place for place, name in enumerate(spelled) if name in _GAPS)
    return dropped


def _glyphs(phrase: Phrase, spelled: str, span: Span, grammar: Transducer) -> list[Glyph]:
    """The span's characters, without its footnotes and the spaces that say nothing."""
    own = spelled[span.start : span.end]
    glyphs = [
        Glyph(name.replace(BREAK, SPACE), said="", left=place, right=place + 1, chance=1.0)
        for place, name in enumerate(own, span.start)
    ]
    dropped = _places_to_drop(own, phrase.text[span.start : span.end], grammar)
    kept = [glyph for place, glyph in enumerate(glyphs) if place not in dropped]
    return kept or glyphs


def _fits(glyphs: list[Glyph], grammar: Transducer) -> bool:
    return bool(answer_to("".join(glyph.written for glyph in glyphs), grammar))


def _may_be_one(before: Span, after: Span, spelled: str) -> bool:
    """Whether two numbers could be the thousands of one, as nothing but a narrow gap parts them."""
    return bool(_THOUSANDS.fullmatch(spelled[before.start : after.end].lstrip("0")))


def read_phrase(phrase: Phrase, grammar: Transducer, is_comb: bool = False) -> list[TextLine]:
    """A line for each number in the phrase. One that holds no number gives one line without an answer."""
    spelled = spelling_of(phrase)
    spans = spans_of_phrase(spelled)
    numbers = [span for span in spans if span.is_number]
    whole = Span(0, len(spelled), is_number=True)
    parts = [_glyphs(phrase, spelled, span, grammar) for span in numbers or [whole]]
    has_a_word = 0 < len(numbers) < len(spans)
    if is_comb:
        parts = [[glyph for part in parts for glyph in part if glyph.written != SPACE]]
    elif len(parts) > 1 and not any(_fits(part, grammar) for part in parts):
        # A pattern may ask for groups that stand apart, as a telephone number's do.
        together = _glyphs(phrase, spelled, whole, grammar)
        if _fits(together, grammar):
            parts, has_a_word = [together], False

    found = [with_facts(interpret_sure(part, grammar), grammar.facts) for part in parts]
    if len(parts) > 1:
        for place, (before, after) in enumerate(pairwise(numbers)):
            if _may_be_one(before, after, spelled):
                found[place] = in_doubt(found[place])
                found[place + 1] = in_doubt(found[place + 1])
    return [TextLine(phrase, interpretation, has_a_word) for interpretation in found]
