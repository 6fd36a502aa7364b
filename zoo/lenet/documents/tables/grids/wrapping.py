"""Finds the numbers that were too wide for their cell, and wrapped after their minus or a group of digits."""

import re
from itertools import pairwise

from lenet.documents.tables.entries.lines import spell_one_number
from lenet.documents.tables.grids.grid import Grid
from lenet.documents.writing.pieces import Piece, text_lines
from lenet.documents.writing.script import Script

# In heights of the writing: from one line of a cell to the next. Rows have their cells' padding on top.
WIDEST_LEADING = 2

_MINUS = re.compile(r"[^\w.,]?-[^\w.,-]?")  # It may have a currency sign.


def _may_continue(head: Piece, tail: Piece, script: Script) -> bool:
    """Whether `tail` is on the line right under `head`, and the two would spell one number."""
    is_next_line = tail.y - head.y <= WIDEST_LEADING * tail.height
    if not is_next_line or not script.is_number(tail) or script.is_prose(head):
        return False
    upper, lower = script.spelling(head), script.spelling(tail)
    if _MINUS.fullmatch(upper):
        return True
    return head.is_sure and spell_one_number(upper, lower)


def _main_piece(line: list[Piece]) -> Piece:
    """The longest piece that is surely writing, or else the longest. A line may hold specks too."""
    return max(line, key=lambda piece: (piece.is_sure, piece.length))


def _heads_and_tails(grid: Grid, script: Script) -> list[tuple[Piece, Piece]]:
    """Each pair of pieces that may be one wrapped number: its start (the head) and its rest (the tail).

    The head ends a line of a column, the tail is on the next line, and no rule runs between them.
    """
    rule_ys = [border.place for border in grid.rows if border.rules]
    pairs = []
    for column in grid.pieces_by_column():
        for upper_line, lower_line in pairwise(text_lines(column)):
            head = upper_line[-1]
            tail = _main_piece(lower_line)
            is_ruled_off = any(head.y < y < tail.y for y in rule_ys)
            if not is_ruled_off and _may_continue(head, tail, script):
                pairs.append((head, tail))
    return pairs


def wrapped_numbers(grid: Grid, script: Script) -> list[Piece]:
    """The parts of each number that may have wrapped.

    Two rows may spell one number by chance. But a wrapped part's line has no row name, and only such parts.
    """
    pairs = _heads_and_tails(grid, script)
    heads = {head for head, _ in pairs}
    tails = {tail for _, tail in pairs}
    writing = [piece for piece in grid.pieces if piece.is_sure or piece in heads]
    line_of = {piece: line for line in text_lines(writing) for piece in line}
    row_names = set(grid.pieces_by_column()[0])

    def holds_only(line: list[Piece], parts: set[Piece]) -> bool:
        return parts.issuperset(line) and row_names.isdisjoint(line)

    wrapped = []
    for head, tail in pairs:
        if holds_only(line_of[head], heads) or holds_only(line_of[tail], tails):
            wrapped += [head, tail]
    return wrapped
