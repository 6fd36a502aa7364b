"""`digits`, for photos of a digit. It has a rubbish class, and is trained through its front end."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.evaluation.scoring import Scorer
from lenet.models import credits
from lenet.models.record import Framing, Notes
from lenet.recipes import scene_sets
from lenet.recipes.assessment import assess_on_held_out
from lenet.synthetic.glyphs.sources import Sources
from lenet.training.distortions import Distortions, clotted
from lenet.training.history import error_on
from lenet.training.loop import Schedule, fit
from lenet.training.precision import fast_arithmetic, round_kernels
from lenet.training.recipe import DIGITS, Assessment, ModelRecipe, Run
from lenet.training.shards import Arrays, in_shards

DISTORTIONS = Distortions(
    rotation_degrees=9, shear=0.14, log_scale=0.1, shift_pixels=1.0, elastic_pixels=1.3, log_gamma=0.7
)
LABEL_SMOOTHING = 0.005  # A few scenes hide their digit.


def train(network: nn.Module, run: Run[Schedule]) -> None:
    sources = Sources.load(held_out=False)

    def shard(number: int) -> Arrays:
        scenes = scene_sets.training_scenes(sources, number, run.seed)
        labelled = ((each.grey, scene_sets.class_of(each.text)) for each in scenes)
        return scene_sets.framed_shard(labelled, run.frontend)

    made = in_shards(scene_sets.SHARDS, shard, run.workspace / "scenes")
    ink, labels = torch.from_numpy(made["ink"]), torch.from_numpy(made["labels"])

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        images = DISTORTIONS(ink[batch] / 255, strength=1 - done**2 / 2)
        images[::4] = ink[batch[::4]] / 255  # Warping blurs, so some stay as the front end made them.
        images[1::24] = clotted(images[1::24])
        with fast_arithmetic():
            scores = network(images.clone(memory_format=torch.channels_last))
        return F.cross_entropy(scores.float(), labels[batch], label_smoothing=LABEL_SMOOTHING)

    held_out = scene_sets.framed_shard(scene_sets.held_out_images(), run.frontend)
    watched = error_on(network, *(torch.from_numpy(np.array(held_out[key])) for key in ("ink", "labels")))
    fit(network, batch_loss, len(ink), *run.stage(), watched)
    round_kernels(network)


def assess(scorer: Scorer) -> Assessment:
    return assess_on_held_out(scorer, scene_sets.HELD_OUT, scene_sets.held_out_images())


DEEP = ModelRecipe(
    name="lenet-deep.photos",
    description="A deeper LeNet with a rubbish class, for photos, scans and drawings of one digit.",
    arguments={"classes": 11, "c1": 32, "c5": 64, "f7": 96},
    labels=DIGITS,
    rubbish_class=True,
    framing=Framing(size=28, box=22, centre="box", surroundings=0.25),
    dataset="photos",
    schedule=Schedule(epochs=14, batch_size=256, learning_rate=0.005, weight_decay=0.04),
    train=train,
    assess=assess,
    notes=Notes(
        use="It reads one upright digit, handwritten or printed, from a plain background such as paper or a "
        "sudoku cell. Where a wrong digit is costly, have a person check the answers.",
        fidelity=(
            "This is our own network and no paper's. It follows LeNet-5's plan with smaller kernels in more "
            "layers, ReLU, max pooling, batch normalisation and a linear output.",
            "It learned from the front end's output, on scans, on photos of meters and on composed "
            "scenes: pens, paper, rules, cell borders, shadows and blur. Its rubbish was letters, doodles, "
            "fragments, signed digits and rows of digits.",
        ),
        failures=(
            "Letters that look like digits, such as O, I, l, S, Z, b, g and q, are read as those digits.",
            "A digit on its side or upside down is rejected or misread.",
            "A plain stroke that runs from edge to edge may be taken for a cell's border, and not for a 1.",
            "A point or a comma beside a digit is taken for dust.",
            "Print that is so bold or blurred that its loops are filled is often rejected, and sometimes "
            "misread.",
            "A rule as dark as the pen that runs along a stroke can hide or add that stroke.",
            "It has seen no street scenes and no numerals but 0 to 9.",
        ),
        credits=credits.COMPOSER,
    ),
)
RECIPES = (DEEP,)
