"""What reading lines, tables and forms share: pages in, judged items out."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic

from PIL import Image

from lenet.errors import ImageError, failing_one_page
from lenet.files import fingerprint_of
from lenet.images.documents import PageChoice, chosen_pages, pages_of_each
from lenet.images.page import Box, Page, around
from lenet.images.sources import ImageSource, Taken
from lenet.inference.outcome import changed, require_readable
from lenet.inference.rejection import least_margin
from lenet.inference.streaming import checked_threads, map_batches
from lenet.models.model import ModelName
from lenet.models.opening import open_reader
from lenet.reading.decoding.facts import Facts
from lenet.reading.decoding.interpreting import Interpretation
from lenet.reading.decoding.notation import flag_note_for, meanings_of
from lenet.reading.found import AnyLine, Found, Item, corners_on_page
from lenet.reading.pipeline import Pipeline
from lenet.reading.printed.fonts import with_fonts_checked
from lenet.reading.printed.numbers import TextLine
from lenet.reading.result import Character

LIKELY = 0.01  # A reading with less chance is not worth offering to a person.
MOST_OTHERS = 3


class PageReader(ABC, Generic[Item]):
    item: type[Item]

    def __init__(
        self,
        model: ModelName,
        max_error: float | None,
        margin: float | None,
        reject: bool,
        threads: int | None,
        pages: PageChoice,
    ) -> None:
        self._threads, self._pages = checked_threads(threads), chosen_pages(pages)
        self._model = open_reader(model)
        self._least_margin = least_margin(self._model.record.calibration, max_error, margin, reject)
        self._pipeline = Pipeline.of(self._model)

    @abstractmethod
    def _find(self, page: Page, empty: Item) -> list[Found[Item]]:
        """Read a page. Gives at least one item, each a filled-in copy of `empty`."""

    def _unreadable(self, failed: Item) -> list[Item]:
        return [failed]

    def _draw(self, found: list[Found[Item]], page: Page | None) -> list[Image.Image]:
        from lenet.reading.picture import draw_page

        return draw_page(found, page)

    @property
    def name(self) -> str:
        return self._model.record.name

    def read(self, image: ImageSource) -> list[Item]:
        """The items of every page, and at least one. Raises ImageError if a page cannot be read."""
        return list(map(require_readable, self.read_many([image])))

    def read_many(self, images: Iterable[ImageSource]) -> Iterator[Item]:
        """The items of each page, in order, from all cores. An unreadable one has its `error` set."""
        return (item for page in self.read_each_page(images) for item in page)

    def read_each_page(self, images: Iterable[ImageSource]) -> Iterator[list[Item]]:
        """As `read_many`, with each page's items in a list."""

        def items_of(batch: list[Taken[Page]]) -> list[list[Item]]:
            return [[each.item for each in self._read(image)[0]] for image in batch]

        return map_batches(items_of, pages_of_each(images, self._pages), self._threads, largest_batch=1)

    def show(self, images: Iterable[ImageSource], output: str | os.PathLike[str]) -> list[Item]:
        """As `read_many`, and write a PNG of what was found on each page."""
        from lenet.inference.picture import show

        def draw(image: Taken[Page]) -> tuple[list[Item], list[Image.Image]]:
            found, page = self._read(image)
            return [each.item for each in found], self._draw(found, page)

        return show(pages_of_each(images, self._pages), Path(output), draw)

    def _numbered(self, found: list[Found[Item]]) -> list[Found[Item]]:
        """A page's items, each with its `line`."""
        return [Found(changed(item, line=place), line) for place, (item, line) in enumerate(found)]

    def _read(self, image: Taken[Page]) -> tuple[list[Found[Item]], Page | None]:
        """A page's items, and the page itself unless it failed."""
        empty = self.item(image.name, self.name, page=image.page, fingerprint=fingerprint_of(image.name))
        try:
            with failing_one_page():
                page = image.decoded()
                if page.text:
                    page = replace(page, text=with_fonts_checked(page.text, self._pipeline.line_reader))
                found = self._find(page, empty)
        except ImageError as error:
            return list(map(Found, self._unreadable(replace(empty, error=str(error))))), None
        return self._numbered(found), page

    def _judge(self, item: Item, line: AnyLine, page: Page, facts: Facts) -> Item:
        """Fill in an item with the verdict on a line that was read from `page`."""
        found = line.interpretation
        reject = found.reject(self._least_margin)
        label = None if reject else found.answer

        glyph_boxes = page.boxes_around(*corners_on_page(line, found.glyphs)) if found.glyphs else []
        ink_boxes = list(glyph_boxes)
        if found.misfit and found.seen:  # The item's box also holds what did not fit.
            xs, ys = corners_on_page(line, found.seen)
            ink_boxes += page.boxes_around(xs.reshape(1, -1), ys.reshape(1, -1))
        characters = (
            Character(said, box, glyph.chance)
            for glyph, box in zip(found.glyphs, glyph_boxes, strict=True)
            for said in glyph.said
        )
        turn = page.turn % 360
        if isinstance(line, TextLine):
            turn = (page.turn + line.phrase.turn) % 360
        flag_note = flag_note_for(found.likeliest_reading) if reject == "ambiguous" else None
        return expecting(
            item,
            facts,
            label,
            best=found.answer,
            confidence=found.confidence(self._model.record.calibration.temperature),
            margin=found.margin,
            reject=reject,
            box=around(ink_boxes),
            characters=tuple(characters),
            turn=turn,
            others=_other_answers(found),
            note=found.note or flag_note,
            read_from="text" if isinstance(line, TextLine) else "pixels",
        )

    # The graphs travel in the pickle, so a worker needs no copy of the model's folder.
    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_pipeline"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._pipeline = Pipeline.of(self._model)


def _other_answers(found: Interpretation) -> tuple[str, ...]:
    """The likely answers other than the best one, the likeliest first."""
    likely = (said for said, chance in found.readings.items() if chance > LIKELY)
    answers = dict.fromkeys(meaning for said in likely for meaning in meanings_of(said))
    return tuple(answer for answer in answers if answer != found.answer)[:MOST_OTHERS]


def expecting(item: Item, facts: Facts, label: str | None = None, **changes: Any) -> Item:
    """The item with this label, the facts that it was read under, and the label's entry in their roster."""
    entry = facts.roster.entry_for(label) if facts.roster else None
    return changed(item, label=label, expects=dict(facts.keys), entry=entry, **changes)


def unanswered(item: Item, reason: str, box: Box | None = None, turn: int = 0) -> Item:
    return changed(item, confidence=0.0, margin=0.0, reject=reason, box=box, turn=turn)
