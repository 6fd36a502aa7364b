"""The over-segmentation reader: it cuts too often on purpose, and recognises each run of pieces."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lenet.reading.decoding.lattice import Lattice
from lenet.reading.line import Plane
from lenet.reading.recognising.strips import HEIGHT

SIDE = 28  # of the recogniser's input
# In the strip's columns. A piece lies between two cuts, and a segment is one piece or several in a row.
NARROWEST_PIECE, WIDEST_PIECE, WIDEST_SEGMENT = 3, 12, 26  # from a thin 1 to a wide 0
MOST_PIECES = 5  # in a segment
FAINT = 0.3  # A column with less ink than this is empty.
FAINT_PIECE = 2 * FAINT  # So is a piece with less ink than two such columns.
SMOOTHING = (0.25, 0.5, 0.25)  # of the profile over three columns, so that noise makes no minimum
SURROUNDINGS = 0.3  # the share that shows of the ink beyond a segment's cuts
BATCH = 256  # segments at a time, which bounds the memory of a long line

Indices = NDArray[np.intp]


def _profile(ink: Plane) -> Plane:
    """How much ink each column holds, smoothed a little."""
    profile = np.convolve((ink * ink).sum(0), SMOOTHING, "same")
    return np.asarray(profile * (profile > FAINT), np.float32)


def cuts_of(ink: Plane) -> Indices:
    """Cuts at the minima of the ink's profile, the deepest first, and across any piece still too wide."""
    profile = _profile(ink)
    before, here, after = profile[:-2], profile[1:-1], profile[2:]
    is_lowest = (here <= before) & (here <= after)
    is_flat = (here == before) & (here == after)
    minima = 1 + np.flatnonzero(is_lowest & ~is_flat)
    deepest_first = minima[profile[minima].argsort(kind="stable")]
    is_cut = np.zeros(len(profile) + 1, bool)
    is_cut[[0, -1]] = True
    for column in deepest_first.tolist():
        too_near = is_cut[max(column - NARROWEST_PIECE + 1, 0) : column + NARROWEST_PIECE]
        is_cut[column] = not too_near.any()
    for left, right in pairwise(np.flatnonzero(is_cut).tolist()):
        parts = math.ceil((right - left) / WIDEST_PIECE)
        for part in range(1, parts):
            is_cut[left + (right - left) * part // parts] = True
    return np.flatnonzero(is_cut)


def segments_of(ink: Plane) -> tuple[Indices, Indices]:
    """The nodes and spans of the segmentation graph's arcs. Only a single piece may begin or end empty."""
    cuts = cuts_of(ink)
    has_ink = np.add.reduceat(_profile(ink), cuts[:-1]) > FAINT_PIECE  # for each piece
    # The first and the last piece of every run of up to MOST_PIECES.
    first = np.repeat(np.arange(len(has_ink)), MOST_PIECES)
    last = first + np.tile(np.arange(MOST_PIECES), len(has_ink))
    is_on_strip = last < len(has_ink)
    first, last = first[is_on_strip], last[is_on_strip]
    widths = cuts[last + 1] - cuts[first]
    may_be_character = has_ink[first] & has_ink[last] & (widths <= WIDEST_SEGMENT)
    nodes = np.column_stack([first, last + 1])[(first == last) | may_be_character]
    return nodes, cuts[nodes]


def frames_of(ink: Plane, spans: Indices) -> Plane:
    """The recogniser's input, [segments, 1, SIDE, SIDE], each frame centred on its segment."""
    columns = (spans.sum(1, keepdims=True) - SIDE) // 2 + np.arange(SIDE)
    is_own = (columns >= spans[:, :1]) & (columns < spans[:, 1:])
    shown = np.where(is_own, 1, SURROUNDINGS).astype(np.float32)
    top = (HEIGHT - SIDE) // 2
    frames = ink[top : top + SIDE].take(columns, 1, mode="clip") * shown  # [rows, segments, columns]
    return np.ascontiguousarray(frames.transpose(1, 0, 2)[:, None])


def segment(ink: Plane, network: Callable[[Plane], Plane], classes: tuple[str, ...]) -> Lattice:
    """A graph with a stretch for each segment."""
    nodes, spans = segments_of(ink)
    scores = [network(frames_of(ink, spans[start : start + BATCH])) for start in range(0, len(spans), BATCH)]
    return Lattice(nodes, spans, np.concatenate(scores, dtype=np.float64))
