"""What a candidate looks like, and what stands around it. None of it says where a bank puts its amount."""

import math

import numpy as np
from PIL import Image

from lenet.images.page import Numbers, corners_of
from lenet.models.record import RUBBISH
from lenet.reading.read_line import INKED, ReadLine
from lenet.reading.symbols import CURRENCIES, SPOILT

# In a candidate's heights: how far a frame may be above or below it and beside it, and a currency sign.
FRAME_REACH, WALL_REACH, SIGN_REACH = 1.3, 7, 5
SIDE = 12  # pixels to a height, in the picture of its surroundings
CUE_COUNT = 38  # Saved readers hold a weight for each.
DARKER = 0.93  # than the paper beside it, for a rule


def _box(line: ReadLine) -> Numbers:
    xs, ys = line.strip.on_page(*corners_of(line.edges_of(line.interpretation.seen)))
    return np.array([xs.min(), ys.min(), xs.max(), ys.max()])


def _spelling(line: ReadLine) -> list[float]:
    written = [glyph.written for glyph in line.interpretation.seen]
    digits = [each for each in written if each.isdigit()]
    inner = "".join(written).strip(".,-/=*#")
    return [
        *(len(digits) >= least for least in (1, 2, 3, 5, 6, 8, 9, 11)),
        written.count(RUBBISH) / len(written),
        RUBBISH in written,
        SPOILT in written,
        digits[:1] == ["0"],
        digits[-2:] == ["0", "0"],
        any(each in CURRENCIES for each in written),
        "," in inner or "." in inner,
        sum(map(inner.count, "/-:")) >= 2,
        written[-1] in "-=*#" and bool(digits),
        line.is_part,
        line.interpretation.misfit is None,
        line.interpretation.answer is not None,
    ]


def _hand(line: ReadLine) -> list[float]:
    """Print stands on one level at one size, and its strokes are even."""
    glyphs = [glyph for glyph in line.interpretation.seen if glyph.written.isalnum()]
    if len(glyphs) < 2:
        return [0] * 5
    lefts, tops, rights, bottoms = line.edges_of(glyphs).T
    inked = line.strip.ink[:, int(lefts.min()) : int(rights.max())] > INKED
    thickness = inked.sum() / (
        1 + np.count_nonzero(np.diff(inked)) + np.count_nonzero(np.diff(inked, axis=0))
    )
    wavering = (math.log1p(np.abs(np.diff(each)).mean()) for each in (tops, bottoms))
    return [*wavering, thickness, inked.mean() * 4, math.log(max(np.median(np.diff(lefts)), 4) / 20)]


def _frame(page: Image.Image, box: Numbers, height: float) -> list[float]:
    """Whether a rule runs above, below, left and right of it, and whether walls part its characters."""
    reach = np.array([WALL_REACH, FRAME_REACH])
    window = np.concatenate([box[:2] - reach * height, box[2:] + reach * height]).round().astype(int)
    size = np.maximum((window[2:] - window[:2]) * SIDE / height, 4).round().astype(int)
    near = np.asarray(page.crop(tuple(window)).resize(tuple(size), Image.Resampling.BOX), np.float32)
    across, down = (reach * SIDE).astype(int)

    def ridges(pixels: Numbers) -> Numbers:
        """Along the rows. Each is spread to its neighbours, as a rule may lean."""
        wide = np.pad(pixels, ((3, 3), (0, 0)), "edge")
        found = wide[2:-2] < DARKER * np.minimum(wide[:-4], wide[4:])
        return (found[:-2] | found[1:-1] | found[2:]).astype(float)

    level = ridges(near)[:, across - SIDE // 2 : SIDE // 2 - across].mean(1)
    upright = ridges(near.T)[:, down - 2 : 2 - down].mean(1)
    sides = level[: down + 1], level[-down - 3 :], upright[:across], upright[-across:]
    return [
        *(float(side.max(initial=0)) ** 3 for side in sides),
        3 * (upright[across:-across] > 0.9).sum() / len(upright[across - 1 : 1 - across]),
    ]


def cues_of(page: Image.Image, lines: list[ReadLine]) -> Numbers:
    """A row for each line."""
    boxes, heights = np.array(list(map(_box, lines))), np.array([line.strip.line.height for line in lines])
    written = [[glyph.written for glyph in line.interpretation.seen] for line in lines]
    is_sign = np.array([each[-1] in CURRENCIES or each[0] in CURRENCIES for each in written])
    is_short = np.array([len(each) == 1 for each in written])
    fits = np.array([line.interpretation.misfit is None for line in lines])
    middles, rows = (boxes[:, 1] + boxes[:, 3]) / 2, []
    for place, (line, box, height) in enumerate(zip(lines, boxes, heights, strict=True)):
        is_other = np.arange(len(lines)) != place
        gaps = np.maximum(boxes[:, 0] - box[2], box[0] - boxes[:, 2])
        is_beside = is_other & (abs(middles - middles[place]) < height) & (gaps < SIGN_REACH * height)
        rivals = fits & is_other
        company = [
            math.log(height / np.median(heights)),
            math.log(height / heights[rivals].max()) if rivals.any() else 0,
            not rivals.any(),
            np.sign(middles[place] - middles[rivals]).mean() if rivals.any() else 0,
            (is_beside & is_sign).any(),
            (is_beside & is_short).any(),
            (is_beside & fits & ~is_short).any(),
            (is_beside & ~fits & ~is_short).any(),
        ]
        rows.append([*_spelling(line), *_hand(line), *_frame(page, box, height), *company])
    return np.array(rows, np.float32)
