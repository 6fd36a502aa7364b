"""`reading.finding.lines` and `following` as a graph, for the surest line of a crop.

The command follows a line a character at a time. The graph fits a straight course a few times over, which
takes the same votes unless the line bends.
"""

import math
from typing import NamedTuple

from lenet.export.reader.arithmetic import FAR, clipped, column_of, highest, is_between, lowest, mean, total
from lenet.export.reader.votes import Votes, neighbours_along
from lenet.images.grey import TINY
from lenet.models.graph_builder import Value
from lenet.reading.finding import following
from lenet.reading.finding import lines as rules
from lenet.reading.finding.votes import DOUBTFUL, LEAST_WEIGHT, WIDEST_GAP

REFITS = 2
MOST_KNOTS = 12  # They are three line heights apart, and a strip holds fewer heights than that allows.


class Line(NamedTuple):
    """As `reading.line.Line`, with its knots evenly spread from `left` to `right`."""

    left: Value
    right: Value
    last_knot: Value  # its number
    ys: Value  # a column, for each knot; those after the last repeat it
    height: Value
    is_light: Value
    chance: Value  # that it is writing at all
    has_company: Value  # whether the crop holds other writing too

    def ys_at(self, xs: Value) -> Value:
        knots = clipped((xs - self.left) / (self.right - self.left), 0.0, 1.0) * self.last_knot
        nearness = (1 - (knots - column_of(MOST_KNOTS)).abs()).relu()
        return (nearness * self.ys).reduce("Sum", 0)


class _Course(NamedTuple):
    """A straight one through a point, for writing of some height."""

    x: Value
    y: Value
    slope: Value
    height: Value

    def ys_at(self, xs: Value) -> Value:
        return self.y + self.slope * (xs - self.x)


def _fitted(votes: Votes, weights: Value, height: Value) -> _Course:
    x, y = mean(votes.xs, weights), mean(votes.ys, weights)
    runs = votes.xs - x
    slope = mean(runs * (votes.ys - y), weights) / (
        mean(runs * runs, weights) + height * height * following.LEVELLING**2
    )
    return _Course(x, y, slope, height)


def _weights_near(votes: Votes, offsets: Value, height: Value, ahead: Value) -> Value:
    """The weights of the votes that are of about this height, and at most a little off the course."""
    is_on_course = offsets.abs() < height * following.OFF_COURSE + ahead * following.OFF_COURSE_PER_STEP
    is_alike = is_between(votes.heights, height / following.SIZE_RATIO, height * following.SIZE_RATIO)
    return (is_on_course & is_alike).where(votes.weights, 0.0)


def _own_weights(votes: Votes) -> Value:
    """The weights of the votes for the surest line, and 0 for all others."""
    sureness = votes.odds.clip(0, rules.SURE_ENOUGH) + votes.heights.clip(1, FAR).op("Log") / math.log(2)
    seed = (votes.weights > 0).where(sureness, 0.0).op("ArgMax", axis=1)
    x, y, height = (row.op("GatherElements", seed, axis=1) for row in (votes.xs, votes.ys, votes.heights))
    weights = _weights_near(votes, votes.ys - y, height, (votes.xs - x).abs())
    for _ in range(REFITS):
        height = mean(votes.heights, weights) + TINY
        course = _fitted(votes, weights, height)
        weights = _weights_near(votes, votes.ys - course.ys_at(votes.xs), height, height * following.STRIDE)

    lefts, rights = neighbours_along(votes.xs, weights > 0, -FAR, x + FAR)
    is_wide_gap = rights - lefts > height * WIDEST_GAP
    start = highest((is_wide_gap & (lefts < x)).where(lefts, -FAR))
    end = lowest((is_wide_gap & (rights > x)).where(rights, FAR))
    return is_between(votes.xs, start, end).where(weights, 0.0)


def _knot_ys(votes: Votes, weights: Value, course: _Course, left: Value, step: Value, last: Value) -> Value:
    """The straight course at each knot, bent towards the votes nearest to it if there are inner knots."""
    knots = last.op("Min", column_of(MOST_KNOTS))
    nearest = ((votes.xs - left) / step).op("Round")
    own_weights = nearest.op("Equal", knots).where(weights, 0.0)  # [knots, votes]
    offsets = votes.ys - course.ys_at(votes.xs)
    bends = (own_weights * offsets).reduce("Sum", 1) / (own_weights.reduce("Sum", 1) + following.STIFFNESS)
    return course.ys_at(left + knots * step) + (last > 1).where(bends, 0.0)


def _has_company(votes: Votes, weights: Value, course: _Course, left: Value, right: Value) -> Value:
    """Whether the votes that the line does not explain are enough for another one."""
    height, best_odds = course.height, highest((weights > 0).where(votes.odds, 0.0))
    is_level = (votes.ys - course.ys_at(votes.xs)).abs() < height * rules.COVERED
    is_covered = is_level & is_between(votes.xs, left - height, right + height)
    is_doubtful = votes.odds < (best_odds - rules.SPECK_LAG).op("Min", DOUBTFUL)
    is_speck = is_doubtful & (votes.heights < height * rules.SPECK_SHARE)
    # From afar, a block of small lines passes for one large character.
    is_in_block = (votes.heights < height / rules.SMALLER) & (votes.odds > best_odds + rules.SURER)
    is_other = ~(is_covered | is_speck) | is_in_block
    return total(is_other.where(votes.weights, 0.0)) > LEAST_WEIGHT


def line_from(votes: Votes) -> Line:
    """Without any votes, its chance is 0."""
    weights = _own_weights(votes)
    height = mean(votes.heights, weights * votes.heights * votes.heights * votes.heights).op("Max", 1.0)
    course = _fitted(votes, weights, height)
    is_own = weights > 0
    last = highest(is_own.where(votes.xs, 0.0))
    first = lowest(is_own.where(votes.xs, last))
    left, right = first - height * following.END_ROOM, last + height * following.END_ROOM
    last_knot = ((last - first) / height / following.SMOOTHING + 1).op("Floor").clip(1, MOST_KNOTS - 1)
    return Line(
        left=left,
        right=right,
        last_knot=last_knot,
        ys=_knot_ys(votes, weights, course, left, (right - left) / last_knot, last_knot),
        height=height,
        is_light=total(weights * votes.lightness) > 0,
        chance=1 - (total(weights) / -following.BLOT_WEIGHT).op("Exp"),
        has_company=_has_company(votes, weights, course, left, right),
    )
