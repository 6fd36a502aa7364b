"""`lenet eval`: one model or several on labelled images."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from lenet.data.labelled import SET_NAMES, DataName
from lenet.errors import UsageError
from lenet.evaluation.metrics import Evaluation, summarise
from lenet.evaluation.trials import GrammarOptions, run_trial
from lenet.inference.rejection import least_margin
from lenet.models.model import ModelName
from lenet.models.names import distinct_names
from lenet.models.opening import open_as
from lenet.models.record import ImageRecord
from lenet.web.report import comparison
from lenet.web.report.rules import flag_of


def _own_test_set(records: Sequence[ImageRecord]) -> str:
    for record in records:
        if record.dataset not in SET_NAMES:
            raise UsageError(f"{record.name} has no public test set; give it data, as with --data FOLDER")
    test_sets = list(dict.fromkeys(record.dataset for record in records))
    if len(test_sets) > 1:
        raise UsageError(
            f"these models have different test sets ({', '.join(test_sets)}); "
            f"to compare them, choose one, as with --data {test_sets[-1]}"
        )
    return test_sets[0]


def compare(
    models: Iterable[ModelName],
    data: DataName | None = None,
    *,
    report: str | os.PathLike[str] | None = None,
    max_error: float | None = None,
    margin: float | None = None,
    reject: bool = True,
    grammar: str | None = None,
    pattern: str | None = None,
    ignore_marks: bool = False,
    threads: int | None = None,
) -> list[Evaluation]:
    """As `evaluate`, for each model in turn, with one report.

    All of them get the same images, so one that any of them was trained on is left out for all.
    """
    if isinstance(models, str | os.PathLike) or not (given := list(models)):
        raise UsageError("give a list of one or more models")
    opened = [open_as(model, ImageRecord) for model in given]
    records = [model.record for model in opened]
    margins = [least_margin(record.calibration, max_error, margin, reject, record.name) for record in records]
    data = _own_test_set(records) if data is None else data
    if report is not None:
        comparison.require_free(Path(report), len(records))

    options = GrammarOptions(grammar, pattern, ignore_marks)
    trained_on = {image for record in records for image in record.training_files}
    names, entries = distinct_names([record.name for record in records], given), []
    for name, model, least in zip(names, opened, margins, strict=True):
        trial = run_trial(model, data, options, to_calibrate=False, threads=threads, also_left_out=trained_on)
        entries.append(comparison.Entry(name, model.record, trial, summarise(trial, model.record, least)))
    if report is not None:
        comparison.write(Path(report), entries, flag_of(max_error, margin, reject), options)
    return [entry.evaluation for entry in entries]


def evaluate(
    model: ModelName,
    data: DataName | None = None,
    *,
    report: str | os.PathLike[str] | None = None,
    max_error: float | None = None,
    margin: float | None = None,
    reject: bool = True,
    grammar: str | None = None,
    pattern: str | None = None,
    ignore_marks: bool = False,
    threads: int | None = None,
) -> Evaluation:
    """Measures a model on `data`, or else on its own test set. `report` is a folder that gets an index.html.

    `grammar`, `pattern` and `ignore_marks` are for a reader, as in `Reader`.
    """
    (evaluation,) = compare(
        [model],
        data,
        report=report,
        max_error=max_error,
        margin=margin,
        reject=reject,
        grammar=grammar,
        pattern=pattern,
        ignore_marks=ignore_marks,
        threads=threads,
    )
    return evaluation
