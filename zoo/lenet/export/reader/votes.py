"""`reading.finding.votes` as a graph: where the finder sees a line, at several sizes of the crop."""

import math
from typing import Any, NamedTuple

import numpy as np

from lenet.export.reader.arithmetic import (
    FAR,
    TO_THE_END,
    Network,
    column_of,
    count,
    counted_up_to,
    highest,
    is_between,
    largest,
    lowest,
    mean,
    total,
    transposed,
)
from lenet.export.reader.crop import BICUBIC, BOX, Axis, Crop, rounded
from lenet.models.graph_builder import Value
from lenet.reading.finding import votes as rules
from lenet.reading.finding.votes import BLOCK, CELL, RIM, SMALL_PRINT, USUAL_HEIGHT

# The coarsest level is under 24 pixels high, and each next one twice the size. With four, the finder sees
# writing down to about a tenth of the crop's height.
LEVELS = 4
WIDEST_COARSE_LEVEL = 384  # in pixels; it bounds the memory that a very long crop takes
MOST_VOTES = 512  # Twenty digits get about 400.


class Votes(NamedTuple):
    """A row [1, MOST_VOTES] each, in the crop's pixels. A place without a vote has no weight."""

    xs: Value
    ys: Value
    heights: Value
    lightness: Value
    weights: Value
    odds: Value


class _Side(NamedTuple):
    """The height or the width of a level on its rim. Each field has a row for each pixel or cell."""

    weights: Value  # that resample the crop
    is_inside: Value  # and not on the rim
    cells: Value  # the middle of each of the finder's cells, in the crop's pixels


def _side_of(axis: Axis, pitch: Value, is_needed: Value, its_filter: Value, most_blocks: Any) -> _Side:
    """`pitch` is how many of the crop's pixels one of the level's covers. A needless level is all rim."""
    length = is_needed.where((axis.length / pitch).op("Ceil"), 0.0)
    blocks = transposed(counted_up_to((length + 2 * RIM) / BLOCK, most_blocks)) * BLOCK
    places = (blocks + (np.arange(BLOCK) + 0.5 - RIM)).reshape(-1, 1)
    cells = (blocks + (np.arange(0, BLOCK, CELL) + CELL / 2 - RIM)).reshape(-1, 1)
    weights = axis.weights_at(places * pitch, pitch, its_filter)
    return _Side(weights, is_between(places, 0, length), cells * pitch)


def _median(levels: Value) -> Value:
    """Of a row of grey levels, without those that are FAR. It counts, as no operator sorts any length."""
    half, median = count(levels < FAR) / 2 + 0.25, levels.builder.constant(0.0)
    for step in (16, 1):
        darker = (levels < median + step * (1 + column_of(15))).as_float().reduce("Sum", 1)
        median = median + count(darker < half) * step
    return median


def _framed(crop: Crop, rows: _Side, columns: _Side) -> Value:
    """The level, on a rim of the median of every third pixel."""
    level = rounded(rows.weights @ crop.grey @ transposed(columns.weights)).clip(0, 255)
    is_inside = rows.is_inside & transposed(columns.is_inside)
    sample = is_inside.where(level, FAR).op("Slice", [RIM, RIM], [TO_THE_END] * 2, [0, 1], [3, 3])
    return is_inside.where(level, _median(sample.reshape(1, -1)))


