"""`lenet7.norb`. The settings were chosen on whole toys that were held out of the training set."""

from dataclasses import replace

import torch
from torch import nn

from lenet.data.norb import load_norb
from lenet.data.picture_sets import PICTURE_SETS
from lenet.data.sources import Pictures
from lenet.evaluation.calibration import calibrate
from lenet.evaluation.scoring import Scorer
from lenet.inference.runtime import Floats
from lenet.models.record import Calibration, Notes
from lenet.nets.layers import start_as_averages
from lenet.recipes.assessment import COPY_NOTE, score_pictures
from lenet.training.loop import Schedule
from lenet.training.pictures import SQUASHED_GAIN, fit_pictures, other_toys
from lenet.training.recipe import Assessment, ModelRecipe, Run
from lenet.training.step_sizes import amplified

NORB = PICTURE_SETS["norb"]
HELD_OUT_TOY = 9
LAST_STAGE_SHARE = 0.5  # of the epochs
C1_GAIN = 8.0


def train(network: nn.Module, run: Run[Schedule]) -> Calibration:
    """With only five toys of a kind, the held-out one is too precious to leave out for good.

    So the thresholds are fitted after the first stage, while the network has not seen that toy.
    """
    pairs, toys = load_norb("train")
    learned, held_out = pairs[toys != HELD_OUT_TOY], pairs[toys == HELD_OUT_TOY]
    last = replace(run.schedule, epochs=max(round(run.schedule.epochs * LAST_STAGE_SHARE), 1))

    def learn(stage: str, pictures: Pictures, watched: Pictures | None, schedule: Schedule) -> None:
        checkpoint = run.workspace / f"{stage}.pt"
        fit_pictures(
            network, pictures, watched, other_toys, schedule, run.seed, checkpoint, gain=SQUASHED_GAIN
        )

    @torch.no_grad()
    def scores_of(ink: Floats) -> Floats:
        return network(torch.from_numpy(ink)).numpy()

    start_as_averages(network)
    # Kernels that sum to zero see edges, whatever the light. Edges are faint, so they must grow large.
    with amplified(network.get_submodule("C1"), "kernels", C1_GAIN, sum_to_zero=True):
        learn("four toys", learned, held_out, run.schedule)
        scored = score_pictures(scores_of, NORB, held_out, "held-out toys, scored before the last stage")
        learn("five toys", pairs, None, last)
    return calibrate(scored)


def assess(scorer: Scorer, calibration: Calibration) -> Assessment:
    test = score_pictures(scorer.network, NORB, NORB.load("test"), "test set")
    results = test.error(), *test.reject_figures(calibration)
    return Assessment(calibration, results, NORB.load("train")[::100].levels())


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
                "Its thresholds come from one toy of each kind, before it learned from those too. Toys "
                "differ much, so other toys may pass the limit of --max-error.",
            ),
            credits=(NORB.credit,),
        ),
    ),
)
