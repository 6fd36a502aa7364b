"""Resamples a page along a smooth mapping."""

from functools import partial

import cv2
import numpy as np
from PIL import Image

from lenet.documents.ink import Pixels
from lenet.images.page import Mapping, Numbers, Page

# In pixels. The mapping is worked out only at knots so far apart, and is nearly linear between them.
KNOT_SPACING = 16
# In rows of pixels that are resampled at once, which bounds the memory.
BAND = 16 * KNOT_SPACING


def _mesh_of(back: Mapping, width: int, height: int) -> Pixels:
    """[rows, columns, 2]: where each knot lies in the old page. A ring of knots lies outside the new one."""
    xs = (np.arange(-1, width // KNOT_SPACING + 2) + 0.5) * KNOT_SPACING
    ys = (np.arange(-1, height // KNOT_SPACING + 2) + 0.5) * KNOT_SPACING
    places = np.stack(back(*np.meshgrid(xs, ys)), -1).astype(np.float32)
    # OpenCV counts from the middle of the first pixel, and we from its corner.
    return places - np.float32(0.5)


def _looked_up(mesh: Pixels, width: int, height: int, xs: Numbers, ys: Numbers) -> tuple[Numbers, Numbers]:
    """Where points of the new page lie in the old one, by bilinear interpolation between the knots."""
    columns, rightward = np.divmod(xs.clip(0, width) / KNOT_SPACING + 0.5, 1)
    rows, downward = np.divmod(ys.clip(0, height) / KNOT_SPACING + 0.5, 1)
    column, row = columns.astype(int), rows.astype(int)
    rightward, downward = rightward[..., None], downward[..., None]
    upper = mesh[row, column] * (1 - rightward) + mesh[row, column + 1] * rightward
    lower = mesh[row + 1, column] * (1 - rightward) + mesh[row + 1, column + 1] * rightward
    points = upper * (1 - downward) + lower * downward + 0.5
    return points[..., 0], points[..., 1]


def warped(page: Page, back: Mapping, size: tuple[int, ...]) -> tuple[Page, Pixels]:
    """The page resampled to `size`, and the mask of the new pixels that lie within the old page.

    `back` leads from the new pixels to the old ones.
    """
    width, height = size
    mesh = _mesh_of(back, width, height)
    old = np.asarray(page.grey)
    grey, shown = np.empty((height, width), np.uint8), np.empty((height, width), bool)
    for top in range(0, height, BAND):
        bottom = min(top + BAND, height)
        knots = mesh[top // KNOT_SPACING : (top + BAND) // KNOT_SPACING + 2]
        with_ring = cv2.resize(knots, None, fx=KNOT_SPACING, fy=KNOT_SPACING)
        places = with_ring[KNOT_SPACING:, KNOT_SPACING:][: bottom - top, :width]
        grey[top:bottom] = cv2.remap(old, places, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        shown[top:bottom] = cv2.inRange(places, (-1, -1), page.grey.size) > 0
    return page.seen_as(Image.fromarray(grey), partial(_looked_up, mesh, width, height)), shown
