"""The picture of `table --show` and `form --show`: each cell or field where it fell, with its answer."""

from PIL import Image, ImageDraw

from lenet.documents.boxes import Item
from lenet.images.page import Page
from lenet.inference.picture import FAINT, GAP, WIDTH, as_band, colour_of, framed, heading, write
from lenet.reading.found import Found

TALLEST_PAGE, SMALLEST_TEXT, LARGEST_TEXT = 1100, 7, 16
NAME_SIZE, NAME_COLOUR = 12, "#0969da"


def draw_regions(found: list[Found[Item]], page: Page | None) -> list[Image.Image]:
    title = heading(found[0].item, with_verdict=not found[0].item.region)
    if page is None:
        return [title]
    scale = min((WIDTH - 2 * GAP) / page.size[0], TALLEST_PAGE / page.size[1])
    shown = framed(page.grey.point(lambda level: 60 + level * 0.76), *(side * scale for side in page.size))
    for item, region in ((each.item, each.item.region) for each in found if each.item.region):
        left, top, right, bottom = (edge * scale for edge in region)
        colour = FAINT if item.reject in ("blank", "text") else colour_of(item)
        ImageDraw.Draw(shown).rectangle(
            (left + 1, top + 1, max(right, left + 1), max(bottom, top + 1)), None, colour
        )
        size = min(round((bottom - top) / 2.8), LARGEST_TEXT)
        if colour != FAINT and size >= SMALLEST_TEXT:
            write(shown, left + 4, top + 1, item.label or f"{item.best or ''}?", size, colour)
        if name := getattr(item, "field", ""):
            write(shown, left + 1, max(top - NAME_SIZE - 3, 0), name, NAME_SIZE, NAME_COLOUR)
    return [title, as_band(shown)]
