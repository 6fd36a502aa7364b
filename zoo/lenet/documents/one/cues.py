"""Computes a candidate's cues: the features, of its looks and its surroundings, that the locator judges by.

None of them says where a bank puts its amount. Saved readers hold a weight for each, so their number, order
and scale are fixed.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lenet.images.page import Numbers
from lenet.models.record import RUBBISH
from lenet.reading.found import box_on_page
from lenet.reading.read_line import INKED, ReadLine
from lenet.reading.symbols import CURRENCIES, SPOILT

CUE_COUNT = 38

# The spelling. Each count gives the cue "has at least so many digits".
DIGIT_COUNTS = (1, 2, 3, 5, 6, 8, 9, 11)  # They tell amounts, ZIP codes, dates and account numbers apart.
MARKS_OF_A_DATE = 2  # as in 1/2/2024

# The handwriting. The pitch is the distance from one character to the next, in pixels of the strip.
HAND_CUE_COUNT = 5
LEAST_PITCH = 4  # Characters may coincide, and 0 has no logarithm.
INK_SCALE, USUAL_PITCH = 4, 20  # They bring their cues to about 1.

# The frame. Its rules are sought in a small picture of the candidate's surroundings.
FRAME_REACH = 1.3  # in the candidate's heights: how far a rule may be above or below it
WALL_REACH = 7  # in the candidate's heights: how far a wall may be beside it
PIXELS_PER_HEIGHT = 12  # the candidate's height in that picture
SMALLEST_SIDE = 4  # pixels of that picture, so that it is never empty
RULE_BRIGHTNESS = 0.93  # A rule has at most this share of the brightness of the paper on both its sides.
WHOLE_WALL = 0.9  # of a candidate's height, which a comb's wall spans and a digit's stroke seldom does
WALL_SCALE = 3  # It brings the cue of a comb's walls to about 1.

NEIGHBOUR_REACH = 5  # in the candidate's heights: how far a currency sign or other writing may be beside it


def _written(line: ReadLine) -> list[str]:
    """The characters that were seen in a line, whether or not they fit the grammar."""
    return [glyph.written for glyph in line.interpretation.seen]


def _spelling_cues(line: ReadLine) -> list[float]:
    """The cues for which kinds of character a line has, and for whether they fit the grammar."""
    written = _written(line)
    digits = [character for character in written if character.isdigit()]
    inner = "".join(written).strip(".,-/=*#")  # without the guard marks that a cheque has around its amount
    has_a_point_or_comma = "," in inner or "." in inner
    is_like_a_date = sum(inner.count(mark) for mark in "/-:") >= MARKS_OF_A_DATE
    ends_in_a_guard = written[-1] in "-=*#" and bool(digits)
    return [
        *(len(digits) >= count for count in DIGIT_COUNTS),
        written.count(RUBBISH) / len(written),
        RUBBISH in written,
        SPOILT in written,
        digits[:1] == ["0"],
        digits[-2:] == ["0", "0"],
        any(character in CURRENCIES for character in written),
        has_a_point_or_comma,
        is_like_a_date,
        ends_in_a_guard,
        line.is_part,
        line.interpretation.misfit is None,
        line.interpretation.answer is not None,
    ]


def _wavering(ys: Numbers) -> float:
    """The mean step up or down from one character to the next, on a log scale."""
    return math.log1p(np.abs(np.diff(ys)).mean())


def _hand_cues(line: ReadLine) -> list[float]:
    """The cues that tell handwriting from print, which is level, of one size and of even strokes."""
    glyphs = [glyph for glyph in line.interpretation.seen if glyph.written.isalnum()]
    if len(glyphs) <= 1:
        return [0] * HAND_CUE_COUNT
    lefts, tops, rights, bottoms = line.edges_of(glyphs).T
    inked = line.strip.ink[:, int(lefts.min()) : int(rights.max())] > INKED
    outline_length = np.count_nonzero(np.diff(inked, axis=1)) + np.count_nonzero(np.diff(inked, axis=0))
    stroke_thickness = inked.sum() / (1 + outline_length)
    pitch = max(np.median(np.diff(lefts)), LEAST_PITCH)
    ink_share = INK_SCALE * inked.mean()
    return [_wavering(tops), _wavering(bottoms), stroke_thickness, ink_share, math.log(pitch / USUAL_PITCH)]


def _level_ridges(grey: Numbers) -> Numbers:
    """A mask of the thin dark lines that run along rows, widened by a row each way as a rule may lean."""
    padded = np.pad(grey, ((3, 3), (0, 0)), "edge")
    two_above, own, two_below = padded[:-4], padded[2:-2], padded[4:]
    is_ridge = own < RULE_BRIGHTNESS * np.minimum(two_above, two_below)
    return (is_ridge[:-2] | is_ridge[1:-1] | is_ridge[2:]).astype(float)


def _surroundings(page: Image.Image, box: Numbers, height: float) -> Numbers:
    """The page around a candidate's box, scaled so that the candidate's `height` is PIXELS_PER_HEIGHT."""
    reach = np.array([WALL_REACH, FRAME_REACH]) * height
    top_left = (box[:2] - reach).round().astype(int)
    bottom_right = (box[2:] + reach).round().astype(int)
    size = (
        np.maximum((bottom_right - top_left) * PIXELS_PER_HEIGHT / height, SMALLEST_SIDE).round().astype(int)
    )
    crop = page.crop((*top_left, *bottom_right))
    return np.asarray(crop.resize(tuple(size), Image.Resampling.BOX), np.float32)


def _frame_cues(page: Image.Image, box: Numbers, height: float) -> list[float]:
    """The cues for a rule above, below, left and right of a box, and for a comb's walls within it."""
    near = _surroundings(page, box, height)
    # So many pixels of `near` lie on each side of the box, and so many above it and below it.
    beside = int(WALL_REACH * PIXELS_PER_HEIGHT)
    above = int(FRAME_REACH * PIXELS_PER_HEIGHT)

    # For each row and each column, the share of the box's width or height along which a rule runs.
    half_height = PIXELS_PER_HEIGHT // 2
    ruled_rows = _level_ridges(near)[:, beside - half_height : half_height - beside].mean(1)
    ruled_columns = _level_ridges(near.T)[:, above - 2 : 2 - above].mean(1)
    over, under = ruled_rows[: above + 1], ruled_rows[-above - 3 :]  # Writing may overlap its rules a little.
    before, after = ruled_columns[:beside], ruled_columns[-beside:]
    inner_walls = (ruled_columns[beside:-beside] > WHOLE_WALL).sum()
    inner_width = len(ruled_columns[beside - 1 : 1 - beside])
    # Cubed, so that only a rule along nearly all of a side counts.
    side_cues = [float(side.max(initial=0)) ** 3 for side in (over, under, before, after)]
    return [*side_cues, WALL_SCALE * inner_walls / inner_width]


