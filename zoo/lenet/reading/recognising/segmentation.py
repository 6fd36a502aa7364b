"""The over-segmentation reader: it cuts too often on purpose, and recognises each run of pieces."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lenet.reading.decoding.lattice import Lattice
from lenet.reading.line import Plane
from lenet.reading.recognising.strips import HEIGHT

SIDE = 28  # of the recogniser's input
NARROWEST_PIECE, WIDEST_PIECE, WIDEST_SEGMENT, MOST_PIECES = 3, 12, 26, 5  # from a thin 1 to a wide 0
FAINT = 0.3  # A column with less ink than this is empty.
SURROUNDINGS = 0.3  # how much shows of the ink beyond a segment's cuts
BATCH = 256

Indices = NDArray[np.intp]


def _profile(ink: Plane) -> Plane:
    profile = np.convolve((ink * ink).sum(0), (0.25, 0.5, 0.25), "same")
    return np.asarray(profile * (profile > FAINT), np.float32)


def cuts_of(ink: Plane) -> Indices:
    """At the minima of the ink's profile, the deepest first, and across any piece that stays too wide."""
    profile = _profile(ink)
    before, here, after = profile[:-2], profile[1:-1], profile[2:]
    minima = 1 + np.flatnonzero((here <= before) & (here <= after) & (here < np.maximum(before, after)))
    is_cut = np.zeros(len(profile) + 1, bool)
    is_cut[[0, -1]] = True
    for column in minima[profile[minima].argsort(kind="stable")].tolist():
        is_cut[column] = not is_cut[max(column - NARROWEST_PIECE + 1, 0) : column + NARROWEST_PIECE].any()
    cuts = np.flatnonzero(is_cut).tolist()
    for left, right in pairwise(cuts):
        parts = -((left - right) // WIDEST_PIECE)
        is_cut[[left + (right - left) * part // parts for part in range(1, parts)]] = True
    return np.flatnonzero(is_cut)


def segments_of(ink: Plane) -> tuple[Indices, Indices]:
    """The nodes and spans of the segmentation graph's arcs. Only a single piece may begin or end empty."""
    cuts = cuts_of(ink)
    has_ink = np.add.reduceat(_profile(ink), cuts[:-1]) > 2 * FAINT
    first = np.repeat(np.arange(len(has_ink)), MOST_PIECES)
    last = first + np.tile(np.arange(MOST_PIECES), len(has_ink))
    first, last = first[last < len(has_ink)], last[last < len(has_ink)]
    kept = (first == last) | (
        has_ink[first] & has_ink[last] & (cuts[last + 1] - cuts[first] <= WIDEST_SEGMENT)
    )
    nodes = np.column_stack([first, last + 1])[kept]
    return nodes, cuts[nodes]


def frames_of(ink: Plane, spans: Indices) -> Plane:
    """[S, 1, SIDE, SIDE], each centred on its segment."""
    columns = (spans.sum(1, keepdims=True) - SIDE) // 2 + np.arange(SIDE)
    shown = np.where((columns >= spans[:, :1]) & (columns < spans[:, 1:]), 1, SURROUNDINGS).astype(np.float32)
    rows = ink[(HEIGHT - SIDE) // 2 :][:SIDE]
    return np.ascontiguousarray((rows.take(columns, 1, mode="clip") * shown).transpose(1, 0, 2)[:, None])


def segment(ink: Plane, network: Callable[[Plane], Plane], classes: tuple[str, ...]) -> Lattice:
    nodes, spans = segments_of(ink)
    scores = [network(frames_of(ink, spans[start : start + BATCH])) for start in range(0, len(spans), BATCH)]
    return Lattice(nodes, spans, np.concatenate(scores, dtype=np.float64))
