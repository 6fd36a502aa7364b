"""The networks of Meir et al. (2023) on CIFAR-10. The settings were chosen on held-out images."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from typing import Any

import numpy as np
from torch import nn

from lenet.data.picture_sets import PICTURE_SETS
from lenet.data.sources import Pictures
from lenet.evaluation.calibration import calibrate
from lenet.evaluation.scoring import Scorer
from lenet.models.record import Notes
from lenet.nets.tree3 import Tree3
from lenet.nets.weights import load_network
from lenet.recipes.assessment import COPY_NOTE, score_pictures
from lenet.training.loop import Schedule
from lenet.training.pictures import ShiftsAndFlips, fit_pictures
from lenet.training.precision import round_kernels
from lenet.training.recipe import Assessment, ModelRecipe, Run
from lenet.training.step_sizes import amplified

CIFAR10 = PICTURE_SETS["cifar10"]
HELD_OUT_STEP = 25  # Every such image of the training set is held out.
QUIET_BIAS = -3.0  # A sigmoid gives 0.05 here.
NOTES = Notes(
    use="It is for teaching, and for testing compilers and runtimes on colour pictures.",
    fidelity=(
        "The training is ours: the Muon optimiser, random shifts and mirror images. It leaves out 2,000 "
        "training images, on which the settings and the thresholds were chosen.",
        COPY_NOTE,
    ),
    failures=(
        "It knows only ten kinds of thing, each filling a picture of 32x32, and gives one of them for "
        "anything.",
        "It often confuses the animals with each other, and cats with dogs most of all.",
    ),
    credits=(CIFAR10.credit,),
)


def learned_and_held_out() -> tuple[Pictures, Pictures]:
    pictures = CIFAR10.load("train")
    is_held_out = np.arange(len(pictures.labels)) % HELD_OUT_STEP == 0
    return pictures[~is_held_out], pictures[is_held_out]


def assess(scorer: Scorer) -> Assessment:
    held_out = learned_and_held_out()[1]
    scored = score_pictures(scorer.network, CIFAR10, held_out, "images held out of the training set")
    test = score_pictures(scorer.network, CIFAR10, CIFAR10.load("test"), "test set")
    calibration = calibrate(scored)
    return Assessment(
        calibration, (test.error(), *test.reject_figures(calibration), scored.error()), held_out.levels()
    )


@contextmanager
def _quiet_sigmoids(tree: Tree3) -> Iterator[None]:
    """A sigmoid is nearly linear around 0. Started in its lower bend, it learns much as a ReLU does."""
    for name, bias in tree.named_parameters():
        if name.endswith("bias") and not name.startswith("FC"):
            nn.init.constant_(bias, QUIET_BIAS)
    # The kernels must grow large to leave the bend, and so must the weights that read such quiet units.
    with amplified(tree.CONV, "kernels", 8), amplified(tree.FC, "weight", 3):
        yield


def _recipe(
    name: str,
    description: str,
    arguments: dict[str, Any],
    schedule: Schedule,
    paper_error: float,
    *fidelity: str,
    vary: ShiftsAndFlips,
    smoothing: float = 0,
    prepared: Callable[[Any], AbstractContextManager[None]] = lambda network: nullcontext(),
    teacher: str | None = None,
) -> ModelRecipe[Schedule]:
    def train(network: nn.Module, run: Run[Schedule]) -> None:
        with prepared(network):
            learned_from = load_network(teacher) if teacher else None
            learned, held_out = learned_and_held_out()
            fit_pictures(network, learned, held_out, vary, *run.stage(), smoothing, teacher=learned_from)
        round_kernels(network)

    return ModelRecipe(
        name=name,
        description=description,
        arguments=arguments | {"colours": 3},
        labels=CIFAR10.classes,
        rubbish_class=False,
        framing=CIFAR10.framing,
        dataset="cifar10",
        schedule=schedule,
        train=train,
        assess=assess,
        paper_error=paper_error,
        learns_from=(teacher,) if teacher else (),
        notes=replace(NOTES, fidelity=(*fidelity, *NOTES.fidelity)),
    )


RECIPES = (
    _recipe(
        "lenet5-modern.cifar10",
        "LeNet-5 with ReLU and max pooling on CIFAR-10, the baseline of Meir et al. (2023).",
        {},
        Schedule(epochs=80, batch_size=256, learning_rate=0.006, weight_decay=0.12),
        0.246,
        "It has the baseline's 62,006 parameters. The paper's error is as recalled.",
        vary=ShiftsAndFlips(2),
        smoothing=0.1,
    ),
    _recipe(
        "lenet5-wide.cifar10",
        "A wider LeNet-5 on CIFAR-10, within 1.2 MB.",
        {"c1": 32, "c3": 72, "c5": 120, "f6": 84},
        Schedule(epochs=100, batch_size=256, learning_rate=0.007, weight_decay=0.08),
        0.14,
        "It follows the wide LeNets of Meir et al. (2023), and adds batch normalisation. The paper's "
        "error is as recalled, for 27 and 72 maps.",
        vary=ShiftsAndFlips(3),
        smoothing=0.1,
    ),
    _recipe(
        "tree3.cifar10",
        "Tree-3 of 2023 on CIFAR-10, with 15 filters for each colour and 16 branches.",
        {"filters": 15, "branches": 16},
        Schedule(epochs=90, batch_size=256, learning_rate=0.01, weight_decay=0.1),
        0.233,
        "From Meir et al. (2023), by way of a figure's caption and a reprint of the methods: each "
        "colour's own 5x5 filters, max pooling, seven units for each branch and colour, the sigmoid and "
        "the He start.",
        "A reconstruction: the biases, which start at -3, and the pixel levels. The paper's error is as "
        "recalled.",
        "Not as in the paper: it learns from the scores of lenet5-wide.cifar10, and not from the labels.",
        teacher="lenet5-wide.cifar10",
        # The tree shares no weights between places, so it gains from ending on pictures nearer the centre.
        vary=ShiftsAndFlips(2, halved_after=0.75),
        prepared=_quiet_sigmoids,
    ),
)
