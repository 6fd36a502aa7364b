"""What a table's cells and a form's fields share: sums between them, then a verdict and words for each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

from lenet.documents.results import Boxed
from lenet.documents.sums import Key, Sum, with_sums
from lenet.documents.words import words_in
from lenet.images.page import Box, Page
from lenet.reading.decoding.facts import Facts
from lenet.reading.decoding.interpreting import NOTHING, Interpretation
from lenet.reading.found import Found
from lenet.reading.page_reader import expecting, unanswered
from lenet.reading.read_line import ReadLine

Item = TypeVar("Item", bound=Boxed)


class ReadBox(NamedTuple, Generic[Item]):
    item: Item  # with only its place filled in
    region: Box
    facts: Facts
    page: Page  # that `line` was read from
    line: ReadLine | None = None
    reject: str | None = None  # a reason that holds whatever `line` says

    @property
    def number(self) -> Interpretation | None:
        """None if it is empty."""
        if self.line and self.reject != "text":
            return self.line.interpretation
        return None if self.reject == "blank" else NOTHING


Judge = Callable[[Item, ReadLine, Page, Facts], Item]


def _judged(box: ReadBox[Item], number: Interpretation | None, judge: Judge[Item]) -> Found[Item]:
    box = box._replace(item=replace(box.item, region=box.region))
    if not (box.line and number):
        item = unanswered(
            expecting(box.item, box.facts), box.reject or "not-a-character", box.region, box.page.turn
        )
        return Found(item)
    if box.reject:
        number = replace(box.line.interpretation, note=None)
    elif box.line.has_a_word and not box.facts.ignore_words:
        number = replace(number, misfit="with-text", note=None)
    item = judge(box.item, line := replace(box.line, interpretation=number), box.page, box.facts)
    if box.reject:
        item = replace(expecting(item, box.facts), label=None, reject=box.reject)
    return Found(item, line, box.page)


def judged(
    boxes: Mapping[Key, ReadBox[Item]], sums: Sequence[Sum[Key]], judge: Judge[Item]
) -> list[Found[Item]]:
    read, facts = (
        {key: box.number for key, box in boxes.items()},
        {key: box.facts for key, box in boxes.items()},
    )
    return [_judged(boxes[key], number, judge) for key, number in with_sums(read, facts, sums).items()]


def with_words(found: Found[Item]) -> Found[Item]:
    if found.crop and found.item.reject in ("text", "with-text"):
        return found._replace(item=replace(found.item, words=words_in(found.crop.grey)))
    return found
