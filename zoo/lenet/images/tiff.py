"""Which frames of a TIFF are pages."""

from typing import IO

from PIL import ExifTags
from PIL.TiffImagePlugin import ImageFileDirectory_v2

MAX_FRAMES = 30_001  # the most pages that are read, each with a thumbnail and a mask
THUMBNAIL_OR_MASK = 0b101  # bits of NewSubfileType
REDUCED, MASK = 2, 4  # as a SubfileType, and as a PhotometricInterpretation
BIG_TIFF = 43


def _is_a_page(tags: ImageFileDirectory_v2) -> bool:
    return not (
        tags.get(ExifTags.Base.NewSubfileType, 0) & THUMBNAIL_OR_MASK
        or tags.get(ExifTags.Base.SubfileType) == REDUCED
        or tags.get(ExifTags.Base.PhotometricInterpretation) == MASK
    )


def page_frames(file: IO[bytes]) -> list[int]:
    """By the tags alone, as Pillow cannot seek to a mask. A damaged frame counts, and fails in its turn."""
    file.seek(0)
    header = file.read(16)
    tags = ImageFileDirectory_v2(header if header[2] == BIG_TIFF else header[:8])
    is_page: dict[int, bool] = {}
    while (place := tags.next) and place not in is_page and len(is_page) < MAX_FRAMES:
        file.seek(place)
        tags.load(file)
        is_page[place] = _is_a_page(tags)
    return [frame for frame, each in enumerate(is_page.values()) if each] or [0]
