"""Fine-tunes a reader on crops of one number each, with labels or on its own surest readings."""

import math
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from lenet.data.folders import images_under
from lenet.data.labelled import DataName, Example, Labelled, open_numbers, refuse_unreadable
from lenet.errors import DataError, UsageError
from lenet.evaluation.bounds import upper_bound
from lenet.evaluation.calibration import answers_of, calibrate
from lenet.evaluation.lines import (
    CONFIDENT,
    ScoredLines,
    interpretation_of,
    longest,
    truth_of,
    warn_of_lost_zeros,
)
from lenet.evaluation.loading import Loader
from lenet.evaluation.trials import GrammarOptions
from lenet.files import sha256
from lenet.images.decoding import decode_page
from lenet.images.sources import Still
from lenet.models.folder import FRONTEND
from lenet.models.model import Model
from lenet.models.record import FINETUNE, Calibration, ReaderRecord, StripGeometry
from lenet.nets.to_onnx import network_to_onnx
from lenet.nets.weights import load_network
from lenet.reading.decoding.grammars import build_grammar
from lenet.reading.line import Line, Plane
from lenet.reading.pipeline import Pipeline
from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.slant import more_upright
from lenet.reading.recognising.strips import PADDING, cut_strip
from lenet.synthetic.chance import Chance
from lenet.training.finetuning.common import BEFORE, finetuned, hold_out, log
from lenet.training.finetuning.strings import Rehearsal, Spelling, adapt
from lenet.training.lines.bundles import MarkedStrip, roughly, typical_ink
from lenet.training.lines.lessons import LineSchedule
from lenet.training.recipe import package, recorded

FEWEST_CROPS = 10
FEWEST_FOR_ODDS = 30  # held-out crops; fewer cannot show odds of nine to one, and would reject everything
LOOSEST_BOUND = 0.1  # on the error; it is what those odds allow
LARGEST_CROP = 600_000  # pixels; every crop stays in memory
CUTS = 6  # of each crop, each a little off, as the line finder may be
STRETCH_SPREAD = 0.1  # of those cuts' widths, as a logarithm
SCHEDULE = LineSchedule(epochs=6, batch_size=8, learning_rate=0.0003, weight_decay=0, lines=2000)
USUAL_CROPS = 240  # The schedule's epochs are for this many. More get fewer epochs, and fewer get more.


class Crop(NamedTuple):
    example: Example
    sha256: str
    page: Image.Image
    truth: str | None  # None for rubbish, and where there is no label


def _shrunk(image: Still) -> Image.Image:
    page = decode_page(image).grey
    return page.reduce(math.ceil(math.sqrt(page.width * page.height / LARGEST_CROP)))


def _strips_of(
    page: Image.Image, read: ReadLine | None, geometry: StripGeometry, chance: Chance
) -> Iterator[Plane]:
    """Of the line that stands for a crop, without any word or other number beside it."""
    line = read.strip.line if read else Line.through((0, page.height / 6, page.width, page.height * 5 / 6))
    left, right = -np.inf, np.inf
    if read and read.is_part:
        columns = read.lattice.spans[[0, -1], [0, 1]] + np.array([-PADDING, PADDING])
        left, right = read.strip.left + columns / read.strip.across
    cuts = [(line, geometry)] + [
        (roughly(line, chance), replace(geometry, stretch=geometry.stretch * math.exp(off)))
        for off in (chance.gauss(0, STRETCH_SPREAD) for _ in range(CUTS - 1))
    ]
    for strip in (cut_strip(page, *cut) for cut in cuts):
        xs = strip.left + np.arange(strip.ink.shape[1]) / strip.across
        yield more_upright(strip.ink * ((xs > left) & (xs < right)), chance.random())


