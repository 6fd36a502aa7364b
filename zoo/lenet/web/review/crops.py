"""Finds an item's file again, and cuts the item or its whole page out of it."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from lenet.errors import ImageError
from lenet.files import fingerprint_of
from lenet.images.decoding import decode
from lenet.images.documents import pages_of
from lenet.images.page import Box, Numbers, Page, around
from lenet.inference.picture import REJECTED
from lenet.reading.result import Reading
from lenet.web.review.items import Item
from lenet.web.server import encoded

# The room around a box, in its heights.
ROOM_TO_LEARN_FROM = 0.25
ROOM_AROUND_INK = 1.8  # enough to show a digit or a sign that was missed
ROOM_AROUND_A_CELL = 0.6  # less, as a cell has room of its own
OUTLINE_SHARE = 0.14  # of that room, between the box and its outline
LEAST_HEIGHT = 12  # pixels; the box of a dash has next to none
SHOWN_SIZE = 900, 360  # pixels
MOST_ZOOM = 6


class _Cut(NamedTuple):
    image: Image.Image  # as the page lies
    box: Numbers  # the top left and bottom right corners of the item in it
    room: float  # around the box, in pixels


@lru_cache(maxsize=4)
def _page(path: str, number: int, fingerprint: str | None) -> Page:
    """A decoded page. The fingerprint is only part of the cache's key, so a changed file is read anew."""
    return next(pages_of(path, (number,))).decoded()


def whole_box(item: Item) -> Box | None:
    """The box around an item's ink and its cell or field, where a digit that was missed may lie."""
    boxes = [box for box in (getattr(item, "box", None), getattr(item, "region", None)) if box]
    return around(boxes) if boxes else None


def turned_size(size: tuple[int, int], turn: int) -> tuple[int, int]:
    return (size[1], size[0]) if turn % 180 else size


def turned_box(box: Box, size: tuple[int, int], turn: int) -> Box:
    """Where a box lies after its page, of this size, is turned anticlockwise by so many degrees."""
    width, height = size
    for _ in range(turn // 90 % 4):
        left, top, right, bottom = box
        box = top, width - right, bottom, width - left
        width, height = height, width
    return box


def _widened(corners: Numbers, room: float) -> Numbers:
    return np.array([corners[0] - room, corners[1] + room])


def _digits_in(text: str | None) -> int:
    return sum(map(str.isdigit, text or ""))


class Cropper:
    def __init__(self, homes: Sequence[Path]) -> None:
        """`homes` are the folders from which a relative path may start, besides the current one."""
        self._homes = (*homes, Path())

    def path_of(self, item: Item) -> str:
        """The file that the item was read from. Another file of the same name is refused."""
        paths = (os.path.join(home, item.source or "") for home in self._homes)
        fingerprints = {path: fingerprint_of(path) for path in paths if os.path.isfile(path)}
        if not fingerprints:
            raise ImageError(f"{item.source} is not found; review in the folder where it was read")
        first = next(iter(fingerprints))
        wanted = getattr(item, "fingerprint", None)
        if not wanted:  # Only the name is known, so two different files of that name cannot be told apart.
            in_current_folder = fingerprints.get(os.path.join(Path(), item.source or ""))
            if in_current_folder not in (None, fingerprints[first]):
                raise ImageError(f"{item.source} may be {first} or the one here; move the results beside it")
            return first
        for path, fingerprint in fingerprints.items():
            if fingerprint == wanted:
                return path
        raise ImageError(f"{first} is not the file that was read, or it has changed since")

    def page_of(self, item: Reading) -> Page:
        path = self.path_of(item)
        return _page(path, item.page, fingerprint_of(path))

    def _cut(self, item: Reading, box: Box | None, room_in_heights: float) -> _Cut:
        """Cuts a box out of the item's page, with room around it. Without a box, it takes the whole page."""
        page = self.page_of(item)
        scale = np.divide(page.grey.size, page.size)  # A large file is decoded smaller than its boxes count.
        corners = np.array(box or (0, 0, *page.size)).reshape(2, 2) * scale
        width, height = corners[1] - corners[0]
        upright_height = width if item.turn % 180 else height
        room = room_in_heights * max(upright_height, LEAST_HEIGHT)
        window = _widened(corners, room).clip(0, page.grey.size).round()
        if (window[1] <= window[0]).any() or min(width, height) < 0:
            raise ImageError(f"{item.source} has changed since it was read: the box lies outside it")
        return _Cut(page.grey.crop(tuple(window.ravel())), corners - window[0], room)

    def _outlined(self, item: Reading) -> Image.Image:
        """The item in its surroundings: enlarged, upright, and with a red line around it."""
        has_a_cell = getattr(item, "region", None)
        cut = self._cut(item, whole_box(item), ROOM_AROUND_A_CELL if has_a_cell else ROOM_AROUND_INK)
        zoom_that_fits = np.divide(SHOWN_SIZE, turned_size(cut.image.size, item.turn)).min()
        zoom = min(zoom_that_fits, MOST_ZOOM)
        size = max(round(cut.image.width * zoom), 1), max(round(cut.image.height * zoom), 1)
        image = cut.image.resize(size, Image.Resampling.LANCZOS).convert("RGB")
        outline = _widened(cut.box, OUTLINE_SHARE * cut.room) * zoom
        ImageDraw.Draw(image).rectangle(outline.ravel().tolist(), outline=REJECTED, width=2)
        return image.rotate(item.turn, expand=True)

    def _whole_file(self, item: Item) -> Image.Image:
        return Image.fromarray(decode(self.path_of(item)))

    def to_look_at(self, item: Item) -> bytes:
        """A PNG of the item in its surroundings."""
        image = self._outlined(item) if isinstance(item, Reading) else self._whole_file(item)
        image.thumbnail(SHOWN_SIZE)
        return encoded(image, "PNG")

    def to_learn_from(self, item: Item) -> bytes:
        """A PNG of the item alone, for its label."""
        if not isinstance(item, Reading):
            return encoded(self._whole_file(item), "PNG")
        if _digits_in(item.label) > _digits_in(item.best):  # The missed ones may lie outside the ink's box.
            cut = self._cut(item, whole_box(item), ROOM_TO_LEARN_FROM / 2)
        else:
            cut = self._cut(item, item.box, ROOM_TO_LEARN_FROM)
        return encoded(cut.image.rotate(item.turn, expand=True), "PNG")

    def page_picture(self, item: Reading, turn: int) -> bytes:
        """A JPEG of the item's whole page, turned anticlockwise by so many degrees."""
        return encoded(self.page_of(item).grey.rotate(turn, expand=True), "JPEG")
