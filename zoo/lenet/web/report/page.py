"""The page of `lenet eval --report`: one HTML file that loads nothing and runs no script."""

import base64
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lenet.data.labelled import Example
from lenet.errors import ImageError, UsageError
from lenet.evaluation import wording
from lenet.evaluation.lines import ScoredLines
from lenet.evaluation.loading import image_of
from lenet.evaluation.metrics import Evaluation, trade_off
from lenet.evaluation.trials import Trial
from lenet.files import write_atomically
from lenet.images.decoding import decode
from lenet.inference.rejection import ACCEPTED, BLANK, Verdicts
from lenet.text import for_html
from lenet.web.report import charts

PAGE = "index.html"
OPENING = (
    '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="generator" content="lenet eval">'
)
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
WORST = 60


def require_free(folder: Path) -> None:
    if os.path.exists(folder) and not folder.is_dir():
        raise UsageError(f"{folder} is a file; the report needs a folder")
    with suppress(FileNotFoundError), (folder / PAGE).open("rb") as page:
        if page.read(len(OPENING)) != OPENING.encode():
            raise UsageError(f"the report would overwrite {folder / PAGE}; choose another folder")


def _table(rows: Iterable[Sequence[str]]) -> str:
    lines = (
        "".join(f"<{tag}>{for_html(cell)}</{tag}>" for cell in row for tag in ["td" if number else "th"])
        for number, row in enumerate(rows)
    )
    return f'<div class="scroll"><table>{"".join(f"<tr>{line}</tr>" for line in lines)}</table></div>'


def _confusion(evaluation: Evaluation) -> str:
    counts, labels = np.array(evaluation.confusion), list(map(for_html, evaluation.labels))
    most = max((counts - np.diag(counts.diagonal())).max(), 1)

    def cell(row: int, column: int) -> str:
        if row == column:
            return f'<td class="right">{counts[row, column]}</td>'
        shade = 0.12 + 0.5 * counts[row, column] / most
        filled = f'<td style="background: rgb(207 34 46 / {shade:.2f})">{counts[row, column]}</td>'
        return filled if counts[row, column] else "<td></td>"

    rows = [
        f"<tr><th>{labels[row]}</th>{''.join(cell(row, column) for column in range(len(labels)))}</tr>"
        for row in counts.sum(1).nonzero()[0]
    ]
    header = "".join(f"<th>{label}</th>" for label in ["", *labels])
    return f'<div class="scroll"><table id="confusion"><tr>{header}</tr>{"".join(rows)}</table></div>'


def _picture(pixels: NDArray[np.uint8], name: str) -> str:
    image, content = Image.fromarray(pixels), BytesIO()
    image.thumbnail((256, 128))
    image.save(content, "PNG")
    return f'<img alt="{name}" src="data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}">'


def _pictures(example: Example, trial: Trial) -> str:
    try:
        pixels, ink = decode(image_of(example)), trial.seen_in(image_of(example))
    except ImageError:  # It has changed since it was scored.
        return ""
    seen = "" if ink is None else _picture((ink * 255).round().astype(np.uint8), "what the network saw")
    return _picture(pixels, "the input") + seen


def _worst_errors(verdicts: Verdicts, trial: Trial) -> str:
    scored, examples = trial.scored, trial.examples
    accepted = verdicts.reject == ACCEPTED
    errors = ((verdicts.best != scored.truth) & ((scored.truth < scored.labels) | accepted)).nonzero()[0]
    figures = [
        f"<figure>{_pictures(examples[at], trial)}<figcaption>"
        f"<b>{for_html(examples[at].label)}</b> read as <b>{for_html(trial.answers[verdicts.best[at]])}</b>, "
        f"{verdicts.confidence[at]:.1%}, {scored.reasons[verdicts.reject[at]] or 'accepted'}"
        f"<br><small>{for_html(examples[at].source)}</small></figcaption></figure>"
        for at in errors[np.lexsort((-verdicts.confidence[errors], ~accepted[errors]))][:WORST]
    ]
    note = (
        f"{len(figures)} of {len(errors):,}, the most confident first. Each input stands beside what the "
        "network saw. A confident error is often a wrong label."
    )
    note = note if figures else "There are none."
    kind = "errors lines" if isinstance(scored, ScoredLines) else "errors"
    return f'<p class="note">{note}</p><div class="{kind}">{"".join(figures)}</div>'


def write(folder: Path, evaluation: Evaluation, trial: Trial, temperature: float) -> None:
    scored = trial.scored
    verdicts = scored.judge(temperature, evaluation.margin)
    written = scored.judge().reject != BLANK
    counted = " It counts the characters of answers of the right length." * isinstance(scored, ScoredLines)
    curve = charts.error_reject_curve(
        trade_off(scored, tuple(np.linspace(1, 0.6, 161))),
        (
            1 - evaluation.accepted / evaluation.images,
            evaluation.wrong_accepted / max(evaluation.accepted, 1),
        ),
    )
    reliability = charts.reliability_plot(
        verdicts.confidence[written], (verdicts.best == scored.truth)[written]
    )
    title = for_html(f"{evaluation.model} on {evaluation.data}")
    page = f"""{OPENING}
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{Path(__file__).with_suffix(".css").read_text()}</style>
<h1>{title}</h1>
<p>{"<br>".join(map(for_html, wording.headlines(evaluation) + wording.left_out(evaluation)))}</p>
<div class="columns">
<section><h2>Error against rejection</h2>
<p class="note">A higher margin rejects more. The red dot is the rule in use.</p>
{curve}{_table(wording.trade_off_table(evaluation))}</section>
<section><h2>Reliability</h2>
<p class="note">True confidences lie on the diagonal. Bars are 95% intervals.</p>
{reliability}{_table(wording.class_table(evaluation))}</section>
</div>
<h2>Confusion matrix</h2>
<p class="note">A row is the true label, and a column the best guess, with no rejection.{counted}</p>
{_confusion(evaluation)}
<h2>Worst errors</h2>
{_worst_errors(verdicts, trial)}
</html>
"""
    write_atomically(folder / PAGE, page.encode())
