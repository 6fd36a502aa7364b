"""What a recipe is, and how the network that it trains becomes a model folder."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import onnx
from torch import nn

from lenet.classifying.sessions import FrontEndSession
from lenet.evaluation.scoring import Scorer
from lenet.export.ranges import activation_ranges
from lenet.inference.runtime import Floats, NetworkSession
from lenet.models.folder import FRONTEND, NETWORK, TORCH_WEIGHTS
from lenet.models.metadata import stamp
from lenet.models.record import Calibration, Framing, Measurement, ModelRecord, Notes, Record, Training
from lenet.models.saving import model_files
from lenet.nets.counts import layer_table
from lenet.nets.frontend import FrontEnd
from lenet.nets.registry import ARCHITECTURES, load_locator, weights_of
from lenet.nets.to_onnx import frontend_to_onnx, network_to_onnx

DEFAULT_SEED = 1998
DIGITS = tuple("0123456789")

# A dataclass of settings, which has `epochs` among them.
Settings = TypeVar("Settings")


class Recipe(Protocol[Settings]):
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


@dataclass(frozen=True)
class Assessment:
    calibration: Calibration
    results: tuple[Measurement, ...]  # the test error first
    typical_ink: Floats  # for the activation ranges; never from a test set


def package(
    record: Record, network: nn.Module, graph: onnx.ModelProto, typical_ink: Floats, others: dict[str, bytes]
) -> dict[str, bytes]:
    """The files of a model folder."""
    record = replace(record, activation_ranges=activation_ranges(graph, typical_ink))
    stamped = stamp(graph, record).SerializeToString()
    return model_files(record, {NETWORK: stamped, **others, TORCH_WEIGHTS: weights_of(network)})


@cache
def _frontend(framing: Framing) -> bytes:
    return frontend_to_onnx(FrontEnd(load_locator(), framing)).SerializeToString()


@dataclass(frozen=True)
class ModelRecipe(Generic[Settings]):
    name: str  # architecture.tag
    description: str
    arguments: dict[str, Any]
    labels: tuple[str, ...]
    rubbish_class: bool
    framing: Framing
    dataset: str
    schedule: Settings
    notes: Notes
    train: Callable[[Any, Run[Settings]], None]  # takes the architecture's class
    assess: Callable[[Scorer], Assessment]
    paper_error: float | None = None

    def make(self, schedule: Settings, seed: int, workspace: Path) -> dict[str, bytes]:
        architecture = self.name.partition(".")[0]
        network = ARCHITECTURES[architecture](**self.arguments)
        frontend = _frontend(self.framing)
        run = Run(schedule, seed, workspace, FrontEndSession(frontend))
        self.train(network, run)

        shape = (1, self.framing.size, self.framing.size)
        graph = network_to_onnx(network, shape)
        assessment = self.assess(
            Scorer(run.frontend, NetworkSession(graph.SerializeToString()), len(self.labels))
        )
        record = ModelRecord(
            name=self.name,
            description=self.description,
            architecture=architecture,
            arguments=self.arguments,
            layers=layer_table(network, shape),
            labels=self.labels,
            rubbish_class=self.rubbish_class,
            framing=self.framing,
            dataset=self.dataset,
            training=Training(self.name, seed, dict(vars(schedule))),
            calibration=assessment.calibration,
            test_error=assessment.results[0].fraction,
            paper_error=self.paper_error,
            results=assessment.results,
            notes=self.notes,
        )
        return package(record, network, graph, assessment.typical_ink, {FRONTEND: frontend})
