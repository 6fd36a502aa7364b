"""`lenet5.ascii`: LeNet-5 with the cheque reader's output layer, for the printable characters and rubbish."""

from collections.abc import Iterator
from string import ascii_letters, ascii_lowercase, digits

import numpy as np
import torch
from torch import Tensor, nn

from lenet.data.emnist import CLASSES as EMNIST_CLASSES
from lenet.data.emnist import load_emnist_letters
from lenet.evaluation.scoring import Scorer
from lenet.inference.runtime import Floats
from lenet.models import credits
from lenet.models.record import Framing, Measurement, Notes
from lenet.nets.codes import PRINTABLE
from lenet.nets.layers import start_as_averages
from lenet.recipes.assessment import assess_on_held_out
from lenet.training.distortions import Distortions
from lenet.training.history import error_on
from lenet.training.loop import Schedule, fit
from lenet.training.losses import map_loss
from lenet.training.recipe import Assessment, ModelRecipe, Run
from lenet.training.shards import Arrays, in_shards
from lenet.training.synthetic import framed, glyphs
from lenet.training.synthetic.chance import Chance

RUBBISH_CLASS = len(PRINTABLE)
MERGED = "".join(letter for letter in ascii_lowercase if letter not in EMNIST_CLASSES)
LETTERS_TEST = "EMNIST ByMerge's test letters, choosing among letters, merged cases as one"
SHARDS, IMAGES_PER_SHARD = 30, 4000
DISTORTIONS = Distortions(
    rotation_degrees=8, shear=0.15, log_scale=0.12, shift_pixels=1.2, elastic_pixels=1.0, log_gamma=0.8
)
# Some codes differ in a few cells only, so the penalties are softened less than the digits' are.
PENALTY_SCALE, RUBBISH_PENALTY = 10.0, 80.0

Letters = tuple[np.typing.NDArray[np.uint8], np.typing.NDArray[np.int64]]


def _letters(held_out: bool) -> Letters:
    images, letters = load_emnist_letters()
    part = slice(glyphs.HELD_OUT_LETTERS) if held_out else slice(glyphs.HELD_OUT_LETTERS, None)
    return images[part], np.array([PRINTABLE.index(letter) for letter in letters[part]])


def _printed(sources: glyphs.Sources, character: str, chance: Chance) -> Iterator[framed.Labelled]:
    if (
        glyph := glyphs.printed(chance.choice(chance.choice(sources.families)), character, chance)
    ) is not None:
        yield framed.scene(glyph, sources, chance), PRINTABLE.index(character)


def _rubbish(sources: glyphs.Sources, chance: Chance) -> framed.Labelled:
    glyph = glyphs.rubbish(sources, chance, kinds=("icon", "doodle", "row"))
    return framed.scene(glyph, sources, chance), RUBBISH_CLASS


def _images(sources: glyphs.Sources, letters: Letters, chance: Chance) -> Iterator[framed.Labelled]:
    for kind in chance.choices(("print", "letter", "digit", "rubbish"), (48, 24, 22, 6), k=IMAGES_PER_SHARD):
        if kind == "print":
            yield from _printed(sources, chance.choice(PRINTABLE[1:]), chance)
        elif kind == "rubbish":
            yield _rubbish(sources, chance)
        else:
            scan, at = chance.choice(sources.mnist), chance.randrange(len(letters[0]))
            grey, label = (
                (scan.grey, PRINTABLE.index(str(scan.digit)))
                if kind == "digit"
                else (255 - letters[0][at], int(letters[1][at]))
            )
            is_plain = chance.happens(0.6)
            yield grey if is_plain else framed.scene(glyphs.handwritten(grey, chance), sources, chance), label


