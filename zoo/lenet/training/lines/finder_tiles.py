"""The line finder's training set: small tiles of composed pages, each with the maps that it should give."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lenet.reading.finding.votes import RIM, framed
from lenet.synthetic.camera.picture import Page, picture
from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.cuts.lines import any_page, cells_of_a_table, page_of, printed_figure
from lenet.synthetic.cuts.meters import meter_reading
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.lines import company, texts
from lenet.synthetic.lines.displays import any_display
from lenet.synthetic.pages.notes import any_margins, ruled_close_up
from lenet.training.lines.finder_targets import targets
from lenet.training.shards import Arrays

TILE = (80, 96)
PAGE_SHARES = {"note": 70, "whole": 18, "cells": 4, "print": 5, "meter": 2, "rule": 3}
TILES_PER_PAGE = {"note": 2, "whole": 10, "cells": 1, "print": 1, "meter": 1, "rule": 2}
MORE_DISPLAYS = 0.15  # than the recogniser gets, as their lines are the hardest to find
WITH_NEIGHBOURS = 3  # lines: one, and those above and under it


def _note(sources: Sources, chance: Chance) -> Page:
    """One line or a few, or a page with nothing but noise and blots."""
    count = chance.choices((1, 2, 4, 6), (74, 12, 9, 5))[0]
    height = chance.log_uniform(13, 70 if count == 1 else 28)
    heights = [height * chance.uniform(0.85, 1.15) for _ in range(count)]
    writings = [company.any_writing(each, sources, chance, plain=count > 1) for each in heights]
    if count == 1 and chance.happens(MORE_DISPLAYS):
        writings = [any_display(sources, chance).at_height(height)]
    if count == 1 and chance.happens(0.15):
        text = texts.easily_overlooked(chance) if chance.happens(0.5) else texts.digits_of(1, chance)
        writings = [company.write(text, sources, chance).at_height(height)]
    margins = tuple(min(margin, 90 / height) for margin in any_margins(chance))
    if count >= WITH_NEIGHBOURS and chance.happens(0.6):  # A crop that cuts through the neighbouring lines.
        above, below = (-chance.uniform(0.5, 1) for _ in range(2))
        writings, margins = writings[:WITH_NEIGHBOURS], (margins[0], above, margins[2], below)
    page = page_of(writings, margins, chance, blank=chance.happens(0.1))
    if page.written or chance.happens(0.6):
        return page
    noise = chance.waves(page.grey.shape, chance.log_uniform(1, 8))
    blots = 2 * (noise > chance.uniform(0.8, 2))
    grey = page.grey - chance.uniform(20, 150) * (noise if chance.happens(0.5) else blots)
    return replace(page, grey=grey.clip(0, 255).astype(np.uint8))


def _pages(sources: Sources, chance: Chance) -> Iterator[Page]:
    """Each as often as it gives a tile."""
    makers = {
        "note": lambda: [_note(sources, chance)],
        "whole": lambda: [any_page(sources, chance)],
        "cells": lambda: [page for page, _ in cells_of_a_table(sources, chance)],
        "print": lambda: [printed_figure(sources, chance, chance.log_uniform(7, 26))],
        "meter": lambda: [meter_reading(sources, chance)] if sources.meters else [],
        "rule": lambda: [picture(ruled_close_up(chance.log_uniform(10, 40), chance), chance)],
    }
    while True:
        kind = chance.among(PAGE_SHARES)
        yield from makers[kind]() * TILES_PER_PAGE[kind]


def _tile(page: Page, chance: Chance) -> tuple[NDArray[np.uint8], Plane]:
    """A part of the page and its maps. Most are scaled to the line height that the finder knows."""
    subject = chance.choice(page.written).line if page.written else None
    too_small_or_large = chance.choices(((2, 9), (27, 150)), (min(len(page.written), 4), 3))[0]
    wanted = chance.log_uniform(*(9.5, 26) if chance.happens(0.72) else too_small_or_large)
    scale = min(wanted / (subject.height if subject else 25), 2.6 if chance.happens(0.8) else 1)
    size = [max(round(side * scale), 2) for side in page.grey.shape[::-1]]
    smoothing = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    level = framed(Image.fromarray(cv2.resize(page.grey, size, interpolation=smoothing)))
    level = np.pad(level, [(0, lack) for lack in np.subtract(TILE, level.shape).clip(0)], "edge")
    room = np.subtract(level.shape, TILE)
    corner = room * (chance.random(), chance.random())
    if subject and chance.happens(0.7):  # Most of a large page is empty.
        place = np.array([subject.ys.mean(), chance.uniform(*subject.xs[[0, -1]])]) * scale + RIM
        corner = place - np.multiply(TILE, (chance.uniform(0.2, 0.8), chance.uniform(0.2, 0.8)))
    top, left = corner.clip(0, room).astype(int)
    tile = level[top : top + TILE[0], left : left + TILE[1]]
    return tile.astype(np.uint8), targets(page, scale, (top - RIM, left - RIM), TILE)


def tiles(sources: Sources, count: int, name: str) -> Arrays:
    """So many tiles as `grey`, and their `maps`. They are the same for the same `name`."""
    chance = Chance(name)
    made = [_tile(page, chance) for page in islice(_pages(sources, chance), count)]
    greys, maps = zip(*made, strict=True)
    return {"grey": greys, "maps": np.array(maps, np.float16)}
