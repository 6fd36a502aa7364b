"""`reading.line_reader` as a graph: all that is found out about a crop, before the verdict."""

from typing import NamedTuple

from lenet.export.reader.answers import Answer, answer_for, chance_of
from lenet.export.reader.arithmetic import FAR, Network, highest, is_any, lowest
from lenet.export.reader.bimachine import bimachine_of
from lenet.export.reader.characters import Characters, Number, chances_from, characters_in, number_among
from lenet.export.reader.crop import Crop
from lenet.export.reader.lines import Line
from lenet.export.reader.missed_points import could_hide_a_point, may_end_in_cents
from lenet.export.reader.strips import Strip, at_first_look, cut_strip
from lenet.models.graph_builder import Value
from lenet.models.record import GAP, RUBBISH, ReaderRecord
from lenet.reading.decoding.interpreting import SUREST
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.line_reader import OVERRUN
from lenet.reading.missed_points import takes_any_point
from lenet.reading.spelling import is_figure, is_letter
from lenet.reading.symbols import BREAK, SPACE, SPOILT


class Reading(NamedTuple):
    number: Number
    answer: Answer
    log_odds: Value
    is_blank: Value
    is_no_number: Value
    may_hold_more: Value  # than the one number that was read


def _log_odds(chance: Value) -> Value:
    chance = chance.clip(SUREST, 1 - SUREST)
    return (chance / (1 - chance)).op("Log")


def _runs_on(characters: Characters, strip: Strip, line: Line, crop: Crop, record: ReaderRecord) -> Value:
    """Whether the command would extend the line and cut it again, which the graph cannot."""
    is_written = ~characters.are_among(GAP, SPACE, BREAK)
    xs = strip.left + characters.centres / strip.across
    first_x, last_x = lowest(is_written.where(xs, FAR)), highest(is_written.where(xs, 0.0))
    reach, overrun = line.height * record.strip.reach, line.height * OVERRUN
    has_room_on_left, has_room_on_right = line.left > reach, line.right + reach < crop.across.length
    return (has_room_on_left & (first_x < line.left - overrun)) | (
        has_room_on_right & (last_x > line.right + overrun)
    )


def _is_no_number(number: Number, answer: Answer) -> Value:
    characters = number.characters
    has_writing = is_any(characters.are(lambda name: is_figure(name) or is_letter(name)))
    has_only_marks = ~(answer.fits | has_writing)
    return is_any(characters.are_among(RUBBISH, SPOILT)) | has_only_marks | number.has_lost_a_sign


def read_line(
    crop: Crop, line: Line, network: Network, record: ReaderRecord, grammar: Transducer, minds_points: bool
) -> Reading:
    """`minds_points` says whether a decimal point that may have been missed is a reason for doubt."""
    sees_layout = BREAK in record.classes  # The reader of 1998 does not, and its strip keeps its slant.
    strip = cut_strip(crop, line, record.strip)
    ink = at_first_look(strip) if sees_layout else strip.ink
    chances = chances_from(network(ink), record.classes)
    characters = characters_in(chances, record.classes)
    number = number_among(characters, chances)
    tables = bimachine_of(grammar, record.classes)
    answer = answer_for(number, tables)
    chance = chance_of(answer, number.chances) * number.chance_of_ends * line.chance

    log_odds = _log_odds(chance)
    is_unsure = answer.is_unsure
    if minds_points and "." in record.labels and any("." in output for output in tables.outputs):
        is_unsure = is_unsure | may_end_in_cents(number.characters, answer, strip, line, record.strip)
    if minds_points and takes_any_point(grammar):
        is_unsure = is_unsure | could_hide_a_point(number.characters, strip)

    is_too_long = strip.is_cut_short | characters.are_too_many | answer.is_too_long
    may_hold_more = line.has_company | number.is_one_of_several | is_too_long
    if sees_layout:
        may_hold_more = may_hold_more | _runs_on(characters, strip, line, crop, record)
    is_written = is_any(~characters.are_among(GAP, SPACE, BREAK)) & (line.chance > 0)
    return Reading(
        number=number,
        answer=answer,
        log_odds=is_unsure.where(log_odds.op("Min", 0.0), log_odds),
        is_blank=~is_written & ~line.has_company,
        is_no_number=_is_no_number(number, answer),
        may_hold_more=may_hold_more,
    )
