"""What a table's cells and a form's fields share: sums between them, then a verdict and words for each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

from lenet.documents.results import Boxed
from lenet.documents.sums import Key, Sum, with_sums
from lenet.documents.totals import parts_of
from lenet.documents.words import words_in
from lenet.documents.writing.pieces import Piece
from lenet.documents.writing.reconciling import CLEAR
from lenet.images.page import Box, Page
from lenet.inference.outcome import changed
from lenet.reading.decoding.facts import Facts
from lenet.reading.decoding.interpreting import NOTHING, Interpretation
from lenet.reading.found import AnyLine, Found
from lenet.reading.page_reader import expecting, unanswered
from lenet.reading.printed.numbers import TextLine
from lenet.reading.printed.spelling import spelling_of
from lenet.reading.spelling import (
    holds_an_amount,
    is_figure,
    is_letter,
    is_no_value,
    is_sentence,
    is_surely_a_word,
    is_word,
    spelled,
)

Item = TypeVar("Item", bound=Boxed)


def _names(line: AnyLine) -> list[str]:
    return [glyph.written for glyph in line.interpretation.seen]


def is_text(line: AnyLine) -> bool:
    """Whether a line is clearly words, and no number."""
    names = _names(line)
    if isinstance(line, TextLine):
        return is_word(names) or not any(map(is_figure, names))
    return is_surely_a_word(names)


def _has_sure_letters(line: AnyLine) -> bool:
    """Whether it is a PDF's text such as `Q2`, whose letters are surely letters, and fit no number."""
    return isinstance(line, TextLine) and not line.interpretation.answer and any(map(is_letter, _names(line)))


def _spelling_of(lines: Sequence[AnyLine]) -> str:
    """All that is written along these lines. The numbers of one phrase share their spelling."""
    phrases = dict.fromkeys(line.phrase for line in lines if isinstance(line, TextLine))
    read = [spelled(_names(line)) for line in lines if not isinstance(line, TextLine)]
    return " ".join([*map(spelling_of, phrases), *read])


def _is_clearly_no_value(lines: Sequence[AnyLine], spelling: str, facts: Facts) -> bool:
    """Whether it is a dash, a date, a time or a range. Where a code is wanted, only a dash surely is."""
    if not is_no_value(spelling):
        return False
    fits_the_grammar = all(line.interpretation.misfit is None and not line.has_a_word for line in lines)
    wants_a_code = bool(facts) or facts.keys.get("grammar") not in ("decimal", "amount")
    if wants_a_code and any(map(is_figure, spelling)):
        return False
    # The last point of `01.03.` shows a date, but in pixels it may be a speck after a number.
    if fits_the_grammar and not all(isinstance(line, TextLine) for line in lines):
        return False
    return all(glyph.chance > CLEAR for line in lines for glyph in line.interpretation.seen)


def _reason_among_words(lines: Sequence[AnyLine], spelling: str) -> str:
    """Why a box with words in it has no number: it is `text`, or holds a number `with-text`."""
    if all(isinstance(line, TextLine) for line in lines):
        has_a_number = not all(map(is_text, lines)) and not is_sentence(spelling)
        return "with-text" if has_a_number or holds_an_amount(spelling) else "text"
    digits = [glyph for line in lines for glyph in line.interpretation.seen if glyph.written.isdigit()]
    if all(map(is_text, lines)):
        digits = [glyph for glyph in digits if glyph.chance > CLEAR]
    return "with-text" if digits else "text"


class ReadBox(NamedTuple, Generic[Item]):
    """A cell or a field with what was read in it, before it gets its verdict."""

    item: Item  # with only its place filled in
    region: Box
    facts: Facts
    page: Page  # that `line` was read from
    line: AnyLine | None = None
    reject: str | None = None  # a reason that holds whatever `line` says, and whatever a sum makes of it
    pieces: Sequence[Piece] = ()
    spelling: str = ""  # of all that it holds

    def holding(self, pieces: Sequence[Piece], lines: Sequence[AnyLine]) -> "ReadBox[Item]":
        """The box with what was read in it. It is for one number, so two make it ambiguous."""
        if not lines:
            has_writing = any(piece.is_sure for piece in pieces)
            return self._replace(reject="not-a-character" if has_writing else "blank")
        numbers = [line for line in lines if not is_text(line)]
        main = max(numbers or lines, key=lambda line: (bool(line.interpretation.answer), line.width))
        spelling = _spelling_of(lines)
        has_words = len(numbers) < len(lines) or main.has_a_word or _has_sure_letters(main)
        reject = None
        if _is_clearly_no_value(lines, spelling, self.facts):
            reject = "text"
        elif not numbers or (has_words and not self.facts.ignore_words):
            reject = _reason_among_words(lines, spelling)
        elif len(numbers) > 1:
            reject = "ambiguous"
        return self._replace(line=main, reject=reject, pieces=pieces, spelling=spelling)

    def rejected(self, reason: str) -> "ReadBox[Item]":
        """The box with this reason, unless it has one already."""
        return self._replace(reject=self.reject or reason)

    @property
    def number(self) -> Interpretation | None:
        """What it holds, for a sum. None if it is empty, or holds only a dash."""
        if self.line and self.reject != "text":
            return self.line.interpretation
        has_figures = any(map(is_figure, self.spelling))
        is_a_dash = self.reject == "text" and is_no_value(self.spelling) and not has_figures
        return None if self.reject == "blank" or is_a_dash else NOTHING

    @property
    def words(self) -> str | None:
        """The words in it. A dash or a date has no letters for RapidOCR, so its spelling stands for it."""
        if self.reject == "text" and not any(map(is_letter, self.spelling)) and self.line:
            return self.line.phrase.text if isinstance(self.line, TextLine) else self.spelling
        return words_in(self.page.grey, self.pieces)


Judge = Callable[[Item, AnyLine, Page, Facts], Item]  # fills an item with the answer and verdict of a line


def _judged(
    box: ReadBox[Item], number: Interpretation | None, judge: Judge[Item], words: bool
) -> Found[Item]:
    """The box's item, with its verdict. `number` is what it holds, as the sums have weighed it."""
    item = box.item if box.item.region else replace(box.item, region=box.region)
    if words and box.reject in ("text", "with-text"):
        item = changed(item, words=box.words)
    if box.line is None:
        reason = box.reject or "not-a-character"
        return Found(unanswered(expecting(item, box.facts), reason, box.region, box.page.turn))
    if number is None or box.reject == "text":
        number = box.line.interpretation
    if box.reject == "ambiguous":
        number = replace(number, log_odds=min(number.log_odds, 0))  # at best an even chance
    line = box.line if number is box.line.interpretation else replace(box.line, interpretation=number)
    item = judge(item, line, box.page, box.facts)
    if box.reject:
        item = expecting(item, box.facts, reject=box.reject, note=None)
    return Found(item, line)


def judged(
    boxes: Mapping[Key, ReadBox[Item]], sums: Sequence[Sum[Key]], judge: Judge[Item], words: bool
) -> list[Found[Item]]:
    """An item for each box, in order, once the sums have weighed them. `words` asks for their words too."""
    read = {key: box.number for key, box in boxes.items()}
    weighed = with_sums(read, {key: box.facts for key, box in boxes.items()}, sums)
    with_parts = dict(boxes)
    for total in {stated.total for stated in sums}:
        item = replace(boxes[total].item, sums=parts_of(total, sums))
        with_parts[total] = boxes[total]._replace(item=item)
    return [_judged(with_parts[key], number, judge, words) for key, number in weighed.items()]
