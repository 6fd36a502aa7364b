"""Understands the numbers of a phrase. Each has one sure spelling, and goes through the same grammar."""

import re
from dataclasses import dataclass
from itertools import pairwise

from lenet.images.printed.records import Phrase
from lenet.reading.decoding.interpreting import Glyph, Interpretation, in_doubt, interpret_sure
from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.decoding.weighing import with_facts
from lenet.reading.printed.spelling import Span, spans_in, spelling_of
from lenet.reading.symbols import BREAK, RAISED, SPACE

_GAPS = SPACE + BREAK
_OUTER_GAPS = re.compile(r"(?<![\d.,])[ |]+|[ |]+(?!\d)")  # all but those between two digits
_HAS_NOTHING_TO_DROP = re.compile(r"[^ |^;:]+")
_THOUSANDS = re.compile(r"\D*[1-9]\d{0,2}([ |]\d{3})+(?!\d).*")
_EVEN_GROUPS = re.compile(r"\d( \d){2,}|\d\d( \d\d){2,}|\d{4}( \d{4}){2,}( \d{1,3})?")  # as on a bank card
# Raised digits that are a part of the value: a power of ten, a negative power, a minus, or cents.
_NO_FOOTNOTE = re.compile(r"(?<![\d.,])10[⁰¹²³⁴-⁹]|[⁻⁺]|(?<![.,]\d)(?<![.,]\d\d)\d[⁰¹²³⁴-⁹]{2}$")


@dataclass(frozen=True)
class TextLine:
    """A number from a PDF's own text. A glyph's `left` is its place among the phrase's characters."""

    phrase: Phrase
    interpretation: Interpretation
    has_a_word: bool = False

    @property
    def width(self) -> float:
        """Of its characters together, in the page's pixels."""
        seen = self.interpretation.seen
        return float(abs(self.phrase.boxes[seen[-1].left, 2] - self.phrase.boxes[seen[0].left, 0]))


def _glyphs(phrase: Phrase, spelled: str, span: Span, grammar: Transducer) -> list[Glyph]:
    """The span's characters, without its footnotes and the spaces that say nothing."""
    start, end = span.start, span.end
    own = spelled[start:end]
    if _HAS_NOTHING_TO_DROP.fullmatch(own):
        return [Glyph(name, "", place, place + 1, 1.0) for place, name in enumerate(own, start)]
    dropped = {at for gap in _OUTER_GAPS.finditer(own) for at in range(*gap.span())}
    if RAISED in own and not _NO_FOOTNOTE.search(phrase.text[start:end]):
        outer = re.finditer(r"^\^+|\^[ ^]*(?=\D*$)", own)
        dropped.update(at for footnote in outer for at in range(*footnote.span()))
    if own[-1] in ";:":
        dropped.add(len(own) - 1)
    is_grouped = _THOUSANDS.fullmatch(own) or "pattern" in grammar.facts.keys
    if _EVEN_GROUPS.fullmatch(own) or (is_grouped and SPACE not in grammar.moves):
        dropped.update(at for at, name in enumerate(own) if name in _GAPS)
    kept = [at for at in range(len(own)) if at not in dropped] or range(len(own))
    return [Glyph(own[at].replace(BREAK, SPACE), "", start + at, start + at + 1, 1.0) for at in kept]


def _fits(glyphs: list[Glyph], grammar: Transducer) -> bool:
    return bool(answer_to("".join(glyph.written for glyph in glyphs), grammar))


def _may_be_one(before: Span, after: Span, spelled: str) -> bool:
    """Whether two numbers could be the thousands of one, as nothing but a narrow gap parts them."""
    return bool(_THOUSANDS.fullmatch(spelled[before.start : after.end].lstrip("0")))


def read_phrase(phrase: Phrase, grammar: Transducer, is_comb: bool = False) -> list[TextLine]:
    """A line for each number in the phrase. One that holds no number gives one line without an answer."""
    spelled = spelling_of(phrase)
    spans = spans_in(spelled)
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
    for place, pair in enumerate(pairwise(numbers) if len(parts) > 1 else ()):
        if _may_be_one(*pair, spelled):
            found[place : place + 2] = map(in_doubt, found[place : place + 2])
    return [TextLine(phrase, each, has_a_word) for each in found]
