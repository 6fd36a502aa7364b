"""Tests `--max-error`: draws 1,000 calibration sets, and scores each threshold on the whole pool.

python -m benchmarks guarantee
"""

from typing import Any

import numpy as np

from benchmarks.common import save
from lenet.classifying.sessions import open_sessions
from lenet.evaluation.calibration import answers_of
from lenet.evaluation.guarantee import Answers, error_reject_table
from lenet.evaluation.scoring import Scorer
from lenet.models.opening import open_model
from lenet.models.record import Calibration
from lenet.recipes.assessment import MNIST, USPS, DigitSet

DRAWS = 1000
# The model, its pool, the images in a calibration set, and the limit.
CASES = (("net5.usps320", USPS, 500, 0.05), ("lenet1.mnist", MNIST, 2000, 0.005))


def naive_margin(answers: Answers, limit: float) -> float | None:
    """The lowest margin at which these very answers keep the limit."""
    order = np.argsort(-answers.margins)
    keeps = answers.wrong[order].cumsum() <= limit * np.arange(1, len(order) + 1)
    return float(answers.margins[order][keeps].min()) if keeps.any() else None


def our_margin(answers: Answers, limit: float) -> float | None:
    row = Calibration("", len(answers.margins), 1, None, error_reject_table(answers)).threshold_for(limit)
    return None if row is None else row.margin


def _on_pool(pool: Answers, margins: list[float | None], limit: float) -> dict[str, float]:
    """A refusal to name a threshold breaks no limit, and counts as no coverage."""
    accepted, wrong = np.array([(0, 0) if margin is None else pool.kept_by(margin) for margin in margins]).T
    return {
        "broken": int((wrong > limit * accepted).sum()),
        "refused": margins.count(None),
        "coverage": round(float(accepted.mean()) / len(pool.margins), 4),
    }


def trial(name: str, data: DigitSet, images: int, limit: float) -> dict[str, Any]:
    pool = answers_of(Scorer(*open_sessions(open_model(name)), labels=10).score_ink("", *data.load("test")))
    # With replacement, so that the pool is exactly the population that the promise speaks of.
    draws = np.random.default_rng(0).integers(len(pool.margins), size=(DRAWS, images))
    samples = [Answers(pool.margins[draw], pool.wrong[draw]) for draw in draws]
    return {
        "model": name,
        "raw_error": round(float(pool.wrong.mean()), 4),
        "images": images,
        "limit": limit,
        "ours": _on_pool(pool, [our_margin(sample, limit) for sample in samples], limit),
        "naive": _on_pool(pool, [naive_margin(sample, limit) for sample in samples], limit),
        "best_coverage": _on_pool(pool, [naive_margin(pool, limit)], limit)["coverage"],
    }


if __name__ == "__main__":
    save("guarantee", {"draws": DRAWS, "cases": [trial(*case) for case in CASES]})
