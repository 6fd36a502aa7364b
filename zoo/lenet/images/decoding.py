"""From a file, bytes, a Pillow image or an array to the pixels that a front end takes."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import TYPE_CHECKING, Any, BinaryIO, TypeGuard, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from lenet.errors import ImageError
from lenet.images.formats import FORMATS, SNIFFED, is_pdf
from lenet.images.sources import COLOUR_AXES, Still, has_image_shape

if TYPE_CHECKING:  # `classify` needs none of these for a PNG or a JPEG, and starts sooner without them.
    from PIL.TiffImagePlugin import TiffImageFile

    from lenet.images.page import Page

T = TypeVar("T")

MAX_PIXELS = 80_000_000
LONGEST_SIDE = 2048
PAGE_PIXELS, LONGEST_PAGE_SIDE = 4_000_000, 32_000  # OpenCV warps nothing longer than 32,766 pixels.
_QUARTER_TURNS = (5, 6, 7, 8)
_TURNS: dict[object, Image.Transpose] = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# A fax has 204 by 98 dots an inch. Outside these ratios, a resolution is rounding or nonsense.
OBLONG_PIXELS = (1.3, 4.5)
_TOO_LARGE = f"the image is larger than the limit of {MAX_PIXELS // 10**6} megapixels"


def decode(source: Still) -> NDArray[np.uint8]:
    """Upright RGBA [H, W, 4], at most LONGEST_SIDE on a side. Raises ImageError with the cause."""
    return _decoded(source, _pixels)


def decode_page(source: Still) -> "Page":
    """Upright and grey, of at most PAGE_PIXELS: small writing needs more detail than one digit does."""
    return _decoded(source, _page)


def _decoded(source: Still, finish: Callable[[Image.Image, bool], T]) -> T:
    """`finish` also learns whether the image is ours to change. Its result shares no memory with `source`."""
    with decoding_errors():
        if isinstance(source, np.ndarray):
            return finish(_from_array(source), False)
        if isinstance(source, Image.Image):
            check_size(*source.size)
            return finish(source, False)
        with BytesIO(source) if isinstance(source, bytes) else open(source, "rb") as file:
            return finish(_from_file(file if file.seekable() else BytesIO(file.read())), True)


@contextmanager
def decoding_errors() -> Iterator[None]:
    try:
        yield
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


def _is_tiff(image: Image.Image) -> TypeGuard["TiffImageFile"]:
    return image.format == "TIFF"


def _from_file(file: BinaryIO) -> Image.Image:
    try:
        image = Image.open(file, formats=FORMATS)
    except UnidentifiedImageError as error:
        file.seek(0)
        if not (start := file.read(SNIFFED)):
            raise ImageError("the file is empty") from error
        if is_pdf(start):
            raise ImageError(
                "this is a PDF, which only `lenet read`, `table` and `form` take; or save its pages as images"
            ) from error
        raise ImageError("not an image in a known format, or its header is damaged") from error
    if _is_tiff(image):
        from lenet.images.tiff import page_frames

        image.seek(page_frames(file)[0])
    check_size(*image.size)
    return image


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise ImageError(f"{_TOO_LARGE} ({width}x{height})")
    if width * height == 0:
        raise ImageError("the image has no pixels")


def _from_array(array: NDArray[Any]) -> Image.Image:
    if array.ndim == COLOUR_AXES and array.shape[2] == 1:
        array = array[..., 0]
    if not has_image_shape(array) or array.dtype.kind not in "buif":
        raise ImageError(
            f"an array must hold numbers as [H, W] or [H, W, 1 to 4], not {array.dtype} {array.shape}"
        )
    check_size(array.shape[1], array.shape[0])
    if array.dtype == np.uint8 and array.max() > 1:
        return Image.fromarray(array)
    if array.ndim == COLOUR_AXES and array.shape[2] in (
        2,
        4,
    ):  # Alpha may end at 1 where the colours end at 255.
        return Image.fromarray(np.dstack([_to_8_bits(array[..., :-1]), _to_8_bits(array[..., -1])]))
    return Image.fromarray(_to_8_bits(array))


def _to_8_bits(values: NDArray[Any]) -> NDArray[np.uint8]:
    """Scale by the values and not by the type: scanners put 12 bits in 16, and floats end at 1 or at 255."""
    scaled = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
    scaled -= min(scaled.min(), 0)
    scaled *= 255 / (scaled.max() or 1)
    return np.asarray(scaled.round(out=scaled), np.uint8)


def _orientation(image: Image.Image) -> object:
    """Not for Pillow's `exif_transpose`, which rewrites every tag and so fails on one mistyped tag."""
    try:
        return image.getexif().get(ExifTags.Base.Orientation)
    except Exception:  # Broken EXIF does not spoil the pixels.
        return None


