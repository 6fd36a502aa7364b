"""Decides between a PDF's text and the pixels, on a line where the text may not be all that is written."""

from collections.abc import Sequence
from dataclasses import replace

from lenet.documents.writing.pieces import Piece
from lenet.reading.decoding.interpreting import in_doubt
from lenet.reading.found import AnyLine
from lenet.reading.symbols import SPOILT

VALUE_MARKS = ".,-()"  # Each may change a number's value.
CLEAR = 0.9  # the chance of a character that is surely there. A less likely digit may be an o, an l or an S.

Lines = Sequence[AnyLine]


def _answers(lines: Lines) -> list[str]:
    return [line.interpretation.answer for line in lines if line.interpretation.answer]


def _digits(lines: Lines) -> list[str]:
    return [glyph.written for line in lines for glyph in line.interpretation.seen if glyph.written.isdigit()]


def _count_of_marks(lines: Lines) -> int:
    glyphs = (glyph for line in lines for glyph in line.interpretation.seen)
    return sum(glyph.written in VALUE_MARKS and glyph.chance > CLEAR for glyph in glyphs)


def _as_guesses(lines: Lines) -> Lines:
    return [replace(line, interpretation=in_doubt(line.interpretation)) for line in lines]


def reconciled(exact: Lines, seen: Lines, other_ink: Sequence[Piece]) -> Lines:
    """What a line says: either `exact`, from a PDF's own text, or `seen`, from its pixels.

    `other_ink` are its pieces that are not in the text. The text stands unless the pixels show more. If they
    then contradict it, the answer is only a guess.
    """
    if any(glyph.written == SPOILT for line in exact for glyph in line.interpretation.seen):
        return exact  # The other ink is the stroke through it, which the network may overlook.
    if not other_ink:  # Only a form's own print can add something, such as a point between two boxes.
        if _count_of_marks(seen) <= _count_of_marks(exact):
            return exact
        return seen if _digits(seen) == _digits(exact) else _as_guesses(seen)
    if not _answers(exact):
        return seen or exact
    is_faint = not any(piece.is_sure for piece in other_ink)
    if is_faint and _answers(seen) in ([], _answers(exact)):
        return exact
    return seen if _answers(seen) == _answers(exact) else _as_guesses(seen or exact)
