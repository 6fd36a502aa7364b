"""Parts a row's name from the numbers beside it, where they stand so close that they make one piece."""

import re

from lenet.documents.geometry import FEWEST_FOR_A_PATTERN, Span, middle_of, spans_overlap
from lenet.documents.tables.borders import Border
from lenet.documents.tables.entries.lines import END_SLACK
from lenet.documents.tables.entries.regrouped import Regrouped
from lenet.documents.tables.entries.spaces import spaces_in
from lenet.documents.writing.pieces import Piece, text_lines
from lenet.documents.writing.script import Script
from lenet.images.printed.records import UNSPACED_GAP, Phrase
from lenet.reading.spelling import ends_in_money, holds_a_word

_ENDS_IN_A_CELL = re.compile(rf"{UNSPACED_GAP}[^\w{UNSPACED_GAP}]*\d[\d., ']*\W*$")
_ENDS_IN_A_NUMBER = re.compile(r"\d\W?$")
_STARTS_WITH_A_CELL = re.compile(rf"\d[\d.,]*{UNSPACED_GAP}(?P<name>.+)")
_ENDS_AS_A_NAME = re.compile(r"[^\W\d][.):]*$")  # and not in what may be the start of a number


def ends_in_a_cell(phrase: Phrase) -> bool:
    """Whether it ends in a number that no typed space joins to it, as the text of two cells does."""
    return bool(_ENDS_IN_A_CELL.search(phrase.text))


def _unspaced_gaps_in(piece: Piece) -> list[Span]:
    """The xs between two of its words at which the PDF holds no space. Sideways text has none."""
    phrase = piece.phrase
    if phrase is None or phrase.turn or UNSPACED_GAP not in phrase.text:
        return []
    boxes = phrase.boxes[[character == UNSPACED_GAP for character in phrase.text]]
    return [(left, right) for left, _, right, _ in boxes.tolist()]


def _ends_with_a_column(piece: Piece, numbers: list[Piece]) -> bool:
    """Whether several of the table's numbers end where the piece does.

    In pixels they need only stand over or under its end, since the finder may have joined them to the next.
    """
    if not piece.is_text:
        last_digit_x = piece.right - piece.height / 2
        return sum(number.left < last_digit_x < number.right for number in numbers) > 1
    return sum(abs(number.right - piece.right) < END_SLACK * piece.height for number in numbers) > 1


def _gaps_before_an_entry(piece: Piece, is_a_row_name: bool, script: Script) -> list[Span]:
    """The gaps between a piece's words, if they end in an entry of the table. That follows the last of these.

    `FY 2023` and `VAT 20%` may end with a column too, but their numbers are part of them. Only a
    PDF's text can tell those from an entry.
    """
    if script.is_number(piece):
        return []
    if piece.phrase is None:
        may_hold_an_entry = is_a_row_name and _ENDS_IN_A_NUMBER.search(script.spelling(piece))
        return spaces_in(piece, script.page) if may_hold_an_entry else []
    if piece.phrase.turn:
        return []
    ends_in_an_amount = ends_in_money(script.spelling(piece))
    if ends_in_a_cell(piece.phrase) and (is_a_row_name or ends_in_an_amount):
        return _unspaced_gaps_in(piece)
    return spaces_in(piece, script.page) if ends_in_an_amount else []


def _with_last_numbers_parted(
    name: Piece, is_a_row_name: bool, numbers: list[Piece], script: Script
) -> Regrouped:
    """The name, and apart from it each number at its end that stands in one of the table's columns.

    Such a number is disputed if the name may have kept its sign or its first digits. In pixels it always is,
    as nothing there tells the space of `VAT 20%` from a gutter.
    """
    gaps = _gaps_before_an_entry(name, is_a_row_name, script)
    if not gaps or not _ends_with_a_column(name, numbers):
        return Regrouped([name], [])
    rest, last = script.parted(name, [middle_of(gaps[-1])])
    parts, disputed = _with_last_numbers_parted(rest, is_a_row_name, numbers, script)
    follows_a_whole_entry = len(parts) > 1 or _ENDS_AS_A_NAME.search(script.spelling(rest))
    if not (last.is_text and follows_a_whole_entry):
        disputed.append(last)
    return Regrouped([*parts, last], disputed)


def _with_first_numbers_parted(pieces: list[Piece], script: Script) -> list[Piece]:
    """Parts a first column of quantities or ranks from the names after it, and its header from theirs."""
    gutters = {}  # by the name after each. A word that repeats is a unit, and stays with its number.
    for first, *_ in text_lines(pieces):
        match = _STARTS_WITH_A_CELL.match(first.phrase.text) if first.phrase else None
        gaps = _unspaced_gaps_in(first)
        if match and gaps and holds_a_word(match["name"]):
            gutters[match["name"]] = gaps[0]

    def is_a_gutter(gap: Span) -> bool:
        return sum(spans_overlap(gap, gutter) for gutter in gutters.values()) >= FEWEST_FOR_A_PATTERN

    parts = []
    for piece in pieces:
        cuts = [middle_of(gap) for gap in _unspaced_gaps_in(piece) if is_a_gutter(gap)]
        parts += script.parted(piece, cuts) if cuts else [piece]
    return parts


def with_names_parted(pieces: list[Piece], walls: list[Border], script: Script) -> Regrouped:
    """Parts each name from the numbers that the table's other rows show to be entries of their own."""
    pieces = _with_first_numbers_parted(pieces, script)
    numbers = list(filter(script.is_number, pieces))
    row_names = {line[0] for line in text_lines(pieces) if any(map(script.is_number, line))}
    parted = Regrouped([], [])
    for piece in pieces:
        parts, disputed = _with_last_numbers_parted(piece, piece in row_names, numbers, script)
        parted.pieces.extend(parts)
        parted.disputed.extend(disputed)
    return parted
