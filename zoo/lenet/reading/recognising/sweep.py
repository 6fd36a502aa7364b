"""The space displacement reader: one network over the whole strip."""

from collections.abc import Callable

import numpy as np

from lenet.models.record import GAP
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.line import Plane

WINDOW, STEP = 32, 4  # in the strip's columns: what one output sees of them at first, and the stride
SURE_GAP = -1e-5  # as a log-probability; the search would drop any rival there


def sweep(ink: Plane, network: Callable[[Plane], Plane], classes: tuple[str, ...]) -> Lattice:
    """A chain with a stretch for each output of the network. A run of sure gaps keeps only its first."""
    scores = network(ink[None, None])[0].T.astype(np.float64)  # [outputs, classes]
    # A log-softmax over the classes.
    scores -= scores.max(1, keepdims=True)
    scores -= np.log(np.exp(scores).sum(1, keepdims=True))
    is_sure_gap = scores[:, classes.index(GAP)] > SURE_GAP
    follows_sure_gap = np.concatenate([[False], is_sure_gap[:-1]])
    kept = np.flatnonzero(~(is_sure_gap & follows_sure_gap))
    nodes = np.arange(len(kept))[:, None] + (0, 1)
    spans = (WINDOW - STEP) // 2 + STEP * (kept[:, None] + (0, 1))
    return Lattice(nodes, spans, scores[kept], is_swept=True)
