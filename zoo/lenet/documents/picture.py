"""Draws the picture of `table --show` and `form --show`: a frame on each cell or field, with its answer."""

from PIL import Image, ImageDraw

from lenet.documents.boxes import Item
from lenet.documents.results import Boxed, Field
from lenet.images.page import Page
from lenet.inference.picture import FAINT, GAP, WIDTH, as_band, colour_of, framed, heading, write
from lenet.reading.found import Found

TALLEST_PAGE, SMALLEST_TEXT, LARGEST_TEXT = 1100, 7, 16  # pixels
TEXT_SHARE = 1 / 2.8  # the size of an answer, as a share of its cell's height
NAME_SIZE, NAME_COLOUR = 12, "#0969da"  # of a field's name; the size is in pixels
PALE_BLACK, PALE_CONTRAST = 60, 0.76  # a grey level and a factor: a paler page lets the answers stand out


def _draw_region(shown: Image.Image, item: Boxed, edges: list[float]) -> None:
    """Draws a cell's or a field's frame at `edges`, with its answer inside and a field's name above."""
    left, top, right, bottom = edges
    is_empty = item.reject in ("blank", "text")
    colour = FAINT if is_empty else colour_of(item)
    frame = left + 1, top + 1, max(right, left + 1), max(bottom, top + 1)
    ImageDraw.Draw(shown).rectangle(frame, outline=colour)
    size = min(round(TEXT_SHARE * (bottom - top)), LARGEST_TEXT)
    if not is_empty and size >= SMALLEST_TEXT:
        write(shown, left + 4, top + 1, item.label or f"{item.best or ''}?", size, colour)
    if isinstance(item, Field):
        write(shown, left + 1, max(top - NAME_SIZE - 3, 0), item.field, NAME_SIZE, NAME_COLOUR)


def draw_regions(found: list[Found[Item]], page: Page | None) -> list[Image.Image]:
    """Draws one page's images, to be stacked: its heading, and the marked page unless that failed."""
    title = heading(found[0].item, with_verdict=not found[0].item.region)
    if page is None:
        return [title]
    width, height = page.size
    scale = min((WIDTH - 2 * GAP) / width, TALLEST_PAGE / height)
    paler = page.grey.point(lambda level: PALE_BLACK + level * PALE_CONTRAST)
    shown = framed(paler, width * scale, height * scale)
    for item, _ in found:
        if item.region:
            _draw_region(shown, item, [edge * scale for edge in item.region])
    return [title, as_band(shown)]
