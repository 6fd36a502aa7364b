"""How pieces of writing fall into rows."""

from lenet.documents.tables.grids.levels import rows_by_level
from lenet.documents.writing.pieces import Piece


def rows_of(*pieces):
    return rows_by_level(list(pieces), {piece: piece.y for piece in pieces}, 18)


def test_neighbours_that_touch_share_a_row_and_stacked_ones_do_not():
    first = Piece(0, 62, 100, 18)
    assert len(rows_of(first, Piece(60, 120, 104, 18))) == 1
    assert len(rows_of(first, Piece(10, 70, 112, 18))) == 2
