"""The picture of `read --show`: each page with its lines, then each strip with its cuts and winning path."""

import numpy as np
from PIL import Image, ImageDraw

from lenet.images.page import Page
from lenet.inference.picture import FAINT, GAP, WIDTH, as_band, band, colour_of, framed, heading, write
from lenet.models.record import RUBBISH
from lenet.reading.found import Found, Item
from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.strips import HEIGHT
from lenet.reading.result import Reading

TALLEST_PAGE, ZOOM, MOST_STRIPS = 320, 3, 12
CUT, PATH = "#f0a030", "#0969da"
# The built-in font has little beyond ASCII.
SPELLED = {RUBBISH: "?", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "°": "deg"}


def _draw_lines(readings: list[Reading], page: Page) -> Image.Image:
    """The page, with a numbered frame around each item."""
    scale = min((WIDTH - 2 * GAP) / page.size[0], TALLEST_PAGE / page.size[1], ZOOM)
    shown = framed(page.grey, *(side * scale for side in page.size))
    for reading in readings:
        if reading.box:
            left, top, right, bottom = (edge * scale for edge in reading.box)
            ImageDraw.Draw(shown).rectangle(
                (left - 2, top - 2, right + 1, bottom + 1), None, colour_of(reading), 2
            )
            write(shown, max(left - 20, 0), top, str(reading.line), 14, colour_of(reading))
    return as_band(shown)


def _draw_strip(reading: Reading, line: ReadLine) -> Image.Image:
    """What the network saw of a line, with its cuts and the characters of its winning path."""
    zoom = min((WIDTH - 2 * GAP) / line.strip.ink.shape[1], ZOOM)
    top, bottom = 26, 26 + max(round(HEIGHT * zoom), 1)
    row = band(bottom + 36)
    write(row, GAP, 2, f"line {reading.line}: {reading.describe()}", 16, colour_of(reading))
    seen = Image.fromarray((255 - line.strip.ink * 255).astype(np.uint8))
    row.paste(seen.resize((round(seen.width * zoom), bottom - top)), (GAP, top))
    draw = ImageDraw.Draw(row)
    for cut in GAP + zoom * np.unique(line.lattice.spans):
        draw.line((cut, bottom - 5 if line.lattice.is_swept else top, cut, bottom), CUT)
    glyphs = line.interpretation.seen
    for glyph, borders in zip(glyphs, line.borders_of(glyphs), strict=True):
        left, right = (GAP + zoom * border for border in borders)
        colour = PATH if glyph.said else FAINT
        draw.line((left, top, left, bottom + 4, right - 2, bottom + 4, right - 2, top), colour, 2)
        write(row, (left + right) / 2 - 5, bottom + 8, SPELLED.get(glyph.written, glyph.written), 18, colour)
    return row


def draw_page(found: list[Found[Item]], page: Page | None) -> list[Image.Image]:
    """The bands of one page's picture. A number from a PDF's own text has no strip."""
    read = [(item, line) for item, line in found if isinstance(line, ReadLine)]
    strips = [_draw_strip(item, line) for item, line in read[:MOST_STRIPS]]
    title = heading(found[0].item, with_verdict=not strips and len(found) == 1)
    return [title] if page is None else [title, _draw_lines([each.item for each in found], page), *strips]
