"""The networks of the 1998 paper on MNIST, trained as it describes."""

import torch
from torch import Tensor

from lenet.training.assessment import MNIST
from lenet.training.distortions import Distortions
from lenet.training.passes import Passes
from lenet.training.recipes.as_published import published_recipe

# Section III.B, pass by pass.
RATES = (5e-4,) * 2 + (2e-4,) * 3 + (1e-4,) * 3 + (5e-5,) * 4 + (1e-5,) * 8
# The paper damps by 0.02 throughout. These keep every step within 0.001, the best size on held-out digits.
SCHEDULE = Passes(epochs=20, rates=RATES, dampings=(0.5,) * 2 + (0.2,) * 3 + (0.1,) * 15)
OUR_SCHEDULE = Passes(epochs=20, rates=(3e-3,) * 4 + (2e-3, 2e-3, 1e-3, 5e-4, 2e-4, 5e-5), dampings=(0.2,))
# The paper names the kinds: translation, scaling, squeezing and shearing. The amounts are ours.
AFFINE = Distortions(
    rotation_degrees=0, shear=0.25, log_scale=0.12, shift_pixels=1.5, elastic_pixels=0, log_gamma=0
)
COPIES = 10

LENET5 = (
    "From LeCun, Bottou, Bengio and Haffner (1998): every layer and count, the pixel levels, the MAP loss, "
    "stochastic diagonal Levenberg-Marquardt and the 20 passes with their rates.",
    "A reconstruction: the ten 7x12 RBF codes are our own drawings, and the loss's rubbish constant is 1. "
    "The paper shows its codes only as a figure, and gives no constant.",
    "Not as in the paper: the optimiser's damping is 0.5 at first and 0.1 later, where the paper has 0.02. "
    "With that value and the published start, our network diverged within 25 patterns.",
)
OUR_TRAINING = (
    "The paper does not say how this network was trained. We use LeNet-5's optimiser with rates of our own, "
    "and the squared error from targets of +1 and -1."
)


def distort(ink: Tensor, number: int) -> Tensor:
    """A tenth of a fixed set that holds each image once as it is, and nine times distorted."""
    copy = number % COPIES
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(copy)
        distorted = torch.cat([AFFINE(part) for part in ink.split(5000)])
    distorted[copy::COPIES] = ink[copy::COPIES]
    return distorted


RECIPES = (
    published_recipe(
        "lenet1.mnist",
        "LeNet-1 on MNIST, with the digits reduced to 16x16 inside the graph.",
        MNIST,
        OUR_SCHEDULE,
        paper_error=0.017,
        arguments={"side": 28},
        fidelity=(
            "From LeCun et al. (1990): every layer and count, and the H3 table. From the 1998 paper: the "
            "reduction to 16x16 and the error.",
            "A reconstruction: how the digits are reduced. We average the whole image by area.",
            OUR_TRAINING,
        ),
    ),
    published_recipe(
        "lenet4.mnist",
        "A reconstruction of LeNet-4, the forerunner of LeNet-5.",
        MNIST,
        OUR_SCHEDULE,
        paper_error=0.011,
        fidelity=(
            "From the 1998 paper: the maps of each layer, about 17,000 parameters and about 260,000 "
            "connections.",
            "A reconstruction: the kernel sizes and both tables. The paper calls the 120 units fully "
            "connected, which with 5x5 kernels contradicts its total. We keep the total, so each reads four "
            "or five maps.",
            OUR_TRAINING,
        ),
    ),
    published_recipe(
        "lenet5.mnist",
        "LeNet-5, built and trained as in the 1998 paper.",
        MNIST,
        SCHEDULE,
        paper_error=0.0095,
        fidelity=LENET5,
    ),
    published_recipe(
        "lenet5.mnist-distorted",
        "LeNet-5 trained as in the 1998 paper, with 540,000 affine distortions added.",
        MNIST,
        SCHEDULE,
        paper_error=0.008,
        alter=distort,
        fidelity=(
            *LENET5,
            "The kinds of distortion and their number are the paper's. Their amounts are ours.",
        ),
    ),
)
