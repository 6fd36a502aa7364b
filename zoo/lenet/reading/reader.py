"""The reader: decode, find the lines, recognise, interpret, judge."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from lenet.errors import ImageError
from lenet.images.decoding import Page, decode_page
from lenet.images.sources import ImageSource, Taken, take, take_each
from lenet.inference.outcome import require_readable
from lenet.inference.rejection import least_margin
from lenet.inference.streaming import checked_threads, map_batches
from lenet.models.model import ModelName
from lenet.models.names import DEFAULT_READER, is_shipped
from lenet.models.opening import open_reader
from lenet.reading import boxes
from lenet.reading.decoding.grammars import build_grammar
from lenet.reading.decoding.interpreting import Glyph
from lenet.reading.pipeline import Pipeline
from lenet.reading.read_line import ReadLine
from lenet.reading.result import Character, Reading


class Reader:
    """A loaded reader, its grammar and its reject rule. Reusable, thread-safe and picklable.

    `grammar` is "digits", which is the default, "zip", "amount" or "decimal". A regular expression in
    `pattern` takes its place. The last four arguments are those of `Classifier`.
    """

    def __init__(
        self,
        model: ModelName = DEFAULT_READER,
        *,
        grammar: str | None = None,
        pattern: str | None = None,
        ignore_marks: bool = False,
        max_error: float | None = None,
        margin: float | None = None,
        reject: bool = True,
        threads: int | None = None,
    ) -> None:
        self._threads = checked_threads(threads)
        self._model = open_reader(model)
        self._grammar = build_grammar(grammar, pattern, ignore_marks, self._model.record.labels)
        self._least_margin = least_margin(self._model.record.calibration, max_error, margin, reject)
        self._pipeline = Pipeline.of(self._model)

    @property
    def name(self) -> str:
        return self._model.record.name

    def read(self, image: ImageSource) -> list[Reading]:
        """An item for each line from the top, and at least one. Raises ImageError if it cannot be read."""
        readings = self._read(take(image, decode_page))[0]
        require_readable(readings[0])
        return readings

    def read_many(self, images: Iterable[ImageSource]) -> Iterator[Reading]:
        """The items of each image, in order, from all cores. An unreadable one has its `error` set."""
        return chain.from_iterable(
            map_batches(
                lambda batch: [self._read(each)[0] for each in batch],
                take_each(images, decode_page),
                self._threads,
            )
        )

    def show(self, images: Iterable[ImageSource], output: str | os.PathLike[str]) -> list[Reading]:
        """As `read_many`, and write a PNG of the lines, the cuts and the winning paths."""
        from lenet.inference.picture import show
        from lenet.reading.picture import draw_page

        def draw(image: Taken[Page]) -> tuple[list[Reading], list[Image.Image]]:
            readings, page, lines = self._read(image)
            return readings, draw_page(readings, page, lines)

        return show(take_each(images, decode_page), Path(output), draw)

    def _read(self, image: Taken[Page]) -> tuple[list[Reading], Page | None, list[ReadLine]]:
        empty = Reading(image.name, self.name)
        try:
            page = image.decoded()
            lines = self._pipeline(page.grey, self._grammar)
        except ImageError as error:
            return [replace(empty, error=str(error))], None, []
        readings = [self._judge(replace(empty, line=number), line, page) for number, line in enumerate(lines)]
        return readings or [replace(empty, confidence=0.0, margin=0.0, reject="blank")], page, lines

    def _judge(self, reading: Reading, line: ReadLine, page: Page) -> Reading:
        found = line.interpretation
        reject = found.reject(self._least_margin)

        def places(glyphs: list[Glyph]) -> list[boxes.Box]:
            zoom = np.divide(page.size, page.grey.size)
            return boxes.on_page(line.strip, line.edges_of(glyphs), zoom, page.size)

        of_answer = places(found.glyphs)
        characters = (
            Character(label, box, glyph.chance)
            for glyph, box in zip(found.glyphs, of_answer, strict=True)
            for label in glyph.said
        )
        return replace(
            reading,
            label=None if reject else found.answer,
            best=found.answer,
            confidence=found.confidence(self._model.record.calibration.temperature),
            margin=found.margin,
            reject=reject,
            box=boxes.around(of_answer + places(found.seen) if found.misfit else of_answer),
            characters=tuple(characters),
        )

    # The graphs travel in the pickle, so a worker needs no copy of the model's folder.
    def __getstate__(self) -> tuple[Any, ...]:
        return self._model, self._grammar, self._least_margin, self._threads

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._model, self._grammar, self._least_margin, *threads = state
        self._threads = threads[0] if threads else None  # Pickles of format 1 have none.
        self._pipeline = Pipeline.of(self._model)


_shipped_reader = lru_cache(maxsize=8)(Reader)


def read(
    image: ImageSource,
    model: ModelName = DEFAULT_READER,
    *,
    grammar: str | None = None,
    pattern: str | None = None,
    ignore_marks: bool = False,
    max_error: float | None = None,
    margin: float | None = None,
    reject: bool = True,
    threads: int | None = None,
) -> list[Reading]:
    """Read each line of a path, bytes, a file, a Pillow image or an array. The rest is as for `Reader`."""
    load: Callable[..., Reader] = _shipped_reader if is_shipped(model) else Reader
    options = {"grammar": grammar, "pattern": pattern, "ignore_marks": ignore_marks}
    return load(model, **options, max_error=max_error, margin=margin, reject=reject, threads=threads).read(
        image
    )
