"""`lenet5-context.numbers`: the swept LeNet-5 with a long view, taught numbers as they stand on pages."""

from collections.abc import Callable
from dataclasses import replace

from lenet.models import credits
from lenet.models.folder import read_record
from lenet.models.opening import locate
from lenet.models.record import GAP, RUBBISH, Notes, ReaderRecord, StripGeometry
from lenet.nets.weights import load_network
from lenet.recipes.reader_recipe import ReaderRecipe
from lenet.synthetic.lines.texts import LABELS
from lenet.training.lines import sweeping
from lenet.training.lines.lessons import Lessons, LineSchedule

NAME = "lenet5-context.numbers"
# Training ends with a gentle pass over some lines as they were cut, which is how a user's will come.
SETTLING_RATE, SETTLING_SHARE = 0.00006, 0.12


def _train(lessons: Lessons, schedule: LineSchedule, note_error: Callable[[str], None]) -> None:
    """It goes on from the weights that ship under its name. A new class starts as a little of rubbish."""
    known, learned = read_record(locate(NAME)).as_a(ReaderRecord).classes, load_network(NAME).state_dict()
    classes = (*LABELS, GAP, RUBBISH)
    rows = [known.index(each if each in known else RUBBISH) for each in classes]
    output = {name: learned[name][rows] for name in ("OUTPUT.weight", "OUTPUT.bias")}
    output["OUTPUT.bias"][[each not in known for each in classes]] -= 3
    lessons.network.load_state_dict(learned | output)
    lessons.teach("strings", sweeping.anchored_loss, schedule, wobble=0.6)
    last = replace(schedule, epochs=1, learning_rate=SETTLING_RATE)
    lessons.teach("settling", sweeping.anchored_loss, last, wobble=0.3, share=SETTLING_SHARE)


RECIPES = (
    ReaderRecipe(
        name=NAME,
        description="A swept LeNet-5 with a long view, for numbers on cheques, forms, tables and displays.",
        arguments={"classes": len(LABELS) + 2, "c1": 32, "c3": 48, "s4": 64, "c5": 160},
        labels=LABELS,
        method="sweep",
        strip=StripGeometry(digit_height=22, stretch=1.25, reach=2.2, contrast="line"),
        frontend_version=3,
        schedule=LineSchedule(epochs=1, batch_size=16, learning_rate=0.0004, weight_decay=0.02, lines=56_000),
        train=_train,
        learns_from=(NAME,),
        notes=Notes(
            use="It reads handwritten, printed and displayed numbers from crops, photos and pages. Where a "
            "wrong number is costly, fine-tune or calibrate it on your own images, and have a person check "
            "what it rejects.",
            fidelity=(
                "Our own network. It keeps the sweep, the character model and the discriminative forward "
                "loss of LeCun, Bottou, Bengio and Haffner (1998), section VII, and adds layers that see "
                "about four digits each way.",
                "It starts from the earlier weights of the same name, which its commit holds. Those came "
                "from lenet5-sdnn.strings, by a run that no commit repeats exactly.",
                "It never saw a real cheque or table. Its lines were composed from scanned digits, "
                "notaries' numbers, photos of meters, pen paths, templates, fonts and drawn segments.",
            ),
            failures=(
                "A bare 1 that touches a box's wall may be taken for the wall.",
                "Hurried or old hands are often rejected, as are a 9 like a P and a 5 like a tick.",
                "On a blurred display the point may be lost.",
                "Digits that are faded, or crossed by other writing, may be misread or dropped.",
            ),
            credits=credits.LINE_COMPOSER,
        ),
    ),
)
