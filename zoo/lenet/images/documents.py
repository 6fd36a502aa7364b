"""Takes an image, a TIFF or a PDF apart into pages, one at a time."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from io import BytesIO
from itertools import chain
from typing import TYPE_CHECKING

from PIL import TiffImagePlugin

from lenet.errors import ImageError, UsageError
from lenet.images.decoding import decode_page, decoding_errors
from lenet.images.formats import is_pdf, start_of
from lenet.images.page import Page
from lenet.images.sources import ImageSource, Still, Taken, content_of, require_several, take
from lenet.images.tiff import page_frames

if TYPE_CHECKING:
    from lenet.images.pdf import Pdf

MAX_PAGES = 10_000
PageChoice = str | int | Iterable[int] | None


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


def _numbers(count: int, chosen: tuple[int, ...] | None) -> Iterable[int]:
    if count > MAX_PAGES:
        raise ImageError(f"it has more than the limit of {MAX_PAGES:,} pages; split it")
    if chosen and chosen[0] >= count:
        raise ImageError(f"it has no page {chosen[0] + 1}; its last is {count}")
    return range(count) if chosen is None else [number for number in chosen if number < count]


def pages_of(image: ImageSource, chosen: tuple[int, ...] | None = None) -> Iterator[Taken[Page]]:
    """At least one, which may fail to decode. A Pillow image has only its current frame."""
    taken = take(image, lambda still: still)
    name = taken.name
    try:
        source = taken.decoded()
        if name is not None and not isinstance(source, bytes):
            with decoding_errors():
                source = name if os.path.isfile(name) else content_of(name)  # A pipe can be read only once.
        if (document := _opened(source)) is None:
            _numbers(1, chosen)
            yield Taken(name, take(source, decode_page).decoded)
            return
        with closing(document):
            for number in _numbers(document.count, chosen):
                place = f"page {number + 1}: " * (document.count > 1)
                yield Taken.at_once(name, partial(document.page, number), number, place)
    except ImageError as error:
        yield Taken.failed(name, str(error), chosen[0] if chosen else 0)


def pages_of_each(images: Iterable[ImageSource], chosen: tuple[int, ...] | None) -> Iterator[Taken[Page]]:
    require_several(images)
    return chain.from_iterable(pages_of(image, chosen) for image in images)
