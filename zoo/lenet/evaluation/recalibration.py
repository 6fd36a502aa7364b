"""`lenet calibrate`: the same weights, with a confidence and thresholds from the user's images."""

import math
import os
from dataclasses import dataclass, replace
from pathlib import Path

import onnx

from lenet.data.labelled import DataName
from lenet.evaluation import calibration, guarantee
from lenet.evaluation.trials import GrammarOptions, run_trial
from lenet.models.folder import NETWORK
from lenet.models.metadata import stamp
from lenet.models.model import ModelName
from lenet.models.opening import open_as, read_binaries
from lenet.models.record import Calibration, ImageRecord
from lenet.models.saving import model_files, require_replaceable, write_folder


@dataclass(frozen=True)
class Calibrated:
    path: Path
    calibration: Calibration
    tightest_limit: float
    next_limit: float | None  # the next round figure below that
    more_images: int | None  # roughly how many more it needs; None if more are unlikely to reach it
    left_out: dict[str, int]


def calibrate(
    model: ModelName,
    data: DataName,
    output: str | os.PathLike[str],
    *,
    grammar: str | None = None,
    pattern: str | None = None,
    ignore_marks: bool = False,
    threads: int | None = None,
) -> Calibrated:
    """Write `model` to the folder `output`, which may be its own, calibrated on `data`.

    `grammar`, `pattern` and `ignore_marks` are for a reader, as in `Reader`.
    """
    opened, output = open_as(model, ImageRecord), Path(output)
    require_replaceable(output)
    record, binaries = opened.record, read_binaries(opened.path)[1]
    trial = run_trial(
        opened, data, GrammarOptions(grammar, pattern, ignore_marks), to_calibrate=True, threads=threads
    )
    scored = trial.scored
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
    return Calibrated(output, fitted, fitted.tightest_limit, tighter, more, trial.left_out)
