"""What reading lines, tables and forms share: pages in, judged items out."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic

from PIL import Image

from lenet.errors import ImageError
from lenet.files import fingerprint_of
from lenet.images.documents import PageChoice, chosen_pages, pages_of_each
from lenet.images.page import Box, Page, around, corners_of
from lenet.images.sources import ImageSource, Taken
from lenet.inference.outcome import require_readable
from lenet.inference.rejection import least_margin
from lenet.inference.streaming import checked_threads, map_batches
from lenet.models.model import ModelName
from lenet.models.opening import open_reader
from lenet.reading.decoding.facts import Facts
from lenet.reading.decoding.grammars import settled
from lenet.reading.decoding.interpreting import Glyph
from lenet.reading.found import Found, Item
from lenet.reading.pipeline import Pipeline
from lenet.reading.read_line import ReadLine
from lenet.reading.result import Character

LIKELY, MOST_OTHERS = 0.01, 3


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
        """At least one item, made from `empty`."""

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

        def items_of(batch: list[Taken[Page]]) -> list[Item]:
            return [each.item for image in batch for each in self._read(image)[0]]

        return map_batches(items_of, pages_of_each(images, self._pages), self._threads, largest_batch=1)

    def show(self, images: Iterable[ImageSource], output: str | os.PathLike[str]) -> list[Item]:
        """As `read_many`, and write a PNG of what was found on each page."""
        from lenet.inference.picture import show

        def draw(image: Taken[Page]) -> tuple[list[Item], list[Image.Image]]:
            found, page = self._read(image)
            return [each.item for each in found], self._draw(found, page)

        return show(pages_of_each(images, self._pages), Path(output), draw)

    def _read(self, image: Taken[Page]) -> tuple[list[Found[Item]], Page | None]:
        empty = self.item(image.name, self.name, page=image.page, fingerprint=fingerprint_of(image.name))
        try:
            found = self._find(page := image.decoded(), empty)
        except ImageError as error:
            return list(map(Found, self._unreadable(replace(empty, error=str(error))))), None
        return [each._replace(item=replace(each.item, line=n)) for n, each in enumerate(found)], page

    def _judge(self, item: Item, line: ReadLine, page: Page, facts: Facts) -> Item:
        """`line` was read from `page.grey`."""
        found = line.interpretation
        reject = found.reject(self._least_margin)

        def places(glyphs: list[Glyph]) -> list[Box]:
            return page.boxes_around(*line.strip.on_page(*corners_of(line.edges_of(glyphs))))

        of_answer = places(found.glyphs)
        characters = (
            Character(label, box, glyph.chance)
            for glyph, box in zip(found.glyphs, of_answer, strict=True)
            for label in glyph.said
        )
        rivals = (settled(said) for said, chance in found.readings.items() if chance > LIKELY)
        return replace(
            expecting(item, facts, label := None if reject else found.answer),
            label=label,
            best=found.answer,
            confidence=found.confidence(self._model.record.calibration.temperature),
            margin=found.margin,
            reject=reject,
            box=around(of_answer + places(found.seen) if found.misfit else of_answer),
            characters=tuple(characters),
            turn=page.turn,
            others=tuple(each for each in dict.fromkeys(rivals) if each != found.answer)[:MOST_OTHERS],
            note=found.note,
        )

    # The graphs travel in the pickle, so a worker needs no copy of the model's folder.
    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_pipeline"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._pipeline = Pipeline.of(self._model)


def expecting(item: Item, facts: Facts, label: str | None = None) -> Item:
    return replace(
        item, expects=dict(facts.keys), entry=facts.roster.entry_for(label) if facts.roster else None
    )


def unanswered(item: Item, reason: str, box: Box | None = None, turn: int = 0) -> Item:
    return replace(item, confidence=0.0, margin=0.0, reject=reason, box=box, turn=turn)
