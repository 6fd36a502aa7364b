"""Where each character of a line lies on the page."""

import math

import numpy as np

from lenet.reading.line import Numbers
from lenet.reading.recognising.strips import Strip

Box = tuple[int, int, int, int]


def on_page(strip: Strip, edges: Numbers, zoom: Numbers, size: tuple[int, int]) -> list[Box]:
    """From boxes in the strip. `zoom` takes the page that was read to the original, which has `size`."""
    xs, ys = strip.on_page(edges[:, [0, 2, 0, 2]], edges[:, [1, 1, 3, 3]])
    corners = np.column_stack([xs.min(1), ys.min(1), xs.max(1), ys.max(1)]) * np.tile(zoom, 2)
    width, height = size
    return [
        (
            min(max(int(left), 0), width - 1),
            min(max(int(top), 0), height - 1),
            max(min(math.ceil(right), width), 1),
            max(min(math.ceil(bottom), height), 1),
        )
        for left, top, right, bottom in corners.tolist()
    ]


def around(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
