"""Joins the front end's votes into the lines of writing on a page."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lenet.errors import ImageError
from lenet.reading.finding.votes import (
    CHARACTER_WEIGHT,
    DOUBTFUL,
    LEAST_WEIGHT,
    ODDS,
    SMALL_PRINT,
    WEIGHT,
    WIDEST_GAP,
    Finder,
    votes_on,
)
from lenet.reading.line import Line, Numbers

MAX_LINES = 3000
BLOT_WEIGHT = 0.1  # about what two blots that look like an 8 gather
GRAIN_SHARE = 0.05  # of a page's height; its grain is smaller
# Lengths are in line heights.
SMOOTHING = 3.0  # between the knots of a line's curve; closer ones would follow single digits
STIFFNESS = 0.3  # the weight of votes that it takes to bend that curve halfway
STEEPEST = 0.3  # A steeper course has jumped to the next line.
OFF_COURSE, OFF_COURSE_PER_STEP = 0.38, 0.1  # under half a line, or close lines would merge
SIZE_RATIO = 1.9  # between neighbours, as zeros may shrink to half
STRIDE, STEERING = 1.5, 0.3  # how far one step along a line looks, and how much it may turn the course
SAME_ROW, COVERED = 0.6, 0.7  # from a line's middle: to one beside it, and to votes that are its own
SMALLER, SURER = 1.6, 2.0  # lines within a block against the block: as a ratio, and in log-odds
SURE_ENOUGH = 4.0  # Past these log-odds, size alone decides which line is followed first.
SEEN_SLOPE = 0.8  # The finder levels a line a little, and a short one more.


def _follow(votes: Numbers, is_free: NDArray[np.bool_], seed: int) -> NDArray[np.bool_]:
    """Which votes belong to the seed's line. It is followed a character at a time, both ways."""
    xs, ys, heights, _, weights, _ = votes
    taken = np.zeros(len(xs), bool)
    for way in (1, -1):
        x, y, height, slope = xs[seed] - way * 1e-3, ys[seed], heights[seed], 0.0
        while True:
            first, last = xs.searchsorted(sorted((x, x + way * WIDEST_GAP * height)))
            near = slice(first, last)
            ahead = way * (xs[near] - x)
            off_course = abs(ys[near] - y - slope * way * ahead)
            is_alike = (heights[near] < SIZE_RATIO * height) & (heights[near] > height / SIZE_RATIO)
            is_on_course = off_course < OFF_COURSE * height + OFF_COURSE_PER_STEP * ahead
            fits = is_free[near] & (ahead > 0) & is_alike & is_on_course
            if not fits.any():
                break
            fits &= ahead < ahead[fits].min() + STRIDE * height
            taken[near] |= fits
            shares = weights[near] * fits + 1e-9 * fits
            shares /= shares.sum()
            middle_x, middle_y = shares @ xs[near], shares @ ys[near]
            height = (height + shares @ heights[near]) / 2
            slope += STEERING * way * (middle_y - y - slope * (middle_x - x)) / (abs(middle_x - x) + height)
            slope = min(max(slope, -STEEPEST), STEEPEST)
            x = xs[near][fits][-1 if way > 0 else 0]
            y = middle_y + slope * (x - middle_x)
    return taken


def _line_through(votes: Numbers) -> Line:
    """The line of these votes: a straight fit, bent by a smooth curve through what that leaves."""
    xs, ys, heights, lightness, weights, _ = votes
    shares = weights / weights.sum()
    middle_x, middle_y = shares @ xs, shares @ ys
    # The tallest count most, or a run of guard marks would push the digits out of their strip.
    height = np.average(heights, weights=weights * heights**3)
    slope = shares @ ((xs - middle_x) * (ys - middle_y)) / (shares @ (xs - middle_x) ** 2 + height**2 / 4)
    bends = int((xs[-1] - xs[0]) / height / SMOOTHING)
    knots = np.linspace(xs[0] - height / 8, xs[-1] + height / 8, 2 + bends)
    course = middle_y + slope * (knots - middle_x)
    if bends:
        nearest_knots = np.interp(xs, knots, np.arange(len(knots))).round().astype(int)
        off_course = ys - np.interp(xs, knots, course)
        pulls = np.bincount(nearest_knots, weights * off_course, len(knots))
        course += pulls / (np.bincount(nearest_knots, weights, len(knots)) + STIFFNESS)
    penalty = -math.log(-math.expm1(-weights.sum() / BLOT_WEIGHT))
    return Line(knots, course, float(height), bool(shares @ lightness > 0), penalty)


