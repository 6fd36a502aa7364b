"""The 1998 paper's two readers. Each learns from marked characters, then from the lines' labels alone."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from lenet.models import credits
from lenet.models.record import Notes, StripGeometry
from lenet.recipes.reader_recipe import ReaderRecipe
from lenet.synthetic.lines.texts import FIRST_LABELS
from lenet.training.lines import segmenting, sweeping
from lenet.training.lines.lessons import Lessons, LineSchedule, Loss

GEOMETRY = StripGeometry(digit_height=22, stretch=1.25)
# Training ends with a gentle pass over some lines as they were cut, which is how a user's will come.
SETTLING_RATE, SETTLING_SHARE = 0.0002, 0.15


@dataclass(frozen=True, kw_only=True)
class TwoStages(LineSchedule):
    """The plain epochs and rate are those at string level."""

    character_epochs: int
    character_learning_rate: float


def _train(
    character_loss: Loss,
    string_loss: Loss,
    lessons: Lessons,
    schedule: TwoStages,
    note_error: Callable[[str], None],
) -> None:
    first = replace(
        schedule, epochs=schedule.character_epochs, learning_rate=schedule.character_learning_rate
    )
    lessons.teach("characters", character_loss, first)
    note_error("error before string-level training")
    lessons.teach("strings", string_loss, schedule)
    last = replace(schedule, epochs=1, learning_rate=SETTLING_RATE)
    lessons.teach("settling", string_loss, last, wobble=0, share=SETTLING_SHARE)


def _notes(*fidelity: str) -> Notes:
    return replace(NOTES, fidelity=fidelity + NOTES.fidelity)


NOTES = Notes(
    use="It reads handwritten or printed numbers, zip codes and amounts from crops, photos and pages. Where "
    "a wrong number is costly, calibrate it on your own images and have a person check what it rejects.",
    fidelity=(
        "A reconstruction: the paper gives no grammar, penalty or threshold. A small network finds the "
        "lines, where the paper had rules.",
        "It never saw a real cheque. Its lines were composed from scanned digits, pen templates and fonts, "
        "with touching digits, slant, rules, boxes, guard marks, currency signs and security print.",
    ),
    failures=(
        "Digits that overlap, or that a running hand has worn down, are misread or rejected.",
        "A faint point or comma can be missed, and a speck taken for one. Either changes an amount.",
        "A 1 that is one upright stroke looks like the wall of a box, so its line is often ambiguous.",
        "Letters that look like digits, such as O, l and S, may be read as those digits.",
        "A line that also holds a word is rejected whole. Crop it to the number.",
        "Writing that is upside down, on its side or tilted by more than about ten degrees is rejected or "
        "misread.",
    ),
    credits=credits.COMPOSER,
)
RECIPES = (
    ReaderRecipe(
        name="lenet5-sdnn.strings",
        description="A space displacement network: a wide LeNet-5 swept along a line of digits.",
        arguments={"classes": len(FIRST_LABELS) + 2, "c1": 32, "c3": 48, "s4": 64, "c5": 160},
        labels=FIRST_LABELS,
        strip=GEOMETRY,
        method="sweep",
        train=partial(_train, sweeping.character_loss, sweeping.string_loss),
        schedule=TwoStages(
            6, 16, 0.004, 0.04, lines=320_000, character_epochs=1, character_learning_rate=0.004
        ),
        notes=_notes(
            "From LeCun, Bottou, Bengio and Haffner (1998), section VII: a 32x32 window every 4 pixels, the "
            "character-model transducer, and the discriminative forward loss.",
            "Not as in the paper: more maps, two more layers, ReLU, strides for subsampling, a linear "
            "output, and the Muon optimiser. Different characters may stand in adjacent columns.",
        ),
    ),
    ReaderRecipe(
        name="lenet5-segmenter.strings",
        description="Heuristic over-segmentation: a wide LeNet-5 reads the ink between each pair of cuts.",
        arguments={"classes": len(FIRST_LABELS) + 2, "c1": 16, "c3": 32, "c5": 128, "f6": 96},
        labels=FIRST_LABELS,
        strip=GEOMETRY,
        method="segment",
        train=partial(_train, segmenting.character_loss, segmenting.string_loss),
        schedule=TwoStages(
            1, 8, 0.0012, 0.04, lines=120_000, character_epochs=3, character_learning_rate=0.004
        ),
        notes=_notes(
            "From LeCun, Bottou, Bengio and Haffner (1998), sections V, VI and X: cuts at the minima of the "
            "ink's profile, the segmentation graph, training on characters and bad segments, and then the "
            "discriminative forward loss.",
            "Not as in the paper: straight cuts only, no hand-set segment penalty, and a wider LeNet-5 with "
            "ReLU and a linear output, which also sees a faint trace of a segment's neighbours.",
        ),
    ),
)
