"""`reading.doubts` and the confirming look of `reading.looks`, as a graph. Each goes when its rule does.

The doubt about cents is left out, as it needs each digit's box.
"""

from dataclasses import replace

import numpy as np

from lenet.export.reader.answers import Answer, chance_of
from lenet.export.reader.arithmetic import (
    FAR,
    TO_THE_END,
    Network,
    count,
    highest,
    is_any,
    is_between,
    largest,
    looked_up,
    lowest,
    mean,
    row_of,
    total,
    transposed,
)
from lenet.export.reader.characters import SLOTS, Characters, chances_from
from lenet.export.reader.crop import Crop
from lenet.export.reader.lines import Line
from lenet.export.reader.strips import Strip, cut_strip, shown_by
from lenet.models.graph_builder import Value
from lenet.models.record import GAP, ReaderRecord, StripGeometry
from lenet.reading import doubts, looks, striking
from lenet.reading.recognising.strips import HEIGHT, PADDING
from lenet.reading.symbols import BREAK, SPACE


class Digits:
    """Those of a number."""

    def __init__(self, characters: Characters) -> None:
        self.characters = characters
        self.are_in = characters.are(str.isdigit)  # each slot
        self.count = count(self.are_in)
        self.first_centre = lowest(self.are_in.where(characters.centres, FAR))
        self.last_centre = highest(self.are_in.where(characters.centres, 0.0))


def is_a_coil(digits: Digits, strip: Strip) -> Value:
    zeros = count(digits.characters.are_among("0"))
    inked = strip.ink.part(0, doubts.ABOVE_ANY_UNDERLINE.start, doubts.ABOVE_ANY_UNDERLINE.stop).reduce(
        "Max", 0
    )
    is_broken = is_any(
        is_between(strip.columns, digits.first_centre, digits.last_centre) & (inked < doubts.UNBROKEN)
    )
    return (zeros > doubts.FEWEST_LOOPS - 1) & zeros.op("Equal", digits.count) & ~is_broken


def could_hide_a_point(digits: Digits, strip: Strip) -> Value:
    has_marks = is_any(~(digits.are_in | digits.characters.are_among(GAP, SPACE, BREAK)))
    middle = strip.ink.part(0, doubts.MIDDLE_ROWS.start, doubts.MIDDLE_ROWS.stop)
    edges = (middle.part(1, 1, TO_THE_END) - middle.part(1, 0, -1)).abs()
    is_blurred = (edges > doubts.SHARP_EDGE).as_float().op("ReduceMean") < doubts.SHARPEST_SHARE
    return (digits.count > doubts.SHORTEST_METER - 1) & ~has_marks & is_blurred


def is_struck_out(digits: Digits, strip: Strip, line: Line, geometry: StripGeometry) -> Value:
    ink = strip.ink.part(0, 1, HEIGHT).op("Max", strip.ink.part(0, 0, HEIGHT - 1))
    columns_per_height = line.height * strip.across
    overhang, near, far = (columns_per_height * heights for heights in (striking.OVERHANG, *striking.BEYOND))
    start, end = digits.first_centre - overhang, digits.last_centre + overhang
    is_unpadded = is_between(strip.columns, PADDING - 1, highest(strip.columns) - (PADDING - 1))

    def weights_between(left: Value, right: Value) -> Value:
        return (is_between(strip.columns, left - 1, right - 0.5) & is_unpadded).as_float()

    crossed = weights_between(start, end)
    left_side = weights_between(digits.first_centre - far, digits.first_centre - near)
    right_side = weights_between(digits.last_centre + near, digits.last_centre + far)
    has_bare_paper = mean((ink.reduce("Max", 0) < striking.FAINTEST).as_float(), crossed) > striking.GAPS
    may_be_struck = (digits.count > striking.FEWEST_DIGITS - 1) & ~has_bare_paper

    left_rows, right_rows = striking.courses_for(geometry.digit_height)
    # Most numbers have bare paper between their digits, and then one course is tried in place of hundreds.
    courses = transposed((may_be_struck.where(FAR, 1.0).reshape(1) > np.arange(len(left_rows))).op("NonZero"))
    progress = (strip.columns - start) / (end - start).op("Max", 1.0)
    rows = looked_up(left_rows[:, 0], courses) + looked_up((right_rows - left_rows)[:, 0], courses) * progress
    along = ink.op("GatherElements", rows.clip(0, HEIGHT - 2).as_index(), axis=0)  # [courses, columns]
    gaps = (along < striking.FAINTEST).as_float() @ transposed(crossed)
    is_drawn = gaps < total(crossed) * striking.GAPS
    specks = (
        transposed(is_drawn.as_float())
        @ (along > striking.FAINTEST / 2).as_float()
        / count(is_drawn).op("Max", 1.0)
    )
    has_ended = mean(specks, left_side).op("Max", mean(specks, right_side)) < striking.SPECKS
    return may_be_struck & is_any(is_drawn) & (total(left_side + right_side) > 0) & has_ended


def _widening(digits: Digits) -> Value:
    """The correction of `Look.geometry_for`, from the median pitch of the digits."""
    centres, _ = largest(transposed(digits.are_in.where(digits.characters.centres, 0.0)), SLOTS, axis=1)
    is_pitch = digits.count - 1 > row_of(SLOTS - 1)
    pitches = is_pitch.where(centres.part(1, 0, SLOTS - 1) - centres.part(1, 1, SLOTS), 0.0)
    pitches, _ = largest(pitches, SLOTS - 1, axis=1)
    is_middle = (digits.count / 2 - 1 - row_of(SLOTS - 1)).abs() < 1
    median = (digits.count > 1).where(mean(pitches, is_middle.as_float()), looks.USUAL_PITCH)
    correction = (looks.USUAL_PITCH / median).op("Pow", looks.PITCH_CORRECTION)
    return correction.clip(1 / looks.WIDEST_CORRECTION, looks.WIDEST_CORRECTION)


def chance_at_second_look(
    answer: Answer,
    digits: Digits,
    is_needed: Value,
    crop: Crop,
    line: Line,
    network: Network,
    record: ReaderRecord,
) -> Value:
    """Where the look is not needed, its strip is a few columns wide and its result means nothing."""
    look, geometry = looks.FURTHER_LOOKS[0], record.strip
    geometry = replace(geometry, digit_height=geometry.digit_height * look.size)
    strip = cut_strip(crop, line, geometry, is_needed.where(_widening(digits) * look.stretch, 0.0))
    return chance_of(answer, chances_from(network(shown_by(look, strip)), record.classes))
