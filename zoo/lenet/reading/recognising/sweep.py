"""The space displacement reader: one network over the whole strip, then the character model."""

from collections.abc import Callable
from functools import cache

import numpy as np

from lenet.models.record import GAP
from lenet.reading.decoding.graphs import NULL, Transducer
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.line import Plane

WINDOW, STEP = 32, 4
SURELY = -1e-6  # as a log-probability


@cache
def character_model(classes: tuple[str, ...]) -> Transducer:
    """A run of columns of one class says it once, so a repeated digit needs a gap between.

    The paper also bars different characters from adjacent columns. We do not, as a point fits between no two
    digits otherwise.
    """
    model = Transducer(start=GAP, finals=set(classes))
    for state in classes:
        for name in classes:
            model.add(state, [name], name, NULL if name in (state, GAP) else name)
    return model


def sweep(ink: Plane, network: Callable[[Plane], Plane], classes: tuple[str, ...]) -> Lattice:
    scores = network(ink[None, None])[0].T.astype(np.float64)
    scores -= np.logaddexp.reduce(scores, 1)[:, None]
    is_gap = scores[:, classes.index(GAP)] > SURELY
    columns = np.flatnonzero(~(is_gap & np.concatenate([[False], is_gap[:-1]])))  # One gap does for a run.
    spans = (WINDOW - STEP) // 2 + STEP * (columns[:, None] + (0, 1))
    return Lattice(
        np.arange(len(columns))[:, None] + (0, 1), spans, scores[columns], character_model(classes)
    )
