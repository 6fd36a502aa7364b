"""Turns scores into an answer or a reason to give none."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lenet.errors import UsageError
from lenet.record import Calibration, ModelRecord

Reason = Literal["blank", "not-a-character", "ambiguous"]
# In the order of the one-file export's `reject` codes.
REASONS: tuple[Reason | None, ...] = (None, "blank", "not-a-character", "ambiguous")
ACCEPTED, BLANK, NOT_A_CHARACTER, AMBIGUOUS = range(4)


@dataclass(frozen=True)
class Verdicts:
    """Each field has an entry per image."""

    best: NDArray[np.intp]
    confidence: NDArray[np.float32]
    margin: NDArray[np.float32]
    reject: NDArray[np.intp]


def least_margin(
    calibration: Calibration, max_error: float | None, margin: float | None, reject: bool
) -> float | None:
    """The margin that an answer needs, or None to reject nothing."""
    if (max_error is not None) + (margin is not None) + (not reject) > 1:
        raise UsageError("give only one of a maximum error, a margin and no rejection")
    if not reject:
        return None
    if margin is not None:
        if not 0 <= margin <= float(np.finfo(np.float32).max):
            raise UsageError(f"the margin must be a number from 0 up, not {margin}")
        return float(margin)
    if max_error is None:
        return calibration.default_margin
    if not 0 <= max_error < 1:
        raise UsageError(
            f"the maximum error must be a fraction below 1, such as 0.005 for 0.5%, not {max_error}"
        )
    if (threshold := calibration.threshold_for(max_error)) is None:
        raise UsageError(
            f"this model's calibration cannot support a maximum error of {max_error * 100:g}%; "
            f"the tightest that it supports is {calibration.tightest_limit:.2%}"
        )
    return threshold.margin


def allowed_classes(record: ModelRecord, only: Iterable[str | int] | None) -> NDArray[np.bool_]:
    """`only` is some labels, or one string such as "1-9" or "0,2,4-6". The rubbish class always competes."""
    labels = record.labels
    if only is None:
        return np.ones(len(record.classes), bool)
    wanted: set[str] = set()
    for part in only.split(",") if isinstance(only, str) else map(str, only):
        first, _, last = (end.strip() for end in part.partition("-"))
        if part.strip() in labels:
            wanted.add(part.strip())
        elif first in labels and last in labels and labels.index(first) <= labels.index(last):
            wanted.update(labels[labels.index(first) : labels.index(last) + 1])
        else:
            raise UsageError(
                f"'{part}' is no label or range of {record.name}, whose labels are {', '.join(labels)}"
            )
    if len(wanted) + record.rubbish_class < 2:
        raise UsageError(f"{record.name} needs more labels than that to choose from")
    return np.array([label in wanted for label in labels] + [True] * record.rubbish_class)


def judge(
    scores: NDArray[np.float32],
    blank: NDArray[np.bool_],
    labels: int,
    temperature: float,
    least: float | None,
) -> Verdicts:
    """The first `labels` columns are real classes. `export/one_file.py` builds the same rule as a graph."""
    real = scores[:, :labels]
    second, first = np.sort(scores, axis=1)[:, -2:].T
    margin = first - second
    odds = np.exp((scores - first[:, None]) / temperature)
    confidence = odds[:, :labels].max(1) / odds.sum(1)
    if least is None:
        return Verdicts(real.argmax(1), confidence, margin, np.full(len(scores), ACCEPTED))
    reject = np.select(
        [blank, real.max(1) < first, margin < least], [BLANK, NOT_A_CHARACTER, AMBIGUOUS], ACCEPTED
    )
    return Verdicts(real.argmax(1), confidence * ~blank, margin * ~blank, reject)
