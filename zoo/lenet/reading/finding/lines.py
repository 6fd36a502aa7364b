"""Joins the front end's votes into the lines of writing on a page."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lenet.errors import ImageError
from lenet.reading.arrangement import Position, reading_order
from lenet.reading.finding.following import follow, line_through
from lenet.reading.finding.votes import (
    CHARACTER_WEIGHT,
    DOUBTFUL,
    LEAST_WEIGHT,
    SMALL_PRINT,
    Finder,
    Votes,
    votes_on,
)
from lenet.reading.line import Line

MAX_LINES = 3000
TRIES_PER_LINE = 10  # Most tries on a noisy page find only faint votes.
SURE_ENOUGH = 4.0  # Past these log-odds, size alone decides which line is followed first.
COVERED = 0.7  # in line heights; votes so near a line's middle are for its own writing
# The lines within a block, against the block: as a ratio of heights, and in log-odds.
SMALLER, SURER = 1.6, 2.0
GRAIN_SHARE = 0.05  # of a page's height; its grain is smaller
# A speck against the page's surest line: the share of that one's height, and how far its log-odds trail.
SPECK_SHARE, SPECK_LAG = 0.5, 1.0
SEEN_SLOPE = 0.8  # the share of its true slope that a line is found with, as the finder levels it a little


class _Sighting(NamedTuple):
    line: Line
    odds: float  # the log-odds of its surest vote


def _in_reading_order(lines: list[Line]) -> list[Line]:
    """The lines from the top, and from the left among those that stand side by side on the tilted page."""
    if len(lines) == 1:
        return lines
    runs = np.array([line.length for line in lines])
    drops = np.array([line.ys[-1] - line.ys[0] for line in lines])
    mean_slope = (runs**2 @ drops) / (runs**2 @ runs)  # Long lines show it best, so they count most.
    tilt = mean_slope / SEEN_SLOPE
    positions = [Position(line.xs[0], line.ys.mean() - tilt * line.xs.mean(), line.height) for line in lines]
    return [lines[index] for index in reading_order(positions)]


def _covered_by(line: Line, votes: Votes) -> NDArray[np.bool_]:
    """Which votes lie on the line, whatever size they saw."""
    is_along = (votes.xs > line.xs[0] - line.height) & (votes.xs < line.xs[-1] + line.height)
    from_middle = abs(votes.ys - np.interp(votes.xs, line.xs, line.ys))
    return np.asarray(is_along & (from_middle < COVERED * line.height))


def _is_a_block(line: Line, own: Votes, covered: Votes) -> bool:
    """Whether it is only a block of smaller and surer lines, which from afar passes for one character."""
    is_smaller = covered.heights < line.height / SMALLER
    is_surer = covered.odds > own.odds.max() + SURER
    weight_within = covered.weights[is_smaller & is_surer].sum()
    return bool(own.weights.sum() < CHARACTER_WEIGHT < weight_within)


def _sighting_of(own: Votes, page: Image.Image) -> _Sighting:
    """The line of these votes, marked if it is so tiny and doubtful that it may be the paper's grain."""
    line, odds = line_through(own), float(own.odds.max())
    is_tiny = line.height < min(SMALL_PRINT, GRAIN_SHARE * page.height)
    return _Sighting(replace(line, may_be_grain=is_tiny and odds < DOUBTFUL), odds)


def _without_specks(sightings: list[_Sighting]) -> list[Line]:
    """Drops what is doubtful and far smaller than the surest line: the paper's grain, or a dotted rule."""
    surest = max(sightings, key=lambda sighting: sighting.odds)
    sure_odds = min(DOUBTFUL, surest.odds - SPECK_LAG)
    speck_height = SPECK_SHARE * surest.line.height
    return [line for line, odds in sightings if odds >= sure_odds or line.height > speck_height]


def find_lines(page: Image.Image, finder: Finder) -> list[Line]:
    """The lines of writing on a grey page, in reading order. Raises ImageError past MAX_LINES."""
    votes = votes_on(page, finder)
    is_free = np.ones(len(votes.xs), bool)  # whether no line has taken the vote yet
    sightings: list[_Sighting] = []
    faint_lines: list[Votes] = []
    # The surest first, and the larger among equals, since a piece of a large digit can pass for a small one.
    priority = np.minimum(votes.odds, SURE_ENOUGH) + np.log2(votes.heights)
    for _ in range(TRIES_PER_LINE * MAX_LINES):
        if not is_free.any() or len(sightings) > MAX_LINES:
            break
        seed = int((priority * is_free).argmax())
        is_own = follow(votes, is_free, seed)
        is_free &= ~is_own
        own = votes.at(np.flatnonzero(is_own))
        if own.weights.sum() < LEAST_WEIGHT:
            faint_lines.append(own)
            continue
        sighting = _sighting_of(own, page)
        is_covered = _covered_by(sighting.line, votes)
        if not _is_a_block(sighting.line, own, votes.at(is_covered)):
            sightings.append(sighting)
            is_free &= ~is_covered
    if len(sightings) > MAX_LINES or is_free.any():
        raise ImageError(f"the image holds more than the limit of {MAX_LINES:,} lines; crop it")
    if sightings:
        return _in_reading_order(_without_specks(sightings))
    if faint_lines:  # A lone 1 is hard to tell from a rule, so the recogniser gets the last word.
        return [_sighting_of(faint_lines[0], page).line]
    return []
