"""From a file, bytes, a Pillow image or an array to the pixels that a front end takes."""

import math
import os
from collections.abc import Callable, Iterable
from io import BytesIO
from typing import Any, BinaryIO, NamedTuple, TypeVar

import numpy as np
import pi_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from lenet.errors import ImageError, UsageError
from lenet.images.grey import to_grey

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

ImageSource = str | os.PathLike[str] | bytes | Image.Image | NDArray[Any]
T = TypeVar("T")

# Not all that Pillow knows: it hands EPS to another program.
FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "HEIF", "WEBP", "TIFF", "AVIF")
MAX_PIXELS = 80_000_000
LONGEST_SIDE = 2048
PAGE_PIXELS, LONGEST_PAGE_SIDE = 4_000_000, 32_768
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_TOO_LARGE = f"the image is larger than the limit of {MAX_PIXELS // 10**6} megapixels"


class Page(NamedTuple):
    grey: Image.Image
    size: tuple[int, int]  # of the upright original, which may be larger


def decode(source: ImageSource) -> NDArray[np.uint8]:
    """Upright RGBA [H, W, 4], at most LONGEST_SIDE on a side. Raises ImageError with the cause."""
    return _decoded(source, _pixels)


def decode_page(source: ImageSource) -> Page:
    """Upright and grey, of at most PAGE_PIXELS: small writing needs more detail than one digit does."""
    return _decoded(source, _page)


def name_of(image: ImageSource) -> str | None:
    return os.fspath(image) if isinstance(image, str | os.PathLike) else None


def several(images: Iterable[ImageSource]) -> Iterable[ImageSource]:
    is_one_array = isinstance(images, np.ndarray) and has_image_shape(images)
    if is_one_array or isinstance(images, str | bytes | os.PathLike | Image.Image):
        raise UsageError("give a list of images here, not a single one")
    return images


def _decoded(source: ImageSource, finish: Callable[[Image.Image, bool], T]) -> T:
    """`finish` also learns whether the image is ours to change."""
    if not isinstance(source, str | os.PathLike | bytes | Image.Image | np.ndarray):
        raise TypeError(f"an image is a path, bytes, a Pillow image or an array, not {type(source).__name__}")
    try:
        if isinstance(source, np.ndarray):
            return finish(_from_array(source), False)
        if isinstance(source, Image.Image):
            _check_size(*source.size)
            return finish(source, False)
        with BytesIO(source) if isinstance(source, bytes) else open(source, "rb") as file:
            return finish(_from_file(file), True)
    except ImageError:
        raise
    except Image.DecompressionBombError as error:
        raise ImageError(_TOO_LARGE) from error
    except Exception as error:  # The decoders raise nearly every type.
        cause = getattr(error, "strerror", None)
        detail = " ".join(str(error).split())
        raise ImageError(
            cause.lower() if cause else f"the image is truncated or damaged ({detail})"
        ) from error


def _from_file(file: BinaryIO) -> Image.Image:
    try:
        image = Image.open(file, formats=FORMATS)
    except UnidentifiedImageError as error:
        if file.seekable() and file.seek(0, os.SEEK_END) == 0:
            raise ImageError("the file is empty") from error
        raise ImageError("not an image in a known format, or its header is damaged") from error
    _check_size(*image.size)
    return image


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise ImageError(f"{_TOO_LARGE} ({width}x{height})")
    if width * height == 0:
        raise ImageError("the image has no pixels")


def has_image_shape(array: NDArray[Any]) -> bool:
    return array.ndim == 2 or (array.ndim == 3 and array.shape[2] <= 4)


def _from_array(array: NDArray[Any]) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not has_image_shape(array) or array.dtype.kind not in "buif":
        raise ImageError(
            f"an array must hold numbers as [H, W] or [H, W, 1 to 4], not {array.dtype} {array.shape}"
        )
    _check_size(array.shape[1], array.shape[0])
    if array.dtype == np.uint8 and array.max() > 1:
        return Image.fromarray(array)
    if array.ndim == 3 and array.shape[2] in (2, 4):  # Alpha may end at 1 where the colours end at 255.
        return Image.fromarray(np.dstack([_to_8_bits(array[..., :-1]), _to_8_bits(array[..., -1])]))
    return Image.fromarray(_to_8_bits(array))


def _to_8_bits(values: NDArray[Any]) -> NDArray[np.uint8]:
    """Scale by the values and not by the type: scanners put 12 bits in 16, and floats end at 1 or at 255."""
    scaled = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
    scaled -= min(scaled.min(), 0)
    scaled *= 255 / (scaled.max() or 1)
    return np.asarray(scaled.round(out=scaled), np.uint8)


def _upright_turn(image: Image.Image) -> Image.Transpose | None:
    """Not Pillow's `exif_transpose`, which rewrites every tag and so fails on one mistyped tag."""
    image.load()  # A TIFF turns itself as it loads.
    try:
        return _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Broken EXIF does not spoil the pixels.
        return None


def _draft(image: Image.Image, shrink: int) -> None:
    # A JPEG decodes many times faster at a half or a quarter of its size.
    if (shrink := min(shrink, 4, *image.size)) > 1 and image.format in ("JPEG", "MPO"):
        image.draft(None, (image.width // shrink, image.height // shrink))


def _upright(image: Image.Image, turn: Image.Transpose | None, shrink: int) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        image = Image.fromarray(_to_8_bits(np.asarray(image)))
    if shrink > 1:
        if image.mode not in ("L", "RGB", "RGBA") or "transparency" in image.info:
            image = image.convert("RGBA")
        image = image.reduce(shrink)
    return image if turn is None else image.transpose(turn)


def _pixels(image: Image.Image, is_ours: bool) -> NDArray[np.uint8]:
    if is_ours:
        _draft(image, max(image.size) // (LONGEST_SIDE // 2 - 24))
    turn = _upright_turn(image)
    return np.asarray(_upright(image, turn, math.ceil(max(image.size) / LONGEST_SIDE)).convert("RGBA"))


def _page_shrink(image: Image.Image) -> int:
    return math.ceil(
        max(math.sqrt(image.width * image.height / PAGE_PIXELS), max(image.size) / LONGEST_PAGE_SIDE)
    )


def _page(image: Image.Image, is_ours: bool) -> Page:
    longer, shorter = sorted(image.size, reverse=True)
    if is_ours:
        _draft(image, _page_shrink(image))
    turn = _upright_turn(image)
    upright = _upright(image, turn, _page_shrink(image))
    size = (longer, shorter) if upright.width >= upright.height else (shorter, longer)
    return Page(to_grey(upright), size)
