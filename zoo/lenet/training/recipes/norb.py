"""`lenet7.norb`. The settings were chosen on whole toys that were held out of the training set."""

from dataclasses import replace

import numpy as np
from torch import nn

from lenet.data.norb import load_norb
from lenet.data.picture_sets import PICTURE_SETS
from lenet.evaluation.calibration import DEFAULT_ODDS
from lenet.evaluation.scoring import Scorer
from lenet.models.record import Calibration, Notes
from lenet.nets.layers import start_as_averages
from lenet.training.assessment import COPY_NOTE, score_pictures
from lenet.training.loop import Schedule
from lenet.training.pictures import SQUASHED_GAIN, fit_pictures, other_toys
from lenet.training.recipe import Assessment, ModelRecipe, Run
from lenet.training.step_sizes import amplified

NORB = PICTURE_SETS["norb"]
HELD_OUT_TOY = 9
LAST_STAGE_SHARE = 0.5  # of the epochs
C1_GAIN = 8.0


def train(network: nn.Module, run: Run[Schedule]) -> None:
    """With only five toys of a kind, the held-out one is too precious to leave out for good."""
    (pairs, toys), schedule = load_norb("train"), run.schedule
    start_as_averages(network)
    stages = {
        "four toys": (pairs[toys != HELD_OUT_TOY], pairs[toys == HELD_OUT_TOY], schedule),
        "five toys": (
            pairs,
            None,
            replace(schedule, epochs=max(round(schedule.epochs * LAST_STAGE_SHARE), 1)),
        ),
    }
    # Kernels that sum to zero see edges, whatever the light. Edges are faint, so they must grow large.
    with amplified(network.get_submodule("C1"), "kernels", C1_GAIN, sum_to_zero=True):
        for stage, (learned, held_out, settings) in stages.items():
            checkpoint = run.workspace / f"{stage}.pt"
            fit_pictures(
                network, learned, held_out, other_toys, settings, run.seed, checkpoint, gain=SQUASHED_GAIN
            )


def assess(scorer: Scorer) -> Assessment:
    """No toy is left to calibrate on. The confidence is the softmax that it was trained with."""
    typical = NORB.load("train")[::100]
    calibration = Calibration.unmeasured(
        round(1 / SQUASHED_GAIN, 3),
        round(float(np.log(DEFAULT_ODDS)) / SQUASHED_GAIN, 3),
        len(typical.labels),
    )
    test = score_pictures(scorer, NORB, NORB.load("test"), "test set")
    return Assessment(calibration, (test.error(), *test.reject_figures(calibration)), typical.levels())


RECIPES = (
    ModelRecipe(
        name="lenet7.norb",
        description="LeNet7, which tells five kinds of toy apart in NORB's stereo pairs.",
        arguments={},
        labels=NORB.classes,
        rubbish_class=False,
        framing=NORB.framing,
        dataset="norb",
        schedule=Schedule(epochs=20, batch_size=64, learning_rate=0.004, weight_decay=0.05),
        train=train,
        assess=assess,
        paper_error=0.07,
        licence="other",
        notes=Notes(
            use="It is for research use only, because its training data is. An image is both cameras' "
            "pictures, the left one and the right one side by side.",
            fidelity=(
                "The geometry is that of EBLearn's network, and has the published 90,857 parameters. It "
                "does not have the published 4.66 million connections.",
                "A reconstruction: the pixel levels. The paper's error is approximate.",
                "The training is ours: the Muon optimiser, cross entropy, and changes of size, place, paint "
                "and handedness. C1's kernels are made to sum to zero. It learns from four toys of each "
                "kind, and then from all five.",
                COPY_NOTE,
            ),
            failures=(
                "It knows only NORB's toys on a plain background, and gives one of them for anything.",
            ),
            credits=(NORB.credit,),
        ),
    ),
)
