"""Resamples a page along a smooth mapping."""

import cv2
import numpy as np
from PIL import Image

from lenet.documents.ink import Pixels
from lenet.images.page import Mapping, Numbers, Page

MESH = 16  # pixels between the points at which a mapping is worked out
BAND = 16 * MESH  # rows at a time, which bounds the memory


def warped(page: Page, back: Mapping, size: tuple[int, ...]) -> tuple[Page, Pixels]:
    """`back` leads from the new pixels to the page's. Also gives the mask of those that the page shows."""
    knots = np.meshgrid(*((np.arange(-1, side // MESH + 2) + 0.5) * MESH for side in size))
    mesh = np.stack(back(*knots), -1).astype(np.float32) - np.float32(0.5)
    pixels, grey, shown = np.asarray(page.grey), np.empty(size[::-1], np.uint8), np.empty(size[::-1], bool)
    for top in range(0, size[1], BAND):
        part, rows = mesh[top // MESH :][: BAND // MESH + 2], np.s_[top : top + BAND]
        places = cv2.resize(part, None, fx=MESH, fy=MESH)[MESH:, MESH:][: len(grey[rows]), : size[0]]
        grey[rows] = cv2.remap(pixels, places, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        shown[rows] = cv2.inRange(places, (-1, -1), page.grey.size) > 0

    def looked_up(xs: Numbers, ys: Numbers) -> tuple[Numbers, Numbers]:
        (left, across), (top, down) = (
            np.divmod(each.clip(0, side) / MESH + 0.5, 1) for each, side in zip((xs, ys), size, strict=True)
        )
        column, row, across, down = left.astype(int), top.astype(int), across[..., None], down[..., None]
        upper, lower = (
            mesh[at, column] * (1 - across) + mesh[at, column + 1] * across for at in (row, row + 1)
        )
        points = upper * (1 - down) + lower * down
        return points[..., 0] + 0.5, points[..., 1] + 0.5

    return page.seen_as(Image.fromarray(grey), looked_up), shown
