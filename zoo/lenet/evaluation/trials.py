"""Runs either kind of model over labelled images, for `eval` and `calibrate`."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from lenet.classifying.sessions import open_sessions
from lenet.data.labelled import DataName, Example, Labelled, open_data, open_numbers, require_labels
from lenet.errors import UsageError
from lenet.evaluation.lines import ScoredLines, longest, score_lines
from lenet.evaluation.loading import Loader, truth_of
from lenet.evaluation.scoring import Scored, Scorer
from lenet.images.decoding import decode, decode_page
from lenet.images.sources import Still
from lenet.inference.runtime import Floats
from lenet.inference.streaming import checked_threads
from lenet.models.model import Model, warn_if_training_files_unknown
from lenet.models.record import ImageRecord, ModelRecord, ReaderRecord
from lenet.reading.decoding.grammars import build_grammar
from lenet.reading.pipeline import Pipeline


class GrammarOptions(NamedTuple):
    name: str | None = None
    pattern: str | None = None
    ignore_marks: bool = False

    @property
    def as_sums(self) -> bool:
        """Whether 12.5 and 12.50 are the same."""
        return self.name == "amount" and not self.ignore_marks


@dataclass(frozen=True)
class Trial:
    scored: Scored | ScoredLines
    examples: list[Example]
    answers: Sequence[str]  # for each value of a verdict's `best`
    left_out: dict[str, int]
    seen_in: Callable[[Still], Floats | None]  # the ink [C, H, W] that the network got


def _score(
    data: Labelled, loader: Loader, scorer: Scorer, labels: tuple[str, ...]
) -> tuple[Scored, list[Example]]:
    """The scores and the examples that they belong to. No image stays in memory."""
    stream, examples, scores, findings = loader.frame(data, scorer.frontend), [], [], []
    while batch := list(islice(stream, 64)):
        examples += [framed.example for framed in batch]
        findings += [framed.finding for framed in batch]
        scores.append(scorer.network(np.stack([framed.ink for framed in batch])).copy())
    truth = truth_of(examples, labels)
    return Scored(data.title, scorer.labels, truth, np.concatenate(scores), np.array(findings)), examples


def _of_characters(model: Model[ModelRecord], data: DataName, loader: Loader) -> Trial:
    record = model.record
    labelled = open_data(data, "test", record.labels)
    scorer = Scorer(*open_sessions(model), len(record.labels))
    # A model's own test set is framed already, and goes straight in, as for its card and in the papers.
    if labelled.ink is not None and data == record.dataset and not loader.drop_repeats:
        examples = labelled.examples
        scored = scorer.score_ink(labelled.title, labelled.ink, truth_of(examples, record.labels))
        return Trial(
            scored,
            examples,
            record.labels,
            dict(loader.left_out),
            lambda image: np.divide(decode(image)[None, ..., 0], 255, dtype=np.float32),
        )
    if labelled.credit and loader.drop_repeats:  # That figure must stay on the card beside this one.
        labelled = replace(labelled, title=f"{labelled.title}, through the front end")
    require_labels(labelled, record.labels, record.name)
    scored, examples = _score(labelled, loader, scorer, record.labels)
    return Trial(
        scored,
        examples,
        record.labels,
        dict(loader.left_out),
        lambda image: scorer.frontend(decode(image))[0],
    )


def _of_lines(model: Model[ReaderRecord], data: DataName, loader: Loader, options: GrammarOptions) -> Trial:
    pipeline, grammar = Pipeline.of(model), build_grammar(*options, model.record.labels)
    scored, examples = score_lines(open_numbers(data), loader, pipeline, grammar, options.as_sums)

    def seen_in(image: Still) -> Floats | None:
        line = longest(pipeline(decode_page(image).grey, grammar))
        return None if line is None else line.strip.ink[None]

    return Trial(scored, examples, [*scored.strings, "nothing"], dict(loader.left_out), seen_in)


def run_trial(
    model: Model[ImageRecord],
    data: DataName,
    options: GrammarOptions,
    to_calibrate: bool,
    threads: int | None,
    also_left_out: Collection[str] = (),
) -> Trial:
    """Leaves out the images that the model was trained on, and those with the hashes `also_left_out`."""
    record = model.record
    warn_if_training_files_unknown(model)
    trained_on = {*record.training_files, *also_left_out}
    loader = Loader(trained_on, drop_repeats=to_calibrate, threads=checked_threads(threads))
    if isinstance(record, ReaderRecord):
        return _of_lines(model.as_a(ReaderRecord), data, loader, options)
    if options != GrammarOptions():
        raise UsageError(f"{record.name} reads one character, and takes no grammar, pattern or marks")
    return _of_characters(model.as_a(ModelRecord), data, loader)
