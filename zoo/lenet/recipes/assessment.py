"""What the recipes of a public set share, and how their networks are calibrated and measured."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from lenet.data.mnist import load_mnist_ink
from lenet.data.picture_sets import PictureSet
from lenet.data.sources import Pictures
from lenet.data.usps import load_usps
from lenet.evaluation.calibration import calibrate
from lenet.evaluation.scoring import Scored, Scorer
from lenet.images.sources import Still
from lenet.inference.rejection import ACCEPTED
from lenet.inference.runtime import Floats
from lenet.models import credits
from lenet.models.record import Credit, Framing, Measurement, Notes
from lenet.training.history import HeldOutError, error_on
from lenet.training.recipe import DIGITS, Assessment, ModelRecipe

SPLIT_SEED = 0
WATCHED_IMAGES = 2000
COPY_NOTE = (
    "Where the results above name a JPEG copy, it was trained and measured on that copy and not on the "
    "original files. Those figures are not comparable with the papers'."
)


@dataclass(frozen=True)
class DigitSet:
    title: str
    framing: Framing
    load: Callable[[Literal["train", "test"]], tuple[Floats, NDArray[np.int64]]]
    credit: Credit

    def recipe(self, name: str, description: str, fidelity: tuple[str, ...], **own: Any) -> ModelRecipe[Any]:
        """`own` has the schedule, `train`, and whatever else of a `ModelRecipe` differs from the usual."""
        usual: dict[str, Any] = {"arguments": {}, "labels": DIGITS, "rubbish_class": False}
        notes = Notes(
            use="It is for teaching, for history and for testing compilers and runtimes. For photos, take "
            "the model named digits.",
            fidelity=fidelity,
            failures=(
                f"It knows only {self.title}'s handwriting, so it may misread European forms and print.",
                "It reads letters and doodles as digits, often with high confidence.",
            ),
            credits=(self.credit,),
        )
        usual.update(framing=self.framing, dataset=self.title.lower(), assess=self.assess)
        return ModelRecipe(name=name, description=description, notes=notes, **usual | own)

    def watch(self, network: nn.Module) -> HeldOutError:
        """Training takes the whole training set, so its history shows test images. They choose nothing."""
        ink, digits = (torch.from_numpy(each[:: len(each) // WATCHED_IMAGES]) for each in self.load("test"))
        return error_on(network, ink, digits)

    def assess(self, scorer: Scorer) -> Assessment:
        ink, digits = self.load("test")
        error = scorer.score_ink(f"{self.title} test set", ink, digits).error()
        # Through the front end, because that is how `classify` will meet its images.
        images = (ink[:, 0] * 255).round().astype(np.uint8)
        halves = np.array_split(np.random.default_rng(SPLIT_SEED).permutation(len(ink)), 2)
        first, other = (
            scorer.score_images(
                f"{which} half of {self.title}'s test set, through the front end", images[half], digits[half]
            )
            for which, half in zip(("a seeded", "the other"), halves, strict=True)
        )
        calibration = calibrate(first)
        results = (error, other.error(), *other.reject_figures(calibration))
        return Assessment(calibration, results, typical_ink=self.load("train")[0][:1000])


MNIST = DigitSet(
    "MNIST", Framing(size=28, box=20, centre="mass", surroundings=0), load_mnist_ink, credits.MNIST
)
USPS = DigitSet("USPS", Framing(size=16, box=16, centre="box", surroundings=0), load_usps, credits.USPS)


def score_pictures(
    network: Callable[[Floats], Floats], kind: PictureSet, pictures: Pictures, part: str
) -> Scored:
    chunks = (pictures[start : start + 500].levels() for start in range(0, len(pictures.labels), 500))
    scores = np.concatenate(list(map(network, chunks)))
    findings = np.full(len(scores), ACCEPTED)
    return Scored(kind.title_of(pictures, part), len(kind.classes), pictures.labels, scores, findings)


def assess_on_held_out(
    scorer: Scorer, data: str, held_out: Iterable[tuple[Still, int]], *first_results: Measurement
) -> Assessment:
    """For a model that is calibrated on images of our own making."""
    images, labels = zip(*held_out, strict=True)
    ink, findings = scorer.frame(images)
    scored = replace(scorer.score_ink(data, ink, np.array(labels)), findings=findings)
    return Assessment(calibrate(scored), (*first_results, scored.error()), typical_ink=ink[::4])
