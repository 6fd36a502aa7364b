"""`lenet5-wide.photos`: a wider LeNet-5 with a rubbish class, trained through the front end."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.evaluation.scoring import Scorer
from lenet.models import credits
from lenet.models.record import Framing, Notes
from lenet.training.assessment import assess_on_held_out
from lenet.training.distortions import Distortions
from lenet.training.loop import Schedule, fit
from lenet.training.recipe import DIGITS, Assessment, ModelRecipe, Run
from lenet.training.synthetic import framed

DISTORTIONS = Distortions(
    rotation_degrees=9, shear=0.14, log_scale=0.1, shift_pixels=1.0, elastic_pixels=1.3, log_gamma=0.7
)


def train(network: nn.Module, run: Run[Schedule]) -> None:
    ink, labels = map(torch.from_numpy, framed.training_set(run.frontend, run.seed, run.workspace))

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        distorted = DISTORTIONS(ink[batch] / 255, strength=1 - done**2 / 2)
        # Warping blurs, so some images stay as sharp as the front end makes them.
        distorted[::4] = ink[batch[::4]] / 255
        return F.cross_entropy(network(distorted), labels[batch])

    fit(network, batch_loss, len(ink), run.schedule, run.seed, run.workspace / "training.pt")


def assess(scorer: Scorer) -> Assessment:
    data = "held-out writers, fonts and rubbish, mostly in synthetic scenes"
    return assess_on_held_out(scorer, data, framed.held_out_images())


RECIPE = ModelRecipe(
    name="lenet5-wide.photos",
    description="A wider LeNet-5 with a rubbish class, for photos, scans and drawings of one digit.",
    arguments={"classes": 11, "c1": 24, "c3": 48, "c5": 120, "f6": 84},
    labels=DIGITS,
    rubbish_class=True,
    framing=Framing(size=28, box=22, centre="box", surroundings=0.25),
    dataset="photos",
    schedule=Schedule(epochs=10, batch_size=256, learning_rate=0.005, weight_decay=0.04),
    train=train,
    assess=assess,
    notes=Notes(
        use="It reads one upright digit, handwritten or printed, from a plain background such as paper or a "
        "sudoku cell. Where a wrong digit is costly, have a person check the answers.",
        fidelity=(
            "This is our own network and no paper's. It keeps LeNet-5's seven layers and their names, with "
            "more maps, ReLU, max pooling, batch normalisation and a linear output.",
            "It learned from the front end's output, on plain scans and on synthetic scenes: pens, paper, "
            "rules, cell borders, shadows and blur. Its rubbish was letters, doodles, fragments and rows of "
            "digits.",
        ),
        failures=(
            "Letters that look like digits, such as O, I, l, S, Z, b, g and q, are read as those digits. An "
            "& may be read as 8.",
            "A 1 with a level flag and no foot, as in some geometric typefaces, may be ambiguous with 7.",
            "Seven-segment digits are sometimes rejected or misread.",
            "A digit on its side or upside down is rejected or misread.",
            "Print that is so bold or blurred that its loops are filled is often rejected, and sometimes "
            "misread.",
            "A rule as dark as the pen that runs along a stroke can hide or add that stroke.",
            "It has seen no street scenes and no numerals but 0 to 9.",
        ),
        credits=(credits.MNIST, credits.SWISS, credits.BHMSDS, credits.EMNIST, credits.FONTS),
    ),
)
RECIPES = (RECIPE,)
