"""Makes a model folder of a network that a user designed or trained."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from lenet.classifying.sessions import FrontEndSession
from lenet.data.folders import is_image
from lenet.data.labelled import DataName, Labelled, open_data, require_labels
from lenet.data.sources import Split
from lenet.errors import DataError, ModelError, UsageError
from lenet.evaluation.calibration import calibrate
from lenet.evaluation.loading import Framed, stacked, truth_of
from lenet.evaluation.scoring import Scorer
from lenet.inference.runtime import NetworkSession
from lenet.models.folder import FRONTEND, MAX_FILE_BYTES, too_large
from lenet.models.model import Model, ModelName
from lenet.models.opening import open_model
from lenet.models.record import (
    CUSTOM,
    MAX_LABELS,
    NO_LICENCE,
    RUBBISH,
    Credit,
    Framing,
    ModelRecord,
    Notes,
    Record,
    Training,
)
from lenet.models.saving import require_replaceable, write_folder
from lenet.models.vetting import vet
from lenet.nets.counts import layer_table
from lenet.nets.own_modules import module_to_onnx
from lenet.nets.to_onnx import network_to_onnx
from lenet.training.finetuning.characters import framed_for
from lenet.training.finetuning.common import licence_after
from lenet.training.loaded_networks import origin_of, rebuilt_from_weights
from lenet.training.recipe import frontend_of, package

DEFAULT_LIKE = "lenet5"


def classes_of(data: Labelled) -> tuple[tuple[str, ...], bool]:
    """The labels, and whether there is a rubbish class."""
    if not 2 <= len(data.classes) <= MAX_LABELS:
        raise DataError(
            f"a model needs from 2 to {MAX_LABELS} labels, and {data.title} have {len(data.classes)}"
        )
    return tuple(label for label in data.classes if label != RUBBISH), RUBBISH in data.classes


def framing_for(data: Labelled, usual: Framing) -> Framing:
    """A search for writing would mangle a public set's pictures, so they stay whole, at the usual size."""
    return Framing.whole(usual.size, "grey") if data.framing and usual.content == "ink" else usual


def with_framing(model: Model[ModelRecord], framing: Framing) -> Model[ModelRecord]:
    if framing == model.record.framing:
        return model
    record = replace(model.record, framing=framing, frontend_version=1)
    return replace(model, record=record, frontend=frontend_of(framing))


