"""What a caller may hand over as an image, alone or in a stream."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import IO, Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lenet.errors import ImageError, UsageError, failing_one_page

Still = str | os.PathLike[str] | bytes | Image.Image | NDArray[Any]
ImageSource = Still | IO[bytes]
T = TypeVar("T")
MAX_STREAM_BYTES = 1_000_000_000  # more than any file of the most pixels that we decode
GREY_AXES, COLOUR_AXES, MOST_CHANNELS = 2, 3, 4


@dataclass(frozen=True)
class Taken(Generic[T]):
    """An image that its owner may now change or close."""

    name: str | None
    decoded: Callable[[], T]  # raises ImageError
    page: int = 0

    @classmethod
    def failed(cls, name: str | None, cause: str, page: int = 0) -> "Taken[T]":
        def fail() -> T:
            raise ImageError(cause)

        return cls(name, fail, page)

    @classmethod
    def at_once(cls, name: str | None, decode: Callable[[], T], page: int = 0, place: str = "") -> "Taken[T]":
        try:
            with failing_one_page():
                pixels = decode()
        except ImageError as error:
            return cls.failed(name, f"{place}{error}", page)
        return cls(name, lambda: pixels, page)


def has_image_shape(array: NDArray[Any]) -> bool:
    """Whether it is [H, W], or [H, W, C] with no more channels than RGBA has."""
    return array.ndim == GREY_AXES or (array.ndim == COLOUR_AXES and array.shape[2] <= MOST_CHANNELS)


def _content(file: IO[bytes]) -> bytes:
    """From its start, as Pillow would read it."""
    if hasattr(file, "encoding"):
        raise ImageError("the file is open as text; open it with mode 'rb'")
    try:
        with suppress(AttributeError, OSError):  # A pipe or a socket cannot go back.
            file.seek(0)
        content = bytearray()
        while (part := file.read(1 << 20)) and len(content) <= MAX_STREAM_BYTES:
            content += part
    except (OSError, ValueError) as error:
        raise ImageError(f"the file cannot be read ({error})") from error
    if len(content) > MAX_STREAM_BYTES:
        raise ImageError(f"the stream is longer than the limit of {MAX_STREAM_BYTES // 10**9} GB")
    return bytes(content)


def content_of(path: str) -> bytes:
    with open(path, "rb") as file:
        return _content(file)


def take(image: ImageSource, decode: Callable[[Still], T]) -> Taken[T]:
    """A path or bytes can wait for a thread. Pixels in memory cannot: the next frame may replace them."""
    if isinstance(image, str | os.PathLike | bytes):
        return Taken(None if isinstance(image, bytes) else os.fspath(image), partial(decode, image))
    if isinstance(image, Image.Image | np.ndarray):
        return Taken.at_once(None, partial(decode, image))
    if not hasattr(image, "read"):
        kind = type(image).__name__
        raise TypeError(f"an image is a path, bytes, a file, a Pillow image or an array, not {kind}")
    name = given if isinstance(given := getattr(image, "name", None), str) else None
    try:
        return Taken(name, partial(decode, _content(image)))
    except ImageError as error:
        return Taken.failed(name, str(error))


def require_several(images: Iterable[ImageSource]) -> None:
    is_one_array = isinstance(images, np.ndarray) and has_image_shape(images)
    if is_one_array or isinstance(images, str | bytes | os.PathLike | Image.Image) or hasattr(images, "read"):
        raise UsageError("give a list of images here, not a single one")


def take_each(images: Iterable[ImageSource], decode: Callable[[Still], T]) -> Iterable[Taken[T]]:
    require_several(images)
    return (take(image, decode) for image in images)