class ReaderFineTuning:
    """A recipe. Making one reads the images, so that bad data is refused before any training."""

    name = FINETUNE

    def __init__(
        self,
        base: Model[ReaderRecord],
        data: DataName | None,
        unlabelled: DataName | None,
        options: GrammarOptions,
        seed: int,
    ) -> None:
        record = base.record
        if record.method != "sweep":
            raise UsageError(f"{record.name} cannot be fine-tuned; take a swept reader, such as `numbers`")
        self.base, self.options, self.network = base, options, load_network(base.path)
        self.grammar = build_grammar(*options, record.labels)
        self.titles: list[str] = []
        labelled = [] if data is None else self._labelled(open_numbers(data))
        self.training, self.held_out = hold_out(
            [each for each in labelled if each.truth], record.training_files, seed
        )
        if data is not None and (len(self.training) + len(self.held_out) < FEWEST_CROPS or not self.held_out):
            raise DataError(f"fine-tuning a reader needs {FEWEST_CROPS} or more new crops of numbers")
        self.held_out += [each for each in labelled if not each.truth]
        known = {each.sha256 for each in labelled}
        others = [] if unlabelled is None else self._unlabelled(os.fspath(unlabelled))
        self.unlabelled = [each for each in others if each.sha256 not in known]
        crops = max(len(self.training) + len(self.unlabelled), 1)
        self.schedule = replace(SCHEDULE, epochs=math.ceil(SCHEDULE.epochs * math.sqrt(USUAL_CROPS / crops)))

    def _crops(self, data: Labelled) -> list[Crop]:
        self.titles.append(data.title)
        return [
            Crop(each.example, each.sha256, each.content, None)
            for each in Loader(drop_repeats=True).load(data, _shrunk)
        ]

    def _labelled(self, data: Labelled) -> list[Crop]:
        truths = {each.label: truth_of(each, self.grammar, self.options.as_sums) for each in data.examples}
        return [crop._replace(truth=truths[crop.example.label]) for crop in self._crops(data)]

    def _unlabelled(self, folder: str) -> list[Crop]:
        if not os.path.isdir(folder):
            raise UsageError(f"there is no folder of unlabelled crops at {folder}")
        if not (examples := [Example(path, "") for path in images_under(folder, refuse_unreadable)]):
            raise DataError(f"{folder}: no image found in this folder")
        return self._crops(Labelled(f"the unlabelled images of {Path(folder).resolve().name}", examples))

    @property
    def fingerprint(self) -> str:
        """Differs with the base model and the data, so that a run never resumes from another's checkpoint."""
        crops = [(each.sha256, each.truth) for each in (*self.training, *self.unlabelled)]
        return sha256(ascii((self.base.record.sha256, self.options, crops)).encode())[:12]

    def _score(self, pipeline: Pipeline, crops: list[Crop]) -> ScoredLines:
        found = [interpretation_of(pipeline(each.page, self.grammar)) for each in crops]
        title = f"a held-out fifth of {self.titles[0]}"
        return ScoredLines.of(title, [each.truth for each in crops], found, self.options.as_sums)

    def _self_labelled(self, pipeline: Pipeline) -> list[Crop]:
        read = ((crop, interpretation_of(pipeline(crop.page, self.grammar))) for crop in self.unlabelled)
        sure = [crop._replace(truth=found.answer) for crop, found in read if not found.reject(CONFIDENT)]
        log.info(
            f"learning from its own readings of {len(sure):,} of {len(self.unlabelled):,} unlabelled crops"
        )
        return sure

    def _lessons(
        self, crops: list[Crop], pipeline: Pipeline, chance: Chance
    ) -> tuple[list[MarkedStrip], Spelling]:
        marks = () if self.options.as_sums else [each for crop in crops for each in crop.truth or ""]
        spelling = Spelling(
            self.base.record.labels, frozenset(marks), self.options.as_sums or self.options.ignore_marks
        )
        strips = [
            MarkedStrip(ink, spelling.classes_of(crop.truth or ""), np.zeros((0, 2)))
            for crop in crops
            for read in [longest(pipeline(crop.page, self.grammar))]
            for ink in _strips_of(crop.page, read, self.base.record.strip, chance)
        ]
        chance.shuffle(strips)
        return strips, spelling

    def _calibration(self, scored: ScoredLines | None, crops: int) -> Calibration:
        old = self.base.record.calibration
        if scored is None:
            return Calibration.unmeasured(old.temperature, old.default_margin, crops)
        fitted, usual = calibrate(scored), old.default_margin or 0
        if len(scored.truth) < FEWEST_FOR_ODDS:
            return replace(fitted, temperature=old.temperature, default_margin=old.default_margin)
        # The margin falls only as far as these crops bound the error no higher than they do at the old one.
        accepted, wrong = answers_of(scored).kept_by(usual)
        limit = min(upper_bound(wrong, accepted), LOOSEST_BOUND) if accepted else LOOSEST_BOUND
        proven = min((row.margin for row in fitted.table if row.error_bound <= limit), default=usual)
        return replace(fitted, default_margin=max(fitted.default_margin or 0, min(proven, usual)))

    def make(self, schedule: LineSchedule, seed: int, workspace: Path) -> dict[str, bytes]:
        base, first = self.base.record, Pipeline.of(self.base)
        if self.training:
            warn_of_lost_zeros([each.example for each in self.training], self._score(first, self.training))
        rehearsal, pipeline = Rehearsal(self.network, base, schedule, seed), first
        # A second round takes the unlabelled crops, which the first has learned to read better.
        for number in range(2 if self.unlabelled else 1):
            crops = self.training + (self._self_labelled(pipeline) if number or not self.training else [])
            if not crops:
                raise DataError("the reader is sure of none of these crops; label some, and give --data")
            strips, spelling = self._lessons(crops, pipeline, Chance(f"{seed}/crops-{number}"))
            checkpoint = workspace / f"round-{number + 1}.pt"
            adapt(self.network, strips, spelling, rehearsal, schedule, seed + number, checkpoint)
            graph = network_to_onnx(self.network, base.input_shape)
            pipeline = Pipeline.of(replace(self.base, network=graph.SerializeToString()))

        scored, results = None, []
        if self.held_out:
            scored = self._score(pipeline, self.held_out)
            results = [scored.error(), replace(self._score(first, self.held_out).error(), metric=BEFORE)]
        else:
            log.warning("with no labels nothing was measured; `lenet calibrate` enables --max-error")
        flags = zip(("grammar", "pattern", "ignore_marks"), self.options, strict=True)
        settings = recorded(schedule) | {name: value for name, value in flags if value}
        own = len(crops) - len(self.training)
        notes = [f"{own:,} of them are model-labelled, by this reader itself."] if own else []
        title, hashes = " and ".join(self.titles), [each.sha256 for each in crops]
        record = finetuned(base, title, None, hashes, seed, settings, results, *notes)
        record = replace(record, calibration=self._calibration(scored, len(crops)))
        ink = typical_ink(rehearsal.bundles, base.method)
        return package(record, self.network, graph, ink, {FRONTEND: self.base.frontend, **self.base.helpers})
