"""The figures of `lenet eval`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lenet.evaluation.bounds import interval
from lenet.evaluation.lines import ScoredLines
from lenet.evaluation.scoring import Judged
from lenet.evaluation.trials import Trial
from lenet.inference.rejection import ACCEPTED
from lenet.models.record import RUBBISH, ImageRecord

COVERAGES = (1, 0.99, 0.98, 0.95, 0.9, 0.8, 0.7, 0.5)


@dataclass(frozen=True)
class ClassResult:
    label: str
    images: int
    wrong: int  # with no rejection; for rubbish, those that were accepted
    error: float
    accepted: int
    wrong_accepted: int


@dataclass(frozen=True)
class TradeOff:
    margin: float
    accepted: int
    wrong_accepted: int
    coverage: float  # of all images
    error: float  # among the accepted


@dataclass(frozen=True)
class Evaluation:
    """The fields are the keys of `lenet eval --json`."""

    model: str
    data: str
    images: int
    characters: int  # the images that are not labelled rubbish
    wrong: int  # characters whose best label is wrong, with no rejection
    error: float | None
    error_interval: tuple[float, float]  # exact, 95%
    margin: float | None  # of the reject rule that the next three follow
    accepted: int
    wrong_accepted: int
    rejected: dict[str, int]
    per_class: list[ClassResult]
    labels: list[str]
    confusion: list[list[int]]  # [true label][best label]
    trade_off: list[TradeOff]
    left_out: dict[str, int]


def trade_off(scored: Judged, coverages: tuple[float, ...]) -> list[TradeOff]:
    """At the margins that keep these shares of what is neither blank nor rubbish."""
    verdicts = scored.judge()
    answered = verdicts.reject == ACCEPTED
    if not answered.any():
        return []
    margins, wrong = verdicts.margin[answered], (verdicts.best != scored.truth)[answered]
    cuts = np.floor(np.quantile(margins, 1 - np.array(coverages)) * 1000) / 1000 * (np.array(coverages) < 1)
    rows = []
    for margin in dict.fromkeys(round(cut, 3) for cut in cuts.tolist()):
        accepted, errors = int((margins >= margin).sum()), int(wrong[margins >= margin].sum())
        rows.append(TradeOff(margin, accepted, errors, accepted / len(answered), errors / max(accepted, 1)))
    return rows


def _groups(scored: Judged, labels: tuple[str, ...]) -> tuple[NDArray[np.int64], list[str]]:
    """Each image's row in the per-class results, and the rows' names. Strings are grouped by length."""
    if not isinstance(scored, ScoredLines):
        return scored.truth, [*labels, RUBBISH]
    lengths = [len(string) for string in scored.strings]
    names = [f"length {length}" for length in range(max(lengths, default=0) + 1)]
    return np.array([*lengths, len(names)])[scored.truth], [*names, RUBBISH]


def _confusion(scored: Judged, best: NDArray[np.intp], labels: tuple[str, ...]) -> list[list[int]]:
    """Of strings, it counts the characters of those answers that have the right length."""
    pairs = np.column_stack([scored.truth, best])[(scored.truth < scored.labels) & (best >= 0)]
    if isinstance(scored, ScoredLines):
        spelled = [[labels.index(character) for character in string] for string in scored.strings]
        aligned = [(spelled[a], spelled[b]) for a, b in pairs.tolist() if len(spelled[a]) == len(spelled[b])]
        pairs = np.array([pair for both in aligned for pair in zip(*both, strict=True)], int).reshape(-1, 2)
    counts = np.zeros((len(labels), len(labels)), int)
    np.add.at(counts, tuple(pairs.T), 1)
    return list(counts.tolist())


def summarise(trial: Trial, record: ImageRecord, margin: float | None) -> Evaluation:
    scored, truth = trial.scored, trial.scored.truth
    verdicts = scored.judge(record.calibration.temperature, margin)
    accepted, mistaken = verdicts.reject == ACCEPTED, verdicts.best != truth
    wrong = mistaken & ((truth < scored.labels) | accepted)
    groups, names = _groups(scored, record.labels)
    counts = [
        np.bincount(groups[which], minlength=len(names)).tolist()
        for which in (slice(None), wrong, accepted, accepted & mistaken)
    ]
    error = scored.error()
    return Evaluation(
        model=record.name,
        data=scored.data,
        images=len(truth),
        characters=error.total,
        wrong=error.count,
        error=error.fraction if error.total else None,
        error_interval=interval(error.count, error.total),
        margin=margin,
        accepted=int(accepted.sum()),
        wrong_accepted=int((accepted & mistaken).sum()),
        rejected={
            why: int((verdicts.reject == code).sum()) for code, why in enumerate(scored.reasons) if why
        },
        per_class=[
            ClassResult(label, images, errors, errors / images, kept, kept_errors)
            for label, images, errors, kept, kept_errors in zip(names, *counts, strict=True)
            if images
        ],
        labels=list(record.labels),
        confusion=_confusion(scored, verdicts.best, record.labels),
        trade_off=trade_off(scored, COVERAGES),
        left_out=trial.left_out,
    )
