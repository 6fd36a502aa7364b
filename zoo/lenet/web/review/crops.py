"""Cuts an item out of its file again."""

import os
from functools import lru_cache
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from lenet.errors import ImageError
from lenet.images.decoding import decode
from lenet.images.documents import pages_of
from lenet.images.page import Page
from lenet.inference.picture import REJECTED
from lenet.reading.result import Reading
from lenet.web.review.items import Item

MARGIN, SURROUNDINGS = 0.25, 1.8  # in the heights of an item's box
SHOWN = 900, 360


def _png(image: Image.Image) -> bytes:
    image.save(content := BytesIO(), "PNG")
    return content.getvalue()


@lru_cache(maxsize=4)
def _page(path: str, number: int) -> Page:
    return next(pages_of(path, (number,))).decoded()


class Cropper:
    def __init__(self, results: Path) -> None:
        self._homes = Path(), *results.absolute().parents

    def path_of(self, item: Item) -> str:
        """A relative path starts here, or else in a folder that holds the results."""
        for path in (os.path.join(home, item.source or "") for home in self._homes):
            if os.path.isfile(path):
                return path
        raise ImageError(f"{item.source} is not found; review in the folder where it was read")

    def _cut(self, item: Item, room: float, outlined: bool) -> Image.Image:
        if not isinstance(item, Reading):
            return Image.fromarray(decode(self.path_of(item)))
        page = _page(self.path_of(item), item.page)
        box = np.array(item.box or (0, 0, *page.size)).reshape(2, 2) * np.divide(page.grey.size, page.size)
        height = max((box[1] - box[0])[0 if item.turn % 180 else 1], 12)
        window = (box + room * height * np.array([[-1], [1]])).clip(0, page.grey.size).round()
        if (window[1] <= window[0]).any() or (box[1] < box[0]).any():
            raise ImageError(f"{item.source} has changed since it was read: the box lies outside it")
        crop = page.grey.crop(tuple(window.ravel()))
        if outlined:
            zoom = min(*np.divide(SHOWN, crop.size[:: -1 if item.turn % 180 else 1]), 6)
            size = max(round(crop.width * zoom), 1), max(round(crop.height * zoom), 1)
            crop = crop.resize(size, Image.Resampling.LANCZOS).convert("RGB")
            outline = (box - window[0] + MARGIN * height * np.array([[-1], [1]])) * zoom
            ImageDraw.Draw(crop).rectangle(outline.ravel().tolist(), None, REJECTED, 2)
        return crop.rotate(item.turn, expand=True)

    def to_look_at(self, item: Item) -> bytes:
        crop = self._cut(item, SURROUNDINGS, outlined=True)
        crop.thumbnail(SHOWN)
        return _png(crop)

    def to_learn_from(self, item: Item) -> bytes:
        return _png(self._cut(item, MARGIN, outlined=False))
