"""The graph from a crop of one number to its strip: how `reading` finds and cuts a line, in fixed shapes."""

from typing import NamedTuple

import numpy as np

from lenet.images.grey import GREY_WEIGHTS, TINY, backdrop
from lenet.models.graph_builder import FLOAT, INT64, Value
from lenet.models.picture_frontend import along
from lenet.models.record import StripGeometry
from lenet.reading.finding.votes import CELL, RIM, USUAL_HEIGHT
from lenet.reading.recognising import slant, strips
from lenet.reading.recognising.strips import HEIGHT, PADDING

# The finder sees the crop at these heights, one below the other, since it knows only one size of writing.
LEVELS, LEVEL_WIDTH = (16, 24, 40, 64, 104), 496
WIDTH = 520  # of the strip: room for about twenty digits
TILT_ROWS = 14  # above and below the strip, for levelling a tilted line
ON_THE_LINE = 0.55  # in line heights from its middle
SHARPNESS = 0.8  # The command cuts with a Hamming filter, which reaches less far than a bilinear one.


class Line(NamedTuple):
    """A straight one, in the crop's pixels."""

    left: Value
    right: Value
    x: Value
    y: Value
    slope: Value
    height: Value
    is_light: Value
    weight: Value  # of its votes, in square line heights
    stray_weight: Value  # of the votes for writing elsewhere


def grey_of(image: Value) -> Value:
    """[H, W] from 0 to 255."""
    pixels = image.op("Cast", to=FLOAT)
    grey = (pixels * np.array([*GREY_WEIGHTS, 0])).op("ReduceSum", [2], keepdims=0)
    alpha = pixels.op("Gather", [3], axis=2).op("Squeeze", [2]) / 255

    def mean(plane: Value) -> Value:
        return plane.reduce("Mean", 1).reduce("Mean", 0)

    spanned, tones = mean(alpha.reduce("Max", 0)) * mean(alpha.reduce("Max", 1)), grey / 255
    behind = backdrop(mean(alpha), mean(alpha * tones), mean(alpha * tones * tones), spanned)
    return alpha.choose(grey, 255 * behind)


def _sampler(grey: Value, axis: int, start: Value, step: Value, count: int) -> tuple[Value, Value]:
    """Weights [count, pixels] that resample an axis, and [count, 1] for whether each place is inside it."""
    side, points = grey.side(axis), start + step * (np.arange(count)[:, None] + 0.5)
    return along(side, points, step * SHARPNESS), points.op("Min", side - points).is_positive()


def _resampled(
    grey: Value, corner: tuple[Value, Value], steps: tuple[Value, Value], shape: tuple[int, int]
) -> tuple[Value, Value]:
    (rows, within_rows), (columns, within_columns) = (
        _sampler(grey, axis, *each) for axis, each in enumerate(zip(corner, steps, shape, strict=True))
    )
    return rows @ grey @ columns.op("Transpose"), within_rows * within_columns.op("Transpose")


def show_levels(grey: Value) -> list[Value]:
    """Makes the finder's input. Returns how many of the crop's pixels one of each level covers."""
    pitches = [(grey.side(0) / height).op("Max", grey.side(1) / LEVEL_WIDTH) for height in LEVELS]
    levels, paper = [], grey.reduce("Mean", 1).reduce("Mean", 0)
    for height, pitch in zip(LEVELS, pitches, strict=True):
        corner = pitch * -RIM
        level, inside = _resampled(
            grey, (corner, corner), (pitch, pitch), (height + 2 * RIM, LEVEL_WIDTH + 2 * RIM)
        )
        levels.append(inside.choose(level, paper))
    grey.builder.node("Concat", *levels, axis=0).op("Unsqueeze", [0, 1]).named("grey")
    return pitches


