"""Turns scores into an answer or a reason to give none."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lenet.errors import UsageError
from lenet.models.record import UNMEASURED, Calibration

Reason = Literal["blank", "not-a-character", "ambiguous"]
# In the order of the one-file export's `reject` codes.
REASONS: tuple[Reason | None, ...] = (None, "blank", "not-a-character", "ambiguous")
ACCEPTED, BLANK, NOT_A_CHARACTER, AMBIGUOUS = range(4)


class Verdicts(NamedTuple):
    """Each field has an entry per image."""

    best: NDArray[np.intp]
    confidence: NDArray[np.float32]
    margin: NDArray[np.float32]
    reject: NDArray[np.intp]


def least_margin(
    calibration: Calibration,
    max_error: float | None,
    margin: float | None,
    reject: bool,
    name: str = "this model",
) -> float | None:
    """The margin that an answer needs, or None to reject nothing. `name` is the model's, for messages."""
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
    if calibration.data == UNMEASURED:
        raise UsageError(f"{name}'s error was never measured; run `lenet calibrate` on labelled images first")
    if (threshold := calibration.threshold_for(max_error)) is None:
        raise UsageError(
            f"{name}'s calibration cannot support a maximum error of {max_error * 100:g}%; "
            f"the tightest that it supports is {calibration.tightest_limit:.2%}"
        )
    return threshold.margin
