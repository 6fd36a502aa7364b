"""The classifier: decode, frame, score, judge."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lenet.classifying.judging import allowed_classes, judge
from lenet.classifying.result import Result
from lenet.classifying.sessions import open_sessions
from lenet.errors import ImageError
from lenet.images.decoding import decode
from lenet.images.sources import ImageSource, Taken, take, take_each
from lenet.inference.outcome import require_readable
from lenet.inference.rejection import BLANK, REASONS, least_margin
from lenet.inference.runtime import Floats
from lenet.inference.streaming import checked_threads, map_batches
from lenet.models.model import Model, ModelName
from lenet.models.names import DEFAULT_MODEL, is_shipped
from lenet.models.opening import open_model
from lenet.models.record import ModelRecord

Pixels = NDArray[np.uint8]


@dataclass(frozen=True)
class _Framed:
    source: str | None
    ink: Floats
    finding: int


class Classifier:
    """A loaded model and its reject rule. Reusable, thread-safe and picklable.

    Give at most one of `max_error` (a fraction), `margin` and `reject=False`; otherwise the model's default
    rule applies. `only` limits the answer to some labels: a list of them, or a string such as "1-9".
    `threads` limits `classify_many`, which otherwise takes every core.
    """

    def __init__(
        self,
        model: ModelName | Model[ModelRecord] = DEFAULT_MODEL,
        *,
        max_error: float | None = None,
        margin: float | None = None,
        reject: bool = True,
        only: Iterable[str | int] | None = None,
        threads: int | None = None,
    ) -> None:
        self._threads = checked_threads(threads)
        self._model = open_model(model)
        self._least_margin = least_margin(self._model.record.calibration, max_error, margin, reject)
        self._allowed = allowed_classes(self._model.record, only)
        if max_error is not None and not self._allowed.all():
            logging.getLogger("lenet").warning(
                "the maximum error was calibrated on all labels, so it is not promised with only some of them"
            )
        self._frontend, self._network = open_sessions(self._model)

    @property
    def name(self) -> str:
        return self._model.record.name

    @property
    def labels(self) -> tuple[str, ...]:
        return self._model.record.labels

    def classify(self, image: ImageSource) -> Result:
        """Raises ImageError if the image cannot be read."""
        (result,) = self._classify_batch([take(image, decode)])
        require_readable(result)
        return result

    def classify_many(self, images: Iterable[ImageSource]) -> Iterator[Result]:
        """A result for each image, in order, from all cores. An unreadable one has its `error` set."""
        return map_batches(self._classify_batch, take_each(images, decode), self._threads)

    def show(self, images: Iterable[ImageSource], output: str | os.PathLike[str]) -> list[Result]:
        """As `classify_many`, and write a PNG of each input, what the network saw and the scores."""
        from lenet.classifying.picture import draw_result
        from lenet.inference.picture import heading, show

        def draw(image: Taken[Pixels]) -> tuple[list[Result], list[Image.Image]]:
            try:
                pixels = image.decoded()
            except ImageError as error:
                return [failed := Result(image.name, self.name, error=str(error))], [heading(failed)]
            (result,) = self._answer([framed := _Framed(image.name, *self._frontend(pixels))])
            return [result], [heading(result), draw_result(result, pixels, framed.ink)]

        return show(take_each(images, decode), Path(output), draw)

    def _classify_batch(self, images: list[Taken[Pixels]]) -> list[Result]:
        slots: list[_Framed | Result] = []
        for image in images:
            try:
                slots.append(_Framed(image.name, *self._frontend(image.decoded())))
            except ImageError as error:
                slots.append(Result(image.name, self.name, error=str(error)))
        answers = self._answer([slot for slot in slots if isinstance(slot, _Framed)])
        return [next(answers) if isinstance(slot, _Framed) else slot for slot in slots]

    def _answer(self, batch: list[_Framed]) -> Iterator[Result]:
        record = self._model.record
        scores = self._network(np.stack([framed.ink for framed in batch]))
        allowed, findings = np.where(self._allowed, scores, -np.inf), [each.finding for each in batch]
        temperature = record.calibration.temperature
        verdicts = judge(allowed, np.array(findings), len(record.labels), temperature, self._least_margin)
        for row, framed in enumerate(batch):
            reject, best = verdicts.reject[row], record.labels[verdicts.best[row]]
            yield Result(
                framed.source,
                record.name,
                label=None if REASONS[reject] else best,
                best=None if reject == BLANK else best,
                confidence=float(verdicts.confidence[row]),
                margin=float(verdicts.margin[row]),
                scores=dict(zip(record.classes, scores[row].tolist(), strict=True)),
                reject=REASONS[reject],
            )

    # The graphs travel in the pickle, so a worker needs no copy of the model's folder.
    def __getstate__(self) -> tuple[Any, ...]:
        return self._model, self._least_margin, self._allowed, self._threads

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._model, self._least_margin, self._allowed, self._threads = state
        self._frontend, self._network = open_sessions(self._model)


_shipped_classifier = lru_cache(maxsize=8)(Classifier)


def classify(
    image: ImageSource,
    model: ModelName = DEFAULT_MODEL,
    *,
    max_error: float | None = None,
    margin: float | None = None,
    reject: bool = True,
    only: Iterable[str | int] | None = None,
    threads: int | None = None,
) -> Result:
    """Classify a path, bytes, a file, a Pillow image or an array. The rest is as for `Classifier`."""
    load: Callable[..., Classifier] = _shipped_classifier if is_shipped(model) else Classifier
    only = only if only is None or isinstance(only, str) else tuple(only)
    return load(
        model, max_error=max_error, margin=margin, reject=reject, only=only, threads=threads
    ).classify(image)
