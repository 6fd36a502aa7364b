"""Fits the confidence temperature and the error-reject table, on images that the weights never saw."""

import math

import numpy as np

from lenet.errors import DataError
from lenet.evaluation.guarantee import Answers, error_reject_table
from lenet.evaluation.lines import ScoredLines
from lenet.evaluation.scoring import Judged, Scored
from lenet.inference.rejection import ACCEPTED
from lenet.models.record import Calibration

# Chow's rule for the default: answer when the best class is nine times as likely as the next,
# which is right if one wrong answer costs as much as ten rejections.
DEFAULT_ODDS = 9
# A wrong amount costs more, so a reader also answers wrongly for no more of all images than the 1998 system.
READERS_WRONG_SHARE = 0.01


def fit_temperature(scored: Scored) -> float:
    """The temperature under which the true labels are likeliest."""
    usable = (scored.findings == ACCEPTED) & (scored.truth < scored.scores.shape[1])
    if not usable.any():
        raise DataError("cannot calibrate: every image is blank or rubbish")
    scores, truth = scored.scores[usable], scored.truth[usable]
    behind = scores.astype(np.float64) - scores.max(1, keepdims=True)
    # Platt's correction, one imagined error, keeps a small and flawless set from making every answer certain.
    runner_up = np.sort(behind, 1)[:, -2].mean()
    of_truth = (behind[np.arange(len(truth)), truth].sum() + runner_up) / (len(truth) + 1)

    # The loss is least where the score that the softmax expects equals that of the truth.
    low, high = 0.01, 1000.0
    for _ in range(30):
        middle = math.sqrt(low * high)
        odds = np.exp(behind / middle)
        expected = np.mean((odds * behind).sum(1) / odds.sum(1))
        low, high = (middle, high) if expected > of_truth else (low, middle)
    return round(high, 3)


def answers_of(scored: Judged) -> Answers:
    verdicts = scored.judge()
    answered = verdicts.reject == ACCEPTED
    if not answered.any():
        raise DataError("cannot calibrate: the model rejects every image as blank or not a character")
    return Answers(verdicts.margin[answered], (verdicts.best != scored.truth)[answered])


def _right_or_wrong(answers: Answers) -> Scored:
    """A reader's margin is the log-odds of its answer, which makes that a choice between two classes."""
    scores = np.column_stack([answers.margins, np.zeros_like(answers.margins)])
    return Scored("", 2, answers.wrong.astype(np.int64), scores, np.full(len(scores), ACCEPTED))


def _margin_allowing(mistakes: int, answers: Answers) -> float:
    wrong = np.sort(answers.margins[answers.wrong])[::-1]
    return float(wrong[mistakes]) + 0.001 if mistakes < len(wrong) else 0.0


def calibrate(scored: Scored | ScoredLines) -> Calibration:
    answers, images = answers_of(scored), len(scored.truth)
    temperature = fit_temperature(scored if isinstance(scored, Scored) else _right_or_wrong(answers))
    margin = temperature * math.log(DEFAULT_ODDS)
    if isinstance(scored, ScoredLines):
        margin = max(margin, _margin_allowing(int(READERS_WRONG_SHARE * images), answers))
    return Calibration(scored.data, images, temperature, round(margin, 3), error_reject_table(answers))