class _Candidates(NamedTuple):
    """What the candidates of a page are compared by. Each array has an entry for each candidate."""

    boxes: Numbers  # [N, 4], in the page's pixels
    heights: Numbers
    has_a_currency: NDArray[np.bool_]  # at one of its ends
    is_one_character: NDArray[np.bool_]
    fits_the_grammar: NDArray[np.bool_]

    @classmethod
    def of(cls, lines: list[ReadLine]) -> "_Candidates":
        spellings = list(map(_written, lines))
        return cls(
            boxes=np.array([box_on_page(line) for line in lines]),
            heights=np.array([line.strip.line.height for line in lines]),
            has_a_currency=np.array(
                [names[0] in CURRENCIES or names[-1] in CURRENCIES for names in spellings]
            ),
            is_one_character=np.array([len(names) == 1 for names in spellings]),
            fits_the_grammar=np.array([line.interpretation.misfit is None for line in lines]),
        )

    @property
    def middles(self) -> Numbers:
        """The y of each one's middle."""
        _, tops, _, bottoms = self.boxes.T
        return (tops + bottoms) / 2


def _rival_cues(own: int, candidates: _Candidates) -> list[float]:
    """The cues for how candidate `own` compares with its rivals: the others that fit the grammar."""
    heights, middles = candidates.heights, candidates.middles
    is_other = np.arange(len(heights)) != own
    is_rival = is_other & candidates.fits_the_grammar
    has_rivals = is_rival.any()
    size_against_all = math.log(heights[own] / np.median(heights))
    size_against_rivals = math.log(heights[own] / heights[is_rival].max()) if has_rivals else 0
    # From -1 if it is above all its rivals, to 1 if it is below them all.
    lowness = np.sign(middles[own] - middles[is_rival]).mean() if has_rivals else 0
    return [size_against_all, size_against_rivals, not has_rivals, lowness]


def _neighbour_cues(own: int, candidates: _Candidates) -> list[float]:
    """The cues for what stands beside candidate `own`: a currency sign, one character, a number or a word."""
    lefts, _, rights, _ = candidates.boxes.T
    middles, height = candidates.middles, candidates.heights[own]
    is_other = np.arange(len(middles)) != own
    is_level = abs(middles - middles[own]) < height
    gaps = np.maximum(lefts - rights[own], lefts[own] - rights)
    is_beside = is_other & is_level & (gaps < NEIGHBOUR_REACH * height)
    is_longer = ~candidates.is_one_character
    return [
        (is_beside & candidates.has_a_currency).any(),
        (is_beside & candidates.is_one_character).any(),
        (is_beside & is_longer & candidates.fits_the_grammar).any(),
        (is_beside & is_longer & ~candidates.fits_the_grammar).any(),
    ]


def cues_of(page: Image.Image, lines: list[ReadLine]) -> Numbers:
    """The cues of each line of a page, as [lines, CUE_COUNT]."""
    candidates = _Candidates.of(lines)
    rows = [
        [
            *_spelling_cues(line),
            *_hand_cues(line),
            *_frame_cues(page, candidates.boxes[index], candidates.heights[index]),
            *_rival_cues(index, candidates),
            *_neighbour_cues(index, candidates),
        ]
        for index, line in enumerate(lines)
    ]
    return np.array(rows, np.float32)
