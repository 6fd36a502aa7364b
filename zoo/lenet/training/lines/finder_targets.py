"""What a line finder should answer on a composed page. `reading.finding.votes` describes its maps."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F

from lenet.reading.finding.votes import (
    BELOW,
    CELL,
    IS_LIGHT,
    LEVEL_RULE,
    LINE,
    MAPS,
    PIECE,
    SIZE,
    TRIMMED,
    UPRIGHT_RULE,
    USUAL_HEIGHT,
)
from lenet.reading.symbols import BREAK, SPACE, SPOILT
from lenet.synthetic.camera.picture import Page, Written
from lenet.synthetic.chance import Plane
from lenet.synthetic.lines.writing import SMALL_MARKS
from lenet.synthetic.planes import Points

UNSURE = -1
# A level answers for an octave of heights. Near its ends, either level may.
OWN_HEIGHTS, TOLERATED_HEIGHTS = (10.5, 23.5), (8, 31)
# Gaps, in line heights: up to the first one is a space, and from the second it parts two pieces.
SPACE_WIDTH, GUTTER, WALLED_GUTTER = 0.72, 1.1, 0.28
VISIBLE = 0.3  # as clarity
ON_LINE, NEAR_LINE = 0.25, 0.45  # from its middle, in its heights. Between the two, either answer is right.
ON_RULE, NEAR_RULE = 0.6, 1.5  # the same for a rule, in cells
RULED_HEIGHTS = (6, 48)  # in pixels: the writing beside which a rule must be seen
NEAR_WEIGHT = 3  # of the cells just past a piece's end, which keep two numbers apart


def _pieces(written: Written, rules: list[Points], widest_gap: float) -> list[tuple[float, float]]:
    """The left and right of each run of characters that belong together."""
    spans = [
        span
        for span, each in zip(written.spans.tolist(), written.text, strict=True)
        if each not in SPACE + BREAK
    ]
    level, height, pieces = written.line.ys.mean(), written.line.height, [spans[0]]
    walls = [
        np.interp(level, ys, xs) for xs, ys in rules if ys[0] < level < ys[-1] and np.ptp(ys) > np.ptp(xs)
    ]
    for (_, end), (left, right) in pairwise(spans):
        is_walled = any(end < x < left for x in walls)
        if left - end > height * (WALLED_GUTTER if is_walled else widest_gap):
            pieces.append([left, right])
        else:
            pieces[-1] = [pieces[-1][0], right]
    return [(left, right) for left, right in pieces]


def _within(pieces: list[tuple[float, float]], xs: Plane, inset: float, least: float) -> NDArray[np.bool_]:
    lefts, rights = np.array(pieces).T[..., None]
    return np.asarray(
        (abs(xs - (lefts + rights) / 2) < np.maximum((rights - lefts) / 2 - inset, least)).any(0)
    )


def _mark_writing(
    maps: Plane, written: Written, rules: list[Points], xs: Plane, ys: Plane, scale: float
) -> None:
    line, spans, height = written.line, written.spans, written.line.height
    tall = spans[[character not in SMALL_MARKS for character in written.text]]
    if not TOLERATED_HEIGHTS[0] < height * scale < TOLERATED_HEIGHTS[1] or not len(tall):
        return
    is_own = OWN_HEIGHTS[0] < height * scale < OWN_HEIGHTS[1] and written.clarity > VISIBLE
    below = (np.interp(xs, line.xs, line.ys) - ys) / height
    is_near, is_level = abs(below) < NEAR_LINE, abs(below) < ON_LINE
    beside = (xs > spans[0, 0] - 0.5 * height) & (xs < spans[-1, 1] + 0.5 * height)
    on_a_character = is_level & (np.maximum(tall[:, :1] - xs, xs - tall[:, 1:]).min(0) < 0.18 * height)
    sure, possible = (_pieces(written, rules, gap) for gap in (SPACE_WIDTH, GUTTER))
    in_a_piece = is_level & _within(sure, xs, TRIMMED * height, 0.2 * height)
    near_a_piece = is_near & _within(possible, xs, 0.02 * height, 0.3 * height)
    for index, near, on_it in ((LINE, is_near & beside, on_a_character), (PIECE, near_a_piece, in_a_piece)):
        maps[index, near & (maps[index] == 0)] = UNSURE
        maps[index, on_it] = 1 if is_own else UNSURE
    on_it = on_a_character | in_a_piece
    maps[BELOW, on_it], maps[SIZE, on_it] = below[on_it], np.log(height * scale / USUAL_HEIGHT)
    maps[IS_LIGHT, on_it] = 1 if line.is_light else -1


def _mark_rule(plane: Plane, rule: Points, along: Plane, across: Plane, cell: float) -> None:
    """Marks the cells that a rule runs through. Its first row holds the places along it."""
    off = abs(np.interp(along, *rule) - across) / cell
    past = np.maximum(rule[0, 0] - along, along - rule[0, -1]) / cell
    plane[(off < NEAR_RULE) & (past < NEAR_RULE) & (plane == 0)] = UNSURE
    plane[(off < ON_RULE) & (past < 0)] = 1


def targets(page: Page, scale: float, corner: tuple[int, int], shape: tuple[int, int]) -> Plane:
    """The maps for a tile of that shape, whose top and left lie at `corner` of the scaled page."""
    ys, xs = (
        (np.arange(CELL / 2, side, CELL) + start) / scale for side, start in zip(shape, corner, strict=True)
    )
    maps = np.zeros((MAPS, len(ys), len(xs)), np.float32)
    for written in page.written:
        left, top, right, bottom = np.add(written.box, np.array([-1, -1, 1, 1]) * written.line.height)
        # Not if the page's edge takes half of it, or if it is one digit of a number on its side.
        rim = written.line.height / 10
        is_a_line = written.text != SPOILT and rim < written.line.ys.mean() < len(page.grey) - rim
        if is_a_line and left < xs[-1] and right > xs[0] and top < ys[-1] and bottom > ys[0]:
            _mark_writing(maps, written, page.rules, xs, ys[:, None], scale)
    for rule in page.rules:
        if np.ptp(rule[0]) > np.ptp(rule[1]):
            _mark_rule(maps[LEVEL_RULE], rule, xs, ys[:, None], CELL / scale)
        else:
            _mark_rule(maps[UPRIGHT_RULE].T, rule[::-1], ys, xs[:, None], CELL / scale)
    usual = scale * np.median([each.line.height for each in page.written] or [USUAL_HEIGHT / scale])
    # Rules count only where their writing has a size to be seen at. A paper's own lines may serve as rules.
    rules = maps[LEVEL_RULE:]
    is_out_of_scale = not RULED_HEIGHTS[0] < usual < RULED_HEIGHTS[1]
    rules[(rules == 0) & page.is_ruled_paper | is_out_of_scale] = UNSURE
    is_beyond = (xs < 0) | (xs > page.grey.shape[1]) | ((ys < 0) | (ys > len(page.grey)))[:, None]
    for index in (LINE, PIECE, LEVEL_RULE, UPRIGHT_RULE):
        maps[index, is_beyond & (maps[index] == 1)] = UNSURE
    return maps


def finder_loss(found: Tensor, wanted: Tensor) -> Tensor:
    yes_or_no = [LINE, PIECE, LEVEL_RULE, UPRIGHT_RULE]
    truth, in_writing = wanted[:, yes_or_no], wanted[:, IS_LIGHT] != 0
    weights = (truth != UNSURE).float()
    beside = F.max_pool2d(truth[:, 1:2].clamp(0), (1, 7), 1, (0, 3)) * (truth[:, 1:2] == 0)
    weights[:, 1:2] *= 1 + (NEAR_WEIGHT - 1) * beside
    weights[:, 2:] *= 0.5
    presence = F.binary_cross_entropy_with_logits(
        found[:, yes_or_no], truth.clamp(0), weights, reduction="none"
    )
    geometry = F.smooth_l1_loss(
        found[:, [BELOW, SIZE]], wanted[:, [BELOW, SIZE]], reduction="none", beta=0.05
    )
    lightness = F.softplus(-found[:, IS_LIGHT] * wanted[:, IS_LIGHT])
    return (presence.sum(1) + (1.8 * geometry.sum(1) + 0.3 * lightness) * in_writing).mean()