def _in_reading_order(lines: list[Line]) -> list[Line]:
    """From the top, and from the left among those that stand side by side on the tilted page."""
    if len(lines) == 1:
        return lines
    runs, rises = np.array([(line.xs[-1] - line.xs[0], line.ys[-1] - line.ys[0]) for line in lines]).T
    tilt = (runs**2 @ rises) / (runs**2 @ runs) / SEEN_SLOPE
    levels = [float(line.ys.mean() - tilt * line.xs.mean()) for line in lines]
    places, row = {}, -np.inf
    for index in np.argsort(levels).tolist():
        if levels[index] - row > SAME_ROW * lines[index].height:
            row = levels[index]
        places[index] = row, lines[index].xs[0]
    return [lines[index] for index in sorted(places, key=places.__getitem__)]


def _under(line: Line, votes: Numbers) -> NDArray[np.bool_]:
    """Which votes lie on the line, whatever size they saw."""
    xs, ys = votes[:2]
    beside = (xs > line.xs[0] - line.height) & (xs < line.xs[-1] + line.height)
    return np.asarray(beside & (abs(ys - np.interp(xs, line.xs, line.ys)) < COVERED * line.height))


def _is_a_block(line: Line, own: Numbers, covered: Numbers) -> bool:
    """Whether it is only a block of smaller and surer lines, which from afar passes for one character."""
    _, _, heights, _, weights, odds = covered
    surer = (heights < line.height / SMALLER) & (odds > own[ODDS].max() + SURER)
    return bool(own[WEIGHT].sum() < CHARACTER_WEIGHT < weights[surer].sum())


def _doubted(line: Line, own: Numbers, page: Image.Image) -> Line:
    """The line, marked if it is so tiny and doubtful that it may be the paper's grain."""
    is_tiny = line.height < min(SMALL_PRINT, GRAIN_SHARE * page.height)
    return replace(line, may_be_grain=bool(is_tiny and own[ODDS].max() < DOUBTFUL))


def _without_specks(found: list[tuple[Line, float]]) -> list[Line]:
    """Drop what is doubtful and far smaller than the surest line: the paper's grain, or a dotted rule."""
    surest, its_odds = max(found, key=lambda each: each[1])
    return [
        line for line, odds in found if odds >= min(DOUBTFUL, its_odds - 1) or line.height > surest.height / 2
    ]


def find_lines(page: Image.Image, finder: Finder) -> list[Line]:
    """The lines of writing on a grey page, in reading order. Raises ImageError past MAX_LINES."""
    votes = votes_on(page, finder)
    _, _, heights, _, weights, odds = votes
    is_free = np.ones(len(odds), bool)
    found: list[tuple[Line, float]] = []
    faint: list[Numbers] = []
    # The surest first, and the larger among equals, since a piece of a large digit can pass for a small one.
    sureness = np.minimum(odds, SURE_ENOUGH) + np.log2(heights)
    for _ in range(10 * MAX_LINES):  # Most tries on a noisy page find only faint votes.
        if not is_free.any() or len(found) > MAX_LINES:
            break
        seed = int((sureness * is_free).argmax())
        taken = _follow(votes, is_free, seed)
        taken[seed] = True
        is_free[taken] = False
        if weights[taken].sum() < LEAST_WEIGHT:
            faint.append(votes[:, taken])
            continue
        own = votes[:, taken]
        line = _line_through(own)
        covered = _under(line, votes)
        if not _is_a_block(line, own, votes[:, covered]):
            found.append((_doubted(line, own, page), own[ODDS].max()))
            is_free &= ~covered
    if len(found) > MAX_LINES or is_free.any():
        raise ImageError(f"the image holds more than the limit of {MAX_LINES:,} lines; crop it")
    if found:
        return _in_reading_order(_without_specks(found))
    if faint:  # A lone 1 is hard to tell from a rule, so the recogniser gets the last word.
        return [_doubted(_line_through(faint[0]), faint[0], page)]
    return []
