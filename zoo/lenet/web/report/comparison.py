"""The report on several models: one page that compares them, and that links to each one's own page."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lenet.data.labelled import Example
from lenet.errors import ImageError
from lenet.evaluation import wording
from lenet.evaluation.loading import image_of
from lenet.evaluation.metrics import Evaluation, trade_off
from lenet.evaluation.trials import GrammarOptions, Trial
from lenet.files import write_atomically
from lenet.images.decoding import decode
from lenet.inference.rejection import ACCEPTED
from lenet.models.record import ImageRecord
from lenet.web.report import charts, page

# Okabe and Ito's, which colour-blind readers can tell apart. Further models repeat them.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#818b98")


class Entry(NamedTuple):
    """One model in the comparison."""

    name: str
    record: ImageRecord
    trial: Trial
    evaluation: Evaluation


class Answer(NamedTuple):
    """What one model said of one image."""

    best: str
    reject: str | None
    is_wrong: bool  # Rubbish that was rejected is not.


class Disagreement(NamedTuple):
    """An image that some models get right and others wrong."""

    example: Example
    answers: list[Answer]  # one for each model

    @property
    def accepted_mistakes(self) -> int:
        return sum(answer.is_wrong and not answer.reject for answer in self.answers)


def _folder_of(number: int) -> str:
    """The folder of a model's own page. Its name is a stranger's text, and so is no part of the path."""
    return f"model-{number}"


def require_free(folder: Path, models: int) -> None:
    """Refuses a folder in which the report would overwrite anything but an earlier report."""
    page.require_free(folder)
    if models > 1:
        for number in range(1, models + 1):
            page.require_free(folder / _folder_of(number))


def _answers_of(entry: Entry) -> dict[str, Answer]:
    """What a model said of each image, by the image's place in the data."""
    scored = entry.trial.scored
    verdicts = scored.judge(entry.record.calibration.temperature, entry.evaluation.margin)
    is_rejected_rubbish = (scored.truth >= scored.labels) & (verdicts.reject != ACCEPTED)
    is_wrong = (verdicts.best != scored.truth) & ~is_rejected_rubbish
    return {
        example.place: Answer(entry.trial.answers[best], scored.reasons[reject], bool(wrong))
        for example, best, reject, wrong in zip(
            entry.trial.examples, verdicts.best, verdicts.reject, is_wrong, strict=True
        )
    }


def _disagreements(entries: Sequence[Entry]) -> list[Disagreement]:
    """The images that some models get right and others wrong, first those with most accepted mistakes."""
    by_model = [_answers_of(entry) for entry in entries]
    found = []
    for example in entries[0].trial.examples:
        answers = [of_model[example.place] for of_model in by_model if example.place in of_model]
        if len(answers) == len(entries) and len({answer.is_wrong for answer in answers}) > 1:
            found.append(Disagreement(example, answers))
    return sorted(found, key=lambda disagreement: -disagreement.accepted_mistakes)


def _thumbnail(example: Example) -> str | None:
    try:
        return page.png_of(decode(image_of(example)))
    except ImageError:  # It has changed since it was scored.
        return None


def _curves(entries: Sequence[Entry]) -> str:
    """Each model's error against rejection, with a dot for its rule in use."""
    curves, dots = [], []  # Each point is a rejected share and an error.
    for entry in entries:
        result = entry.evaluation
        coverage = result.accepted / result.images
        coverages = np.linspace(1, min(coverage, page.CURVE_DOWN_TO_COVERAGE), page.CURVE_POINTS)
        curves.append(
            [(1 - row.coverage, row.error) for row in trade_off(entry.trial.scored, tuple(coverages))]
        )
        dots.append((1 - coverage, result.wrong_accepted / max(result.accepted, 1)))
    all_points = dots + [point for curve in curves for point in curve]
    x_top, y_top = np.max(all_points, axis=0)
    axes = charts.Axes("images rejected", x_top, "error among the accepted", y_top)
    for number, (curve, (rejected, error)) in enumerate(zip(curves, dots, strict=True), 1):
        axes.line(curve, f"curve model-{number}")
        axes.dot(rejected, error, f"{rejected:.1%} rejected, {error:.2%} wrong", f"dot model-{number}")
    return axes.svg("Error-reject curves")


def write(folder: Path, entries: Sequence[Entry], flag_in_use: str, grammar: GrammarOptions) -> None:
    """Writes the report. A single model's own page is the whole of it."""
    for number, entry in enumerate(entries, 1):
        own_folder = folder / _folder_of(number) if len(entries) > 1 else folder
        page.write(own_folder, entry.evaluation, entry.trial, entry.record, flag_in_use, grammar)
    if len(entries) == 1:
        return
    results, names = [entry.evaluation for entry in entries], [entry.name for entry in entries]
    disagreements = _disagreements(entries)
    content = page.template("comparison.html").render(
        first=results[0],
        left_out=wording.left_out(results[0]),
        names=names,
        links=[f"{_folder_of(number)}/{page.PAGE}" for number in range(1, len(entries) + 1)],
        colours=COLOURS,
        summary=wording.comparison_table(results, names),
        by_label=wording.class_comparison_table(results, names),
        curves=_curves(entries),
        disagreements=len(disagreements),
        shown=[
            (example, _thumbnail(example), answers)
            for example, answers in disagreements[: page.MOST_ERRORS_SHOWN]
        ],
    )
    write_atomically(folder / page.PAGE, content.encode())
