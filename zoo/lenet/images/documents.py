"""Takes an image, a TIFF or a PDF apart into pages, one at a time."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import chain
from typing import TYPE_CHECKING

from PIL import TiffImagePlugin

from lenet.errors import ImageError, UsageError, failing_one_page
from lenet.images.decoding import decode_page, decoding_errors
from lenet.images.formats import MAX_PAGES, is_pdf, start_of
from lenet.images.page import Page
from lenet.images.sources import ImageSource, Still, Taken, content_of, require_several, take
from lenet.images.tiff import page_frames

if TYPE_CHECKING:
    from lenet.images.pdf import Pdf

PageChoice = str | int | Iterable[int] | None


@dataclass(frozen=True)
class RestOf:
    """Stands for a file without its first pages, which an earlier run has read."""

    file: ImageSource
    pages_done: int


class _Tiff:
    def __init__(self, source: str | bytes) -> None:
        with decoding_errors():
            self._image = TiffImagePlugin.TiffImageFile(
                BytesIO(source) if isinstance(source, bytes) else source
            )
            assert self._image.fp is not None
            self._frames = page_frames(self._image.fp)
        self.count = len(self._frames)

    def page(self, number: int) -> Page:
        with decoding_errors():
            self._image.seek(self._frames[number])
        return decode_page(self._image)

    def close(self) -> None:
        self._image.close()


def chosen_pages(choice: PageChoice) -> tuple[int, ...] | None:
    """From 0, though `choice` counts from 1 as a print dialog does. None is all."""
    if choice is None:
        return None
    text = str(choice) if isinstance(choice, str | int) else ",".join(map(str, choice))
    numbers: set[int] = set()
    for part in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[-\N{EN DASH}]\s*([0-9]{0,9})\s*)?", part)
        first, last = (int(each or MAX_PAGES) for each in match.groups(match[1])) if match else (0, 0)
        if not 1 <= first <= min(last, MAX_PAGES):
            raise UsageError(f"pages count from 1 to {MAX_PAGES:,}, as in 1-3,7; '{text}' does not")
        numbers.update(range(first - 1, min(last, MAX_PAGES)))
    return tuple(sorted(numbers))


def _opened(source: Still) -> "_Tiff | Pdf | None":
    """None for what has but one page."""
    if not isinstance(source, str | bytes):
        return None
    if (start := start_of(source)).startswith(tuple(TiffImagePlugin.PREFIXES)):
        return _Tiff(source)
    if not is_pdf(start):
        return None
    from lenet.images.pdf import Pdf

    return Pdf(source)


def _numbers(count: int, chosen: tuple[int, ...] | None, pages_done: int) -> list[int]:
    """Those of a file's pages that are to be read, from 0."""
    if count > MAX_PAGES:
        raise ImageError(f"it has more than the limit of {MAX_PAGES:,} pages; split it")
    if chosen and chosen[0] >= count:
        raise ImageError(f"it has no page {chosen[0] + 1}; its last is {count}")
    return [number for number in chosen or range(count) if pages_done <= number < count]


def _readable_again(taken: Taken[Still]) -> Still:
    """A file's path, or the content of a pipe, which can be read only once."""
    source = taken.decoded()
    if taken.name is None or isinstance(source, bytes):
        return source
    with decoding_errors():
        return taken.name if os.path.isfile(taken.name) else content_of(taken.name)


def pages_of(image: ImageSource | RestOf, chosen: tuple[int, ...] | None = None) -> Iterator[Taken[Page]]:
    """Each chosen page, or one that holds the file's error. A Pillow image has only its current frame."""
    whole, pages_done = (image.file, image.pages_done) if isinstance(image, RestOf) else (image, 0)
    taken = take(whole, lambda still: still)
    try:
        with failing_one_page():
            source = _readable_again(taken)
            document = _opened(source)
        if document is None:
            if _numbers(1, chosen, pages_done):
                yield Taken(taken.name, take(source, decode_page).decoded)
            return
        with closing(document):
            for number in _numbers(document.count, chosen, pages_done):
                place = f"page {number + 1}: " if document.count > 1 else ""
                yield Taken.at_once(taken.name, partial(document.page, number), number, place)
    except ImageError as error:
        yield Taken.failed(taken.name, str(error), chosen[0] if chosen else 0)


def pages_of_each(images: Iterable[ImageSource], chosen: tuple[int, ...] | None) -> Iterator[Taken[Page]]:
    require_several(images)
    return chain.from_iterable(pages_of(image, chosen) for image in images)
