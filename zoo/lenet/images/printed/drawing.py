"""The rules of a page that was drawn without its text, and where it has any other ink.

Rules are found as long straight edges in that picture. So it does not matter whether the PDF strokes them,
fills them or paints them as images, and one that is white or covered is none.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lenet.images.printed.frames import window_of
from lenet.images.printed.records import INK_SQUARE, Places
from lenet.images.printed.visibility import Grey, difference

# Lengths are in the pixels of a page at 200 dpi.
FAINTEST_EDGE, FAINTEST_INK = 12, 24  # in grey levels: of a shaded row, and of writing
SHORTEST_RULE = 34  # A dash or a stroke of a letter is shorter.
WIDEST_CROSSING = 7  # An edge stops where another rule crosses it.
THICKEST_RULE = 7  # Closer edges are the two sides of one rule.
FEWEST_INK_PIXELS = 8  # along the edges in a square of other ink; a rule's corner leaves fewer


class _EdgePixels(NamedTuple):
    """The pixels at which the grey changes across a line that runs one way, sorted by line."""

    lines: NDArray[np.intp]
    along: NDArray[np.intp]
    is_inked: NDArray[np.bool_]


@dataclass(slots=True)
class _Edge:
    start: int
    end: int
    first_line: int
    last_line: int


def _edge_pixels(grey: Grey, is_upright: bool) -> _EdgePixels:
    """A faint edge may be spread over two pixels, so each is compared with the next but one."""
    steps = difference(grey[:, 2:], grey[:, :-2]) if is_upright else difference(grey[2:], grey[:-2])
    places = np.flatnonzero(steps > FAINTEST_EDGE)
    is_inked = steps.ravel()[places] > FAINTEST_INK
    rows, columns = np.divmod(places, max(steps.shape[1], 1))
    if not is_upright:
        return _EdgePixels(rows + 1, columns, is_inked)
    order = np.argsort(columns, kind="stable")
    return _EdgePixels(columns[order] + 1, rows[order], is_inked[order])


def _long_edges(pixels: _EdgePixels) -> list[_Edge]:
    """Each straight edge, with those that run right beside it."""
    is_apart = (np.diff(pixels.lines) != 0) | (np.diff(pixels.along) > WIDEST_CROSSING)
    firsts = np.flatnonzero(np.concatenate([[True], is_apart]))[: len(pixels.lines)]
    counts = np.diff(firsts, append=len(pixels.lines))
    starts, ends = pixels.along[firsts], pixels.along[firsts + counts - 1] + 1
    # The feet of a line of letters would pass for an edge too, but they leave many more gaps.
    is_long = (ends - starts >= SHORTEST_RULE) & (4 * counts > 3 * (ends - starts))
    edges: list[_Edge] = []
    recent: list[_Edge] = []
    for line, start, end in np.column_stack([pixels.lines[firsts], starts, ends])[is_long].tolist():
        recent = [edge for edge in recent if line - edge.first_line <= THICKEST_RULE]
        beside = next((edge for edge in recent if edge.start < end and start < edge.end), None)
        if beside:
            beside.start, beside.end, beside.last_line = min(beside.start, start), max(beside.end, end), line
        else:
            edges.append(_Edge(start, end, line, line))
            recent.append(edges[-1])
    return edges


def _boxes_of(edges: list[_Edge], is_upright: bool) -> Places:
    boxes = np.array([(edge.start, edge.first_line, edge.end, edge.last_line + 1) for edge in edges], float)
    return boxes.reshape(-1, 4)[:, [1, 0, 3, 2] if is_upright else [0, 1, 2, 3]]


class Drawing:
    """`level` and `upright` are the boxes of the rules. `has_ink` marks each square with other ink."""

    def __init__(self, grey: Grey) -> None:
        level, upright = _edge_pixels(grey, is_upright=False), _edge_pixels(grey, is_upright=True)
        self.level = _boxes_of(_long_edges(level), is_upright=False)
        self.upright = _boxes_of(_long_edges(upright), is_upright=True)

        is_ruled = np.zeros(grey.shape, bool)
        for box in np.vstack([self.level, self.upright]).tolist():
            is_ruled[window_of(box, room=2)] = True
        rows = np.concatenate([level.lines[level.is_inked], upright.along[upright.is_inked]])
        columns = np.concatenate([level.along[level.is_inked], upright.lines[upright.is_inked]])
        is_other = ~is_ruled[rows, columns]
        down, across = (-(-side // INK_SQUARE) for side in grey.shape)
        squares = rows[is_other] // INK_SQUARE * across + columns[is_other] // INK_SQUARE
        counts = np.bincount(squares, minlength=down * across).reshape(down, across)
        self.has_ink: NDArray[np.bool_] = counts >= FEWEST_INK_PIXELS
