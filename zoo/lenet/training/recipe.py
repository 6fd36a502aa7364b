"""What a recipe is, and how the network that it trains becomes a model folder."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import onnx
import torch
from torch import nn

from lenet.classifying.sessions import FrontEndSession
from lenet.evaluation.scoring import Scorer
from lenet.export.ranges import activation_ranges
from lenet.inference.runtime import Floats, NetworkSession
from lenet.models.folder import FRONTEND, NETWORK, TORCH_WEIGHTS, read_record
from lenet.models.metadata import stamp
from lenet.models.opening import locate
from lenet.models.picture_frontend import picture_frontend
from lenet.models.record import Calibration, Framing, Measurement, ModelRecord, Notes, Record, Training
from lenet.models.saving import model_files
from lenet.nets.architectures import architectures
from lenet.nets.counts import layer_table
from lenet.nets.to_onnx import frontend_to_onnx, network_to_onnx
from lenet.nets.weights import frontend_version, load_frontend, weights_of
from lenet.training.provenance import commit_of_run, data_hashes, hash_of_model

DEFAULT_SEED = 1998
DIGITS = tuple("0123456789")

# A dataclass of settings, which has `epochs` among them.
Settings = TypeVar("Settings")


class Recipe(Protocol[Settings]):
    @property
    def name(self) -> str: ...

    @property
    def schedule(self) -> Settings: ...

    def make(self, schedule: Settings, seed: int, workspace: Path) -> dict[str, bytes]:
        """Train, keeping in `workspace` whatever resuming needs. Returns the files of the result."""


@dataclass(frozen=True)
class Run(Generic[Settings]):
    schedule: Settings
    seed: int
    workspace: Path
    frontend: FrontEndSession

    def stage(self, name: str = "training") -> tuple[Settings, int, Path]:
        """What a training loop takes. Each stage has a checkpoint of its own."""
        return self.schedule, self.seed, self.workspace / f"{name}.pt"


@dataclass(frozen=True)
class Assessment:
    calibration: Calibration
    results: tuple[Measurement, ...]  # the test error first
    typical_ink: Floats  # for the activation ranges; never from a test set


def package(
    record: Record,
    network: nn.Module | None,
    graph: onnx.ModelProto,
    typical_ink: Floats,
    others: dict[str, bytes],
) -> dict[str, bytes]:
    """The files of a model folder."""
    record = replace(record, activation_ranges=activation_ranges(graph, typical_ink))
    stamped = stamp(graph, record).SerializeToString()
    weights = {} if network is None else {TORCH_WEIGHTS: weights_of(network)}
    return model_files(record, {NETWORK: stamped, **others, **weights})


def recorded(schedule: object) -> dict[str, Any]:
    """The settings of the run in progress, for its folder."""
    return vars(schedule) | {"threads": torch.get_num_threads()}


@cache
def frontend_of(framing: Framing) -> bytes:
    graph = (
        frontend_to_onnx(load_frontend(framing)) if framing.content == "ink" else picture_frontend(framing)
    )
    return bytes(graph.SerializeToString())


@dataclass(frozen=True, kw_only=True)
class FolderRecipe(ABC, Generic[Settings]):
    """Makes a model that reads images, with its front end and its calibration."""

    name: str  # architecture.tag
    description: str
    arguments: dict[str, Any]
    labels: tuple[str, ...]
    rubbish_class: bool
    dataset: str
    schedule: Settings
    notes: Notes
    paper_error: float | None = None
    licence: str = "mit"
    seed: int = DEFAULT_SEED
    learns_from: tuple[str, ...] = ()  # shipped models, as a start or as teachers

    @property
    @abstractmethod
    def input_shape(self) -> tuple[int, ...]: ...

    @abstractmethod
    def frontend(self) -> bytes: ...

    @abstractmethod
    def learn(
        self, network: nn.Module, schedule: Settings, seed: int, workspace: Path
    ) -> tuple[onnx.ModelProto, Assessment]:
        """Trains `network` in place, and assesses its graph."""

    @abstractmethod
    def record(self, **common: Any) -> Record: ...

    def make(self, schedule: Settings, seed: int, workspace: Path) -> dict[str, bytes]:
        architecture = self.name.partition(".")[0]
        network = architectures()[architecture](**self.arguments)
        commit = commit_of_run(workspace)
        graph, assessment = self.learn(network, schedule, seed, workspace)
        record = self.record(
            **{
                each.name: getattr(self, each.name)
                for each in fields(FolderRecipe)
                if each.name not in ("schedule", "seed", "learns_from")
            },
            architecture=architecture,
            layers=layer_table(network, self.input_shape),
            training=Training(
                self.name,
                seed,
                recorded(schedule),
                commit,
                data_hashes(self.notes.credits),
                {name: hash_of_model(read_record(locate(name))) for name in self.learns_from},
            ),
            calibration=assessment.calibration,
            test_error=assessment.results[0].fraction,
            results=assessment.results,
        )
        return package(record, network, graph, assessment.typical_ink, {FRONTEND: self.frontend()})


@dataclass(frozen=True, kw_only=True)
class ModelRecipe(FolderRecipe[Settings]):
    framing: Framing
    # It takes the architecture's class. Where it calibrates on the way, `assess` gets that after its scorer.
    train: Callable[[Any, Run[Settings]], Calibration | None]
    assess: Callable[..., Assessment]

    @property
    def input_shape(self) -> tuple[int, ...]:
        return self.framing.shape

    def frontend(self) -> bytes:
        return frontend_of(self.framing)

    def learn(
        self, network: nn.Module, schedule: Settings, seed: int, workspace: Path
    ) -> tuple[onnx.ModelProto, Assessment]:
        run = Run(schedule, seed, workspace, FrontEndSession(self.frontend()))
        fitted = self.train(network, run)
        graph = network_to_onnx(network, self.input_shape)
        scorer = Scorer(run.frontend, NetworkSession(graph.SerializeToString()), len(self.labels))
        return graph, self.assess(scorer, fitted) if fitted else self.assess(scorer)

    def record(self, **common: Any) -> Record:
        return ModelRecord(**common, framing=self.framing, frontend_version=frontend_version(self.framing))


@dataclass(frozen=True)
class WeightsRecipe(Generic[Settings]):
    """Makes one file: the weights of a front end or of the field locator."""

    name: str
    schedule: Settings
    network: Callable[[], nn.Module]
    train: Callable[[Any, Settings, int, Path], None]  # takes that network
    file: str
    encode: Callable[[nn.Module], bytes] = weights_of

    def make(self, schedule: Settings, seed: int, workspace: Path) -> dict[str, bytes]:
        network = self.network()
        self.train(network, schedule, seed, workspace)
        return {self.file: self.encode(network)}
