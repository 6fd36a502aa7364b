"""Parts a row's name from the numbers beside it, where a PDF sets them so close that they make one phrase."""

import re

from lenet.documents.geometry import FEWEST_FOR_A_PATTERN, Span, middle_of, spans_overlap
from lenet.documents.tables.borders import Border
from lenet.documents.tables.entries.lines import END_SLACK
from lenet.documents.tables.entries.regrouped import Regrouped
from lenet.documents.tables.entries.spaces import spaces_in
from lenet.documents.writing.pieces import Piece, text_lines
from lenet.documents.writing.script import Script
from lenet.images.printed.records import UNSPACED_GAP
from lenet.reading.spelling import ends_in_money, holds_a_word

_ENDS_IN_A_CELL = re.compile(rf"{UNSPACED_GAP}\W*\d[\d.,']*\W*$")
_STARTS_WITH_A_NUMBER = re.compile(rf"\d[\d.,]*{UNSPACED_GAP}")


def _is_a_name(piece: Piece, script: Script) -> bool:
    return piece.is_text and holds_a_word(script.spelling(piece))


def _ends_with_a_column(piece: Piece, numbers: list[Piece]) -> bool:
    """Whether several of the table's numbers end where the piece does."""
    return sum(abs(number.right - piece.right) < END_SLACK * piece.height for number in numbers) > 1


def _may_end_in_an_entry(piece: Piece, is_a_row_name: bool, script: Script) -> bool:
    """Whether a PDF's words end in money or, in a row's name, in a number that no typed space joins to them.

    `FY 2023` and `VAT 20%` may end with a column too, but their numbers are part of them.
    """
    if piece.phrase is None or script.is_number(piece):
        return False
    ends_in_a_cell = is_a_row_name and bool(_ENDS_IN_A_CELL.search(piece.phrase.text))
    return ends_in_a_cell or ends_in_money(script.spelling(piece))


def _with_last_numbers_parted(
    name: Piece, is_a_row_name: bool, numbers: list[Piece], script: Script
) -> list[Piece]:
    """The name, and apart from it each number at its end that stands in one of the table's columns."""
    if not _may_end_in_an_entry(name, is_a_row_name, script) or not _ends_with_a_column(name, numbers):
        return [name]
    spaces = spaces_in(name, script.page)
    if not spaces:
        return [name]
    rest, last = script.parted(name, [middle_of(spaces[-1])])
    keeps_its_sign = script.spelling(rest).endswith(("-", "("))
    if keeps_its_sign or not script.is_number(last):
        return [name]
    return [*_with_last_numbers_parted(rest, is_a_row_name, numbers, script), last]


def _first_unspaced_gap(piece: Piece) -> Span | None:
    """The first stretch between two of its words at which the PDF holds no space, as between two cells."""
    if piece.phrase is None or UNSPACED_GAP not in piece.phrase.text:
        return None
    left, _, right, _ = piece.phrase.boxes[piece.phrase.text.index(UNSPACED_GAP)]
    return left, right


def _with_first_numbers_parted(pieces: list[Piece], script: Script) -> list[Piece]:
    """Parts a column of quantities or ranks from the names after it, and its header from theirs."""
    names = [piece for piece in pieces if piece.phrase and _STARTS_WITH_A_NUMBER.match(piece.phrase.text)]
    gutters = [gap for name in names if _is_a_name(name, script) and (gap := _first_unspaced_gap(name))]
    parts = []
    for piece in pieces:
        gap = _first_unspaced_gap(piece)
        if gap and sum(spans_overlap(gap, gutter) for gutter in gutters) >= FEWEST_FOR_A_PATTERN:
            parts += script.parted(piece, [middle_of(gap)])
        else:
            parts.append(piece)
    return parts


def with_names_parted(pieces: list[Piece], walls: list[Border], script: Script) -> Regrouped:
    """Parts each name from the numbers that the table's other rows show to be entries of their own."""
    pieces = _with_first_numbers_parted(pieces, script)
    numbers = list(filter(script.is_number, pieces))
    row_names = {line[0] for line in text_lines(pieces) if any(map(script.is_number, line))}
    parts = []
    for piece in pieces:
        parts += _with_last_numbers_parted(piece, piece in row_names, numbers, script)
    return Regrouped(parts, [])
