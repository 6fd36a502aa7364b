"""`reading.doubts` and the confirming look of `reading.looks`, as a graph. Each goes when its rule does."""

from dataclasses import replace

import numpy as np

from lenet.export.reader.answers import Answer, chance_of
from lenet.export.reader.arithmetic import (
    FAR,
    TO_THE_END,
    Network,
    column_of,
    count,
    highest,
    is_any,
    is_between,
    largest,
    looked_up,
    lowest,
    mean,
    running_total,
    total,
    transposed,
)
from lenet.export.reader.characters import SLOTS, Characters, chances_from, neighbours
from lenet.export.reader.crop import Crop
from lenet.export.reader.lines import Line
from lenet.export.reader.strips import Strip, cut_strip, shown_by
from lenet.models.graph_builder import Value
from lenet.models.record import GAP, ReaderRecord, StripGeometry
from lenet.reading import doubts, looks, striking
from lenet.reading.read_line import INKED, WIDEST_HALF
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
        # The last digit is number 1, and each that stands before it one more. Other slots have 0.
        self.from_right = self.are_in.where(running_total(self.are_in.as_float(), 0, reverse=True), 0.0)
        self.has_one_before = self.are_in & (self.from_right < self.count)
        self._is_before = (self.from_right + 1).op("Equal", transposed(self.from_right)).as_float()

    def before(self, values: Value) -> Value:
        """For each digit's slot, the value of the digit before it."""
        return self._is_before @ values


def _median(values: Value, is_counted: Value) -> Value:
    """Of a column's counted values, which are positive."""
    descending, _ = largest(is_counted.where(values, 0.0), SLOTS, axis=0)
    is_middle = ((count(is_counted) - 1) / 2 - column_of(SLOTS)).abs() < 1
    return mean(descending, is_middle.as_float())


def is_a_coil(digits: Digits, strip: Strip) -> Value:
    zeros = count(digits.characters.are_among("0"))
    inked = strip.ink.part(0, doubts.ABOVE_ANY_UNDERLINE.start, doubts.ABOVE_ANY_UNDERLINE.stop).reduce(
        "Max", 0
    )
    is_broken = is_any(
        is_between(strip.columns, digits.first_centre, digits.last_centre) & (inked < doubts.UNBROKEN)
    )
    return (zeros > doubts.FEWEST_LOOPS - 1) & zeros.op("Equal", digits.count) & ~is_broken


def _edges_of(characters: Characters, strip: Strip) -> tuple[Value, Value, Value]:
    """The left, right and bottom of each character's ink, in the columns that lie nearest to it."""
    column_bottoms = (strip.ink > INKED).where(1 + column_of(HEIGHT), 0.0).reduce("Max", 0)
    distances = (strip.columns - characters.are_among(GAP).where(FAR, characters.centres)).abs()
    is_own = (
        distances.op("Equal", distances.reduce("Min", 0)) & (distances < WIDEST_HALF) & (column_bottoms > 0)
    )
    return (
        is_own.where(strip.columns, highest(strip.columns)).reduce("Min", 1),
        is_own.where(strip.columns + 1, 0.0).reduce("Max", 1),
        is_own.where(column_bottoms, 0.0).reduce("Max", 1),
    )


def may_end_in_cents(
    digits: Digits, answer: Answer, strip: Strip, line: Line, geometry: StripGeometry
) -> Value:
    characters, is_first_cent = digits.characters, digits.from_right.op("Equal", doubts.CENTS)
    point = answer.changes_if_added.op("Gather", [characters.classes.index(".")], axis=1)
    would_point_matter = is_any(is_first_cent & neighbours(point, -1)) & (digits.count > doubts.CENTS)

    lefts, rights, bottoms = _edges_of(characters, strip)
    pitches = lefts + rights - digits.before(lefts + rights)
    usual_pitch = _median(pitches, digits.has_one_before & ~is_first_cent)
    is_wider = pitches > usual_pitch * doubts.SPACE_RATIO
    has_space = lefts - digits.before(rights) > line.height * strip.across * doubts.SPACE_WIDTH
    is_spaced = is_any(is_first_cent & is_wider & has_space)
    is_whole = digits.from_right > doubts.CENTS
    step = _median(bottoms, is_whole) - highest((digits.are_in & ~is_whole).where(bottoms, 0.0))
    return would_point_matter & (is_spaced | (step > doubts.STEP_UP * geometry.digit_height))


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
    pitches = digits.characters.centres - digits.before(digits.characters.centres)
    median = (digits.count > 1).where(_median(pitches, digits.has_one_before), looks.USUAL_PITCH)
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
