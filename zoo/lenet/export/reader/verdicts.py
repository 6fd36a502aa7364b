"""The text and the reject code of a reader's file, with a grammar or without one."""

from typing import NamedTuple

import numpy as np

from lenet.export.reader.arithmetic import is_any, looked_up, running_total
from lenet.export.reader.reading import Reading
from lenet.inference.rejection import AMBIGUOUS, BLANK, NOT_A_CHARACTER
from lenet.models.graph_builder import Value
from lenet.models.record import GAP
from lenet.reading.decoding.grammars import SIGNS, UNITS
from lenet.reading.decoding.transducer import NULL, Transducer
from lenet.reading.symbols import BREAK, RAISED, SPACE, SYMBOLS, kind_of

NO_MATCH = 4  # the reject code of a text that does not fit the grammar
UNREADABLE = "\N{REPLACEMENT CHARACTER}"


class Verdict(NamedTuple):
    text: Value  # as code points, with 0 for none
    reject: Value


def any_number(labels: tuple[str, ...]) -> Transducer:
    """What a file without a grammar is sure of: the text, whatever signs or guards stand at its ends."""
    grammar = Transducer("start", finals={"after kept", "closed"})
    closing_marks = SIGNS + UNITS + ".,"
    for label in labels:
        if label in SYMBOLS:
            continue
        following = "after inner mark" if label in closing_marks else "after kept"
        grammar.add("after kept", [label], following, kind_of(label))
        grammar.add("after inner mark", [label], following, kind_of(label))
        if label in SIGNS:
            grammar.add("start", [label], "start", NULL)
        else:
            grammar.add("start", [label], following, kind_of(label))
    for state in grammar.finals:
        grammar.add(state, closing_marks, "closed", NULL)
    return grammar


def _first_code(*reasons: tuple[Value, int]) -> Value:
    """The code of the first reason that applies, or 0."""
    code: Value | int = 0
    for applies, its_code in reversed(reasons):
        code = chosen = applies.where(its_code, code)
    return chosen


def as_written(reading: Reading, least_margin: float | None) -> Verdict:
    """The best reading with all its marks, whether it is accepted or not."""
    characters = reading.number.characters.guessed(reading.number.chances)
    written = (~characters.are_among(GAP, SPACE, BREAK)).as_float()
    is_within_text = running_total(written, 0).op("Min", running_total(written, 0, reverse=True)) > 0
    codes = np.array([ord(name if len(name) == 1 else UNREADABLE) for name in characters.classes], np.int64)
    is_said = is_within_text & ~characters.are_among(GAP) & ~reading.is_blank
    text = is_said.where(looked_up(written.builder.table(codes), characters.columns), [0])
    has_no_digit = ~is_any(characters.are(str.isdigit))
    reject = _first_code(
        (reading.is_blank, BLANK),
        (reading.may_hold_more, AMBIGUOUS),
        (reading.is_no_number | has_no_digit | is_any(characters.are_among(RAISED)), NOT_A_CHARACTER),
        (reading.log_odds.relu() < (least_margin or 0), AMBIGUOUS),
    )
    return Verdict(text=text, reject=reject * (least_margin is not None))


def as_labelled(reading: Reading, least_margin: float | None) -> Verdict:
    """The grammar's answer, which is the text only if it is accepted."""
    answer = reading.answer
    if least_margin is None:  # Even then, a text that breaks the grammar has no label.
        own_reasons = [(reading.is_no_number & ~answer.fits, NOT_A_CHARACTER), (~answer.fits, NO_MATCH)]
    else:
        is_doubtful = answer.is_unsure | (reading.log_odds.relu() < least_margin)
        own_reasons = [
            (reading.is_no_number, NOT_A_CHARACTER),
            (~answer.fits, NO_MATCH),
            (is_doubtful, AMBIGUOUS),
        ]
    reject = _first_code((reading.is_blank, BLANK), (reading.may_hold_more, AMBIGUOUS), *own_reasons)
    return Verdict(text=(reject > 0).where([0], answer.codes), reject=reject)
