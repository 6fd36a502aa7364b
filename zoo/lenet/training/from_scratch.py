"""Trains any character architecture from the start, on a user's images or a public set."""

import inspect
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from torch import Tensor, nn
from torch.nn import functional as F

from lenet.data.labelled import DataName, open_data
from lenet.data.picture_sets import PICTURE_SETS
from lenet.errors import UsageError
from lenet.files import sha256
from lenet.models.names import ALIASES
from lenet.models.opening import open_as
from lenet.models.record import ImageRecord, ModelRecord, Training
from lenet.nets.architectures import architectures
from lenet.nets.layers import EuclideanRBF, start_as_averages
from lenet.nets.paper_network import PaperNetwork
from lenet.nets.to_onnx import network_to_onnx
from lenet.training.finetuning.adapting import epoch_length, variation_for
from lenet.training.finetuning.characters import framed_for, split, tensors_of
from lenet.training.history import error_on
from lenet.training.loop import Schedule, fit
from lenet.training.losses import PENALTY_SCALE
from lenet.training.own_models import Draft, classes_of, framing_for, with_framing
from lenet.training.pictures import SQUASHED_GAIN, ShiftsAndFlips
from lenet.training.recipe import recorded
from lenet.training.settings import checked_arguments, require_fit

MOST_HELD_OUT = 5000
SMALL_SET = Schedule(epochs=40, batch_size=32, learning_rate=0.004, weight_decay=0.04)
LARGE_SET, LARGE_FROM = Schedule(epochs=12, batch_size=128, learning_rate=0.005, weight_decay=0.04), 10_000


def _gain(network: nn.Module) -> float:
    """What makes its scores fit a softmax."""
    if any(isinstance(layer, EuclideanRBF) for layer in network.modules()):
        return 1 / PENALTY_SCALE
    return SQUASHED_GAIN if any(isinstance(part, PaperNetwork) for part in network.modules()) else 1.0


class FromScratch:
    """A recipe. Making one reads the images, so that bad data is refused before any training."""

    def __init__(self, architecture: str, data: DataName, given: Mapping[str, int], seed: int) -> None:
        self.name, like = architecture, open_as(ALIASES[architecture], ImageRecord)
        if not isinstance(like.record, ModelRecord):
            raise UsageError(f"{architecture} is a reader's network; to adapt one, use the recipe finetune")
        arguments = checked_arguments(architecture, {}, given)
        self.data = open_data(data, "train", like.record.labels)
        self.labels, self.rubbish_class = classes_of(self.data)
        self.arguments = arguments | {"classes": len(self.labels) + self.rubbish_class}
        framing = framing_for(self.data, like.record.framing)
        has_colours = "colours" in inspect.signature(architectures()[architecture]).parameters
        content = self.data.framing.content if self.data.framing else framing.content
        in_colour = PICTURE_SETS["cifar10"].framing
        planes = in_colour.shape[0]
        if has_colours and arguments.get("colours", planes if content == "colour" else 1) == planes:
            framing, self.arguments["colours"] = in_colour, planes
        require_fit(architecture, self.arguments, framing.shape)
        self.like, framed = framed_for(with_framing(like.as_a(ModelRecord), framing), self.data)
        self.training, held_out = split(framed, (), set(self.labels), seed)
        step = -(-len(held_out) // MOST_HELD_OUT)
        self.held_out = held_out[::step]
        self.training += [each for place, each in enumerate(held_out) if place % step]
        self.schedule = LARGE_SET if len(self.training) >= LARGE_FROM else SMALL_SET

    @property
    def fingerprint(self) -> str:
        return sha256(ascii([(each.sha256, each.example.label) for each in self.training]).encode())[:12]

    def _train(self, network: nn.Module, schedule: Schedule, seed: int, workspace: Path) -> None:
        (ink, truth), held_out = (tensors_of(part, self.labels) for part in (self.training, self.held_out))
        start_as_averages(network)
        framing, gain = self.like.record.framing, _gain(network)
        is_mirrorable = self.data.framing and framing.content != "stereo"  # A user's pictures may be letters.
        vary = ShiftsAndFlips(framing.size // 16) if is_mirrorable else variation_for(framing)

        def batch_loss(batch: Tensor, done: float) -> Tensor:
            batch = batch % len(ink)
            return F.cross_entropy(gain * network(vary(ink[batch], done)), truth[batch], label_smoothing=0.02)

        examples, watched = epoch_length(len(ink)), error_on(network, *held_out)
        fit(network, batch_loss, examples, schedule, seed, workspace / "training.pt", watched)

    def make(self, schedule: Schedule, seed: int, workspace: Path) -> dict[str, bytes]:
        network = architectures()[self.name](**self.arguments)
        self._train(network, schedule, seed, workspace)
        draft = Draft(
            name=f"{self.name}.custom",
            description=f"{self.name}, trained from scratch on {self.data.title}.",
            like=self.like,
            labels=self.labels,
            rubbish_class=self.rubbish_class,
            data=replace(self.data, title=f"a held-out part of {self.data.title}"),
            training=Training(self.name, seed, {"images": len(self.training), **recorded(schedule)}),
            architecture=self.name,
            arguments=self.arguments,
            # A public set's test images are apart anyway, and its hashes would take megabytes.
            trained_on=() if self.data.credit else tuple(sorted(each.sha256 for each in self.training)),
        )
        return draft.files(network, network_to_onnx(network, self.like.record.input_shape), self.held_out)
