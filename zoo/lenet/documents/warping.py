"""Resamples a page along a smooth mapping.

To save time, the mapping is computed only at the *knots* of a coarse mesh, and interpolated between them.
"""

from functools import partial

import cv2
import numpy as np
from PIL import Image

from lenet.documents.ink import Pixels
from lenet.images.page import Mapping, Numbers, Page

KNOT_SPACING = 16  # pixels. Over so short a distance, the mapping is nearly linear.
BAND = 16 * KNOT_SPACING  # the rows of pixels that are resampled at once, which bounds the memory


def _mesh_of(back: Mapping, width: int, height: int) -> Pixels:
    """Where each knot of the new page lies in the old one, as [rows, columns, 2].

    The outermost ring of knots lies outside the new page, so that each of its pixels has knots on all sides.
    """
    xs = (np.arange(-1, width // KNOT_SPACING + 2) + 0.5) * KNOT_SPACING
    ys = (np.arange(-1, height // KNOT_SPACING + 2) + 0.5) * KNOT_SPACING
    places = np.stack(back(*np.meshgrid(xs, ys)), -1).astype(np.float32)
    # OpenCV counts from the middle of the first pixel, and we from its corner.
    return places - np.float32(0.5)


def _in_old_page(mesh: Pixels, width: int, height: int, xs: Numbers, ys: Numbers) -> tuple[Numbers, Numbers]:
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
    """Returns the page resampled to `size`, and the mask of the new pixels that lie within the old page.

    `back` maps the new page's xs and ys to the old page's.
    """
    width, height = size
    mesh = _mesh_of(back, width, height)
    old = np.asarray(page.grey)
    grey, shown = np.empty((height, width), np.uint8), np.empty((height, width), bool)
    for top in range(0, height, BAND):
        bottom = min(top + BAND, height)
        knots = mesh[top // KNOT_SPACING : (top + BAND) // KNOT_SPACING + 2]
        # Enlarging the mesh interpolates it to each pixel's place in the old page.
        with_ring = cv2.resize(knots, None, fx=KNOT_SPACING, fy=KNOT_SPACING)
        places = with_ring[KNOT_SPACING:, KNOT_SPACING:][: bottom - top, :width]
        grey[top:bottom] = cv2.remap(old, places, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        shown[top:bottom] = cv2.inRange(places, (-1, -1), page.grey.size) > 0
    return page.seen_as(Image.fromarray(grey), partial(_in_old_page, mesh, width, height)), shown