def _stretch(image: Image.Image) -> tuple[float, float]:
    """What makes the pixels square, across and down."""
    dots = image.info.get("dpi", (1, 1))
    if _is_tiff(image):  # Its `info` may still be an earlier frame's.
        dots = image.tag_v2.get(ExifTags.Base.XResolution, 0), image.tag_v2.get(ExifTags.Base.YResolution, 0)
    across, down = map(float, dots)
    if (
        not 0
        < OBLONG_PIXELS[0] * min(across, down)
        < max(across, down)
        < OBLONG_PIXELS[1] * min(across, down)
    ):
        return 1, 1
    return max(down / across, 1), max(across / down, 1)


def _draft(image: Image.Image, shrink: int) -> None:
    # A JPEG decodes many times faster at a half or a quarter of its size.
    if (shrink := min(shrink, 4, *image.size)) > 1 and image.format in ("JPEG", "MPO"):
        image.draft(None, (image.width // shrink, image.height // shrink))


def _load_turned(image: "TiffImageFile") -> None:
    """A TIFF turns itself as it loads. Given its name, Pillow maps the file with its sides swapped."""
    name, image.filename = image.filename, ""
    try:
        image.load()
    finally:
        image.filename = name


def _upright(image: Image.Image, shrink_of: Callable[[float, float], int]) -> tuple[Image.Image, bool]:
    """With square pixels and at a size that `shrink_of` allows. Also, whether it has swapped its axes."""
    across, down = _stretch(image)
    if _is_tiff(image) and _orientation(image) in _QUARTER_TURNS:
        across, down = down, across
        _load_turned(image)
    image.load()
    turn, shrink = _orientation(image), shrink_of(image.width * across, image.height * down)
    if image.mode.startswith(("I", "F")):
        image = Image.fromarray(_to_8_bits(np.asarray(image)))
    if (shrink > 1 or across != down) and (
        image.mode not in ("L", "RGB", "RGBA") or "transparency" in image.info
    ):
        image = image.convert("RGBA")
    if shrink > 1:
        image = image.reduce(shrink)
    if across != down:
        image = image.resize(
            (round(image.width * across), round(image.height * down)), Image.Resampling.BILINEAR
        )
    return (image.transpose(_TURNS[turn]) if turn in _TURNS else image), turn in _QUARTER_TURNS


def _pixels(image: Image.Image, is_ours: bool) -> NDArray[np.uint8]:
    if is_ours:
        _draft(image, max(image.size) // (LONGEST_SIDE // 2 - 24))
    return np.asarray(_upright(image, lambda *sides: math.ceil(max(sides) / LONGEST_SIDE))[0].convert("RGBA"))


def page_scale(width: float, height: float) -> float:
    """The largest at which a page is read."""
    return min(math.sqrt(PAGE_PIXELS / (width * height)), LONGEST_PAGE_SIDE / max(width, height))


def _page_shrink(width: float, height: float) -> int:
    return math.ceil(1 / page_scale(width, height))


def _page(image: Image.Image, is_ours: bool) -> "Page":
    from lenet.images.grey import to_grey
    from lenet.images.page import Page

    width, height = image.size
    if is_ours:
        _draft(image, _page_shrink(width, height))
    upright, is_swapped = _upright(image, _page_shrink)
    if _is_tiff(image):
        width, height = image.size
    return Page.of(to_grey(upright), (height, width) if is_swapped else (width, height))
