"""From a character's scores to its verdict."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from lenet.errors import UsageError
from lenet.inference.rejection import ACCEPTED, AMBIGUOUS, NOT_A_CHARACTER, Verdicts
from lenet.models.record import ModelRecord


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
    if len(wanted) + record.rubbish_class <= 1:
        raise UsageError(f"{record.name} needs more labels than that to choose from")
    return np.array([label in wanted for label in labels] + [True] * record.rubbish_class)


def judge(
    scores: NDArray[np.float32],
    findings: NDArray[np.intp],
    labels: int,
    temperature: float,
    least: float | None,
) -> Verdicts:
    """The first `labels` columns are real classes, and `findings` are the front end's `reject` codes.

    `export/one_file.py` builds the same rule as a graph.
    """
    real = scores[:, :labels]
    second, first = np.sort(scores, axis=1)[:, -2:].T
    margin = first - second
    odds = np.exp((scores - first[:, None]) / temperature)
    confidence = odds[:, :labels].max(1) / odds.sum(1)
    if least is None:
        return Verdicts(real.argmax(1), confidence, margin, np.full(len(scores), ACCEPTED))
    is_one = findings == ACCEPTED
    reject = np.select(
        [~is_one, real.max(1) < first, margin < least], [findings, NOT_A_CHARACTER, AMBIGUOUS], ACCEPTED
    )
    return Verdicts(real.argmax(1), confidence * is_one, margin * is_one, reject)
