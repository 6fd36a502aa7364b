"""The 1998 paper's two readers. Each learns from marked characters, then from the lines' labels alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image
from torch import Tensor, nn

from lenet.evaluation.calibration import calibrate
from lenet.evaluation.lines import ScoredLines, interpretation_of
from lenet.models import credits
from lenet.models.folder import FRONTEND
from lenet.models.record import Method, Notes, ReaderRecord, StripGeometry, Training
from lenet.nets.counts import layer_table
from lenet.nets.registry import ARCHITECTURES, load_line_finder
from lenet.nets.to_onnx import line_finder_to_onnx, network_to_onnx
from lenet.reading.line import Plane
from lenet.reading.pipeline import Pipeline
from lenet.reading.recognising.segmentation import SIDE, frames_of, segments_of
from lenet.reading.recognising.strips import HEIGHT
from lenet.reading.recognising.sweep import WINDOW
from lenet.training.loop import Schedule, fit
from lenet.training.precision import round_kernels
from lenet.training.recipe import package
from lenet.training.strings import held_out, segmenting, sweeping
from lenet.training.strings.rows import CLASSES, Rows, training_rows
from lenet.training.strings.texts import LABELS

GEOMETRY = StripGeometry(digit_height=22, stretch=1.25)
HELD_OUT_STRINGS = 6000
STAGES = ("characters", "strings", "settling")
# The string stage ends with a gentle pass over some rows as they were cut, which is how a user's will come.
SETTLING_RATE, SETTLING_SHARE = 0.0002, 0.15

Loss = Callable[[nn.Module, Rows, Tensor, float], Tensor]


@dataclass(frozen=True)
class TwoStages:
    lines: int
    character_epochs: int
    character_learning_rate: float
    epochs: int  # at string level
    learning_rate: float
    batch_size: int  # in rows of about three lines
    weight_decay: float


@dataclass(frozen=True)
class ReaderRecipe:
    name: str
    description: str
    arguments: dict[str, int]
    method: Method
    losses: tuple[Loss, Loss]
    schedule: TwoStages
    fidelity: tuple[str, ...]

    @property
    def notes(self) -> Notes:
        return replace(NOTES, fidelity=self.fidelity + NOTES.fidelity)

    @property
    def _input_shape(self) -> tuple[int, ...]:
        return (1, HEIGHT, WINDOW) if self.method == "sweep" else (1, SIDE, SIDE)

    def _typical_ink(self, rows: Rows) -> Plane:
        strips = np.divide(rows.ink[:: len(rows.ink) // 100 + 1], 255, dtype=np.float32)
        if self.method == "sweep":
            return strips[:, None]
        return np.concatenate([frames_of(ink, segments_of(ink)[1][::8]) for ink in strips])

    def make(self, schedule: TwoStages, seed: int, workspace: Path) -> dict[str, bytes]:
        architecture = self.name.partition(".")[0]
        network = ARCHITECTURES[architecture](**self.arguments)
        frontend = line_finder_to_onnx(load_line_finder()).SerializeToString()
        rows = training_rows(schedule.lines, GEOMETRY, seed, workspace)
        composed = list(held_out.composed_strings(HELD_OUT_STRINGS))

        def train(
            stage: str, loss: Loss, epochs: int, rate: float, wobble: float = 1, share: float = 1
        ) -> None:
            fit(
                network,
                lambda batch, done: loss(network, rows, batch, wobble * (1 - done**2 / 2)),
                round(share * len(rows.ink)),
                Schedule(epochs, schedule.batch_size, rate, schedule.weight_decay),
                seed + STAGES.index(stage),
                workspace / f"{stage}.pt",
            )

        def score(data: str, samples: Iterable[held_out.Sample]) -> ScoredLines:
            pipeline = Pipeline(frontend, graph.SerializeToString(), self.method, GEOMETRY, CLASSES)
            greys, grammars, truths = zip(*samples, strict=True)
            lines = map(pipeline, map(Image.fromarray, greys), grammars)
            return ScoredLines.of(data, truths, list(map(interpretation_of, lines)))

        character_loss, string_loss = self.losses
        train("characters", character_loss, schedule.character_epochs, schedule.character_learning_rate)
        graph = network_to_onnx(network, self._input_shape)
        before = replace(
            score(held_out.COMPOSED, composed).error(), metric="error before string-level training"
        )
        train("strings", string_loss, schedule.epochs, schedule.learning_rate)
        train("settling", string_loss, 1, SETTLING_RATE, wobble=0, share=SETTLING_SHARE)
        round_kernels(network)
        graph = network_to_onnx(network, self._input_shape)
        scored = score(held_out.COMPOSED, composed)
        on_mnist = score(held_out.MNIST_STRINGS, held_out.mnist_strings()).error()

        record = ReaderRecord(
            name=self.name,
            description=self.description,
            architecture=architecture,
            arguments=self.arguments,
            layers=layer_table(network, self._input_shape),
            labels=LABELS,
            rubbish_class=True,
            input_shape=self._input_shape,
            method=self.method,
            strip=GEOMETRY,
            dataset="strings",
            training=Training(self.name, seed, dict(vars(schedule))),
            calibration=calibrate(scored),
            test_error=scored.error().fraction,
            results=(scored.error(), before, on_mnist),
            notes=self.notes,
        )
        return package(record, network, graph, self._typical_ink(rows), {FRONTEND: frontend})


NOTES = Notes(
    use="It reads handwritten or printed numbers, zip codes and amounts from crops, photos and pages. Where "
    "a wrong number is costly, calibrate it on your own images and have a person check what it rejects.",
    fidelity=(
        "A reconstruction: the paper gives no grammar, penalty or threshold. A small network finds the "
        "lines, where the paper had rules.",
        "It never saw a real cheque. Its lines were composed from scanned digits, pen templates and fonts, "
        "with touching digits, slant, rules, boxes, guard marks, currency signs and security print.",
    ),
    failures=(
        "Digits that overlap, or that a running hand has worn down, are misread or rejected.",
        "A faint point or comma can be missed, and a speck taken for one. Either changes an amount.",
        "A 1 that is one upright stroke looks like the wall of a box, so its line is often ambiguous.",
        "Letters that look like digits, such as O, l and S, may be read as those digits.",
        "A line that also holds a word is rejected whole. Crop it to the number.",
        "Writing that is upside down, on its side or tilted by more than about ten degrees is rejected or "
        "misread.",
    ),
    credits=(credits.MNIST, credits.USPS, credits.SWISS, credits.EMNIST, credits.FONTS),
)
RECIPES = (
    ReaderRecipe(
        name="lenet5-sdnn.strings",
        description="A space displacement network: a wide LeNet-5 swept along a line of digits.",
        arguments={"classes": len(CLASSES), "c1": 32, "c3": 48, "s4": 64, "c5": 160},
        method="sweep",
        losses=(sweeping.character_loss, sweeping.string_loss),
        schedule=TwoStages(320_000, 1, 0.004, 6, 0.004, batch_size=16, weight_decay=0.04),
        fidelity=(
            "From LeCun, Bottou, Bengio and Haffner (1998), section VII: a 32x32 window every 4 pixels, the "
            "character-model transducer, and the discriminative forward loss.",
            "Not as in the paper: more maps, two more layers, ReLU, strides for subsampling, a linear "
            "output, and the Muon optimiser. Different characters may stand in adjacent columns.",
        ),
    ),
    ReaderRecipe(
        name="lenet5-segmenter.strings",
        description="Heuristic over-segmentation: a wide LeNet-5 reads the ink between each pair of cuts.",
        arguments={"classes": len(CLASSES), "c1": 16, "c3": 32, "c5": 128, "f6": 96},
        method="segment",
        losses=(segmenting.character_loss, segmenting.string_loss),
        schedule=TwoStages(120_000, 3, 0.004, 1, 0.0012, batch_size=8, weight_decay=0.04),
        fidelity=(
            "From LeCun, Bottou, Bengio and Haffner (1998), sections V, VI and X: cuts at the minima of the "
            "ink's profile, the segmentation graph, training on characters and bad segments, and then the "
            "discriminative forward loss.",
            "Not as in the paper: straight cuts only, no hand-set segment penalty, and a wider LeNet-5 with "
            "ReLU and a linear output, which also sees a faint trace of a segment's neighbours.",
        ),
    ),
)
