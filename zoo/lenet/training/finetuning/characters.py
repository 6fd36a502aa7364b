"""Fine-tunes a character model, to its own labels or to new ones."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import torch

from lenet.classifying.sessions import FrontEndSession, open_sessions
from lenet.data.labelled import DataName, Labelled, open_data
from lenet.errors import DataError
from lenet.evaluation.calibration import calibrate
from lenet.evaluation.loading import Framed, Loader, stacked, truth_of
from lenet.evaluation.scoring import Scored, Scorer
from lenet.files import sha256
from lenet.inference.rejection import ACCEPTED, BLANK
from lenet.inference.runtime import NetworkSession
from lenet.models.exported_file import taking_several
from lenet.models.folder import FRONTEND
from lenet.models.model import Model
from lenet.models.record import FINETUNE, MAX_LABELS, RUBBISH, ModelRecord
from lenet.nets.counts import layer_table
from lenet.nets.relabelling import relabel
from lenet.nets.to_onnx import network_to_onnx
from lenet.nets.weights import load_network
from lenet.training.finetuning import adapting
from lenet.training.finetuning.common import BEFORE, finetuned, hold_out, log
from lenet.training.history import error_on
from lenet.training.loop import Schedule
from lenet.training.recipe import package, recorded

FEWEST_PER_LABEL = 3
IN_PIECES_SHARE = 0.1  # of a label's images. The front end takes far fewer digits for several.


def _labels(data: Labelled, base: ModelRecord) -> tuple[tuple[str, ...], bool]:
    """The new model's labels, and whether it has a rubbish class."""
    found = {example.label for example in data.examples}
    labels = found - {RUBBISH}
    if labels <= set(base.labels):
        return base.labels, base.rubbish_class or RUBBISH in found
    if len(found) < 2 or len(labels) > MAX_LABELS:
        raise DataError(f"a model needs from 2 to {MAX_LABELS} labels, and {data.title} have {len(labels)}")
    return tuple(sorted(labels)), RUBBISH in found


def framed_for(
    model: Model[ModelRecord], data: Labelled, drop_repeats: bool = True
) -> tuple[Model[ModelRecord], list[Framed]]:
    """The images that are not blank, and a model whose front end lets their labels through."""
    framed = list(Loader(drop_repeats=drop_repeats).frame(data, FrontEndSession(model.frontend)))
    if blank := [each.example.source for each in framed if each.finding == BLANK]:
        log.warning(f"left out {len(blank):,} images that look blank, such as {blank[0]}")
    if not (framed := [each for each in framed if each.finding != BLANK]):
        raise DataError(f"all of {data.title} look blank")
    totals = Counter(each.example.label for each in framed)
    for label, count in Counter(each.example.label for each in framed if each.finding != ACCEPTED).items():
        if label != RUBBISH and count > max(IN_PIECES_SHARE * totals[label], 1):
            log.info(f"'{label}' looks like several characters, so this model will not reject those")
            record, frontend = replace(model.record, takes_several=True), taking_several(model.frontend)
            return replace(model, record=record, frontend=frontend), [
                each._replace(finding=ACCEPTED) for each in framed
            ]
    return model, framed


def tensors_of(framed: list[Framed], labels: tuple[str, ...]) -> tuple[torch.Tensor, torch.Tensor]:
    truth = truth_of([each.example for each in framed], labels)
    return torch.from_numpy(stacked(framed)), torch.from_numpy(truth)


def split(
    framed: list[Framed], trained_on: Collection[str], new_labels: set[str], seed: int
) -> tuple[list[Framed], list[Framed]]:
    """A fifth of each label is held out."""
    by_label = defaultdict(list)
    for each in framed:
        by_label[each.example.label].append(each)
    for label in sorted(new_labels):
        if (count := len(by_label[label])) < FEWEST_PER_LABEL:
            raise DataError(
                f"the new label '{label}' has {count} usable images, and needs {FEWEST_PER_LABEL} or more"
            )
    parts = [hold_out(images, trained_on, seed) for _, images in sorted(by_label.items())]
    training, held_out = ([each for part in parts for each in part[side]] for side in (0, 1))
    if not any(each.example.label != RUBBISH for each in held_out):
        raise DataError(f"training needs {FEWEST_PER_LABEL} or more new images of a label, to hold one out")
    return training, held_out


class CharacterFineTuning:
    """A recipe. Making one reads the images, so that bad data is refused before any training."""

    name = FINETUNE

    def __init__(self, base: Model[ModelRecord], data: DataName, seed: int) -> None:
        record, self.network = base.record, load_network(base.path)
        self.data = open_data(data, "train", record.labels)
        self.labels, self.rubbish_class = _labels(self.data, record)
        if self.labels != record.labels:
            log.info(f"the new model's labels: {', '.join(self.labels)}")
        self.scorer = Scorer(*open_sessions(base), len(self.labels))
        self.base, written = framed_for(base, self.data)
        self.training, self.held_out = split(
            written, record.training_files, {*self.labels} - {*record.labels}, seed
        )

        self.classes = (*self.labels, RUBBISH) if self.rubbish_class else self.labels
        schedule = adapting.SAME_LABELS if self.classes == record.classes else adapting.NEW_LABELS
        fewer = math.sqrt(min(adapting.EPOCH_IMAGES / len(self.training), 1))
        self.schedule = replace(schedule, epochs=math.ceil(schedule.epochs * fewer))

    @property
    def fingerprint(self) -> str:
        """Differs with the base model and the data, so that a run never resumes from another's checkpoint."""
        images = [(each.sha256, each.example.label) for each in self.training]
        return sha256(ascii((self.base.record.sha256, images)).encode())[:12]

    def _score(self, network: NetworkSession, title: str) -> Scored:
        ink, truth = (each.numpy() for each in tensors_of(self.held_out, self.labels))
        return replace(self.scorer, network=network).score_ink(title, ink, truth)

    def make(self, schedule: Schedule, seed: int, workspace: Path) -> dict[str, bytes]:
        base, (ink, truth) = self.base.record, tensors_of(self.training, self.labels)
        same_classes = self.classes == base.classes
        network, arguments = relabel(self.network, base, self.classes)
        watched = error_on(network, *tensors_of(self.held_out, self.labels))
        adapting.adapt(
            network, ink, truth, base, same_classes, schedule, seed, workspace / "training.pt", watched
        )

        graph = network_to_onnx(network, base.input_shape)
        title = f"a held-out fifth of {self.data.title}"
        scored = self._score(NetworkSession(graph.SerializeToString()), title)
        results = [scored.error()]
        if self.labels == base.labels:
            results.append(replace(self._score(self.scorer.network, title).error(), metric=BEFORE))
        hashes = [each.sha256 for each in self.training]
        outputs = ("Each new label has a new output unit, or a random RBF code.",) * (
            self.labels != base.labels
        )
        record = replace(
            finetuned(
                base, self.data.title, self.data.credit, hashes, seed, recorded(schedule), results, *outputs
            ),
            arguments=arguments,
            layers=layer_table(network, base.input_shape),
            labels=self.labels,
            rubbish_class=self.rubbish_class,
            calibration=calibrate(scored),
        )
        typical = ink[:: 1 + len(ink) // 1000].numpy()
        return package(record, network, graph, typical, {FRONTEND: self.base.frontend})
