"""`reading.missed_points` as a graph."""

from lenet.export.reader.answers import Answer
from lenet.export.reader.arithmetic import (
    FAR,
    TO_THE_END,
    column_of,
    count,
    highest,
    is_any,
    largest,
    mean,
    running_total,
    transposed,
)
from lenet.export.reader.characters import SLOTS, Characters, neighbours
from lenet.export.reader.lines import Line
from lenet.export.reader.strips import Strip
from lenet.models.graph_builder import Value
from lenet.models.record import GAP, StripGeometry
from lenet.reading import missed_points as rules
from lenet.reading.read_line import INKED, WIDEST_HALF
from lenet.reading.recognising.strips import HEIGHT
from lenet.reading.symbols import BREAK, SPACE


def _median(values: Value, is_counted: Value) -> Value:
    """Of a column's counted values."""
    descending, _ = largest(is_counted.where(values, -FAR), SLOTS, axis=0)
    is_middle = ((count(is_counted) - 1) / 2 - column_of(SLOTS)).abs() < 1
    return mean(descending, is_middle.as_float())


def _edges_of(characters: Characters, strip: Strip) -> tuple[Value, Value, Value]:
    """The left, right and bottom of each character's ink, in the columns that lie nearest to it."""
    column_bottoms = (strip.ink > INKED).where(1 + column_of(HEIGHT), 0.0).reduce("Max", 0)
    distances = (strip.columns - characters.are_among(GAP).where(FAR, characters.centres)).abs()
    is_nearest = distances.op("Equal", distances.reduce("Min", 0))
    is_own = is_nearest & (distances < WIDEST_HALF) & (column_bottoms > 0)
    return (
        is_own.where(strip.columns, highest(strip.columns)).reduce("Min", 1),
        is_own.where(strip.columns + 1, 0.0).reduce("Max", 1),
        is_own.where(column_bottoms, 0.0).reduce("Max", 1),
    )


def may_end_in_cents(
    characters: Characters, answer: Answer, strip: Strip, line: Line, geometry: StripGeometry
) -> Value:
    is_digit = characters.are(str.isdigit)
    # The last digit is number 1, and each that stands before it one more. Other slots have 0.
    from_right = is_digit.where(running_total(is_digit.as_float(), 0, reverse=True), 0.0)
    is_first_cent = from_right.op("Equal", rules.CENTS)
    point = answer.changes_if_added.op("Gather", [characters.classes.index(".")], axis=1)
    would_point_matter = is_any(is_first_cent & neighbours(point, -1)) & (count(is_digit) > rules.CENTS)

    # Times a column, it gives each digit's slot the value of the digit before it.
    before = (from_right + 1).op("Equal", transposed(from_right)).as_float()
    is_another_gap = is_digit & (from_right < count(is_digit)) & ~is_first_cent
    lefts, rights, bottoms = _edges_of(characters, strip)
    pitches, rises = lefts + rights - before @ (lefts + rights), before @ bottoms - bottoms
    is_wider = pitches > _median(pitches, is_another_gap) * rules.SPACE_RATIO
    has_space = lefts - before @ rights > line.height * strip.across * rules.SPACE_WIDTH
    is_raised = rises - _median(rises, is_another_gap) > rules.STEP_UP * geometry.digit_height
    return would_point_matter & is_any(is_first_cent & ((is_wider & has_space) | is_raised))


def could_hide_a_point(characters: Characters, strip: Strip) -> Value:
    is_digit = characters.are(str.isdigit)
    has_marks = is_any(~(is_digit | characters.are_among(GAP, SPACE, BREAK)))
    middle = strip.ink.part(0, rules.MIDDLE_ROWS.start, rules.MIDDLE_ROWS.stop)
    edges = (middle.part(1, 1, TO_THE_END) - middle.part(1, 0, -1)).abs()
    is_blurred = (edges > rules.SHARP_EDGE).as_float().op("ReduceMean") < rules.SHARPEST_SHARE
    return (count(is_digit) > rules.SHORTEST_METER - 1) & ~has_marks & is_blurred
