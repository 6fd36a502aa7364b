"""Tables, forms and PDFs to test with."""

from io import BytesIO

import numpy as np
from helpers import handwritten_number
from PIL import Image, ImageDraw, ImageFont, ImageOps

ROWS = [["Item", "Mass", "Count"], ["472", "12.50", "007"], ["3058", "", "-34"], ["96", "0.75", "5"]]
CELL, CORNER = (220, 80), (120, 160)
TEMPLATE = """image = "blank.png"

[fields.student]
box = [400, 200, 700, 270]
pattern = '\\d{6}'

[fields."=total"]
box = [400, 400, 800, 470]
grammar = "amount"

[fields.spare]
box = [400, 600, 800, 670]
"""


def write(image, place, text, size=40, anchor="mm"):
    ImageDraw.Draw(image).text(place, text, 20, ImageFont.load_default(size), anchor=anchor)


def table_page(rows=ROWS, level=True, upright=True):
    page, (left, top), (width, height) = Image.new("L", (900, 700), 240), CORNER, CELL
    right, bottom = left + width * len(rows[0]), top + height * len(rows)
    for y in range(top, bottom + 1, height) if level else ():
        ImageDraw.Draw(page).line((left, y, right, y), 60, 2)
    for x in range(left, right + 1, width) if upright else ():
        ImageDraw.Draw(page).line((x, top, x, bottom), 60, 2)
    for row, column in np.ndindex(len(rows), len(rows[0])):
        write(page, (left + width * (column + 0.5), top + height * (row + 0.5)), rows[row][column])
    return page


def photographed(page):
    """At a slant, and half in shadow."""
    width, height = page.size
    corners = -40, -25, 15, height + 40, width + 30, height - 10, width - 20, 20
    seen = np.asarray(
        page.transform(page.size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC, fillcolor=120)
    )
    return Image.fromarray((seen * np.linspace(1, 0.5, width)).astype(np.uint8))


def blank_form(title="Examination record", captions=("Student number", "Fee paid", "Office use only")):
    page = Image.new("L", (900, 1100), 245)
    write(page, (80, 90), title, 48, "lm")
    for top, caption in zip((200, 400, 600), captions, strict=True):
        write(page, (80, top + 35), caption, 30, "lm")
        ImageDraw.Draw(page).rectangle((400, top, 700 if top == 200 else 800, top + 70), None, 30, 2)
    for x in range(450, 700, 50):
        ImageDraw.Draw(page).line((x, 200, x, 270), 30, 2)
    write(page, (80, 950), f"Please hand in this {title.lower()} by Friday", 26, "lm")
    return page


def filled_form(student="204637", total="38.50"):
    page = blank_form()
    for place, digit in enumerate(student):
        page.paste(20, (388 + 50 * place, 206), ImageOps.invert(handwritten_number(digit, 58)))
    write(page, (560, 436), total)
    return page


def template_in(folder, text=TEMPLATE, image=None):
    (image or blank_form()).save(folder / "blank.png")
    (folder / "form.toml").write_text(text)
    return folder / "form.toml"


def bound(pages, file_format="PDF"):
    """At 200 dpi."""
    first, *rest = (page.copy() for page in pages)  # Pillow leaves one format's settings on an image.
    first.save(content := BytesIO(), file_format, save_all=True, append_images=rest, resolution=200)
    return content.getvalue()
