"""The photo model's data: scenes and plain scans, as the front end frames them."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lenet.classifying.sessions import FrontEndSession
from lenet.data.scans import Scan
from lenet.images.decoding import decode
from lenet.training.shards import Arrays, in_shards
from lenet.training.synthetic import glyphs, scenes
from lenet.training.synthetic.chance import Chance, Plane

Labelled = tuple[NDArray[np.uint8], int]

RUBBISH_CLASS = 10
RUBBISH_SHARE, BLANK_SHARE, PRINT_SHARE = 0.2, 0.03, 0.17
HELD_OUT_RUBBISH_SHARE = 0.1
# Any smaller, and the digit would have too few pixels to deserve its label.
SMALLEST_SHARE = 0.06
SHARDS, SCENES_PER_SHARD = 100, 4000


def scene(
    glyph: Plane, sources: glyphs.Sources, chance: Chance, printed: bool = False, blank: bool = False
) -> NDArray[np.uint8]:
    def other_glyph() -> Plane:
        return glyphs.digit(sources, chance)[0]

    return scenes.compose(
        glyph, other_glyph, chance, SMALLEST_SHARE, blank, cell_weight=40 if printed else 8
    ).grey


def plain_scans(sources: glyphs.Sources) -> list[Scan]:
    # The Swiss set is our only European handwriting, and bhmsds has very few writers.
    return sources.mnist + sources.swiss * 2 + sources.bhmsds[::5]


def training_images(sources: glyphs.Sources, shard: int, seed: int) -> Iterator[Labelled]:
    chance = Chance(f"{seed}/shard/{shard}")
    for scan in plain_scans(sources)[shard::SHARDS]:
        yield scan.grey, scan.digit
    for _ in range(SCENES_PER_SHARD):
        if chance.happens(RUBBISH_SHARE):
            glyph = glyphs.rubbish(sources, chance)
            yield (
                scene(glyph, sources, chance, blank=chance.happens(BLANK_SHARE / RUBBISH_SHARE)),
                RUBBISH_CLASS,
            )
        else:
            printed = chance.happens(PRINT_SHARE)
            glyph, digit = glyphs.digit(sources, chance, print_share=printed)
            yield scene(glyph, sources, chance, printed), digit


def held_out_images() -> list[Labelled]:
    """Each scan and each printed digit appears once, because the error bounds assume independent images."""
    sources, chance = glyphs.load_sources(held_out=True), Chance("held out")
    images: list[Labelled] = []
    for scan in sources.swiss:
        plain = chance.happens(0.5)
        images.append(
            (
                scan.grey if plain else scene(glyphs.handwritten(scan.grey, chance), sources, chance),
                scan.digit,
            )
        )
    for font in (font for family in sources.families for font in family):
        for digit in range(10):
            if (glyph := glyphs.printed(font, str(digit), chance)) is not None:
                images.append((scene(glyph, sources, chance, printed=True), digit))
    for _ in range(round(len(images) * HELD_OUT_RUBBISH_SHARE)):
        images.append((scene(glyphs.rubbish(sources, chance), sources, chance), RUBBISH_CLASS))
    return images


def framed_shard(images: Iterator[Labelled], frontend: FrontEndSession) -> Arrays:
    inks, labels = [], []
    for grey, label in images:
        ink, blank = frontend(decode(grey))
        if not blank:  # The network is never asked about those.
            inks.append((ink * 255).round().astype(np.uint8))
            labels.append(label)
    return {"ink": inks, "labels": labels}


def training_set(
    frontend: FrontEndSession, seed: int, workspace: Path
) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """Ink [N, 1, S, S] and labels."""
    sources = glyphs.load_sources(held_out=False)

    def shard(number: int) -> Arrays:
        return framed_shard(training_images(sources, number, seed), frontend)

    made = in_shards(SHARDS, shard, workspace / "scenes")
    return made["ink"], made["labels"]
