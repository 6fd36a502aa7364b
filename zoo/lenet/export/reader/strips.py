"""`reading.recognising.strips` and `slant` as a graph: from a line of the crop to the network's input."""

from typing import NamedTuple

import numpy as np

from lenet.export.reader.arithmetic import (
    clipped,
    column_of,
    count,
    counted_up_to,
    highest,
    is_between,
    largest,
    looked_up,
    lowest,
    transposed,
)
from lenet.export.reader.crop import HAMMING, Crop, rounded
from lenet.export.reader.lines import Line
from lenet.models.graph_builder import Value
from lenet.models.record import StripGeometry
from lenet.reading.looks import FIRST_LOOK, RUN_OUT
from lenet.reading.recognising import slant
from lenet.reading.recognising import strips as rules
from lenet.reading.recognising.strips import HEIGHT, PADDING, SHADE_COLUMNS, SHADE_ROWS

WIDEST = 504  # columns between the paddings: room for about twenty digits
HIGHEST_BAND = 80  # rows, for a line that climbs by twice its height


class Strip(NamedTuple):
    ink: Value  # [HEIGHT, W], with its padding
    columns: Value  # a row, with the number of each column
    left: Value  # where column 0 lies on the crop
    across: Value  # strip pixels per crop pixel
    is_cut_short: Value  # whether the line is too long or too steep for the graph


class _Band(NamedTuple):
    """The part of the crop around a line, at the strip's scale."""

    pixels: Value  # [HIGHEST_BAND, W], of which `height` rows count
    height: Value
    columns: Value
    left: Value
    top: Value
    across: Value
    down: Value
    is_cut_short: Value


def _band_around(line: Line, crop: Crop, geometry: StripGeometry) -> _Band:
    scale = geometry.digit_height / line.height
    reach, half_height = line.height * geometry.reach, (HEIGHT / 2 + 1) / scale
    left, right = (line.left - reach).relu(), (line.right + reach).op("Min", crop.across.length)
    top = (lowest(line.ys) - half_height).relu()
    bottom = (highest(line.ys) + half_height).op("Min", crop.down.length)
    width = ((right - left) * scale * geometry.stretch).op("Round").op("Max", rules.NARROWEST)
    height = ((bottom - top) * scale).op("Round").op("Max", rules.LOWEST)
    across, down = width / (right - left), height / (bottom - top)

    columns = counted_up_to(width, np.arange(WIDEST))
    row_weights = crop.down.weights_at(top + (column_of(HIGHEST_BAND) + 0.5) / down, 1 / down, HAMMING)
    column_weights = crop.across.weights_at(left + (transposed(columns) + 0.5) / across, 1 / across, HAMMING)
    is_cut_short = (width > WIDEST) | (height > HIGHEST_BAND)
    pixels = rounded(row_weights @ rounded(crop.grey @ transposed(column_weights)))
    return _Band(pixels, height.op("Min", HIGHEST_BAND), columns, left, top, across, down, is_cut_short)


def _interpolated(plane: Value, places: Value, axis: int) -> Value:
    """The plane at these places along an axis. They lie before its last pixel."""
    whole = places.op("Floor")
    before = plane.op("GatherElements", whole.as_index(), axis=axis)
    after = plane.op("GatherElements", (whole + 1).as_index(), axis=axis)
    return before + (after - before) * (places - whole)


def _levelled(band: _Band, line: Line) -> tuple[Value, Value]:
    xs = band.left + (band.columns + 0.5) / band.across
    rows = (line.ys_at(xs) - band.top) * band.down + (rules.ROWS_FROM_MIDDLE - 0.5)
    within = clipped(rows, 0.0, band.height - 1.001)
    return _interpolated(band.pixels, within, 0), (rows - within).abs() < rules.OFF_THE_PAGE


