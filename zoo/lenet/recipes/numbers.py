"""`lenet5-context.numbers`: the swept LeNet-5 with a long view, taught numbers as they stand on pages."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial

from torch import nn

from lenet.models import credits
from lenet.models.record import Notes, StripGeometry
from lenet.recipes.reader_recipe import ReaderRecipe
from lenet.synthetic.lines.texts import LABELS
from lenet.training.lines import sweeping
from lenet.training.lines.lessons import Lessons, LineSchedule
from lenet.training.normalising import batch_normalised

REFINING, SETTLING = "refining", "settling"  # the last two stages
# The CTC loss alone is slow to find where the characters are, so the first lines also say where each is.
CENTRING_EPOCHS = 2
# The next stage adds the rare kinds of line. Its rate and its length are these shares of the long stage's.
REFINING_RATE_SHARE, REFINING_SHARE = 0.2, 0.2
# Training ends with a gentle pass without batch statistics, and with little warping, as a user's lines come.
SETTLING_RATE, SETTLING_SHARE = 0.00004, 0.02


def normalised(network: nn.Module) -> AbstractContextManager[None]:
    """The network as it learns, and as its checkpoints hold it."""
    return batch_normalised(network, [name for name, _ in network.named_children() if name != "OUTPUT"])


def _train(lessons: Lessons, schedule: LineSchedule, note_error: Callable[[str], None]) -> None:
    with normalised(lessons.network):
        centring = replace(schedule, epochs=CENTRING_EPOCHS)
        lessons.teach("centring", partial(sweeping.string_loss, anchoring=1), centring, wobble=0.6)
        lessons.teach("strings", sweeping.anchored_loss, schedule, wobble=0.6)
        refining = replace(
            schedule,
            epochs=math.ceil(REFINING_SHARE * schedule.epochs),
            learning_rate=REFINING_RATE_SHARE * schedule.learning_rate,
        )
        lessons.teach(REFINING, sweeping.anchored_loss, refining, wobble=0.45)
    epochs = math.ceil(SETTLING_SHARE * schedule.epochs)
    settling = replace(schedule, epochs=epochs, learning_rate=SETTLING_RATE)
    lessons.teach(SETTLING, sweeping.anchored_loss, settling, wobble=0.3)


RECIPES = (
    ReaderRecipe(
        name="lenet5-context.numbers",
        description="A swept LeNet-5 with a long view, for numbers on cheques, forms, tables and displays.",
        arguments={"classes": len(LABELS) + 2, "c1": 32, "c3": 64, "s4": 96, "c5": 256},
        labels=LABELS,
        method="sweep",
        strip=StripGeometry(digit_height=22, stretch=1.25, reach=2.2, contrast="line"),
        frontend_version=4,
        schedule=LineSchedule(epochs=320, batch_size=32, learning_rate=0.002, weight_decay=0.04, lines=6000),
        train=_train,
        has_fresh_lines=True,
        rare_stages=(REFINING, SETTLING),
        notes=Notes(
            use="It reads handwritten, printed and displayed numbers from crops, photos and pages. Where a "
            "wrong number is costly, fine-tune or calibrate it on your own images, and have a person check "
            "what it rejects.",
            fidelity=(
                "Our own network. It keeps the sweep, the character model and the discriminative forward "
                "loss of LeCun, Bottou, Bengio and Haffner (1998), section VII, and adds layers that see "
                "about four digits each way.",
                "It starts from random weights. Its batch normalisation serves training alone, and is "
                "folded into the kernels afterwards.",
                "It never saw a real cheque or table. Its lines were composed from scanned digits, "
                "notaries' numbers, photos of meters, pen paths, templates, fonts and drawn segments.",
            ),
            failures=(
                "A bare 1 that touches a box's wall may be taken for the wall.",
                "Hurried or old hands are often rejected, as are a 9 like a P and a 5 like a tick.",
                "On a blurred display the point may be lost.",
                "A footnote that is barely raised may be read as a digit, and a lone printed I as a 1.",
                "A number that is mirrored or upside down may be accepted if it still looks like one.",
                "Digits that are faded, or crossed by other writing, may be misread or dropped.",
            ),
            credits=credits.LINE_COMPOSER,
        ),
    ),
)
