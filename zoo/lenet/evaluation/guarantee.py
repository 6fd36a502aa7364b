"""The table behind `--max-error`, by fixed-sequence testing. See docs/explanation/rejection.md."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lenet.evaluation.bounds import CONFIDENCE, upper_bound
from lenet.models.record import Threshold

# The shares of the answers that the candidate margins keep, from the strictest on.
COVERAGES = (*np.arange(1, 95) / 100, *np.linspace(0.95, 1, 21))
LIMITS = np.arange(1, 10_001) / 10_000
ROUND_LIMITS = (0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0001)
# With this many answers, divided by the limit, the first test survives five errors.
ROOM_FOR_FIVE_ERRORS = 10.6
LATEST_START = 0.75


@dataclass(frozen=True)
class Answers:
    """Those that neither the blank rule nor the rubbish class rejects."""

    margins: NDArray[np.float32]
    wrong: NDArray[np.bool_]

    def kept_by(self, margin: float) -> tuple[int, int]:
        """How many are accepted, and how many of those are wrong."""
        kept = self.margins >= margin
        return int(kept.sum()), int(self.wrong[kept].sum())


def flawless_needed(limit: float) -> int:
    """The fewest answers, all right, that support a limit."""
    return 1 if limit >= 1 else math.ceil(math.log(1 - CONFIDENCE) / math.log1p(-limit))


def first_tested(limit: float, answers: int) -> int:
    """How many answers the first test keeps. No label has a say in it, which the guarantee rests on."""
    return max(flawless_needed(limit), int(min(ROOM_FOR_FIVE_ERRORS / limit, LATEST_START * answers)))


def error_reject_table(answers: Answers) -> tuple[Threshold, ...]:
    margins = [
        round(float(margin), 3) for margin in np.quantile(answers.margins, 1 - np.array(COVERAGES[:-1]))
    ]
    candidates = [(margin, *answers.kept_by(margin)) for margin in dict.fromkeys([*margins, 0.0])]
    accepted = np.array([kept for _, kept, _ in candidates])
    bounds = np.array([upper_bound(wrong, kept) for _, kept, wrong in candidates])

    starts = accepted.searchsorted([first_tested(limit, len(answers.margins)) for limit in LIMITS.tolist()])
    fails = (bounds > LIMITS[:, None]) & (np.arange(len(bounds)) >= starts[:, None])
    last_passed = np.where(fails.any(1), fails.argmax(1), len(bounds)) - 1

    rows: dict[int, float] = {}
    chosen = len(candidates) - 1
    for limit, start, last in zip(LIMITS[::-1].tolist(), starts[::-1], last_passed[::-1], strict=True):
        # A tighter limit never accepts more than a looser one, and takes only a margin that passed its test.
        if (chosen := min(chosen, last)) < start:
            break
        rows[chosen] = limit
    return tuple(Threshold(*candidates[index], limit) for index, limit in sorted(rows.items()))


def answers_needed(answers: Answers, limit: float) -> int | None:
    """An estimate of how many would support `limit`, if errors keep their rates. None if no number would."""
    have = len(answers.margins)
    errors = answers.wrong[np.argsort(-answers.margins)].cumsum()
    least = max(have + 1, flawless_needed(limit))
    for total in np.geomspace(least, 100 * least, 200).round().astype(int).tolist():
        tested = first_tested(limit, total)
        rank = min(math.ceil(tested * have / total), have)
        if upper_bound(math.ceil(errors[rank - 1] * tested / rank), tested) <= limit:
            return int(total)
    return None
