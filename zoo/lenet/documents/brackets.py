"""Settles for each table or form whether (436) is a loss, or may be a standard error or a rank."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from lenet.documents.geometry import FEWEST_FOR_A_PATTERN, Place
from lenet.documents.writing.pieces import Piece
from lenet.documents.writing.script import Script
from lenet.reading.decoding.notation import UNKNOWN
from lenet.reading.spelling import YEAR, is_number
from lenet.reading.symbols import CURRENCIES

Spellings = Mapping[Place, str]  # of the cells with writing, without their spaces

ERROR_ROWS = 0.2  # as a share of a table's rows. In a regression about every second one has standard errors.

_BRACKETED = re.compile(rf"[{CURRENCIES}]?\([{CURRENCIES}]?[\d.,]*\d%?\)%?")
_NEGATIVE = re.compile(rf"[{CURRENCIES}]?-[{CURRENCIES}]?[.,]?\d|[\d.,]+-$")
_NAMES_A_STATISTIC = re.compile(
    r"""(?i: (?:standard|std\.?) (?:err|deviation|dev\b) | ^t-?(?:stat|value) )
    | \(S\.?[ED]\.?\) | ^SD$
    | (?:[nN]|No\.?) \(%\)  # a count with its share""",
    re.VERBOSE,
)


def _lines_of(spellings: Spellings, axis: int) -> list[list[str]]:
    """The spellings of each row, for axis 0, or of each column, for axis 1."""
    lines = defaultdict(list)
    for place, spelling in spellings.items():
        lines[place[axis]].append(spelling)
    return list(lines.values())


def _has_currency(spelling: str) -> bool:
    return any(sign in spelling for sign in CURRENCIES)


def _is_a_column_of_asides(column: list[str]) -> bool:
    """Whether all of its numbers stand in brackets, and none has a currency sign. A year is its header."""
    numbers = [spelling for spelling in column if is_number(spelling) and not YEAR.fullmatch(spelling)]
    are_all_bracketed = len(numbers) >= FEWEST_FOR_A_PATTERN and all(map(_BRACKETED.fullmatch, numbers))
    return are_all_bracketed and not any(map(_has_currency, numbers))


def _shows_another_meaning(spellings: Spellings) -> bool:
    """Whether the brackets are laid out as errors, shares or ranks are, or number the table's columns."""
    rows = _lines_of(spellings, axis=0)
    # Standard errors stand in rows of their own, without a name. A statement has few such totals.
    rows_of_brackets = sum(all(map(_BRACKETED.fullmatch, row)) for row in rows)
    bracketed = list(filter(_BRACKETED.fullmatch, spellings.values()))
    return (
        bracketed[:2] == ["(1)", "(2)"]
        or rows_of_brackets > max(1, len(rows) * ERROR_ROWS)
        or any(map(_is_a_column_of_asides, _lines_of(spellings, axis=1)))
        or any(map(_NAMES_A_STATISTIC.search, spellings.values()))
    )


def brackets_shown(cells: Mapping[Place, str]) -> str:
    """What brackets mean among cells that say this: "minus" or UNKNOWN.

    They are a minus among numbers with a currency sign and no minus, unless something speaks against that.
    """
    spellings = {place: cells[place].replace(" ", "").replace("|", "") for place in sorted(cells)}
    numbers = [spelling for spelling in spellings.values() if not any(map(str.isalpha, spelling))]
    is_money = any(map(_has_currency, numbers))
    has_minus = any(map(_NEGATIVE.match, numbers))
    return "minus" if is_money and not has_minus and not _shows_another_meaning(spellings) else UNKNOWN


def _spelling_of_box(pieces: Sequence[Piece], script: Script) -> str:
    """What a cell or a field says, from the left. Prose is not read, and one letter stands for it."""
    from_the_left = sorted((piece for piece in pieces if piece.is_sure), key=lambda piece: piece.x)
    return "".join("x" if script.is_prose(piece) else script.spelling(piece) for piece in from_the_left)


def brackets_in(cells: Mapping[Place, Sequence[Piece]], script: Script) -> str:
    """What brackets mean among these cells or fields, each of which is given as its pieces."""
    return brackets_shown({place: _spelling_of_box(pieces, script) for place, pieces in cells.items()})
