"""The kinds of image file that are read."""

from typing import IO, Any

from PIL import Image, ImageFile

SUFFIXES = (
    ".png", ".jpg", ".jpeg", ".jfif", ".webp", ".bmp", ".gif", ".tif", ".tiff",
    ".pgm", ".pbm", ".ppm", ".pnm", ".avif", ".heic", ".heif",
)  # fmt: skip
SNIFFED = 64  # bytes, which tell a PDF or a TIFF
HEIF = "LENET-HEIF"
# Not all that Pillow knows: it hands EPS to another program. AVIF goes before HEIF, as both claim `mif1`.
FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "WEBP", "TIFF", "AVIF", HEIF)


def _open_heif(file: IO[bytes], name: Any) -> ImageFile.ImageFile:
    from pillow_heif import HeifImageFile  # It is slow to load, and few images need it.

    return HeifImageFile(file, name)


# Not `register_open`, which would change what the caller's own `Image.open` does.
Image.OPEN[HEIF] = _open_heif, lambda start: start[4:8] == b"ftyp"


def start_of(source: str | bytes) -> bytes:
    """Empty for a file that cannot be opened, whose decoder will say why."""
    if isinstance(source, bytes):
        return source[:SNIFFED]
    try:
        with open(source, "rb") as file:
            return file.read(SNIFFED)
    except (OSError, ValueError):
        return b""


def is_pdf(start: bytes) -> bool:
    return start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-")
