"""The reject rules that the report compares, each under the flag that gives it."""

from typing import NamedTuple

from lenet.evaluation.metrics import Evaluation
from lenet.evaluation.scoring import Judged
from lenet.inference.rejection import ACCEPTED
from lenet.models.record import Calibration

MAX_ERRORS = (0.05, 0.02, 0.01, 0.005, 0.001)


class Rule(NamedTuple):
    flag: str  # empty for the default
    accepted: int
    wrong: int


def flag_of(max_error: float | None = None, margin: float | None = None, reject: bool = True) -> str:
    if max_error is not None:
        return f"--max-error {max_error * 100:g}%"
    return f"--margin {margin:g}" if margin is not None else "" if reject else "--no-reject"


def rules_for(
    scored: Judged, evaluation: Evaluation, calibration: Calibration, flag_in_use: str
) -> list[Rule]:
    """From the one that accepts most."""
    margins = {flag_of(reject=False): None, flag_of(): calibration.default_margin}
    margins |= {flag_of(margin=row.margin): row.margin for row in evaluation.trade_off}
    for limit in MAX_ERRORS:
        if threshold := calibration.threshold_for(limit):
            margins[flag_of(max_error=limit)] = threshold.margin
    rules = []
    for flag, margin in (margins | {flag_in_use: evaluation.margin}).items():
        verdicts = scored.judge(calibration.temperature, margin)
        accepted = verdicts.reject == ACCEPTED
        rules.append(Rule(flag, int(accepted.sum()), int((accepted & (verdicts.best != scored.truth)).sum())))
    return sorted(rules, key=lambda rule: -rule.accepted)
