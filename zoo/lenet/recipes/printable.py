"""`lenet5.ascii`: LeNet-5 with the cheque reader's output layer, for the printable characters and rubbish."""

from collections.abc import Iterable, Iterator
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
from lenet.recipes.scene_sets import Labelled, framed_shard
from lenet.synthetic.chance import Chance
from lenet.synthetic.cuts import subjects
from lenet.synthetic.cuts.scenes import scenes_of
from lenet.synthetic.cuts.subjects import Subject
from lenet.synthetic.glyphs import characters
from lenet.synthetic.glyphs.sources import Sources, each_of
from lenet.training.distortions import Distortions
from lenet.training.history import error_on
from lenet.training.loop import Schedule, fit
from lenet.training.losses import map_loss
from lenet.training.recipe import Assessment, ModelRecipe, Run
from lenet.training.shards import Arrays, in_shards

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


def _letters(sources: Sources) -> Letters:
    scans, letters = zip(*each_of(sources.letters), strict=True)
    return 255 - np.array(scans), np.array(list(map(PRINTABLE.index, letters)))


def _labelled(shown: Iterable[Subject], chance: Chance) -> Iterator[Labelled]:
    for scene in scenes_of(shown, chance):
        yield scene.grey, PRINTABLE.index(scene.text) if scene.text in set(PRINTABLE) else RUBBISH_CLASS


def _printed(sources: Sources, texts: Iterable[str], chance: Chance) -> list[Subject]:
    glyphs = ((characters.printed(sources.any_font(chance), text, chance), text) for text in texts)
    return [Subject(glyph, text) for glyph, text in glyphs if glyph is not None]


def _rubbish(sources: Sources, count: int, chance: Chance) -> list[Subject]:
    return [chance.choice((subjects.doodle, subjects.several))(sources, chance) for _ in range(count)]


def _images(sources: Sources, chance: Chance) -> Iterator[Labelled]:
    """Of each hundred, 48 are print, 24 letters, 22 digits and 6 rubbish."""
    hundreds = IMAGES_PER_SHARD // 100
    shown = _printed(sources, chance.choices(PRINTABLE[1:], k=48 * hundreds), chance)
    for scans, count in ((sources.letters, 24), (sources.mnist, 22)):
        for grey, text in chance.choices(each_of(scans), k=count * hundreds):
            if chance.happens(0.6):
                yield grey, PRINTABLE.index(text)
            else:
                shown.append(Subject(characters.handwritten(grey, chance), text))
    yield from _labelled(shown + _rubbish(sources, 6 * hundreds, chance), chance)


def train(network: nn.Module, run: Run[Schedule]) -> None:
    letters = _letters(sources := Sources.load(held_out=False))

    def shard(number: int) -> Arrays:
        return framed_shard(_images(sources, Chance(f"{run.seed}/shard-{number:03}")), run.frontend)

    made = in_shards(SHARDS, shard, run.workspace / "scenes")
    # The model is framed as EMNIST is, so its letters also go straight in. An empty frame is the space.
    ink = torch.from_numpy(np.concatenate([made["ink"][:, 0], letters[0], np.zeros((300, 28, 28), np.uint8)]))
    labels = torch.from_numpy(np.concatenate([made["labels"], letters[1], np.zeros(300, np.int64)]))
    start_as_averages(network)

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        penalties = -network(DISTORTIONS(ink[batch, None] / 255, strength=1 - done**2 / 2))
        return map_loss(penalties / PENALTY_SCALE, labels[batch], RUBBISH_PENALTY / PENALTY_SCALE)

    others, their_labels = map(torch.from_numpy, _letters(Sources.load(held_out=True)))
    watched = error_on(network, others[:, None], their_labels)
    fit(network, batch_loss, len(ink), *run.stage(), watched)


def letters_error(scores: Floats, truths: np.typing.NDArray[np.str_]) -> Measurement:
    answers = np.array([letter.upper() if letter in MERGED else letter for letter in ascii_letters])
    best = answers[scores[:, [PRINTABLE.index(letter) for letter in ascii_letters]].argmax(1)]
    return Measurement(LETTERS_TEST, "error", int((best != truths).sum()), len(truths))


def _held_out() -> Iterator[Labelled]:
    sources, chance = Sources.load(held_out=True), Chance("held-out characters")
    scans = each_of(sources.letters) + each_of(sources.swiss)[::4]
    yield from ((grey, PRINTABLE.index(text)) for grey, text in scans)
    shown = _printed(sources, PRINTABLE[1:] * 20, chance) + _rubbish(sources, 200, chance)
    yield from _labelled(shown, chance)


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
