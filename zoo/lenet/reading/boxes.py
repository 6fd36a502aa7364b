"""Where each character of a line lies on the page."""

import math
from itertools import pairwise

import numpy as np

from lenet.reading.pipeline import ReadLine
from lenet.reading.strips import HEIGHT, Numbers, Strip

Box = tuple[int, int, int, int]
INKED = 0.4
WIDEST_HALF = 22  # of a character, in the strip's columns


def borders_of(line: ReadLine) -> list[tuple[int, int]]:
    """Of each glyph, in the strip's columns."""
    glyphs, profile = line.interpretation.glyphs, line.strip.ink.sum(0)
    if not line.lattice.character_model:
        return [(glyph.left, glyph.right) for glyph in glyphs]
    # A sweep finds only the centres. Neighbours part where there is least ink, near halfway.
    centres = [round((glyph.left + glyph.right) / 2) for glyph in glyphs]
    cuts = [0]
    for left, right in pairwise(centres):
        off_centre = np.linspace(-1, 1, right - left)
        cuts.append(left + int((profile[left:right] + 4 * off_centre * off_centre).argmin()))
    cuts.append(len(profile))
    return [
        (max(cuts[place], centre - WIDEST_HALF), min(cuts[place + 1] + 1, centre + WIDEST_HALF))
        for place, centre in enumerate(centres)
    ]


def _ink_box(strip: Strip, left: int, right: int) -> Box:
    part = strip.ink[:, left:right]
    inked = part >= INKED * part.max()
    rows, columns = np.flatnonzero(inked.any(1)), left + np.flatnonzero(inked.any(0))
    return columns[0], rows[0], columns[-1] + 1, rows[-1] + 1


def on_page(strip: Strip, borders: list[tuple[int, int]], zoom: Numbers, size: tuple[int, int]) -> list[Box]:
    """`zoom` takes the page that was read to the original image, which has `size`."""
    edges = np.array(
        [_ink_box(strip, *each) for each in borders] or [(0, 0, strip.ink.shape[1], HEIGHT)], float
    )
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
