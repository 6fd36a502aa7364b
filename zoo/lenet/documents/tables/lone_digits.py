"""A second opinion on a cell that holds one character, from the model that was made for those."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from PIL import Image

from lenet.classifying.classifier import Classifier
from lenet.models.folder import LONE_DIGITS
from lenet.models.model import Model
from lenet.models.names import LONE_DIGIT_MODEL
from lenet.models.record import ModelRecord, ReaderRecord
from lenet.reading.decoding.interpreting import Interpretation
from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.decoding.weighing import judged_by
from lenet.reading.read_line import ReadLine

BEYOND_DOUBT = 6.0  # as log-odds; the reader needs no help there
SURE = 3.0  # as log-odds; a reader that is surer keeps its guess


@lru_cache(maxsize=4)
def _classifier(own: bytes | None, folder: Path) -> Classifier:
    if own is None:
        return Classifier(LONE_DIGIT_MODEL)
    from lenet.models.exported_file import open_exported  # Imports onnx, which is slow.

    return Classifier(open_exported(folder / LONE_DIGITS, ModelRecord, own))


def with_second_opinion(
    line: ReadLine, crop: Image.Image, grammar: Transducer, reader: Model[ReaderRecord]
) -> ReadLine:
    """Where the two differ, the cell is never accepted."""
    found = line.interpretation
    if found.log_odds > BEYOND_DOUBT or len(found.seen) != 1:
        return line
    second = _classifier(reader.helpers.get(LONE_DIGITS), reader.path).classify(crop)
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
        found = Interpretation(digit, 0, "ambiguous", glyphs, glyphs, {digit: 0.5}, 0.5, lambda _: glyphs)
    return replace(line, interpretation=judged_by(found, grammar.facts))