def _closed(plane: Value, windows: list[list[int]], is_padded: bool) -> Value:
    """A morphological closing of [1, 1, H, W]: the running maximum, and then the running minimum."""
    for _ in range(2):
        for window in windows:
            pads = [0 if is_padded else side // 2 for side in window] * 2
            plane = plane.op("MaxPool", kernel_shape=window, pads=pads)
        plane = plane.op("Neg")
    return plane.op("Squeeze", [0, 1])


def _darkness(brightness: Value, is_inside: Value) -> Value:
    inside = is_inside.as_float()
    lightest, _ = largest(brightness * inside, HEIGHT * rules.PAPER_TENTHS // 10 + 1, axis=0)
    rank = (inside.reduce("Sum", 0) * rules.PAPER_TENTHS + 0.5) / 10
    by_column = lightest.op("GatherElements", rank.as_index(), axis=0).op("Unsqueeze", [0, 1])
    wide, high = [1, 2 * SHADE_COLUMNS + 1], [2 * SHADE_ROWS + 1, 1]
    continued = is_inside.where(brightness, 255.0).op("Unsqueeze", [0, 1])
    continued = continued.op("Pad", [0, 0, 2 * SHADE_ROWS, 2 * SHADE_COLUMNS] * 2, mode="edge")
    shade = _closed(continued, [high, wide], is_padded=True)
    paper = _closed(by_column, [wide], is_padded=False).op("Min", shade)
    return (paper - brightness) / (paper + rules.DARKEST_PAPER) * inside


def _full_ink(darkness: Value, band: _Band, line: Line, geometry: StripGeometry) -> Value:
    rows, is_counted = slice(0, HEIGHT), band.columns > -1
    if geometry.contrast == "line":
        first, last = (
            ((end - band.left) * band.across).relu().op("Floor") for end in (line.left, line.right)
        )
        beyond = rules.PAST_THE_ENDS + 1
        rows, is_counted = (
            rules.rows_of_digits(geometry),
            is_between(band.columns, first - beyond, last + beyond),
        )
    size = count(is_counted) * (rows.stop - rows.start)
    rank = (size * rules.DARKEST_SHARE).op("Min", size * rules.DARKEST_SHARE_IF_LONG + rules.DARKEST_COUNT)
    most = int(rules.DARKEST_COUNT + HEIGHT * WIDEST * rules.DARKEST_SHARE_IF_LONG) + 1
    counted = darkness.part(0, rows.start, rows.stop) * is_counted.as_float()
    darkest, _ = largest(counted.reshape(1, -1), most, axis=1)
    return darkest.op("GatherElements", rank.as_index(), axis=1).op("Max", rules.LEAST_CONTRAST)


def cut_strip(crop: Crop, line: Line, geometry: StripGeometry) -> Strip:
    band = _band_around(line, crop, geometry)
    brightness, is_inside = _levelled(band, line)
    darkness = _darkness(line.is_light.where(255 - brightness, brightness), is_inside)
    ink = (darkness / _full_ink(darkness, band, line, geometry)).clip().op("Pad", [0, PADDING, 0, PADDING])
    ones = (band.columns * 0).op("Pad", [0, PADDING, 0, PADDING]) + 1
    columns = ones.op("CumSum", ones.builder.axis(1)) - 1
    return Strip(ink, columns, band.left - PADDING / band.across, band.across, band.is_cut_short)


def at_first_look(strip: Strip) -> Value:
    """The network's input, as `FIRST_LOOK.at` gives it."""
    shifts = np.arange(-slant.WIDEST_SHIFT, slant.WIDEST_SHIFT + 1)
    strokes = (slant.SHIFTS[:, None, :, None] == shifts).astype(float)  # a kernel for each slant
    body = strip.ink.part(0, slant.BODY.start, slant.BODY.stop).op("Unsqueeze", [0, 1])
    piles = body.op("Conv", strokes, kernel_shape=strokes.shape[2:], pads=[0, slant.WIDEST_SHIFT] * 2)
    best = (piles * piles).reduce("Sum", 3).reshape(1, -1).op("ArgMax", axis=1)
    shear = looked_up(slant.shear_for(slant.SLANTS, FIRST_LOOK.upright), best)
    places = clipped(strip.columns + shear * slant.RISES, 0.0, highest(strip.columns) - 0.001)
    return _interpolated(strip.ink, places, 1).op("Pad", [0, 0, 0, RUN_OUT])
