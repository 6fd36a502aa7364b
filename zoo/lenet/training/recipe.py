"""What a recipe is, and how the network that it trains becomes a model folder."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Protocol

from torch import nn

from lenet.evaluation.scoring import Scorer
from lenet.export.metadata import stamp
from lenet.export.ranges import activation_ranges
from lenet.folder import model_files
from lenet.inference.runtime import Floats, FrontEndSession, NetworkSession
from lenet.model import FRONTEND, NETWORK, TORCH_WEIGHTS
from lenet.nets.counts import layer_table
from lenet.nets.frontend import FrontEnd
from lenet.nets.registry import ARCHITECTURES, load_locator, weights_of
from lenet.nets.to_onnx import frontend_to_onnx, network_to_onnx
from lenet.record import Calibration, Framing, Measurement, ModelRecord, Notes, Training
from lenet.training.loop import Schedule

DIGITS = tuple("0123456789")


class Recipe(Protocol):
    @property
    def schedule(self) -> Schedule: ...

    def make(self, schedule: Schedule, seed: int, workspace: Path) -> dict[str, bytes]:
        """Train, keeping in `workspace` whatever resuming needs. Returns the files of the result."""


@dataclass(frozen=True)
class Run:
    schedule: Schedule
    seed: int
    workspace: Path
    frontend: FrontEndSession


@dataclass(frozen=True)
class Assessment:
    calibration: Calibration
    test_error: float
    results: tuple[Measurement, ...]
    typical_ink: Floats  # for the activation ranges; never from a test set


@dataclass(frozen=True)
class ModelRecipe:
    name: str  # architecture.tag
    description: str
    arguments: dict[str, Any]
    labels: tuple[str, ...]
    rubbish_class: bool
    framing: Framing
    dataset: str
    schedule: Schedule
    notes: Notes
    train: Callable[[nn.Module, Run], None]
    assess: Callable[[Scorer], Assessment]
    paper_error: float | None = None

    def make(self, schedule: Schedule, seed: int, workspace: Path) -> dict[str, bytes]:
        architecture = self.name.partition(".")[0]
        network = ARCHITECTURES[architecture](**self.arguments)
        frontend = frontend_to_onnx(FrontEnd(load_locator(), self.framing)).SerializeToString()
        run = Run(schedule, seed, workspace, FrontEndSession(frontend))
        self.train(network, run)

        graph = network_to_onnx(network, self.framing.size)
        assessment = self.assess(
            Scorer(run.frontend, NetworkSession(graph.SerializeToString()), len(self.labels))
        )
        record = ModelRecord(
            name=self.name,
            description=self.description,
            architecture=architecture,
            arguments=self.arguments,
            layers=layer_table(network, self.framing.size),
            labels=self.labels,
            rubbish_class=self.rubbish_class,
            framing=self.framing,
            dataset=self.dataset,
            training=Training(self.name, seed, asdict(schedule)),
            calibration=assessment.calibration,
            test_error=assessment.test_error,
            paper_error=self.paper_error,
            results=assessment.results,
            notes=self.notes,
            activation_ranges=activation_ranges(graph, assessment.typical_ink),
        )
        stamped = stamp(graph, record).SerializeToString()
        return model_files(record, {NETWORK: stamped, FRONTEND: frontend, TORCH_WEIGHTS: weights_of(network)})
