"""From a file, bytes, a Pillow image or an array to the RGBA pixels that the front end takes."""

import math
import os
from io import BytesIO
from typing import Any, BinaryIO

import numpy as np
import pi_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from lenet.errors import ImageError

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

ImageSource = str | os.PathLike[str] | bytes | Image.Image | NDArray[Any]

# Not all that Pillow knows: it hands EPS to another program.
FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "HEIF", "WEBP", "TIFF", "AVIF")
MAX_PIXELS = 80_000_000
LONGEST_SIDE = 2048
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


def decode(source: ImageSource) -> NDArray[np.uint8]:
    """Upright RGBA [H, W, 4], at most LONGEST_SIDE on a side. Raises ImageError with the cause."""
    if not isinstance(source, str | os.PathLike | bytes | Image.Image | np.ndarray):
        raise TypeError(f"an image is a path, bytes, a Pillow image or an array, not {type(source).__name__}")
    try:
        if isinstance(source, np.ndarray):
            return _pixels(_from_array(source))
        if isinstance(source, Image.Image):
            _check_size(*source.size)
            return _pixels(source)
        with BytesIO(source) if isinstance(source, bytes) else open(source, "rb") as file:
            return _from_file(file)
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


def _from_file(file: BinaryIO) -> NDArray[np.uint8]:
    try:
        image = Image.open(file, formats=FORMATS)
    except UnidentifiedImageError as error:
        if file.seekable() and file.seek(0, os.SEEK_END) == 0:
            raise ImageError("the file is empty") from error
        raise ImageError("not an image in a known format, or its header is damaged") from error
    _check_size(*image.size)
    # A JPEG decodes many times faster at a half or a quarter of its size.
    shrink = min(max(image.size) // (LONGEST_SIDE // 2 - 24), 4, *image.size)
    if shrink > 1 and image.format in ("JPEG", "MPO"):
        image.draft(None, (image.width // shrink, image.height // shrink))
    return _pixels(image)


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


def _pixels(image: Image.Image) -> NDArray[np.uint8]:
    turn = _upright_turn(image)
    if image.mode.startswith(("I", "F")):
        image = Image.fromarray(_to_8_bits(np.asarray(image)))
    if (factor := math.ceil(max(image.size) / LONGEST_SIDE)) > 1:
        if image.mode not in ("L", "RGB", "RGBA") or "transparency" in image.info:
            image = image.convert("RGBA")
        image = image.reduce(factor)
    return np.asarray((image if turn is None else image.transpose(turn)).convert("RGBA"))
