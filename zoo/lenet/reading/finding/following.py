"""Follows one line of writing through the front end's votes, and fits its course."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lenet.reading.finding.votes import WIDEST_GAP, Votes
from lenet.reading.line import Line, Numbers

RIGHTWARDS, LEFTWARDS = 1, -1
HEAD_START = 1e-3  # in pixels; a walk begins so far behind its seed, which then lies ahead of it
LEAST_SHARE = 1e-9  # of a vote in a mean, so that votes without weight still have one
STEEPEST = 0.3  # as a slope; a steeper course has jumped to the next line
STEERING = 0.3  # the share of a step's own bend by which it turns the course, so that no digit derails it
SIZE_RATIO = 1.9  # between neighbours' heights, as zeros may shrink to half
OFF_COURSE_PER_STEP = 0.1  # more for each pixel ahead, as the slope is only a guess
# The tallest votes count most for a line's height, or guard marks would push the digits out of their strip.
TALLNESS_POWER = 3

# In line heights.
OFF_COURSE = 0.38  # under half a line, or close lines would merge
STRIDE = 1.5  # how far one step looks past the nearest vote: about a character
LEVELLING = 0.5  # Votes that spread less than this show no slope, so their line is taken as more level.
END_ROOM = 0.125  # beyond the outermost votes: half a cell at the usual size
SMOOTHING = 3.0  # between the knots of a line's curve; closer ones would follow single digits

# As weights of votes.
STIFFNESS = 0.3  # what it takes to bend that curve halfway
BLOT_WEIGHT = 0.1  # about what two blots that look like an 8 gather


@dataclass
class _Walk:
    """How far a line has been followed in one direction, and how it runs there."""

    way: int  # RIGHTWARDS or LEFTWARDS
    x: float
    y: float
    height: float
    slope: float = 0

    def next_votes(self, votes: Votes, is_free: NDArray[np.bool_]) -> NDArray[np.intp]:
        """The indices of the free votes for the next character. There are none at the line's end."""
        furthest_x = self.x + self.way * WIDEST_GAP * self.height
        start, stop = votes.xs.searchsorted(sorted((self.x, furthest_x)))
        near = slice(start, stop)
        ahead = self.way * (votes.xs[near] - self.x)
        off_course = abs(votes.ys[near] - self.y - self.slope * self.way * ahead)
        is_on_course = off_course < OFF_COURSE * self.height + OFF_COURSE_PER_STEP * ahead
        heights = votes.heights[near]
        is_alike = (heights < SIZE_RATIO * self.height) & (heights > self.height / SIZE_RATIO)
        fits = is_free[near] & (ahead > 0) & is_alike & is_on_course
        if fits.any():
            fits &= ahead < ahead[fits].min() + STRIDE * self.height
        indices: NDArray[np.intp] = start + np.flatnonzero(fits)
        return indices

    def step_over(self, character: Votes) -> None:
        """Moves to the furthest of these votes, and turns the course and the height towards them."""
        shares = character.weights + LEAST_SHARE
        shares /= shares.sum()
        middle_x, middle_y = float(shares @ character.xs), float(shares @ character.ys)
        self.height = (self.height + float(shares @ character.heights)) / 2
        run = middle_x - self.x
        off_course = middle_y - self.y - self.slope * run
        self.slope += STEERING * self.way * off_course / (abs(run) + self.height)
        self.slope = min(max(self.slope, -STEEPEST), STEEPEST)
        self.x = character.xs[-1] if self.way == RIGHTWARDS else character.xs[0]
        self.y = middle_y + self.slope * (self.x - middle_x)


def follow(votes: Votes, is_free: NDArray[np.bool_], seed: int) -> NDArray[np.bool_]:
    """Which votes belong to the line of the vote `seed`. It is followed a character at a time, both ways."""
    is_taken = np.zeros(len(is_free), bool)
    is_taken[seed] = True
    for way in (RIGHTWARDS, LEFTWARDS):
        walk = _Walk(way, votes.xs[seed] - way * HEAD_START, votes.ys[seed], votes.heights[seed])
        character = walk.next_votes(votes, is_free)
        while character.size:
            is_taken[character] = True
            walk.step_over(votes.at(character))
            character = walk.next_votes(votes, is_free)
    return is_taken


def _straight_course(votes: Votes, knots: Numbers, height: float) -> Numbers:
    """The y at each knot of the least-squares line through the votes."""
    shares = votes.weights / votes.weights.sum()
    middle_x, middle_y = shares @ votes.xs, shares @ votes.ys
    runs, drops = votes.xs - middle_x, votes.ys - middle_y
    slope = shares @ (runs * drops) / (shares @ runs**2 + (LEVELLING * height) ** 2)
    return np.asarray(middle_y + slope * (knots - middle_x))


def _bends(votes: Votes, knots: Numbers, course: Numbers) -> Numbers:
    """How far each knot moves from the straight course, towards the votes that are nearest to it."""
    nearest_knots = np.interp(votes.xs, knots, np.arange(len(knots))).round().astype(int)
    off_course = votes.ys - np.interp(votes.xs, knots, course)
    pulls = np.bincount(nearest_knots, votes.weights * off_course, len(knots))
    weights = np.bincount(nearest_knots, votes.weights, len(knots))
    return np.asarray(pulls / (weights + STIFFNESS))


def line_through(votes: Votes) -> Line:
    """The line of these votes: a straight fit, which bends towards them if it is long."""
    height = float(np.average(votes.heights, weights=votes.weights * votes.heights**TALLNESS_POWER))
    left, right = votes.xs[0], votes.xs[-1]
    inner_knots = int((right - left) / height / SMOOTHING)
    knots = np.linspace(left - END_ROOM * height, right + END_ROOM * height, 2 + inner_knots)
    course = _straight_course(votes, knots, height)
    if inner_knots:
        course += _bends(votes, knots, course)
    is_light = bool(votes.weights @ votes.lightness > 0)
    chance_of_writing = -math.expm1(-votes.weights.sum() / BLOT_WEIGHT)  # 1 - exp(-weight / BLOT_WEIGHT)
    return Line(knots, course, height, is_light, penalty=-math.log(chance_of_writing))
