"""Draws what the composer makes, with the text of each thing and its box, to compare with real pictures.

python -m benchmarks contact_sheet scenes|lines|rare|pages sheet.png [SEED]
"""

import sys
from collections.abc import Iterator
from itertools import count, islice

from PIL import Image, ImageDraw, ImageOps

from lenet.recipes.scene_sets import any_subject
from lenet.synthetic.camera.picture import Page
from lenet.synthetic.chance import Chance
from lenet.synthetic.cuts.lines import Cut, any_page, line_cuts
from lenet.synthetic.cuts.rare import rare_cut
from lenet.synthetic.cuts.scenes import scenes_of
from lenet.synthetic.glyphs.sources import Sources

WIDTH, HEIGHT, CAPTION = 1600, 1200, 14
Captioned = Iterator[tuple[Image.Image, str]]


def boxed(page: Page) -> Image.Image:
    image = Image.fromarray(page.grey).convert("RGB")
    for written in page.written:
        ImageDraw.Draw(image).rectangle(written.box, outline="red")
    return image


def scenes(sources: Sources, chance: Chance) -> Captioned:
    made = scenes_of((any_subject(sources, chance) for _ in count()), chance)
    return ((Image.fromarray(scene.grey), scene.text) for scene in made)


def captioned(cuts: Iterator[Cut]) -> Captioned:
    return ((Image.fromarray(page.grey), written.text if written else "") for page, written in cuts)


def lines(sources: Sources, chance: Chance) -> Captioned:
    return captioned(line_cuts(sources, chance))


def rare(sources: Sources, chance: Chance) -> Captioned:
    return captioned(rare_cut(sources, chance) for _ in count())


def pages(sources: Sources, chance: Chance) -> Captioned:
    return ((boxed(page := any_page(sources, chance)), f"{len(page.written)} items") for _ in count())


# What makes each kind of picture, and its size on the sheet.
KINDS = {
    "scenes": (scenes, (76, 76)),
    "lines": (lines, (196, 56)),
    "rare": (rare, (196, 56)),
    "pages": (pages, (396, 284)),
}


def main(kind: str, output: str, seed: str = "0") -> None:
    make, cell = KINDS[kind]
    sheet, (across, down) = Image.new("RGB", (WIDTH, HEIGHT), "#b6c4d2"), (cell[0] + 4, cell[1] + CAPTION + 2)
    columns, made = WIDTH // across, make(Sources.load(held_out=False), Chance(seed))
    for place, (image, text) in enumerate(islice(made, columns * (HEIGHT // down))):
        left, top = place % columns * across, place // columns * down
        sheet.paste(ImageOps.contain(image, cell, Image.Resampling.LANCZOS), (left, top + CAPTION))
        ImageDraw.Draw(sheet).text((left, top + 2), text, "black")
    sheet.save(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
