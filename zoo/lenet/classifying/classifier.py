"""The classifier: decode, frame, score, judge."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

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


class _Framed(NamedTuple):
    source: str | None
    ink: Floats
    finding: int  # the front end's, as a `reject` code


class Seen(NamedTuple):
    """One image on its way through one model, for a picture."""

    model: Model[ModelRecord]
    pixels: Pixels
    ink: Floats
    result: Result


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
        self._least_margin = least_margin(
            self._model.record.calibration, max_error, margin, reject, self.name
        )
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
        (result,) = _classify_batch([self], [take(image, decode)])
        return require_readable(result)

    def classify_many(self, images: Iterable[ImageSource]) -> Iterator[Result]:
        """A result for each image, in order, from all cores. An unreadable one has its `error` set."""
        return classify_with_each([self], images)

    def show(self, images: Iterable[ImageSource], output: str | os.PathLike[str]) -> list[Result]:
        """As `classify_many`, and write a PNG of each input, what the network saw and the scores."""
        from lenet.classifying.picture import draw_result

        return draw_with_each([self], images, Path(output), draw_result)

    def _frame(self, source: str | None, pixels: Pixels) -> _Framed:
        return _Framed(source, *self._frontend(pixels))

    def _answer(self, batch: Sequence[_Framed]) -> Iterator[Result]:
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


def _classify_batch(classifiers: Sequence[Classifier], images: list[Taken[Pixels]]) -> list[Result]:
    """Decodes each image once, and gives each network the whole batch at once."""
    frames: list[list[_Framed]] = []  # for each readable image, one from each classifier
    errors: dict[int, str] = {}
    for place, image in enumerate(images):
        try:
            pixels = image.decoded()
        except ImageError as error:
            errors[place] = str(error)
        else:
            frames.append([classifier._frame(image.name, pixels) for classifier in classifiers])
    answers = [
        classifier._answer([row[column] for row in frames]) for column, classifier in enumerate(classifiers)
    ]
    return [
        Result(image.name, classifier.name, error=errors[place]) if place in errors else next(remaining)
        for place, image in enumerate(images)
        for classifier, remaining in zip(classifiers, answers, strict=True)
    ]


def classify_with_each(classifiers: Sequence[Classifier], images: Iterable[ImageSource]) -> Iterator[Result]:
    """For each image in turn, a result from each classifier. The first one's limit on threads applies."""
    return map_batches(
        partial(_classify_batch, classifiers), take_each(images, decode), classifiers[0]._threads
    )


def draw_with_each(
    classifiers: Sequence[Classifier],
    images: Iterable[ImageSource],
    output: Path,
    draw: Callable[[Seen], Image.Image],
) -> list[Result]:
    """As `classify_with_each`, and writes a PNG with what `draw` makes of each result."""
    from lenet.inference.picture import MAX_INPUTS, heading, show

    def draw_image(image: Taken[Pixels]) -> tuple[list[Result], list[Image.Image]]:
        try:
            pixels = image.decoded()
        except ImageError as error:
            failed = [Result(image.name, classifier.name, error=str(error)) for classifier in classifiers]
            return failed, [heading(failed[0])]
        results, bands = [], []
        for classifier in classifiers:
            framed = classifier._frame(image.name, pixels)
            (result,) = classifier._answer([framed])
            results.append(result)
            bands += [heading(result), draw(Seen(classifier._model, pixels, framed.ink, result))]
        return results, bands

    return show(take_each(images, decode), output, draw_image, max(MAX_INPUTS // len(classifiers), 1))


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
