"""Disputes the numbers beside a minus or a bracket that no number has taken. It may be the sign of either."""

import re
from itertools import pairwise
from math import inf

from lenet.documents.geometry import WIDEST_SPACE, gap_between, share_a_column
from lenet.documents.tables.borders import Border
from lenet.documents.tables.entries.lines import header_among
from lenet.documents.tables.entries.regrouped import Regrouped
from lenet.documents.tables.entries.walls import wall_between
from lenet.documents.writing.pieces import Piece, text_lines
from lenet.documents.writing.script import Script
from lenet.reading.symbols import CURRENCIES

# A currency's letters with a sign before them, as -USD, -R$ or -kr, alone or after a gap.
_SIGN_AND_CODE = re.compile(rf"(?:^|[ |])[-(][^\W\d]{{1,3}}[.{CURRENCIES}]?$")
_CLOSING_SIGN = re.compile(r"\d[ |]?[-+]$")
_SIGN_AFTER_A_GAP = re.compile(rf"[ |][{CURRENCIES}]?[-(][{CURRENCIES}]?$")


def is_a_long_dash(piece: Piece) -> bool:
    """Whether a PDF's text shows it to be an em dash, which nobody sets as a minus. Pixels cannot tell."""
    return piece.phrase is not None and piece.phrase.text[-1] in "\N{EM DASH}\N{HORIZONTAL BAR}"


def _body_of(lines: list[list[Piece]], script: Script) -> list[list[Piece]]:
    """The lines under the header that hold numbers."""
    under_header = lines[len(header_among(lines, script)) :]
    return [line for line in under_header if any(map(script.is_number, line))]


def _marks_an_empty_cell(line: list[Piece], place: int, body: list[list[Piece]], script: Script) -> bool:
    """Whether the dash at that place of the line stands for an empty cell, and is no minus.

    It does if another line has an entry in the same stretch, or if every line has a dash there.
    """
    dash = line[place]
    start = max((piece.right for piece in line[:place] if not script.is_a_sign(piece)), default=-inf)
    end = min((piece.left for piece in line[place + 1 :] if not script.is_a_sign(piece)), default=inf)
    for other in body:
        between = [piece for piece in other if start < piece.left and piece.right < end]
        if not all(map(script.is_a_sign, between)):
            return True
    return all(
        any(share_a_column(dash, piece) and "-" in script.spelling(piece) for piece in other)
        for other in body
    )


def _is_loose(line: list[Piece], place: int, body: list[list[Piece]], script: Script) -> bool:
    """Whether the piece at that place is a minus or a bracket that is neither in an entry nor one itself."""
    piece = line[place]
    if not script.is_a_sign(piece) or is_a_long_dash(piece):
        return False
    spelling = script.spelling(piece)
    return "(" in spelling or ("-" in spelling and not _marks_an_empty_cell(line, place, body, script))


def signs_trail(lines: list[list[Piece]], script: Script) -> bool:
    """Whether some line ends in a number and its sign, as `12.80 -` does on a bank's statement."""
    body = _body_of(lines, script)
    for line in body:
        *rest, last = line
        if last.is_text and script.is_number(last) and _CLOSING_SIGN.search(script.spelling(last)):
            return True
        if rest and script.is_number(rest[-1]) and script.is_a_sign(last):
            is_a_plus = script.spelling(last) == "+"
            if is_a_plus or (script.is_dash(last) and _is_loose(line, len(rest), body, script)):
                return True
    return False


def _may_hold_the_next_sign(piece: Piece, script: Script) -> bool:
    """Whether it ends in what may be the next number's sign, set at the far left of that one's cell."""
    # From pixels, the reader does not reliably tell whether a space comes before a dash.
    if not piece.is_text:
        return script.is_number(piece) and script.spelling(piece).endswith("-")
    spelling = script.spelling(piece)
    if _SIGN_AND_CODE.search(spelling):
        return True
    return script.is_number(piece) and bool(_SIGN_AFTER_A_GAP.search(spelling))


def _may_close(number: Piece, dash: Piece, script: Script) -> bool:
    """Whether the dash stands as near to the number before it as a closing minus does."""
    return script.is_dash(dash) and not is_a_long_dash(dash) and gap_between(number, dash) < WIDEST_SPACE


def with_loose_signs_disputed(pieces: list[Piece], walls: list[Border], script: Script) -> Regrouped:
    """The same pieces. A number is disputed if it may have lost its sign."""
    lines = text_lines(pieces)
    body = _body_of(lines, script)
    disputed = []
    for line in lines:  # What passes for a header of years may be a row of amounts.
        are_loose = [_is_loose(line, place, body, script) for place in range(len(line))]
        for place, (first, second) in enumerate(pairwise(line)):
            if are_loose[place + 1]:
                disputed.append(first)
            if are_loose[place]:
                disputed.append(second)
            if _may_close(first, second, script) and not wall_between(first, second, walls):
                disputed.append(first)
            if _may_hold_the_next_sign(first, script) and not wall_between(first, second, walls):
                disputed.append(second)
    return Regrouped(pieces, list(filter(script.is_number, disputed)))
