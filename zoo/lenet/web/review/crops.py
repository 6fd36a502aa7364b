"""Finds an item's file again, and cuts the item or its whole page out of it."""

import os
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from lenet.errors import ImageError
from lenet.files import fingerprint_of
from lenet.images.decoding import decode
from lenet.images.documents import pages_of
from lenet.images.page import Box, Page, around
from lenet.inference.picture import REJECTED
from lenet.reading.result import Reading
from lenet.web.review.items import Item
from lenet.web.server import encoded

MARGIN, SURROUNDINGS, AROUND_A_REGION = 0.25, 1.8, 0.6  # in the heights of an item's box
SHOWN = 900, 360


@lru_cache(maxsize=4)
def _page(path: str, number: int, fingerprint: str | None) -> Page:
    return next(pages_of(path, (number,))).decoded()


def whole_box(item: Reading) -> Box | None:
    """Its cell or field too, where a digit that was missed may lie."""
    boxes = [each for each in (item.box, getattr(item, "region", None)) if each]
    return around(boxes) if boxes else None


class Cropper:
    def __init__(self, results: Path) -> None:
        self._homes = results.absolute().parents

    def path_of(self, item: Item) -> str:
        """A relative path starts in a folder that holds the results, or here."""
        paths = (os.path.join(home, item.source or "") for home in (*self._homes, Path()))
        found = {path: fingerprint_of(path) for path in paths if os.path.isfile(path)}
        if not found:
            raise ImageError(f"{item.source} is not found; review in the folder where it was read")
        first, *others = found
        if not (wanted := getattr(item, "fingerprint", None)):
            if others and not os.path.isabs(others[-1]) and found[others[-1]] != found[first]:
                raise ImageError(f"{item.source} may be {first} or the one here; move the results beside it")
            return first
        if path := next((path for path, own in found.items() if own == wanted), None):
            return path
        raise ImageError(f"{first} is not the file that was read, or it has changed since")

    def page_of(self, item: Reading) -> Page:
        return _page(path := self.path_of(item), item.page, fingerprint_of(path))

    def _cut(self, item: Reading, wanted: Box | None, room: float, outlined: bool) -> Image.Image:
        page = self.page_of(item)
        box = np.array(wanted or (0, 0, *page.size)).reshape(2, 2) * np.divide(page.grey.size, page.size)
        height = max((box[1] - box[0])[0 if item.turn % 180 else 1], 12)
        window = (box + room * height * np.array([[-1], [1]])).clip(0, page.grey.size).round()
        if (window[1] <= window[0]).any() or (box[1] < box[0]).any():
            raise ImageError(f"{item.source} has changed since it was read: the box lies outside it")
        crop = page.grey.crop(tuple(window.ravel()))
        if outlined:
            zoom = min(*np.divide(SHOWN, crop.size[:: -1 if item.turn % 180 else 1]), 6)
            size = max(round(crop.width * zoom), 1), max(round(crop.height * zoom), 1)
            crop = crop.resize(size, Image.Resampling.LANCZOS).convert("RGB")
            outline = (box - window[0] + room / SURROUNDINGS * MARGIN * height * np.array([[-1], [1]])) * zoom
            ImageDraw.Draw(crop).rectangle(outline.ravel().tolist(), None, REJECTED, 2)
        return crop.rotate(item.turn, expand=True)

    def to_look_at(self, item: Item) -> bytes:
        if isinstance(item, Reading):
            room = AROUND_A_REGION if getattr(item, "region", None) else SURROUNDINGS
            crop = self._cut(item, whole_box(item), room, outlined=True)
        else:
            crop = Image.fromarray(decode(self.path_of(item)))
        crop.thumbnail(SHOWN)
        return encoded(crop, "PNG")

    def to_learn_from(self, item: Item) -> bytes:
        """With more digits than were read, some may lie outside the ink's box."""
        if not isinstance(item, Reading):
            return encoded(Image.fromarray(decode(self.path_of(item))), "PNG")
        entered, read = (sum(map(str.isdigit, each or "")) for each in (item.label, item.best))
        box, room = (whole_box(item), MARGIN / 2) if entered > read else (item.box, MARGIN)
        return encoded(self._cut(item, box, room, outlined=False), "PNG")

    def upright_page(self, item: Reading) -> bytes:
        return encoded(self.page_of(item).grey.rotate(item.turn, expand=True), "JPEG")


def upright(box: Box, size: tuple[int, int], turn: int) -> tuple[Box, tuple[int, int]]:
    """The box and its page's size, after an anticlockwise turn."""
    for _ in range(turn // 90 % 4):
        box, size = (box[1], size[0] - box[2], box[3], size[0] - box[0]), (size[1], size[0])
    return box, size
