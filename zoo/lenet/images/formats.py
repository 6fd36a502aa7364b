"""The kinds of image file that are read."""

from typing import IO, Any

from PIL import Image, ImageFile

SUFFIXES = (
    ".png", ".jpg", ".jpeg", ".jfif", ".webp", ".bmp", ".gif", ".tif", ".tiff",
    ".pgm", ".pbm", ".ppm", ".pnm", ".avif", ".heic", ".heif",
)  # fmt: skip
MAX_PAGES = 10_000  # of a PDF or a TIFF
PDF_HEADER = b"%PDF-"
SNIFFED = 1024 + len(PDF_HEADER)  # bytes. Viewers let so much text stand before the header of a PDF.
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


def _starts_an_image(start: bytes) -> bool:
    Image.init()
    tests = (Image.OPEN[name][1] for name in FORMATS if name in Image.OPEN)
    return any(accepts(start) for accepts in tests if accepts)


def is_pdf(start: bytes) -> bool:
    """An image's metadata may quote a PDF's header."""
    return start.startswith(PDF_HEADER) or (PDF_HEADER in start and not _starts_an_image(start))
