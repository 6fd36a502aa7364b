"""The space displacement reader: one network over the whole strip."""

from collections.abc import Callable

import numpy as np

from lenet.models.record import GAP
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.line import Plane

WINDOW, STEP = 32, 4
SURELY = -1e-5  # as a log-probability; the search would drop any rival there


def sweep(ink: Plane, network: Callable[[Plane], Plane], classes: tuple[str, ...]) -> Lattice:
    scores = network(ink[None, None])[0].T.astype(np.float64)
    scores -= np.logaddexp.reduce(scores, 1)[:, None]
    is_gap = scores[:, classes.index(GAP)] > SURELY
    columns = np.flatnonzero(~(is_gap & np.concatenate([[False], is_gap[:-1]])))  # One gap does for a run.
    spans = (WINDOW - STEP) // 2 + STEP * (columns[:, None] + (0, 1))
    return Lattice(np.arange(len(columns))[:, None] + (0, 1), spans, scores[columns], is_swept=True)