@dataclass(frozen=True, kw_only=True)
class Draft:
    name: str
    description: str
    like: Model[ModelRecord]  # whose front end it takes
    labels: tuple[str, ...]
    rubbish_class: bool
    data: Labelled
    training: Training
    architecture: str = CUSTOM
    arguments: dict[str, Any] = field(default_factory=dict)
    trained_on: tuple[str, ...] = ()
    credits: tuple[Credit, ...] = ()  # of the data that it learned from before
    licence: str = NO_LICENCE

    def files(self, network: nn.Module, graph: onnx.ModelProto, held_out: list[Framed]) -> dict[str, bytes]:
        ink, truth = stacked(held_out), truth_of([each.example for each in held_out], self.labels)
        scorer = Scorer(
            FrontEndSession(self.like.frontend), NetworkSession(graph.SerializeToString()), len(self.labels)
        )
        scored = scorer.score_ink(self.data.title, ink, truth)
        scored.findings[:] = [each.finding for each in held_out]
        credit = self.data.credit or Credit(self.data.title, "this model's maker", "not stated")
        record = ModelRecord(
            name=self.name,
            description=self.description,
            architecture=self.architecture,
            arguments=self.arguments,
            layers=layer_table(network, self.like.record.input_shape),
            labels=self.labels,
            rubbish_class=self.rubbish_class,
            dataset=CUSTOM,
            training=self.training,
            test_error=scored.error().fraction,
            results=(scored.error(),),
            notes=Notes(
                use="It is for images like those that it was trained on.",
                fidelity=("Its maker chose this network, and lenet-zoo has not compared it with any paper.",),
                failures=(
                    "If the measured images share writers with the training images, new writers will "
                    "fare worse.",
                ),
                credits=tuple(dict.fromkeys([*self.credits, credit])),
            ),
            licence=self.licence,
            training_files=self.trained_on,
            calibration=calibrate(scored),
            framing=self.like.record.framing,
            frontend_version=self.like.record.frontend_version,
            takes_several=self.like.record.takes_several,
        )
        # Without its class, which only code could bring, a module's weights would be of no use.
        weights = None if self.architecture == CUSTOM else network
        return package(record, weights, graph, ink[:: 1 + len(ink) // 1000], {FRONTEND: self.like.frontend})


def framed_tensors(data: DataName, like: ModelName, split: Split) -> tuple[Tensor, Tensor, tuple[str, ...]]:
    if os.path.isfile(data) and is_image(os.fspath(data)):
        raise UsageError(f"load_ink takes labelled data; for the one image {data}, call lenet.ink_of")
    model = open_model(like)
    labelled = open_data(data, split, model.record.labels)
    model = with_framing(model, framing_for(labelled, model.record.framing))
    if labelled.ink is not None and data == model.record.dataset:  # It is framed already.
        ink, examples = labelled.ink, labelled.examples
    else:
        _, framed = framed_for(model, labelled, drop_repeats=False)
        ink, examples = stacked(framed), [each.example for each in framed]
    return torch.from_numpy(ink), torch.from_numpy(truth_of(examples, labelled.classes)), labelled.classes


def _checked_classes(classes: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(classes)) != len(classes) or RUBBISH in classes[:-1] or not 2 <= len(classes) <= MAX_LABELS:
        raise UsageError(
            f"a model needs from 2 to {MAX_LABELS} labels, all different, and {RUBBISH} can only be the last"
        )
    return classes


def _vetted(graph: onnx.ModelProto) -> NetworkSession:
    if len(content := graph.SerializeToString()) > MAX_FILE_BYTES:
        raise too_large("the network")
    try:
        vet(content, "the network")
    except ModelError as error:
        raise UsageError(f"{error}, so its folder would not open") from error
    return NetworkSession(content)


def _descended(draft: Draft, base: Record) -> Draft:
    """What a network has learned stays in it, and so do the terms of that data."""
    return replace(
        draft,
        trained_on=base.training_files,
        credits=base.notes.credits,
        licence=licence_after(base),
        training=Training(CUSTOM, 0, {"from": base.name}),
    )


def save_module(
    module: nn.Module,
    output: Path,
    data: DataName,
    like: ModelName | None,
    labels: tuple[str, ...] | None,
    name: str | None,
) -> Path:
    require_replaceable(output)
    origin = origin_of(module)
    model = open_model(like or (origin.folder if origin else DEFAULT_LIKE))
    labelled = open_data(data, "test", labels or model.record.labels)
    model = with_framing(model, framing_for(labelled, model.record.framing))
    example = torch.rand(2, *model.record.input_shape, generator=torch.Generator().manual_seed(0))
    graph = module_to_onnx(module, example)
    shape = _vetted(graph)(example.numpy()).shape[1:]

    known = origin.record.classes if origin else ()
    keeps_labels = shape == (len(known),) and set(labelled.classes) - {RUBBISH} <= set(known)
    classes = _checked_classes(labels or (known if keeps_labels else labelled.classes))
    require_labels(labelled, classes, "this network")
    if shape != (len(classes),):
        raise UsageError(
            f"the network gives {'x'.join(map(str, shape))} scores for {len(classes)} labels; name each "
            "score's label, in order, with labels="
        )
    model, framed = framed_for(model, labelled)
    draft = Draft(
        name=name or output.resolve().name,
        description=f"A network of its maker's own design, {type(module).__name__}.",
        like=model,
        labels=tuple(label for label in classes if label != RUBBISH),
        rubbish_class=RUBBISH in classes,
        data=labelled,
        training=Training(CUSTOM, 0, {}),
    )
    if origin:
        draft = _descended(draft, origin.record)
    if origin and (rebuilt := rebuilt_from_weights(module, origin.record, example)):
        module, arguments = rebuilt
        graph = network_to_onnx(module, model.record.input_shape)
        description = f"{origin.record.name}, trained further by its maker."
        draft = replace(
            draft, architecture=origin.record.architecture, arguments=arguments, description=description
        )
    write_folder(output, draft.files(module, graph, framed), replace_model=True)
    return output
