"""Gives each piece of a table its cell. The writing of a merged cell goes into the first that it covers."""

from collections import defaultdict

from lenet.documents.geometry import Place, Span, middle_of, width_of
from lenet.documents.tables.borders import WELL_DRAWN, Border, strips_between
from lenet.documents.tables.grids.rows import ColumnOf, Rows
from lenet.documents.writing.pieces import Piece
from lenet.documents.writing.rules import Rules

# As a share of a cell's side. A rule of which less is drawn there was left out on purpose.
LEFT_OUT = 0.15
# As a share of a cell's side. So much at each end does not count, as the crossing rules thicken there.
CORNER_SHARE = 1 / 6
# In its heights. A piece that is no longer is a single character.
ONE_CHARACTER = 1.2


def _is_left_out(border: Border, beside: Span, whole: Span) -> bool:
    """Whether a rule that runs along the `whole` table is missing `beside` one cell."""
    start, end = beside
    inset = CORNER_SHARE * width_of(beside)
    return border.drawn(start + inset, end - inset) < LEFT_OUT and border.drawn(*whole) > WELL_DRAWN


def _first_merged(
    borders: list[Border], own: int, beside: Span, whole: Span, writing: Span, is_one_character: bool
) -> int:
    """The first row or column of the merged cell that includes the `own` one. Unmerged, that is `own`.

    `borders` are those of the rows, or of the columns. `writing` is the piece's extent across them. `beside`
    and `whole` are the cell's and the table's extent along them.
    """
    first = last = own
    while first > 0 and _is_left_out(borders[first], beside, whole):
        first -= 1
    if first == own:
        return own
    while last + 1 < len(borders) - 1 and _is_left_out(borders[last + 1], beside, whole):
        last += 1

    # A faded rule looks like one that was left out, but the writing then keeps to its own cell.
    writing_start, _ = writing
    middle = middle_of(writing)
    merged_middle = (borders[first].place + borders[last + 1].place) / 2
    own_middle = (borders[own].place + borders[own + 1].place) / 2
    is_centred_in_all = abs(middle - merged_middle) <= abs(middle - own_middle)
    runs_over_the_border = writing_start < borders[own].place
    # In the middle one of three, its place says nothing. A lone digit there, as in a sudoku, stays.
    is_undecided = own - first == last - own and is_one_character
    return first if (is_centred_in_all or runs_over_the_border) and not is_undecided else own


# In heights of the writing: how far under a header its underline may run, and how far off centre it may be.
UNDERLINE_REACH = 1.5


def _first_underlined(piece: Piece, row: list[Piece], columns: list[Border], level: Rules) -> int | None:
    """The first of the columns that a header spans, if it stands alone and centred on a rule under those."""
    reach = UNDERLINE_REACH * piece.height
    is_under = (piece.y < level.places) & (level.places < piece.y + reach)
    is_centred = abs((level.starts + level.ends) / 2 - piece.x) < reach
    underlines = level[is_under & is_centred]
    if not underlines:
        return None
    start, end = underlines.starts.min(), underlines.ends.max()
    if any(other is not piece and start < other.x < end for other in row):
        return None
    covered = [index for index, xs in enumerate(strips_between(columns)) if start < middle_of(xs) < end]
    # A rule that begins under the rows' names is a floor of the whole table.
    if not covered or covered[0] == 0:
        return None
    return covered[0]


def cells_of(
    rows: Rows, columns: list[Border], column_of: ColumnOf, level: Rules
) -> dict[Place, list[Piece]]:
    """The pieces of each cell that has any."""
    row_ys, column_xs = strips_between(rows.borders), strips_between(columns)
    all_ys = rows.borders[0].place, rows.borders[-1].place
    all_xs = columns[0].place, columns[-1].place
    places = {piece: (row, column_of[piece]) for row, pieces in enumerate(rows.pieces) for piece in pieces}
    written = set(places.values())

    cells = defaultdict[Place, list[Piece]](list)
    for piece, (row, column) in places.items():
        left, top, right, bottom = piece.box
        is_short = piece.length <= ONE_CHARACTER * piece.height
        first_row = _first_merged(rows.borders, row, column_xs[column], all_xs, (top, bottom), is_short)
        first_column = _first_merged(columns, column, row_ys[row], all_ys, (left, right), is_short)
        if not columns[column].rules:
            first_column = _first_underlined(piece, rows.pieces[row], columns, level) or first_column
        if (first_row, first_column) in written:  # A cell with writing of its own takes no other.
            cells[row, column].append(piece)
        else:
            cells[first_row, first_column].append(piece)
    return cells