def train(network: nn.Module, run: Run[Schedule]) -> None:
    sources, letters = glyphs.load_sources(held_out=False), _letters(held_out=False)

    def shard(number: int) -> Arrays:
        chance = Chance(f"{run.seed}/shard-{number:03}")
        return framed.framed_shard(_images(sources, letters, chance), run.frontend)

    made = in_shards(SHARDS, shard, run.workspace / "scenes")
    # The model is framed as EMNIST is, so its letters also go straight in. An empty frame is the space.
    ink = torch.from_numpy(np.concatenate([made["ink"][:, 0], letters[0], np.zeros((300, 28, 28), np.uint8)]))
    labels = torch.from_numpy(np.concatenate([made["labels"], letters[1], np.zeros(300, np.int64)]))
    start_as_averages(network)

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        penalties = -network(DISTORTIONS(ink[batch, None] / 255, strength=1 - done**2 / 2))
        return map_loss(penalties / PENALTY_SCALE, labels[batch], RUBBISH_PENALTY / PENALTY_SCALE)

    others, their_labels = map(torch.from_numpy, _letters(held_out=True))
    watched = error_on(network, others[:, None], their_labels)
    fit(network, batch_loss, len(ink), run.schedule, run.seed, run.workspace / "training.pt", watched)


def letters_error(scores: Floats, truths: np.typing.NDArray[np.str_]) -> Measurement:
    answers = np.array([letter.upper() if letter in MERGED else letter for letter in ascii_letters])
    best = answers[scores[:, [PRINTABLE.index(letter) for letter in ascii_letters]].argmax(1)]
    return Measurement(LETTERS_TEST, "error", int((best != truths).sum()), len(truths))


def _held_out() -> Iterator[framed.Labelled]:
    sources, chance = glyphs.load_sources(held_out=True), Chance("held-out characters")
    yield from ((255 - image, int(label)) for image, label in zip(*_letters(held_out=True), strict=True))
    yield from ((scan.grey, PRINTABLE.index(str(scan.digit))) for scan in sources.swiss[::4])
    for character in PRINTABLE[1:] * 20:
        yield from _printed(sources, character, chance)
    yield from (_rubbish(sources, chance) for _ in range(200))


def assess(scorer: Scorer) -> Assessment:
    test_images, truths = load_emnist_letters("test")
    test_ink = np.divide(test_images[:, None], 255, dtype=np.float32)
    on_test = scorer.score_ink("", test_ink, np.zeros(len(truths), np.int64))
    data = "held-out letters, digits, fonts and rubbish, in all classes"
    return assess_on_held_out(scorer, data, _held_out(), letters_error(on_test.scores, truths))


RECIPE = ModelRecipe(
    name="lenet5.ascii",
    description="LeNet-5 with an RBF code for each of the 95 printable ASCII characters and for rubbish.",
    arguments={"classes": len(PRINTABLE) + 1},
    labels=PRINTABLE,
    rubbish_class=True,
    framing=Framing(size=28, box=24, centre="box", surroundings=0.25),
    dataset="ascii",
    schedule=Schedule(epochs=30, batch_size=256, learning_rate=0.005, weight_decay=0.04),
    train=train,
    assess=assess,
    notes=Notes(
        use="It reads one letter, digit or sign. Narrow the choice where you can, as with --only A-Z. For "
        "digits alone, the model named digits is better.",
        fidelity=(
            "From LeCun, Bottou, Bengio and Haffner (1998): every layer, and 96 RBF units whose 7x12 codes "
            "picture their characters.",
            "A reconstruction: the codes are our own drawings. The paper's training set is not public, "
            "and the optimiser and distortions are modern.",
            f"These classes saw only print: the small letters {MERGED}, and the signs "
            f"{''.join(sign for sign in PRINTABLE[1:] if sign not in ascii_letters + digits)}. EMNIST merges "
            "those letters with their capitals, so in handwriting they are read as capitals.",
            "The space saw only empty frames, which classify rejects as blank.",
        ),
        failures=(
            "The front end enlarges every character to one size. So c and C, a comma and an apostrophe, or a "
            "dash and an underscore look alike, and are often rejected as ambiguous.",
            "So are O and 0, and I, l, 1 and the bar.",
            "A sign in several pieces may lose one, and a lone straight stroke may be taken for a rule.",
        ),
        credits=(credits.MNIST, credits.EMNIST, credits.FONTS),
    ),
)
RECIPES = (RECIPE,)
