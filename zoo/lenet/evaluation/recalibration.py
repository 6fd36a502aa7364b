"""`lenet calibrate`: the same weights, with a confidence and thresholds from the user's images."""

import math
import os
from dataclasses import dataclass, replace
from pathlib import Path

import onnx

from lenet.data.labelled import DataName, open_data
from lenet.evaluation import calibration, guarantee
from lenet.evaluation.reading import Reader, score
from lenet.evaluation.scoring import Scorer
from lenet.export.metadata import stamp
from lenet.folder import model_files, read_binaries, require_replaceable, write_folder
from lenet.inference.runtime import open_sessions
from lenet.model import NETWORK, ModelName, open_model, warn_if_training_files_unknown
from lenet.record import Calibration


@dataclass(frozen=True)
class Calibrated:
    path: Path
    calibration: Calibration
    tightest_limit: float
    next_limit: float | None  # the next round figure below that
    more_images: int | None  # roughly how many more it needs; None if more are unlikely to reach it
    left_out: dict[str, int]


def calibrate(model: ModelName, data: DataName, output: str | os.PathLike[str]) -> Calibrated:
    """Write `model` to the folder `output`, which may be its own, calibrated on `data`."""
    opened, output = open_model(model), Path(output)
    require_replaceable(output)
    warn_if_training_files_unknown(opened)
    record, binaries = opened.record, read_binaries(opened.path)[1]
    scorer = Scorer(*open_sessions(opened), len(record.labels))
    reader = Reader(scorer.frontend, record.training_files, drop_repeats=True)
    labelled = open_data(data, "test", record.labels)
    if labelled.credit:  # A card's figure for a public set leaves the front end out, and must stay.
        labelled = replace(labelled, title=f"{labelled.title}, through the front end")
    scored, _ = score(labelled, reader, scorer, record)
    fitted = calibration.calibrate(scored)

    # What the old threshold accepted says nothing of the new one.
    results = [each for each in record.results if each.metric == "error" and each.data != scored.data]
    record = replace(record, calibration=fitted, results=(*results, scored.error()))
    binaries[NETWORK] = stamp(onnx.load_from_string(opened.network), record).SerializeToString()
    write_folder(output, model_files(record, binaries), replace_model=True)

    answers = calibration.answers_of(scored)
    tighter = next((limit for limit in guarantee.ROUND_LIMITS if limit < fitted.tightest_limit), None)
    needed = guarantee.answers_needed(answers, tighter) if tighter else None
    more = needed and math.ceil(needed * fitted.images / len(answers.margins)) - fitted.images
    return Calibrated(output, fitted, fitted.tightest_limit, tighter, more, dict(reader.left_out))