def _level_votes(crop: Crop, finder: Network, pitch: Value, is_needed: Value, number: int) -> Value:
    """The fields of `Votes` for each of a level's cells, as [6, cells]."""
    its_filter = (pitch.reshape(1) < 1).where(BICUBIC, BOX)
    highest_level = 2 * SMALL_PRINT * 2**number
    most_rows = np.arange((highest_level + 2 * RIM) // BLOCK)
    widest = crop.grey.side(1) / crop.grey.side(0) * (highest_level / BLOCK) + (1 + 2 * RIM / BLOCK)
    most_columns = pitch.builder.node("Range", 0.0, widest.op("ReduceMax", keepdims=0), 1.0)
    rows = _side_of(crop.down, pitch, is_needed, its_filter, most_rows)
    columns = _side_of(crop.across, pitch, is_needed, its_filter, most_columns)
    maps = finder(_framed(crop, rows, columns))

    odds, below, size, lightness = (maps.part(0, place, place + 1) for place in range(rules.PIECE))
    seen_heights = size.clip(-rules.SIZE_REACH, rules.SIZE_REACH).op("Exp") * USUAL_HEIGHT
    heights = seen_heights * pitch
    xs = transposed(columns.cells) + heights * 0
    ys = rows.cells + below * heights
    is_inside = is_between(xs, 0, crop.across.length) & is_between(ys, 0, crop.down.length) & is_needed
    odds = is_inside.where(odds, 0.0).relu()
    weights = (odds / 2).op("Tanh") * CELL**2 / (seen_heights * seen_heights)
    fields = Votes(xs, ys, heights, lightness, weights, odds)
    return maps.builder.node("Concat", *fields, axis=0).reshape(len(fields), -1)


def _strongest(fields: Value) -> Value:
    _, places = largest(fields.op("Gather", [rules.ODDS]).reshape(-1), MOST_VOTES, axis=0)
    return fields.op("Gather", places, axis=1)


def neighbours_along(xs: Value, is_counted: Value, start: Any, end: Any) -> tuple[Value, Value]:
    """The left and right side of each gap between the counted xs, from `start` to `end`."""
    descending, _ = largest(is_counted.where(xs, start), MOST_VOTES, axis=1)
    rights = xs.builder.node("Concat", end, descending.part(1, 0, MOST_VOTES - 1), axis=1)
    return descending, rights


def _is_filled(crop: Crop, votes: Votes) -> Value:
    """Whether a sure line leaves no room for a smaller one."""
    is_sure = votes.odds > rules.DOUBTFUL
    height = mean(votes.heights, is_sure.as_float())
    lefts, rights = neighbours_along(votes.xs, is_sure, 0.0, crop.across.length)
    is_heavy = total(is_sure.where(votes.weights, 0.0)) > rules.FILLING_WEIGHT
    is_tall = height > crop.down.length * rules.TIGHT_SHARE
    return is_heavy & is_tall & (highest(rights - lefts) < height * rules.WIDEST_GAP)


def _may_hold_small_print(votes: Votes) -> Value:
    small_weight = total((votes.heights < SMALL_PRINT).where(votes.weights, 0.0))
    return (highest(votes.odds) < rules.DOUBTFUL) | (small_weight > rules.LEAST_WEIGHT)


def _coarsest_pitch(crop: Crop) -> Value:
    """The least power of two that makes the crop small enough."""
    pitches = 2.0 ** np.arange(int(math.log2(FAR)))[None]
    is_too_high = crop.down.length > pitches * (2 * SMALL_PRINT - 1)
    is_too_wide = crop.across.length > pitches * WIDEST_COARSE_LEVEL
    return lowest((is_too_high | is_too_wide).where(FAR, pitches))


def votes_on(crop: Crop, finder: Network) -> Votes:
    """The strongest votes of the levels that the command would look at."""
    builder, pitch = crop.grey.builder, _coarsest_pitch(crop)
    fields = builder.constant(np.zeros((len(Votes._fields), MOST_VOTES)))
    is_needed = pitch > 0
    for number in range(LEVELS):
        new_fields = _level_votes(crop, finder, pitch, is_needed, number)
        fields = _strongest(builder.node("Concat", fields, new_fields, axis=1))
        votes = Votes(*(fields.op("Gather", [place]) for place in range(len(Votes._fields))))
        if number + 1 < LEVELS:
            is_next_reduced, is_next_enlarged = pitch > 1, pitch.op("Equal", 1.0)
            is_needed = (is_next_reduced & ~_is_filled(crop, votes)) | (
                is_next_enlarged & _may_hold_small_print(votes)
            )
            pitch = pitch / 2
    return votes
