"""The kinds of image file that are read."""

from typing import IO, Any

from PIL import Image, ImageFile

SUFFIXES = (
    ".png", ".jpg", ".jpeg", ".jfif", ".webp", ".bmp", ".gif", ".tif", ".tiff",
    ".pgm", ".pbm", ".ppm", ".pnm", ".avif", ".heic", ".heif",
)  # fmt: skip
HEIF = "LENET-HEIF"
# Not all that Pillow knows: it hands EPS to another program. AVIF goes before HEIF, as both claim `mif1`.
FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "WEBP", "TIFF", "AVIF", HEIF)


def _open_heif(file: IO[bytes], name: Any) -> ImageFile.ImageFile:
    from pillow_heif import HeifImageFile  # It is slow to load, and few images need it.

    return HeifImageFile(file, name)


# Not `register_open`, which would change what the caller's own `Image.open` does.
Image.OPEN[HEIF] = _open_heif, lambda start: start[4:8] == b"ftyp"
