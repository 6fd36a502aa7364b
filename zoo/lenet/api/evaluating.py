"""`lenet eval`: a model on labelled images."""

import os
from pathlib import Path

from lenet.data.labelled import SET_NAMES, DataName
from lenet.errors import UsageError
from lenet.evaluation.metrics import Evaluation, summarise
from lenet.evaluation.trials import GrammarOptions, run_trial
from lenet.inference.rejection import least_margin
from lenet.models.model import ModelName
from lenet.models.opening import open_as
from lenet.models.record import ImageRecord
from lenet.web.report import page
from lenet.web.report.rules import flag_of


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
    """Without `data`, on the model's own test set. `report` is a folder that gets an index.html.

    `grammar`, `pattern` and `ignore_marks` are for a reader, as in `Reader`.
    """
    opened = open_as(model, ImageRecord)
    record = opened.record
    chosen = least_margin(record.calibration, max_error, margin, reject)
    if data is None and record.dataset not in SET_NAMES:
        raise UsageError(f"{record.name} has no public test set; give it data, as with --data FOLDER")
    if report is not None:
        page.require_free(Path(report))
    options = GrammarOptions(grammar, pattern, ignore_marks)
    trial = run_trial(
        opened, record.dataset if data is None else data, options, to_calibrate=False, threads=threads
    )
    evaluation = summarise(trial, record, chosen)
    if report is not None:
        page.write(Path(report), evaluation, trial, record, flag_of(max_error, margin, reject))
    return evaluation
