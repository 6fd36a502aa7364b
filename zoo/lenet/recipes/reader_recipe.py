"""What the recipes of all readers share: composed lines in, a calibrated model folder out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import onnx
from PIL import Image
from torch import nn

from lenet.evaluation.calibration import calibrate
from lenet.evaluation.lines import ScoredLines, best_of
from lenet.models import credits
from lenet.models.record import (
    GAP,
    RUBBISH,
    Calibration,
    Measurement,
    Method,
    ReaderRecord,
    Record,
    StripGeometry,
)
from lenet.nets.to_onnx import line_finder_to_onnx, network_to_onnx
from lenet.nets.weights import load_line_finder
from lenet.reading.finding.votes import Finder
from lenet.reading.line_reader import LineReader
from lenet.reading.pipeline import Pipeline
from lenet.reading.recognising.recogniser import Recogniser
from lenet.reading.recognising.segmentation import SIDE
from lenet.reading.recognising.strips import HEIGHT
from lenet.reading.recognising.sweep import WINDOW
from lenet.synthetic.cuts.rare import RARE_SHARE
from lenet.synthetic.glyphs.sources import Sources
from lenet.training.lines import held_out
from lenet.training.lines.bundles import Composer, stored_lines, typical_ink
from lenet.training.lines.fresh import FreshLines
from lenet.training.lines.lessons import Lessons, Lines, LineSchedule
from lenet.training.precision import round_kernels
from lenet.training.recipe import Assessment, FolderRecipe

HELD_OUT_STRINGS = 10_000


Settings = TypeVar("Settings", bound=LineSchedule)


@cache
def _line_finder(version: int) -> bytes:
    return line_finder_to_onnx(load_line_finder(version)).SerializeToString()


@dataclass(frozen=True, kw_only=True)
class ReaderRecipe(FolderRecipe[Settings]):
    method: Method
    strip: StripGeometry
    # It may call its last argument between two stages, to have the error at that point recorded by a name.
    train: Callable[[Lessons, Settings, Callable[[str], None]], None]
    rubbish_class: bool = True
    dataset: str = "strings"
    frontend_version: int = 1
    has_fresh_lines: bool = False  # in each epoch
    rare_stages: tuple[str, ...] = ()  # those whose fresh lines include the rare kinds

    @property
    def input_shape(self) -> tuple[int, int, int]:
        return (1, HEIGHT, WINDOW) if self.method == "sweep" else (1, SIDE, SIDE)

    def frontend(self) -> bytes:
        return _line_finder(self.frontend_version)

    def _score(self, graph: onnx.ModelProto, data: str, samples: Iterable[held_out.Sample]) -> ScoredLines:
        classes = (*self.labels, GAP, RUBBISH)
        recogniser = Recogniser(graph.SerializeToString(), self.method, self.strip, classes)
        pipeline = Pipeline(Finder(self.frontend()), LineReader(recogniser))
        greys, grammars, truths = zip(*samples, strict=True)
        lines = map(pipeline, map(Image.fromarray, greys), grammars)
        return ScoredLines.of(data, truths, list(map(best_of, lines)))

    def _score_held_out(self, graph: onnx.ModelProto) -> ScoredLines:
        return self._score(graph, held_out.HELD_OUT, held_out.held_out_strings(HELD_OUT_STRINGS, self.labels))

    def assess(self, graph: onnx.ModelProto) -> tuple[Calibration, Measurement, Measurement]:
        """Its calibration behind this front end, its held-out error, and its error on MNIST strings."""
        scored = self._score_held_out(graph)
        on_mnist = self._score(graph, held_out.MNIST_STRINGS, held_out.mnist_strings(self.labels))
        return calibrate(scored), scored.error(), on_mnist.error()

    def _lines(self, count: int, seed: int, workspace: Path) -> Lines:
        sources = Sources.load(held_out=False)
        if credits.LECTAUREP not in self.notes.credits:
            sources = replace(sources, registers=[])
        composer = Composer(sources, self.strip, self.labels)

        def composer_for(stage: str) -> Composer:
            return replace(composer, rare_share=RARE_SHARE) if stage in self.rare_stages else composer

        if self.has_fresh_lines:
            return FreshLines(composer_for, count, seed)
        return stored_lines(composer, count, seed, workspace)

    def learn(
        self, network: nn.Module, schedule: Settings, seed: int, workspace: Path
    ) -> tuple[onnx.ModelProto, Assessment]:
        lines = self._lines(schedule.lines, seed, workspace)
        earlier: list[Measurement] = []

        def note_error(metric: str) -> None:
            scored = self._score_held_out(network_to_onnx(network, self.input_shape))
            earlier.append(replace(scored.error(), metric=metric))

        self.train(Lessons(network.to(schedule.device), lines, seed, workspace), schedule, note_error)
        round_kernels(network.cpu())
        graph = network_to_onnx(network, self.input_shape)
        calibration, error, on_mnist = self.assess(graph)
        typical = typical_ink(lines("typical", 0), self.method)
        return graph, Assessment(calibration, (error, *earlier, on_mnist), typical)

    def record(self, **common: Any) -> Record:
        own = {name: getattr(self, name) for name in ("input_shape", "method", "strip", "frontend_version")}
        return ReaderRecord(**common, **own)
