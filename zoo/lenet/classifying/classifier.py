"""The classifier: decode, frame, score, judge."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lenet.classifying.judging import allowed_classes, judge
from lenet.classifying.result import Result
from lenet.classifying.sessions import open_sessions
from lenet.errors import ImageError
from lenet.images.decoding import ImageSource, decode, name_of, several
from lenet.inference.rejection import BLANK, REASONS, least_margin
from lenet.inference.runtime import Floats
from lenet.inference.streaming import map_batches
from lenet.models.model import ModelName
from lenet.models.names import DEFAULT_MODEL, is_shipped
from lenet.models.opening import open_model


@dataclass(frozen=True)
class _Framed:
    source: str | None
    ink: Floats
    blank: bool


class Classifier:
    """A loaded model and its reject rule. Reusable, thread-safe and picklable.

    Give at most one of `max_error` (a fraction), `margin` and `reject=False`; otherwise the model's default
    rule applies. `only` limits the answer to some labels: a list of them, or a string such as "1-9".
    """

    def __init__(
        self,
        model: ModelName = DEFAULT_MODEL,
        *,
        max_error: float | None = None,
        margin: float | None = None,
        reject: bool = True,
        only: Iterable[str | int] | None = None,
    ) -> None:
        self._model = open_model(model)
        self._least_margin = least_margin(self._model.record.calibration, max_error, margin, reject)
        self._allowed = allowed_classes(self._model.record, only)
        self._frontend, self._network = open_sessions(self._model)

    @property
    def name(self) -> str:
        return self._model.record.name

    @property
    def labels(self) -> tuple[str, ...]:
        return self._model.record.labels

    def classify(self, image: ImageSource) -> Result:
        """Raises ImageError if the image cannot be read."""
        (result,) = self._classify_batch([image])
        if result.error:
            raise ImageError(f"{result.source}: {result.error}" if result.source else result.error)
        return result

    def classify_many(self, images: Iterable[ImageSource]) -> Iterator[Result]:
        """A result for each image, in order, from all cores. An unreadable one has its `error` set."""
        return map_batches(self._classify_batch, several(images))

    def show(self, images: Iterable[ImageSource], output: str | os.PathLike[str]) -> list[Result]:
        """As `classify_many`, and write a PNG of each input, what the network saw and the scores."""
        from lenet.classifying.picture import draw_row
        from lenet.inference import picture

        results, rows = [], []
        for image in picture.check_inputs(several(images), Path(output)):
            try:
                pixels = decode(image)
            except ImageError as error:
                results.append(Result(name_of(image), self.name, error=str(error)))
                rows.append(draw_row(results[-1]))
            else:
                framed = self._frame(image, pixels)
                results += self._answer([framed])
                rows.append(draw_row(results[-1], pixels, framed.ink[0]))
        picture.save(rows, Path(output))
        return results

    def _frame(self, image: ImageSource, pixels: NDArray[np.uint8]) -> _Framed:
        return _Framed(name_of(image), *self._frontend(pixels))

    def _classify_batch(self, images: list[ImageSource]) -> list[Result]:
        slots: list[_Framed | Result] = []
        for image in images:
            try:
                slots.append(self._frame(image, decode(image)))
            except ImageError as error:
                slots.append(Result(name_of(image), self.name, error=str(error)))
        answers = self._answer([slot for slot in slots if isinstance(slot, _Framed)])
        return [next(answers) if isinstance(slot, _Framed) else slot for slot in slots]

    def _answer(self, batch: list[_Framed]) -> Iterator[Result]:
        record = self._model.record
        scores = self._network(np.stack([framed.ink for framed in batch]))
        verdicts = judge(
            np.where(self._allowed, scores, -np.inf),
            np.array([framed.blank for framed in batch]),
            len(record.labels),
            record.calibration.temperature,
            self._least_margin,
        )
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
        return self._model, self._least_margin, self._allowed

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._model, self._least_margin, self._allowed = state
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
) -> Result:
    """Classify a path, bytes, a Pillow image or an array. The other arguments are those of `Classifier`."""
    load: Callable[..., Classifier] = _shipped_classifier if is_shipped(model) else Classifier
    only = only if only is None or isinstance(only, str) else tuple(only)
    return load(model, max_error=max_error, margin=margin, reject=reject, only=only).classify(image)
