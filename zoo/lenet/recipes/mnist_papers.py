"""The networks of the 1998 paper on MNIST, trained as it describes."""

from dataclasses import replace

import torch
from torch import Tensor

from lenet.evaluation.scoring import Scorer
from lenet.nets.layers import start_as_averages
from lenet.recipes.as_published import published_recipe
from lenet.recipes.assessment import MNIST
from lenet.training.distortions import Distortions
from lenet.training.passes import Passes
from lenet.training.recipe import Assessment

# Section III.B, pass by pass.
RATES = (5e-4,) * 2 + (2e-4,) * 3 + (1e-4,) * 3 + (5e-5,) * 4 + (1e-5,) * 8
# The paper damps by 0.02 throughout. These make the steps at most 0.0005, which was best on held-out digits.
DAMPINGS = (1.0,) * 2 + (0.4,) * 3 + (0.2,) * 3 + (0.1,) * 4 + (0.02,) * 4 + (0.1,) * 4
SCHEDULE = Passes(epochs=20, rates=RATES, dampings=DAMPINGS)
OUR_RATES = (5e-4,) * 4 + (3e-4, 1.5e-4, 5e-5, 1.5e-5)
# A new network has almost no curvature to hold its steps back, so the first pass is damped more.
LENET1_SCHEDULE = Passes(epochs=32, rates=OUR_RATES, dampings=(0.2,) + (0.02,) * 31, one_sided=True)
LENET4_SCHEDULE = Passes(epochs=16, rates=OUR_RATES, dampings=(0.3,) + (0.05,) * 15, one_sided=True)
# The paper names the kinds: translation, scaling, squeezing and shearing. The amounts are ours.
AFFINE = Distortions(
    rotation_degrees=0, shear=0.25, log_scale=0.12, shift_pixels=1.5, elastic_pixels=0, log_gamma=0
)
COPIES = 10
NOISE_SHARE = 0.1

LENET5 = (
    "From LeCun, Bottou, Bengio and Haffner (1998): every layer and count, the pixel levels, the MAP loss, "
    "stochastic diagonal Levenberg-Marquardt and the 20 passes with their rates.",
    "A reconstruction: the ten 7x12 RBF codes are our own drawings, and the loss's rubbish constant is 1. "
    "The paper shows its codes only as a figure, and gives no constant.",
    "Not as in the paper: the optimiser's damping starts at 1 and falls, where the paper has 0.02, and the "
    "subsampling layers start as plain averages. With the published damping and start, our network "
    "diverged within 25 patterns.",
)
OUR_TRAINING = (
    "The paper does not say how this network was trained. We use LeNet-5's optimiser with rates of our own, "
    "and the squared error from targets of +1 and -1, which costs nothing past the target."
)
LENET4 = (
    "From the 1998 paper: the maps of each layer, about 17,000 parameters and about 260,000 connections.",
    "A reconstruction: the kernel sizes and both tables. The paper calls the 120 units fully "
    "connected, which with 5x5 kernels contradicts its total. We keep the total, so each reads four "
    "or five maps.",
    OUR_TRAINING,
)


def distort(ink: Tensor, number: int) -> Tensor:
    """A tenth of a fixed set that holds each image once as it is, and nine times distorted."""
    copy = number % COPIES
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(copy)
        distorted = torch.cat([AFFINE(part) for part in ink.split(5000)])
    distorted[copy::COPIES] = ink[copy::COPIES]
    return distorted


def invert_pixels(ink: Tensor, share: float, generator: torch.Generator | None = None) -> Tensor:
    return torch.where(torch.rand(ink.shape, generator=generator) < share, 1 - ink, ink)


def assess_with_noise(scorer: Scorer) -> Assessment:
    ink, digits = MNIST.load("test")
    noisy = invert_pixels(torch.from_numpy(ink), NOISE_SHARE, torch.Generator().manual_seed(0)).numpy()
    error = scorer.score_ink(f"MNIST test set with {NOISE_SHARE:.0%} of its pixels inverted", noisy, digits)
    assessment = MNIST.assess(scorer)
    return replace(assessment, results=(*assessment.results, error.error()))


RECIPES = (
    published_recipe(
        "lenet1.mnist",
        "LeNet-1 on MNIST, with the digits reduced to 16x16 inside the graph.",
        MNIST,
        LENET1_SCHEDULE,
        paper_error=0.017,
        arguments={"side": 28, "window": 22},
        fidelity=(
            "From LeCun et al. (1990): every layer and count, and the H3 table. From the 1998 paper: the "
            "reduction to 16x16 and the error.",
            "A reconstruction: how the digits are reduced. We average the middle 22x22 pixels by area.",
            OUR_TRAINING,
        ),
    ),
    published_recipe(
        "lenet4.mnist",
        "A reconstruction of LeNet-4, the forerunner of LeNet-5.",
        MNIST,
        LENET4_SCHEDULE,
        paper_error=0.011,
        fidelity=LENET4,
    ),
    published_recipe(
        "lenet5.mnist",
        "LeNet-5, built and trained as in the 1998 paper.",
        MNIST,
        SCHEDULE,
        start=start_as_averages,
        paper_error=0.0095,
        fidelity=LENET5,
    ),
    published_recipe(
        "lenet5.mnist-distorted",
        "LeNet-5 trained as in the 1998 paper, with 540,000 affine distortions added.",
        MNIST,
        SCHEDULE,
        start=start_as_averages,
        paper_error=0.008,
        alter=distort,
        fidelity=(
            *LENET5,
            "The kinds of distortion and their number are the paper's. Their amounts are ours.",
        ),
    ),
    published_recipe(
        "lenet5.mnist-noisy",
        "LeNet-5 trained as in the 1998 paper, with 10% of the pixels inverted.",
        MNIST,
        SCHEDULE,
        start=start_as_averages,
        paper_error=None,
        alter=lambda ink, number: invert_pixels(ink, NOISE_SHARE),
        assess=assess_with_noise,
        fidelity=(
            *LENET5,
            "The paper shows such a network at work but gives no error. We draw new noise for each pass.",
        ),
    ),
)
