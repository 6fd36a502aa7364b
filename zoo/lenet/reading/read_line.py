"""A line that has been read, and where its characters lie in its strip."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from lenet.reading.decoding.interpreting import Glyph, Interpretation
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.line import Numbers
from lenet.reading.recognising.strips import Strip

INKED = 0.4  # of the darkest ink near it; a fainter pixel is no part of a character
OFF_CENTRE_COST = 4  # as ink in a column, for a cut right at a character's centre
WIDEST_HALF = 22  # of a character, in the strip's columns


@cache
def _off_centre_costs(width: int) -> Numbers:
    """What a cut costs in each column between two characters' centres. Halfway, it is nothing."""
    return OFF_CENTRE_COST * np.linspace(-1, 1, width) ** 2


@dataclass(frozen=True)
class ReadLine:
    strip: Strip
    lattice: Lattice
    interpretation: Interpretation
    is_part: bool = False  # whether a word or another number shares its strip
    has_a_word: bool = False

    @property
    def width(self) -> float:
        """The width of its characters together, in the page's pixels."""
        glyphs = self.interpretation.seen
        if not glyphs:
            return 0
        return (glyphs[-1].centre - glyphs[0].centre) / self.strip.across + self.strip.line.height

    @property
    def digits(self) -> list[Glyph]:
        """The digits that were seen, whether or not they fit the grammar."""
        return [glyph for glyph in self.interpretation.seen if glyph.written.isdigit()]

    def borders_of(self, glyphs: list[Glyph]) -> list[tuple[int, int]]:
        """The strip's columns between which each glyph lies."""
        if not self.lattice.is_swept:
            return [(glyph.left, glyph.right) for glyph in glyphs]
        # A sweep finds only the centres. Neighbours part where there is least ink, near halfway.
        centres = [round(glyph.centre) for glyph in glyphs]
        profile = self.strip.ink.sum(0)
        cuts = [0]
        for left, right in pairwise(centres):
            costs = profile[left:right] + _off_centre_costs(right - left)
            cuts.append(left + int(costs.argmin()))
        cuts.append(len(profile))
        return [
            (max(cuts[place], centre - WIDEST_HALF), min(cuts[place + 1] + 1, centre + WIDEST_HALF))
            for place, centre in enumerate(centres)
        ]

    def edges_of(self, glyphs: list[Glyph]) -> Numbers:
        """A row for each glyph: the left, top, right and bottom of its ink."""
        edges = np.zeros((len(glyphs), 4))
        for place, (left, right) in enumerate(self.borders_of(glyphs)):
            part = self.strip.ink[:, left:right]
            inked = part >= INKED * part.max()
            (rows,) = inked.any(1).nonzero()
            (columns,) = inked.any(0).nonzero()
            edges[place] = left + columns[0], rows[0], left + columns[-1] + 1, rows[-1] + 1
        return edges
