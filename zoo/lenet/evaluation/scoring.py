"""A model's raw scores on labelled images, and the figures that follow from them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from lenet.classifying.judging import judge
from lenet.classifying.sessions import FrontEndSession
from lenet.images.decoding import decode
from lenet.images.sources import Still
from lenet.inference.rejection import ACCEPTED, REASONS, Verdicts
from lenet.inference.runtime import Floats, NetworkSession
from lenet.inference.streaming import map_batches
from lenet.models.record import Calibration, Measurement


@dataclass(frozen=True)
class Judged(ABC):
    data: str  # what the images are, in words
    labels: int  # the number of real classes; a truth of this value means rubbish
    truth: NDArray[np.int64]

    reasons: ClassVar[tuple[str | None, ...]] = REASONS

    @abstractmethod
    def judge(self, temperature: float = 1, least_margin: float | None = 0) -> Verdicts: ...

    def error(self) -> Measurement:
        """Top-1 over all but the rubbish, with no rejection."""
        is_character = self.truth < self.labels
        wrong = is_character & (self.judge().best != self.truth)
        return Measurement(self.data, "error", int(wrong.sum()), int(is_character.sum()))

    def reject_figures(self, calibration: Calibration) -> tuple[Measurement, Measurement]:
        verdicts = self.judge(calibration.temperature, calibration.default_margin or 0)
        accepted = verdicts.reject == ACCEPTED
        wrong = accepted & (verdicts.best != self.truth)
        return (
            Measurement(self.data, "accepted", int(accepted.sum()), len(accepted)),
            Measurement(self.data, "wrong among accepted", int(wrong.sum()), int(accepted.sum())),
        )


@dataclass(frozen=True)
class Scored(Judged):
    scores: Floats
    findings: NDArray[np.intp]  # the front end's

    def judge(self, temperature: float = 1, least_margin: float | None = 0) -> Verdicts:
        return judge(self.scores, self.findings, self.labels, temperature, least_margin)


@dataclass(frozen=True)
class Scorer:
    frontend: FrontEndSession
    network: NetworkSession
    labels: int

    def frame(self, images: Iterable[Still]) -> tuple[Floats, NDArray[np.intp]]:
        framed = map_batches(lambda batch: [self.frontend(decode(image)) for image in batch], images)
        ink, findings = zip(*framed, strict=True)
        return np.stack(ink), np.array(findings)

    def score_ink(self, data: str, ink: Floats, truth: NDArray[np.int64]) -> Scored:
        """Straight into the network, with no front end."""
        return Scored(data, self.labels, truth, self._scores(ink), np.full(len(ink), ACCEPTED))

    def score_images(self, data: str, images: Iterable[Still], truth: NDArray[np.int64]) -> Scored:
        ink, findings = self.frame(images)
        return Scored(data, self.labels, truth, self._scores(ink), findings)

    def _scores(self, ink: Floats) -> Floats:
        return np.concatenate([self.network(ink[start : start + 256]) for start in range(0, len(ink), 256)])
