"""How a network that was trained on all of MNIST's training set is calibrated and measured."""

import numpy as np

from lenet.data.mnist import as_ink, load_mnist
from lenet.evaluation.calibration import calibrate
from lenet.evaluation.scoring import Scorer
from lenet.record import Framing
from lenet.training.recipe import Assessment

MNIST_FRAMING = Framing(size=28, box=20, centre="mass", surroundings=0)
SPLIT_SEED = 0


def assess_on_mnist(scorer: Scorer) -> Assessment:
    images, digits = load_mnist("test")
    error = scorer.score_ink("MNIST test set", as_ink(images), digits).error()
    # Through the front end, because that is how `classify` will meet its images.
    first, second = np.split(np.random.default_rng(SPLIT_SEED).permutation(len(images)), 2)
    calibration = calibrate(
        scorer.score_images(
            "a seeded half of MNIST's test set, through the front end", images[first], digits[first]
        )
    )
    other = scorer.score_images(
        "MNIST test half that was not calibrated on, through the front end", images[second], digits[second]
    )
    return Assessment(
        calibration,
        error.fraction,
        (error, other.error(), *other.reject_figures(calibration)),
        typical_ink=as_ink(load_mnist("train")[0][:1000]),
    )
