"""`lenet-tiny.camera`: sees the whole picture, and learns from `lenet-deep.photos`, which looks closer."""

from collections.abc import Iterable

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional as F

from lenet.classifying.sessions import FrontEndSession
from lenet.evaluation.scoring import Scorer
from lenet.images.decoding import decode
from lenet.inference.rejection import ACCEPTED
from lenet.models.opening import open_model
from lenet.models.record import Framing, Notes
from lenet.nets.weights import load_network
from lenet.recipes import photos, scene_sets
from lenet.recipes.assessment import assess_on_held_out
from lenet.recipes.scene_sets import RUBBISH_CLASS
from lenet.synthetic import planes
from lenet.synthetic.cuts.scenes import Scene
from lenet.synthetic.glyphs.sources import Sources
from lenet.training.history import error_on
from lenet.training.loop import Schedule, fit
from lenet.training.pictures import slightly_turned
from lenet.training.precision import fast_arithmetic, round_kernels
from lenet.training.recipe import DIGITS, Assessment, ModelRecipe, Run
from lenet.training.shards import Arrays, in_shards

SIDE = 64
TEACHER, TEACHERS_SHARE, TEMPERATURE = photos.DEEP.name, 0.7, 2.0
# Of the picture's height. A smaller digit is to be rejected, and one between these is left out.
ILLEGIBLE_SHARE, LEGIBLE_SHARE = 0.08, 0.15


def squashed(grey: np.typing.NDArray[np.uint8]) -> np.typing.NDArray[np.uint8]:
    return np.asarray(Image.fromarray(grey).resize((SIDE, SIDE), Image.Resampling.BILINEAR))[None]


def lessons_of(scenes: Iterable[Scene], frontend: FrontEndSession) -> Arrays:
    """Each picture, its class, and the teacher's ink, which is empty where the teacher has no say."""
    pictures, inks, labels = [], [], []
    for scene in scenes:
        label, share = scene_sets.class_of(scene.text), planes.ink_box(scene.ink)[3] / len(scene.ink)
        if label != RUBBISH_CLASS and ILLEGIBLE_SHARE < share < LEGIBLE_SHARE:
            continue
        ink, finding = frontend(decode(scene.grey))
        is_legible = share > ILLEGIBLE_SHARE
        pictures.append(squashed(scene.grey))
        inks.append((ink * 255 * (is_legible and finding == ACCEPTED)).round().astype(np.uint8))
        labels.append(label if is_legible else RUBBISH_CLASS)
    return {"pictures": pictures, "ink": inks, "labels": labels}


@torch.no_grad()
def _teachers_chances(ink: Tensor, labels: Tensor) -> Tensor:
    teacher = load_network(TEACHER)
    with fast_arithmetic():
        scores = torch.cat([teacher(batch / 255).float() for batch in ink.split(500)])
    has_a_say = ((ink.flatten(1).amax(1) > 0) & (scores.argmax(1) == labels))[:, None]
    return torch.where(has_a_say, (scores / TEMPERATURE).softmax(1), F.one_hot(labels, scores.shape[1]))


def train(network: nn.Module, run: Run[Schedule]) -> None:
    sources, frontend = Sources.load(held_out=False), FrontEndSession(open_model(TEACHER).frontend)

    def shard(number: int) -> Arrays:
        return lessons_of(scene_sets.training_scenes(sources, number, run.seed), frontend)

    made = in_shards(scene_sets.SHARDS, shard, run.workspace / "scenes")
    pictures, ink, labels = (torch.from_numpy(made[key]) for key in ("pictures", "ink", "labels"))
    chances = _teachers_chances(ink, labels)

    def batch_loss(batch: Tensor, done: float) -> Tensor:
        varied = pictures[batch] / 255
        varied[::3] = 1 - varied[::3]  # Few scenes are light on dark.
        varied[len(batch) // 3 :] = slightly_turned(varied[len(batch) // 3 :], done)
        with fast_arithmetic():
            scores = network(varied.clone(memory_format=torch.channels_last)).float()
        softened = (scores / TEMPERATURE).log_softmax(1)
        taught = TEMPERATURE**2 * F.kl_div(softened, chances[batch], reduction="batchmean")
        return torch.lerp(F.cross_entropy(scores, labels[batch]), taught, TEACHERS_SHARE)

    greys, truth = zip(*scene_sets.held_out_images(LEGIBLE_SHARE), strict=True)
    watched = error_on(network, torch.from_numpy(np.stack(list(map(squashed, greys)))), torch.tensor(truth))
    fit(network, batch_loss, len(labels), *run.stage(), watched)
    round_kernels(network)


def assess(scorer: Scorer) -> Assessment:
    return assess_on_held_out(scorer, scene_sets.HELD_OUT, scene_sets.held_out_images(LEGIBLE_SHARE))


RECIPES = (
    ModelRecipe(
        name="lenet-tiny.camera",
        description="A small network for microcontrollers, from a camera's grey frame to a digit or rubbish.",
        arguments={"classes": 11},
        labels=DIGITS,
        rubbish_class=True,
        framing=Framing.whole(SIDE, "grey"),
        dataset="photos",
        schedule=Schedule(epochs=9, batch_size=192, learning_rate=0.006, weight_decay=0.04),
        train=train,
        assess=assess,
        learns_from=(TEACHER,),
        notes=Notes(
            use="It reads one upright digit that spans at least a fifth of the picture's height. Where there "
            "is room for it, the model named digits makes fewer mistakes.",
            fidelity=(
                "This is our own network and no paper's. It stretches the picture's contrast itself, "
                "and every "
                "state is clipped at 6 so that 8 bits hold it.",
                f"It learned from the scenes of {TEACHER}, and from that model's scores where it was right.",
            ),
            failures=(
                *photos.DEEP.notes.failures,
                "A digit that is small in the picture, or drawn with a very fine pen, is rejected or "
                "misread.",
                "It cannot tell an empty picture from rubbish, unless the picture is perfectly flat.",
            ),
            credits=photos.DEEP.notes.credits,
        ),
    ),
)
