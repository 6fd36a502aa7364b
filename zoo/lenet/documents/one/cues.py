"""The cues by which the field locator judges a candidate: how it looks, and what stands around it.

None of them says where a bank puts its amount. Saved readers hold a weight for each, so their number, order
and scale are fixed.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lenet.images.page import Numbers, corners_of
from lenet.models.record import RUBBISH
from lenet.reading.read_line import INKED, ReadLine
from lenet.reading.symbols import CURRENCIES, SPOILT

CUE_COUNT = 38
DIGIT_COUNTS = (1, 2, 3, 5, 6, 8, 9, 11)  # They tell amounts, ZIP codes, dates and account numbers apart.
MARKS_OF_A_DATE = 2  # as in 1/2/2024
HAND_CUES = 5
# In a candidate's heights: how far a frame may be above or below it and beside it, and a currency sign.
FRAME_REACH, WALL_REACH, SIGN_REACH = 1.3, 7, 5
SIDE = 12  # pixels to a height, in the picture of its surroundings
DARKER = 0.93  # A rule has at most this share of the brightness of the paper on both its sides.
WHOLE_WALL = 0.9  # of a candidate's height, which a comb's wall spans and a digit's stroke seldom does
SMALLEST_SIDE = 4  # pixels of that picture, so that it is never empty
LEAST_PITCH = 4  # pixels of the strip. Characters may coincide, and 0 has no logarithm.
# These scales bring their cues to about 1. The pitch is in pixels of the strip.
INK_SCALE, USUAL_PITCH, WALL_SCALE = 4, 20, 3


def _written(line: ReadLine) -> list[str]:
    return [glyph.written for glyph in line.interpretation.seen]


def _box(line: ReadLine) -> Numbers:
    """The left, top, right and bottom of its characters, on the page."""
    xs, ys = line.strip.on_page(*corners_of(line.edges_of(line.interpretation.seen)))
    return np.array([xs.min(), ys.min(), xs.max(), ys.max()])


def _spelling_cues(line: ReadLine) -> list[float]:
    """Which kinds of character it has, and whether they fit the grammar."""
    written = _written(line)
    digits = [character for character in written if character.isdigit()]
    between_guards = "".join(written).strip(".,-/=*#")
    return [
        *(len(digits) >= count for count in DIGIT_COUNTS),
        written.count(RUBBISH) / len(written),
        RUBBISH in written,
        SPOILT in written,
        digits[:1] == ["0"],
        digits[-2:] == ["0", "0"],
        any(character in CURRENCIES for character in written),
        "," in between_guards or "." in between_guards,
        sum(map(between_guards.count, "/-:")) >= MARKS_OF_A_DATE,
        written[-1] in "-=*#" and bool(digits),
        line.is_part,
        line.interpretation.misfit is None,
        line.interpretation.answer is not None,
    ]


def _hand_cues(line: ReadLine) -> list[float]:
    """The cues that tell handwriting from print, which is level, of one size and of even strokes."""
    glyphs = [glyph for glyph in line.interpretation.seen if glyph.written.isalnum()]
    if len(glyphs) <= 1:
        return [0] * HAND_CUES
    lefts, tops, rights, bottoms = line.edges_of(glyphs).T
    inked = line.strip.ink[:, int(lefts.min()) : int(rights.max())] > INKED
    outline = np.count_nonzero(np.diff(inked, axis=1)) + np.count_nonzero(np.diff(inked, axis=0))
    stroke_thickness = inked.sum() / (1 + outline)
    top_wavering, bottom_wavering = (math.log1p(np.abs(np.diff(ys)).mean()) for ys in (tops, bottoms))
    pitch = max(np.median(np.diff(lefts)), LEAST_PITCH)
    ink_share = INK_SCALE * inked.mean()
    return [top_wavering, bottom_wavering, stroke_thickness, ink_share, math.log(pitch / USUAL_PITCH)]


def _level_ridges(grey: Numbers) -> Numbers:
    """1 where a thin dark line runs along a row, else 0. It spreads a row each way, as a rule may lean."""
    padded = np.pad(grey, ((3, 3), (0, 0)), "edge")
    two_above, own, two_below = padded[:-4], padded[2:-2], padded[4:]
    is_ridge = own < DARKER * np.minimum(two_above, two_below)
    return (is_ridge[:-2] | is_ridge[1:-1] | is_ridge[2:]).astype(float)


def _frame_cues(page: Image.Image, box: Numbers, height: float) -> list[float]:
    """Whether a rule runs above, below, left and right of it, and whether walls part its characters."""
    reach = np.array([WALL_REACH, FRAME_REACH])
    window = np.concatenate([box[:2] - reach * height, box[2:] + reach * height]).round().astype(int)
    size = np.maximum((window[2:] - window[:2]) * SIDE / height, SMALLEST_SIDE).round().astype(int)
    near = np.asarray(page.crop(tuple(window)).resize(tuple(size), Image.Resampling.BOX), np.float32)
    beside, above = (reach * SIDE).astype(int)  # the pixels of `near` that lie outside the box

    # For each row and each column, the share of the box's width or height along which a rule runs.
    ruled_rows = _level_ridges(near)[:, beside - SIDE // 2 : SIDE // 2 - beside].mean(1)
    ruled_columns = _level_ridges(near.T)[:, above - 2 : 2 - above].mean(1)
    over, under = ruled_rows[: above + 1], ruled_rows[-above - 3 :]  # Writing may overlap its rules a little.
    before, after = ruled_columns[:beside], ruled_columns[-beside:]
    inner_walls = (ruled_columns[beside:-beside] > WHOLE_WALL).sum()
    inner_width = len(ruled_columns[beside - 1 : 1 - beside])
    # Cubed, so that only a rule along nearly all of a side counts.
    side_cues = [float(side.max(initial=0)) ** 3 for side in (over, under, before, after)]
    return [*side_cues, WALL_SCALE * inner_walls / inner_width]


class _Candidates(NamedTuple):
    """All lines of a page. Each array has an entry for each."""

    boxes: Numbers
    heights: Numbers
    has_a_currency: NDArray[np.bool_]  # at one of its ends
    is_one_character: NDArray[np.bool_]
    fits: NDArray[np.bool_]  # the grammar

    @classmethod
    def of(cls, lines: list[ReadLine]) -> "_Candidates":
        spellings = list(map(_written, lines))
        return cls(
            boxes=np.array(list(map(_box, lines))),
            heights=np.array([line.strip.line.height for line in lines]),
            has_a_currency=np.array(
                [names[0] in CURRENCIES or names[-1] in CURRENCIES for names in spellings]
            ),
            is_one_character=np.array([len(names) == 1 for names in spellings]),
            fits=np.array([line.interpretation.misfit is None for line in lines]),
        )


def _company_cues(own: int, page: _Candidates) -> list[float]:
    """How candidate `own` compares with its rivals, which also fit the grammar, and what stands beside it."""
    lefts, tops, rights, bottoms = page.boxes.T
    middles, height = (tops + bottoms) / 2, page.heights[own]
    is_other = np.arange(len(middles)) != own
    gaps = np.maximum(lefts - rights[own], lefts[own] - rights)
    is_beside = is_other & (abs(middles - middles[own]) < height) & (gaps < SIGN_REACH * height)
    is_rival = is_other & page.fits
    has_rivals = is_rival.any()
    return [
        math.log(height / np.median(page.heights)),
        math.log(height / page.heights[is_rival].max()) if has_rivals else 0,
        not has_rivals,
        np.sign(middles[own] - middles[is_rival]).mean() if has_rivals else 0,  # 1 if it is below them all
        (is_beside & page.has_a_currency).any(),
        (is_beside & page.is_one_character).any(),
        (is_beside & page.fits & ~page.is_one_character).any(),
        (is_beside & ~page.fits & ~page.is_one_character).any(),
    ]


def cues_of(page: Image.Image, lines: list[ReadLine]) -> Numbers:
    """[lines, CUE_COUNT]: the cues of each line of a page."""
    candidates = _Candidates.of(lines)
    rows = [
        [
            *_spelling_cues(line),
            *_hand_cues(line),
            *_frame_cues(page, candidates.boxes[number], candidates.heights[number]),
            *_company_cues(number, candidates),
        ]
        for number, line in enumerate(lines)
    ]
    return np.array(rows, np.float32)
