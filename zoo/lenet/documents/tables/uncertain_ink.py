"""Gives a table's cells the ink that is not surely writing, so that none is passed over unseen."""

import numpy as np
from PIL import Image

from lenet.documents.ink import window_of
from lenet.documents.tables.edges import PictureEdge
from lenet.documents.tables.grids.grid import Grid
from lenet.documents.tables.region import Region
from lenet.documents.writing.pieces import Piece, usual_height
from lenet.documents.writing.strays import mask_of_known_ink, strays_in
from lenet.documents.writing.survey import Survey

# In heights of the writing. What is left of a rule is a sliver so thin and near, or a stray blot so near.
WALL_TRACE, FLOOR_TRACE = 1 / 3, 1 / 5


def _is_a_trace_of_a_rule(piece: Piece, grid: Grid, height: float) -> bool:
    """Whether a doubtful mark is only a bit of one of the grid's own rules."""
    is_a_sliver = piece.length < WALL_TRACE * height
    if is_a_sliver and any(abs(wall.place - piece.x) < WALL_TRACE * height for wall in grid.columns):
        return True
    is_a_stray = not piece.odds  # The finder took it for no writing at all.
    drawn_floors = (floor for floor in grid.rows if floor.rules)
    return is_a_stray and any(abs(floor.place - piece.y) < FLOOR_TRACE * height for floor in drawn_floors)


def _strays_in(
    region: Region, page: Image.Image, survey: Survey, edge: PictureEdge, height: float
) -> list[Piece]:
    """The blots in a region that no piece or rule explains. They can only lie where the finder looked."""
    windows = np.reshape(survey.windows, (-1, 4))
    top_lefts = np.maximum(windows[:, :2], (region.left, region.top))
    bottom_rights = np.minimum(windows[:, 2:], (region.right, region.bottom))
    has_pixels = (bottom_rights - top_lefts > 1).all(1)
    parts_in_region = np.hstack([top_lefts, bottom_rights])[has_pixels]
    if not parts_in_region.size:
        return []
    grey = np.asarray(page)
    is_known = mask_of_known_ink(survey, grey.shape, height) | edge.mask
    strays = []
    for rows, columns in map(window_of, parts_in_region):
        in_part = strays_in(grey[rows, columns], is_known[rows, columns], height)
        strays += [stray.moved(columns.start, rows.start) for stray in in_part]
    return strays


def add_uncertain_ink(grid: Grid, page: Image.Image, survey: Survey, edge: PictureEdge) -> None:
    """Adds to each cell what may be writing: the finder's unsure pieces, and the ink that it missed.

    Remnants of the grid's own rules are left out, and so is ink along the picture's `edge`.
    """
    height = usual_height(grid.pieces or survey.pieces)
    unsure = [piece for piece in survey.pieces if not piece.is_sure]
    for piece in unsure + _strays_in(grid.region, page, survey, edge, height):
        if grid.region.holds(piece) and not _is_a_trace_of_a_rule(piece, grid, height):
            for place in grid.places_of(piece):
                grid.cells.setdefault(place, []).append(piece)
