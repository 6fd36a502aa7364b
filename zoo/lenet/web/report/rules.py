"""The reject rules that the report compares, each under the flag that gives it."""

import shlex
from typing import NamedTuple

from lenet.evaluation.metrics import Evaluation
from lenet.evaluation.scoring import Judged
from lenet.evaluation.trials import GrammarOptions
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
    if margin is not None:
        return f"--margin {margin:g}"
    return "" if reject else "--no-reject"


def grammar_flags_of(grammar: GrammarOptions) -> list[str]:
    """The flags that give this grammar, each with its value, ready to paste into a shell."""
    flags = []
    if grammar.name is not None:
        flags.append(f"--grammar {grammar.name}")
    if grammar.pattern is not None:
        flags.append(f"--pattern {shlex.quote(grammar.pattern)}")
    if grammar.ignore_marks:
        flags.append("--ignore-marks")
    return flags


def rules_for(
    scored: Judged, evaluation: Evaluation, calibration: Calibration, flag_in_use: str
) -> list[Rule]:
    """Each rule that a flag can give, with what it accepts of these images. The most lenient comes first."""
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