def line_from(maps: Value, pitches: list[Value], grey: Value) -> Line:
    """The votes are those of `reading.finding.votes`."""
    level = np.repeat(np.arange(len(LEVELS)), [(height + 2 * RIM) // CELL for height in LEVELS])
    rows = np.concatenate([np.arange(CELL / 2 - RIM, height + RIM, CELL) for height in LEVELS])[:, None]
    pitch = maps.builder.node("Concat", *pitches, axis=0).op("Gather", level.tolist()).reshape(-1, 1)
    odds, below, size, lightness = (maps.part(1, at, at + 1).op("Squeeze", [0, 1]) for at in range(4))
    seen_height = size.clip(-1, 1).op("Exp") * USUAL_HEIGHT
    xs, ys = pitch * np.arange(CELL / 2 - RIM, LEVEL_WIDTH + RIM, CELL), pitch * (below * seen_height + rows)
    heights = pitch * seen_height
    inside = xs.op("Min", grey.side(1) - xs, ys, grey.side(0) - ys).is_positive()
    votes = (odds / 2).op("Tanh").relu() * inside * CELL**2 / (seen_height * seen_height)

    def mean(values: Value, weights: Value) -> Value:
        return (values * weights).op("ReduceSum") / (weights.op("ReduceSum") + TINY)

    # At first the sure votes for large writing count most, then all that lie on their line.
    weights = votes * odds.clip(0, 8) * heights
    for _ in range(3):
        x, y = mean(xs, weights), mean(ys, weights)
        height = mean(heights.op("Log"), weights).op("Exp")
        slope = mean((xs - x) * (ys - y), weights) / (
            mean((xs - x) * (xs - x), weights) + height * height / 4
        )
        is_on = (height * ON_THE_LINE - (ys - y - slope * (xs - x)).abs()).is_positive()
        weights = votes * is_on * (heights - height / 2).is_positive()
    is_counted = weights.is_positive()
    left, right = is_counted.choose(xs, grey.side(1)).op("ReduceMin"), (is_counted * xs).op("ReduceMax")
    stray = votes * (1 - is_on) * (heights - height / 2).is_positive()
    return Line(
        left.op("Min", right), right, x, y, slope, height, mean(lightness, weights).is_positive(),
        weights.op("ReduceSum"), stray.op("ReduceSum"),
    )  # fmt: skip


def _ranked(values: Value, rank: Value, most: int) -> Value:
    """In each column, the value that `rank` others exceed."""
    chosen = 1 - (rank.op("Floor").clip(0, most - 1) - np.arange(most)[:, None]).abs().clip()
    return (values.op("TopK", [most], axis=0, outputs=2) * chosen).reduce("Sum", 0)


def _closed(plane: Value, rows: int, columns: int) -> Value:
    """Without the dark marks that are smaller than this."""
    planes = plane.op("Unsqueeze", [0, 1])
    for _ in range(2):
        for window in ([rows, 1], [1, columns]):
            planes = planes.op("MaxPool", kernel_shape=window, pads=[side // 2 for side in window] * 2)
        planes = 255 - planes
    return planes.op("Squeeze", [0, 1])


def _between_pixels(plane: Value, places: Value, axis: int, length: int) -> Value:
    places = places.clip(0, length - 1.001)
    whole = places.op("Floor")
    before, after = (
        plane.op("GatherElements", at.op("Cast", to=INT64), axis=axis) for at in (whole, whole + 1)
    )
    return (places - whole).choose(after, before)


def _more_upright(ink: Value) -> Value:
    """As `reading.recognising.slant` does it."""
    room = int(abs(slant.SHIFTS).max())
    strokes = (slant.SHIFTS[:, None, :, None] == np.arange(-room, room + 1)).astype(float)
    body = ink.part(0, slant.BODY.start, slant.BODY.stop).op("Unsqueeze", [0, 1])
    piles = body.op("Conv", strokes, kernel_shape=strokes.shape[2:], pads=[0, room] * 2).reshape(
        len(strokes), -1
    )
    best = (piles * piles).reduce("Sum", 1).op("ArgMax", axis=0)
    shear = ink.builder.node("Gather", slant.shear_for(slant.SLANTS, slant.UPRIGHT), best)
    return _between_pixels(ink, shear * slant.RISES + np.arange(WIDTH), 1, WIDTH)


def cut_strip(grey: Value, line: Line, geometry: StripGeometry) -> tuple[Value, Value]:
    """The network's input, and whether the line is too long for it."""
    down = line.height / geometry.digit_height
    across, reach, width = down / geometry.stretch, line.height * geometry.reach, WIDTH - 2 * PADDING
    left, right = (line.left - reach).relu(), (line.right + reach).op("Min", grey.side(1))
    xs, band = left + across * (np.arange(width) + 0.5), HEIGHT + 2 * TILT_ROWS
    level, inside = _resampled(grey, (line.y - down * (band / 2), left), (down, across), (band, width))

    drop = (line.slope * (xs.op("Max", line.left).op("Min", line.right) - line.x) / down).clip(
        -TILT_ROWS, TILT_ROWS
    )
    rows = drop + (np.arange(HEIGHT)[:, None] + TILT_ROWS)

    def levelled(plane: Value) -> Value:
        return _between_pixels(plane, rows, 0, band)

    brightness = levelled(line.is_light.choose(255 - level, level))
    inside = (levelled(inside) - 0.5).is_positive() * (right - xs).is_positive()
    paper = _ranked(brightness * inside, inside.reduce("Sum", 0) * (strips.PAPER_TENTHS / 10), HEIGHT // 3)
    paper = _closed(inside.reduce("Max", 0).choose(paper, brightness.reduce("Max", 0)), 1, 17)
    paper = paper.op("Min", _closed(inside.choose(brightness, 255), 9, 17))
    ink = (paper - brightness) / (paper + strips.DARKEST_PAPER) * inside

    written = (right - xs).is_positive() * np.ones((HEIGHT, 1))
    if geometry.contrast == "line":
        is_beside = np.abs(np.arange(HEIGHT) - (HEIGHT - 1) / 2)[:, None] < geometry.digit_height / 2
        written = ((xs - line.left).op("Min", line.right - xs) + 4 * across).is_positive() * is_beside
    count = written.op("ReduceSum")
    rank = (count * strips.DARKEST_SHARE).op(
        "Min", count * strips.DARKEST_SHARE_IF_LONG + strips.DARKEST_COUNT
    )
    darkest = _ranked((ink * written).reshape(-1, 1), rank, 2 * strips.DARKEST_COUNT)
    ink = (ink / darkest.op("Max", strips.LEAST_CONTRAST)).clip()
    strip = _more_upright(ink.op("Pad", [0, PADDING, 0, PADDING])).op("Unsqueeze", [0, 1])
    return strip, (line.right + line.height - left - across * width).is_positive()
