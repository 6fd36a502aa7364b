"""An item with the line that it was read from, which is either pixels or a PDF's own text."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from lenet.images.page import Numbers, corners_of
from lenet.reading.decoding.interpreting import Glyph
from lenet.reading.printed.numbers import TextLine
from lenet.reading.read_line import ReadLine
from lenet.reading.result import Reading

Item = TypeVar("Item", bound=Reading)
AnyLine = ReadLine | TextLine


class Found(NamedTuple, Generic[Item]):
    item: Item
    line: AnyLine | None = None


def corners_on_page(line: AnyLine, glyphs: list[Glyph]) -> tuple[Numbers, Numbers]:
    """The xs and the ys of each glyph's four corners, in the pixels of the page that was read."""
    if isinstance(line, TextLine):
        return corners_of(line.phrase.boxes[[glyph.left for glyph in glyphs]])
    return line.strip.on_page(*corners_of(line.edges_of(glyphs)))


def box_on_page(line: AnyLine) -> tuple[float, float, float, float]:
    """The box around all that was seen along a line."""
    xs, ys = corners_on_page(line, line.interpretation.seen)
    return float(np.min(xs)), float(np.min(ys)), float(np.max(xs)), float(np.max(ys))
