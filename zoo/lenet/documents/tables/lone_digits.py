"""A second opinion on a cell that holds one character, from the model that was made for those."""

from dataclasses import replace
from functools import cache

from PIL import Image

from lenet.classifying.classifier import Classifier
from lenet.reading.decoding.grammars import answer_to
from lenet.reading.decoding.graphs import Transducer
from lenet.reading.decoding.interpreting import Interpretation
from lenet.reading.read_line import ReadLine

BEYOND_DOUBT = 6.0  # as log-odds; the reader needs no help there
SURE = 3.0  # as log-odds; a reader that is surer keeps its guess
LONE_DIGIT_MODEL = (
    "lenet5-wide.photos"  # Not `digits`, which may move: its margin stands in for log-odds here.
)

_digits = cache(Classifier)


def with_second_opinion(line: ReadLine, crop: Image.Image, grammar: Transducer) -> ReadLine:
    """Where the two differ, the cell is never accepted."""
    found = line.interpretation
    if found.log_odds > BEYOND_DOUBT or len(found.seen) != 1:
        return line
    second = _digits(LONE_DIGIT_MODEL).classify(crop)
    if not (digit := second.label) or answer_to(digit, grammar) != digit:
        return line
    if digit == found.answer:
        is_likeliest = found.log_odds > 0 and not found.misfit
        found = replace(
            found, log_odds=max(found.log_odds, (second.margin or 0) if is_likeliest else found.log_odds)
        )
    elif found.log_odds > SURE:
        found = replace(found, log_odds=0, misfit="ambiguous")
    else:
        glyphs = [replace(found.seen[0], written=digit, said=digit, chance=second.confidence or 0)]
        found = Interpretation(digit, 0, "ambiguous", glyphs, glyphs)
    return replace(line, interpretation=found)
