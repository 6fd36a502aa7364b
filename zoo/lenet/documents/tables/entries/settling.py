"""The steps that make a table's entries of its pieces."""

from lenet.documents.geometry import holds
from lenet.documents.tables.borders import Border
from lenet.documents.tables.entries.crowding import with_spaces_settled
from lenet.documents.tables.entries.loose_signs import with_loose_signs_disputed
from lenet.documents.tables.entries.names import with_names_parted
from lenet.documents.tables.entries.regrouped import Regrouped
from lenet.documents.tables.entries.signs import with_signs_joined
from lenet.documents.tables.entries.walls import with_walls_settled
from lenet.documents.writing.pieces import Piece
from lenet.documents.writing.script import Script

STEPS = (
    with_walls_settled,
    with_names_parted,
    with_spaces_settled,
    with_signs_joined,
    with_loose_signs_disputed,
)


def entries_among(pieces: list[Piece], walls: list[Border], script: Script) -> Regrouped:
    """Parts and joins the pieces until each is one entry of the table: a whole number or a phrase."""
    disputed: list[Piece] = []
    for step in STEPS:
        pieces, newly_disputed = step(pieces, walls, script)
        disputed += newly_disputed
    # A later step may have joined a disputed piece to another, so the doubt goes by the place.
    still_disputed = [piece for piece in pieces if any(holds(piece.box, part) for part in disputed)]
    return Regrouped(pieces, still_disputed)
