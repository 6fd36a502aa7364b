"""Finds the numbers that were too wide for their cell, and wrapped after their minus or a group of digits."""

import re
from itertools import pairwise

from lenet.documents.tables.crowding import spell_one_number
from lenet.documents.tables.grid import Grid
from lenet.documents.writing.pieces import Piece, text_lines
from lenet.documents.writing.script import Script

# In heights of the writing: from one line of a cell to the next. Rows have their cells' padding on top.
WIDEST_LEADING = 2

_MINUS = re.compile(r"[^\w.,]?-[^\w.,-]?")  # It may have a currency sign.


def _reads_on(head: Piece, tail: Piece, script: Script) -> bool:
    """Whether the two, one line apart, would spell one number."""
    is_next_line = tail.y - head.y <= WIDEST_LEADING * tail.height
    if not is_next_line or not script.is_number(tail) or script.is_prose(head):
        return False
    upper, lower = script.spelling(head), script.spelling(tail)
    if _MINUS.fullmatch(upper):
        return True
    return head.is_sure and spell_one_number(upper, lower)


def _heads_and_tails(grid: Grid, script: Script) -> list[tuple[Piece, Piece]]:
    """The pieces on two lines of a column that would spell one number, and have no rule between them."""
    columns: list[list[Piece]] = [[] for _ in grid.columns[1:]]
    for (_, column), pieces in grid.cells.items():
        columns[column] += pieces
    floors = [border for border in grid.rows if border.rules]

    pairs = []
    for pieces in columns:
        for upper, lower in pairwise(text_lines(pieces)):
            head, tail = upper[-1], max(lower, key=lambda piece: (piece.is_sure, piece.length))
            is_ruled_off = any(head.y < floor.place < tail.y for floor in floors)
            if not is_ruled_off and _reads_on(head, tail, script):
                pairs.append((head, tail))
    return pairs


def wrapped_numbers(grid: Grid, script: Script) -> list[Piece]:
    """The parts of each number that may have wrapped.

    Two rows may spell one number by chance. But a wrapped part's line has no row name, and only such parts.
    """
    pairs = _heads_and_tails(grid, script)
    heads, tails = {head for head, _ in pairs}, {tail for _, tail in pairs}
    writing = [piece for pieces in grid.cells.values() for piece in pieces if piece.is_sure or piece in heads]
    line_of = {piece: line for line in map(frozenset, text_lines(writing)) for piece in line}
    names = [piece for (_, column), pieces in grid.cells.items() if column == 0 for piece in pieces]

    def is_no_row(line: frozenset[Piece], parts: set[Piece]) -> bool:
        return line <= parts and line.isdisjoint(names)

    return [
        part
        for head, tail in pairs
        if is_no_row(line_of[head], heads) or is_no_row(line_of[tail], tails)
        for part in (head, tail)
    ]
