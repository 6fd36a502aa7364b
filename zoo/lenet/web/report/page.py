"""The page of `lenet eval --report`: one HTML file that loads nothing and runs no script."""

import base64
import os
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import jinja2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lenet.classifying.picture import as_pixels
from lenet.data.labelled import Example
from lenet.errors import ImageError, UsageError
from lenet.evaluation import wording
from lenet.evaluation.lines import ScoredLines
from lenet.evaluation.loading import image_of
from lenet.evaluation.metrics import Evaluation, trade_off
from lenet.evaluation.trials import GrammarOptions, Trial
from lenet.files import require_writable, write_atomically
from lenet.images.decoding import decode
from lenet.inference.rejection import ACCEPTED, BLANK, Verdicts
from lenet.models.record import ImageRecord
from lenet.text import for_terminal, percent
from lenet.web.report import charts
from lenet.web.report.rules import grammar_flags_of, rules_for

PAGE = "index.html"
CURVE_DOWN_TO_COVERAGE = 0.6  # or further, to reach the rule in use
OPENING = (
    '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="generator" content="lenet eval">'
)
CURVE_POINTS = 161
MOST_ERRORS_SHOWN = 60


def require_free(folder: Path) -> None:
    """Refuses a folder whose index.html is not an earlier report."""
    if os.path.exists(folder) and not folder.is_dir():
        raise UsageError(f"{folder} is a file; the report needs a folder")
    require_writable(folder / PAGE)
    with suppress(FileNotFoundError), (folder / PAGE).open("rb") as page:
        if page.read(len(OPENING)) != OPENING.encode():
            raise UsageError(f"the report would overwrite {folder / PAGE}; choose another folder")


def png_of(pixels: NDArray[np.uint8]) -> str:
    """A thumbnail, in base 64."""
    image, content = Image.fromarray(pixels), BytesIO()
    image.thumbnail((256, 128))
    image.save(content, "PNG")
    return base64.b64encode(content.getvalue()).decode()


def _pictures(example: Example, trial: Trial) -> dict[str, str]:
    """An example's thumbnails, by their captions."""
    try:
        pixels, ink = decode(image_of(example)), trial.seen_in(image_of(example))
    except ImageError:  # It has changed since it was scored.
        return {}
    seen = {} if ink is None else {"what the network saw": png_of(as_pixels(ink))}
    return {"the input": png_of(pixels)} | seen


def _errors(verdicts: Verdicts, trial: Trial) -> dict[str, object]:
    """How many answers are wrong, and the worst: accepted ones first, and then the most confident."""
    scored, accepted = trial.scored, verdicts.reject == ACCEPTED
    is_rejected_rubbish = (scored.truth >= scored.labels) & ~accepted
    errors = np.flatnonzero((verdicts.best != scored.truth) & ~is_rejected_rubbish)
    worst_first = errors[np.lexsort((-verdicts.confidence[errors], ~accepted[errors]))]
    worst = [
        {
            "example": trial.examples[at],
            "pictures": _pictures(trial.examples[at], trial),
            "answer": trial.answers[verdicts.best[at]],
            "confidence": verdicts.confidence[at],
            "reject": scored.reasons[verdicts.reject[at]],
        }
        for at in worst_first[:MOST_ERRORS_SHOWN]
    ]
    return {"errors": len(errors), "worst": worst}


def template(name: str) -> jinja2.Template:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parents[:2]),
        autoescape=True,
        finalize=lambda value: for_terminal(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    ).get_template(name)


def write(
    folder: Path,
    evaluation: Evaluation,
    trial: Trial,
    record: ImageRecord,
    flag_in_use: str,
    grammar: GrammarOptions,
) -> None:
    """Writes the report. The commands that it suggests repeat the `grammar` that gave its figures."""
    scored, counts, calibration = trial.scored, np.array(evaluation.confusion), record.calibration
    verdicts = scored.judge(calibration.temperature, evaluation.margin)
    written = scored.judge().reject != BLANK
    coverage = evaluation.accepted / evaluation.images
    curve = charts.error_reject_curve(
        trade_off(scored, tuple(np.linspace(1, min(coverage, CURVE_DOWN_TO_COVERAGE), CURVE_POINTS))),
        (1 - coverage, evaluation.wrong_accepted / max(evaluation.accepted, 1)),
    )
    reliability = charts.reliability_plot(
        verdicts.confidence[written], (verdicts.best == scored.truth)[written]
    )
    page = template("page.html").render(
        evaluation=evaluation,
        wording=wording,
        percent=percent,
        rules=rules_for(scored, evaluation, calibration, flag_in_use),
        flag_in_use=flag_in_use,
        grammar_flags=grammar_flags_of(grammar),
        curve=curve,
        reliability=reliability,
        has_one_file=getattr(record, "method", "sweep") == "sweep",
        of_lines=isinstance(scored, ScoredLines),
        commonest_error=(counts - np.diag(counts.diagonal())).max(),
        **_errors(verdicts, trial),
    )
    write_atomically(folder / PAGE, page.encode())
