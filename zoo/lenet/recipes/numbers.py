"""`lenet5-context.numbers`: the swept LeNet-5, given a longer view and taught what stands around numbers."""

from collections.abc import Callable
from dataclasses import replace

import torch
from torch import nn

from lenet.models import credits
from lenet.models.record import Notes, StripGeometry
from lenet.nets.weights import load_network
from lenet.recipes.reader_recipe import ReaderRecipe
from lenet.synthetic.lines.texts import FIRST_LABELS, LABELS
from lenet.training.lines import sweeping
from lenet.training.lines.lessons import Lessons, LineSchedule

PARENT = "lenet5-sdnn.strings"
FIRST_RUN_SHARE = 0.6  # of the lines; a second run on the rest starts the learning rate afresh
EARLIER_WEIGHT = 0.4  # of the first run in a mean of the two, which reads real hands better than either
UNLIKELY = -6.0  # the score that a new class starts with
# ReLU lets a layer's outputs grow by any factor that the next one takes back. These bring the kernels to
# about one size, so that one learning rate neither leaves some as they are nor wipes others out.
GAINS = {"C1": 0.2, "C3": 0.2, "S4": 0.3, "C4": 0.3, "C5": 1.0, "F6": 1.0}


@torch.no_grad()
def inherit(network: nn.Module) -> None:
    """Makes `network` compute what its parent does. Shipped weights have their normalisation folded in."""
    own, learned = network.state_dict(), load_network(PARENT).state_dict()
    for (layer, gain), gain_before in zip(GAINS.items(), (1, *GAINS.values()), strict=False):
        own[f"{layer}.weight"].copy_(learned[f"{layer}.convolution.weight"] * gain / gain_before)
        own[f"{layer}.bias"].copy_(learned[f"{layer}.normalisation.bias"] * gain)
    kept = [*range(len(FIRST_LABELS)), len(LABELS), len(LABELS) + 1]
    for name, start in (("OUTPUT.weight", 0), ("OUTPUT.bias", UNLIKELY)):
        own[name].fill_(start)[kept] = learned[name]


def _train(lessons: Lessons, schedule: LineSchedule, note_error: Callable[[str], None]) -> None:
    inherit(lessons.network)
    first = round(FIRST_RUN_SHARE * len(lessons.bundles))
    replace(lessons, bundles=lessons.bundles[:first]).teach("strings", sweeping.anchored_loss, schedule)
    earlier = [weight.detach().clone() for weight in lessons.network.parameters()]
    replace(lessons, bundles=lessons.bundles[first:]).teach("more strings", sweeping.anchored_loss, schedule)
    for weight, before in zip(lessons.network.parameters(), earlier, strict=True):
        weight.data.lerp_(before, EARLIER_WEIGHT)


RECIPES = (
    ReaderRecipe(
        name="lenet5-context.numbers",
        description="A swept LeNet-5 with a long view, for numbers on cheques, forms, tables and displays.",
        arguments={"classes": len(LABELS) + 2, "c1": 32, "c3": 48, "s4": 64, "c5": 160},
        labels=LABELS,
        method="sweep",
        strip=StripGeometry(digit_height=22, stretch=1.25, reach=2.2, contrast="line"),
        frontend_version=2,
        schedule=LineSchedule(
            epochs=2, batch_size=16, learning_rate=0.0015, weight_decay=0.03, lines=400_000
        ),
        train=_train,
        learns_from=(PARENT,),
        notes=Notes(
            use="It reads handwritten, printed and displayed numbers from crops, photos and pages. Where a "
            "wrong number is costly, fine-tune or calibrate it on your own images, and have a person check "
            "what it rejects.",
            fidelity=(
                "Our own network. It keeps the sweep, the character model and the discriminative forward "
                "loss of LeCun, Bottou, Bengio and Haffner (1998), section VII, and adds layers that see "
                "about four digits each way.",
                f"It starts from the weights of {PARENT}.",
                "It never saw a real cheque or display. Its lines were composed from scanned digits, pen "
                "paths, templates, fonts and drawn segments.",
            ),
            failures=(
                "A bare 1 at either end may be taken for a box's wall, and a slash for a 1.",
                "Hurried or old hands are often rejected, as are a 9 like a P and a 5 like a tick.",
                "On a blurred display the point may be lost, so long readings there are rarely accepted.",
                "Digits that are faded, or crossed by other writing, may be misread or dropped.",
            ),
            credits=credits.COMPOSER,
        ),
    ),
)
