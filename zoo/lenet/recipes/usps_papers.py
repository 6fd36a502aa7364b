"""The networks of 1988 to 1990 on the US Postal Service's digits.

These papers give no learning rates. Ours were chosen on digits held out of the training set.
"""

import torch
from torch import Tensor

from lenet.recipes.as_published import published_recipe
from lenet.recipes.assessment import USPS
from lenet.training.passes import Passes

SMALL_SCHEDULE = Passes(epochs=30, rates=(6e-3, 6e-3, 6e-3, 3e-3, 1.2e-3), dampings=(0.5,))
OUR_TRAINING = (
    "A reconstruction: the learning rates and the damping. The optimiser is that of the 1998 paper. The "
    "loss is the squared error from targets of +1 and -1."
)
OUR_PADDING = "A reconstruction: which sides of a map are padded."
# Each one's hidden layers, and its error on the paper's own 160 test drawings.
SMALL_NETS = {
    1: ("no hidden layer", 0.2),
    2: ("twelve fully connected hidden units", 0.13),
    3: ("two locally connected layers", 0.115),
    4: ("one layer of shared kernels, then a locally connected one", 0.06),
    5: ("two layers of shared kernels", 0.016),
}


def first_32_of_each(labels: Tensor) -> Tensor:
    return torch.cat([(labels == digit).nonzero()[:32, 0] for digit in range(10)])


FIRST_LOCAL_NET = 3  # The nets before it are fully connected.
LOCAL_LAYERS = f"{OUR_PADDING} The second layer's stride is not certain; we take 2."
SMALL_RECIPES = tuple(
    published_recipe(
        f"net{number}.usps320",
        f"Net-{number} of 1989, with {layers}, trained on 320 digits.",
        USPS,
        SMALL_SCHEDULE,
        paper_error,
        choose=first_32_of_each,
        fidelity=(
            "From LeCun (1989), as The Elements of Statistical Learning reports it: every layer and count.",
            *([LOCAL_LAYERS] if number >= FIRST_LOCAL_NET else []),
            OUR_TRAINING,
            "The paper's 480 drawings are not available. We train on the first 32 USPS images of each digit "
            "and test on all of USPS's test set, which is much harder. The paper's error is also its best "
            "during training, where ours is the last. So the two errors do not compare.",
        ),
    )
    for number, (layers, paper_error) in SMALL_NETS.items()
)

RECIPES = (
    published_recipe(
        "denker1988.usps",
        "A reconstruction of the 1988 reader: deskewing, thinning and hand-designed templates, then a dense "
        "net.",
        USPS,
        Passes(epochs=15, rates=(3e-3, 3e-3, 3e-3, 1.5e-3, 6e-4), dampings=(0.2,), one_sided=True),
        paper_error=0.06,
        fidelity=(
            "From Denker et al. (1988): the steps and their sizes. The digit is sheared upright into 20x32 "
            "and thinned; 49 templates of 7x7 are merged into 18 maps of 3x5; 40 hidden units learn with a "
            "one-sided loss.",
            "A reconstruction: every template and threshold, the merging, the coarsening, the exact loss "
            "and the optimiser. Our thinning uses 3x3 windows where the paper's used 5x5, and we merge by "
            "OR alone.",
            "The paper had binary scans of about 40x60 pixels and its own split, so its error does not "
            "compare with ours on 16x16 grey images.",
            "The fixed steps are inside model.onnx, but the table counts only the trained layers. Their "
            "thresholds mean that rounding in another runtime can flip a pixel and change the scores.",
        ),
    ),
    *SMALL_RECIPES,
    published_recipe(
        "lenet1989.usps",
        "The zip-code network of 1989.",
        USPS,
        Passes(epochs=23, rates=(2e-4, 2e-4, 2e-4, 1e-4, 4e-5), dampings=(0.2,) + (0.02,) * 22),
        paper_error=0.05,
        seed=8,  # Of eleven, it reads MNIST's training digits best: see benchmarks/claims/zip_codes.py.
        fidelity=(
            "From LeCun et al. (1989), by way of later accounts: every layer and count, a bias for each "
            "unit, the data and the 23 passes.",
            f"{OUR_PADDING} So is the choice of eight H1 maps for each H2 map, which was never published.",
            OUR_TRAINING,
        ),
    ),
    published_recipe(
        "lenet1.usps",
        "LeNet-1 of 1990, with separate subsampling layers.",
        USPS,
        Passes(epochs=30, rates=(3e-3, 3e-3, 3e-3, 1.5e-3, 6e-4), dampings=(0.2,)),
        paper_error=0.034,
        fidelity=(
            "From LeCun et al. (1990): every layer and count, the H3 table, the pixel levels and the 30 "
            "passes.",
            OUR_TRAINING,
            "The paper added printed digits to both its sets. We have only the handwritten ones, which are "
            "harder.",
        ),
    ),
)
