"""The same page gives the same accepted numbers however it is framed, or rejects them."""

from collections import Counter
from io import BytesIO

import pytest
from PIL import Image, ImageOps

from lenet.documents.tables.reader import TableReader
from lenet.synthetic.camera.picture import picture
from lenet.synthetic.chance import Chance
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.pages.tables import table


def saved_again(page):
    page.save(content := BytesIO(), "JPEG", quality=80)
    return Image.open(content)


def framings(page, chance):
    """Each with the way back to the page's own pixels."""
    left, top, zoom = chance.randint(20, 90), chance.randint(20, 90), chance.uniform(0.8, 1.7)
    yield page.crop((45, 45, page.width - 45, page.height - 45)), lambda x, y: (x + 45, y + 45)
    yield ImageOps.expand(page, (left, top, 9, 30), page.getpixel((0, 0))), lambda x, y: (x - left, y - top)
    yield ImageOps.scale(page, zoom), lambda x, y: (x / zoom, y / zoom)
    yield saved_again(page), lambda x, y: (x, y)
    yield page.rotate(180), lambda x, y: (page.width - x, page.height - y)


def cell_at(cells, x, y):
    return next(
        (
            each
            for each in cells
            if each.region[0] <= x <= each.region[2] and each.region[1] <= y <= each.region[3]
        ),
        None,
    )


@pytest.mark.parametrize("kind", ["report", "sheet", "card"])
@pytest.mark.parametrize("seed", range(2))
def test_an_accepted_number_does_not_depend_on_the_framing(kind, seed):
    reader, chance = TableReader(words=False, threads=1), Chance(f"framing-{kind}-{seed}")
    grey = picture(table(Sources(), chance, 5, 4, kind).sheet, chance, wear=0, legible=0).grey
    page = ImageOps.expand(Image.fromarray(grey), 50, int(grey[0, 0]))
    first, agreeing = [each for each in reader.read(page) if each.region], Counter()
    for framed, back in framings(page, chance):
        for cell in (each for each in reader.read(framed) if each.label):
            left, top, right, bottom = cell.box
            same = cell_at(first, *back((left + right) / 2, (top + bottom) / 2))
            assert same and same.reject not in ("blank", "text") and same.label in (None, cell.label)
            agreeing[same.label == cell.label] += 1
    assert agreeing[True] >= 5
