"""Fits the confidence temperature and the error-reject table, on images that the weights never saw."""

import math

import numpy as np

from lenet.evaluation.bounds import upper_bound
from lenet.evaluation.scoring import Scored
from lenet.inference.rejection import ACCEPTED
from lenet.record import Calibration, Threshold

# Chow's rule for the default: answer when the best class is nine times as likely as the next,
# which is right if one wrong answer costs as much as ten rejections.
DEFAULT_ODDS = 9
# The shares of answers that the table's rows keep, from the strictest on.
COVERAGES = (*np.arange(0.75, 0.945, 0.01), *np.linspace(0.95, 1, 21))


def fit_temperature(scored: Scored) -> float:
    """The temperature under which the true labels are likeliest."""
    scores, truth = scored.scores[~scored.blank], scored.truth[~scored.blank]
    behind = scores.astype(np.float64) - scores.max(1, keepdims=True)
    of_truth = behind[np.arange(len(truth)), truth]
    candidates = np.geomspace(0.05, 200, 400)
    losses = [np.mean(np.log(np.exp(behind / each).sum(1)) - of_truth / each) for each in candidates]
    return round(float(candidates[np.argmin(losses)]), 3)


def error_reject_table(scored: Scored) -> tuple[Threshold, ...]:
    verdicts = scored.judge()
    answered = verdicts.reject == ACCEPTED
    margins, wrong = verdicts.margin[answered], (verdicts.best != scored.truth)[answered]
    rows: dict[float, Threshold] = {}
    bound = 0.0
    for coverage in COVERAGES:
        margin = round(float(np.quantile(margins, 1 - coverage)), 3) if coverage < 1 else 0.0
        kept = margins >= margin
        accepted, errors = int(kept.sum()), int(wrong[kept].sum())
        # A row never claims less than a stricter one, so a lucky row among many cannot be picked.
        bound = max(bound, math.ceil(upper_bound(errors, accepted) * 10_000) / 10_000)
        rows[margin] = Threshold(margin, accepted, errors, bound)
    return tuple(rows.values())


def calibrate(scored: Scored) -> Calibration:
    temperature = fit_temperature(scored)
    return Calibration(
        data=scored.data,
        images=len(scored.truth),
        temperature=temperature,
        default_margin=round(temperature * math.log(DEFAULT_ODDS), 3),
        table=error_reject_table(scored),
    )
