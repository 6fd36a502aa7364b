"""What a table's cells and a form's fields share: sums between them, then a verdict and words for each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

from lenet.documents.results import Boxed
from lenet.documents.sums import Key, Sum, with_sums
from lenet.documents.words import words_in
from lenet.documents.writing.pieces import Piece
from lenet.images.page import Box, Page
from lenet.models.record import RUBBISH
from lenet.reading.decoding.facts import Facts
from lenet.reading.decoding.interpreting import NOTHING, Interpretation
from lenet.reading.found import Found
from lenet.reading.page_reader import expecting, unanswered
from lenet.reading.read_line import ReadLine

Item = TypeVar("Item", bound=Boxed)
CLEAR_DIGIT = 0.9  # Among letters, a less likely one is an o, an l or an S.


def is_text(line: ReadLine) -> bool:
    """Clearly words: a lone letter may be a bad digit."""
    written = [glyph.written for glyph in line.interpretation.seen]
    return written.count(RUBBISH) >= 2 and written.count(RUBBISH) > sum(map(str.isdigit, written))


class ReadBox(NamedTuple, Generic[Item]):
    item: Item  # with only its place filled in
    region: Box
    facts: Facts
    page: Page  # that `line` was read from
    line: ReadLine | None = None
    reject: str | None = None  # a reason that holds whatever `line` says, and whatever a sum makes of it
    pieces: Sequence[Piece] = ()

    def holding(self, pieces: Sequence[Piece], lines: list[ReadLine]) -> "ReadBox[Item]":
        """A box is for one number, so two make it ambiguous."""
        numbers = [each for each in lines if not is_text(each)]
        if not lines:
            return self._replace(
                reject="not-a-character" if any(each.is_sure for each in pieces) else "blank"
            )
        line = max(numbers or lines, key=lambda each: (bool(each.interpretation.answer), each.width))
        reject = "text" if not numbers else "ambiguous" if len(numbers) > 1 else None
        glyphs = [glyph for each in lines for glyph in each.interpretation.seen if glyph.written.isdigit()]
        if not numbers and any(glyph.chance > CLEAR_DIGIT for glyph in glyphs):
            reject = "with-text"
        elif numbers and (len(numbers) < len(lines) or line.has_a_word) and not self.facts.ignore_words:
            reject = "with-text" if glyphs else "text"
        return self._replace(line=line, reject=reject, pieces=pieces)

    def rejected(self, reason: str) -> "ReadBox[Item]":
        """Unless it has a reason already."""
        return self._replace(reject=self.reject or reason)

    @property
    def number(self) -> Interpretation | None:
        """None if it is empty."""
        if self.line and self.reject != "text":
            return self.line.interpretation
        return None if self.reject == "blank" else NOTHING


Judge = Callable[[Item, ReadLine, Page, Facts], Item]


def _judged(
    box: ReadBox[Item], number: Interpretation | None, judge: Judge[Item], words: bool
) -> Found[Item]:
    item, reject = replace(box.item, region=box.region), box.reject
    if words and reject in ("text", "with-text"):
        item = replace(item, words=words_in(box.page.grey, box.pieces))
    if not (box.line and number):
        return Found(
            unanswered(expecting(item, box.facts), reject or "not-a-character", box.region, box.page.turn)
        )
    if reject:
        own = box.line.interpretation if reject == "text" else number
        number = replace(
            own, note=None, log_odds=min(own.log_odds, 0) if reject == "ambiguous" else own.log_odds
        )
    item = judge(item, line := replace(box.line, interpretation=number), box.page, box.facts)
    return Found(replace(expecting(item, box.facts), label=None, reject=reject) if reject else item, line)


def judged(
    boxes: Mapping[Key, ReadBox[Item]], sums: Sequence[Sum[Key]], judge: Judge[Item], words: bool
) -> list[Found[Item]]:
    read = {key: box.number for key, box in boxes.items()}
    weighed = with_sums(read, {key: box.facts for key, box in boxes.items()}, sums)
    return [_judged(boxes[key], number, judge, words) for key, number in weighed.items()]
