"""`lenet eval`: a model on labelled images."""

import os
from pathlib import Path

from lenet.data.labelled import PUBLIC_SETS, DataName, open_data
from lenet.errors import UsageError
from lenet.evaluation import report as page
from lenet.evaluation.metrics import Evaluation, summarise
from lenet.evaluation.reading import Reader, score, truth_of
from lenet.evaluation.scoring import Scorer
from lenet.inference.rejection import least_margin
from lenet.inference.runtime import open_sessions
from lenet.model import ModelName, open_model, warn_if_training_files_unknown


def evaluate(
    model: ModelName,
    data: DataName | None = None,
    *,
    report: str | os.PathLike[str] | None = None,
    max_error: float | None = None,
    margin: float | None = None,
    reject: bool = True,
) -> Evaluation:
    """Without `data`, on the model's own test set. `report` is a folder that gets an index.html."""
    opened = open_model(model)
    record = opened.record
    chosen = least_margin(record.calibration, max_error, margin, reject)
    if data is None and record.dataset not in PUBLIC_SETS:
        raise UsageError(f"{record.name} has no public test set; give it data, as with --data FOLDER")
    if report is not None:
        page.require_free(Path(report))
    warn_if_training_files_unknown(opened)
    labelled = open_data(record.dataset if data is None else data, "test", record.labels)
    scorer = Scorer(*open_sessions(opened), len(record.labels))
    reader = Reader(scorer.frontend, record.training_files)

    # A model's own test set is framed already, and goes straight in, as for its card and in the papers.
    as_framed = labelled.ink is not None and data in (None, record.dataset)
    if as_framed and labelled.ink is not None:
        examples = labelled.examples
        scored = scorer.score_ink(labelled.title, labelled.ink, truth_of(examples, record.labels))
    else:
        scored, examples = score(labelled, reader, scorer, record)
    evaluation = summarise(scored, record, chosen, dict(reader.left_out))
    if report is not None:
        page.write(Path(report), evaluation, scored, examples, record, None if as_framed else scorer.frontend)
    return evaluation
