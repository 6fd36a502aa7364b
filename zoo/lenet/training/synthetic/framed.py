"""The photo models' data: scenes and plain scans, as the front end frames them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from lenet.classifying.sessions import FrontEndSession
from lenet.data.scans import Scan
from lenet.images.decoding import decode
from lenet.training.shards import Arrays
from lenet.training.synthetic import glyphs, scenes, subjects
from lenet.training.synthetic.chance import Chance, Plane
from lenet.training.synthetic.subjects import RUBBISH_CLASS

Labelled = tuple[NDArray[np.uint8], int]

RUBBISH_SHARE, BLANK_SHARE = 0.25, 0.03
HELD_OUT_RUBBISH_SHARE = 0.1
# Any smaller, and the digit would have too few pixels to deserve its label.
SMALLEST_SHARE = 0.06
SHARDS, SCENES_PER_SHARD = 100, 3400


def _composed(
    glyph: Plane, sources: glyphs.Sources, chance: Chance, printed: bool, smallest_share: float, blank: bool
) -> scenes.Scene:
    def other_glyph() -> Plane:
        return glyphs.digit(sources, chance)[0]

    return scenes.compose(
        glyph, other_glyph, chance, smallest_share, blank, cell_weight=60 if printed else 13
    )


def scene(glyph: Plane, sources: glyphs.Sources, chance: Chance) -> NDArray[np.uint8]:
    return _composed(glyph, sources, chance, False, SMALLEST_SHARE, blank=False).grey


def any_scene(
    sources: glyphs.Sources,
    chance: Chance,
    smallest_share: float = SMALLEST_SHARE,
    blank_share: float = BLANK_SHARE,
) -> tuple[scenes.Scene, int]:
    """A digit, rubbish or nothing, and its class."""
    glyph, label, printed = (subjects.rubbish if chance.happens(RUBBISH_SHARE) else subjects.digit)(
        sources, chance
    )
    blank = chance.happens(blank_share)
    return _composed(
        glyph, sources, chance, printed, smallest_share, blank
    ), RUBBISH_CLASS if blank else label


def plain_scans(sources: glyphs.Sources) -> list[Scan]:
    # The Swiss set is our only European handwriting, and bhmsds has very few writers.
    return sources.mnist + sources.swiss * 2 + sources.bhmsds[::5]


def training_scenes(sources: glyphs.Sources, shard: int, seed: int) -> Iterator[tuple[scenes.Scene, int]]:
    chance = Chance(f"{seed}/shard/{shard}")
    for scan in plain_scans(sources)[shard::SHARDS]:
        yield scenes.Scene(scan.grey, np.ones(scan.grey.shape, np.float32)), scan.digit
    for _ in range(SCENES_PER_SHARD):
        yield any_scene(sources, chance)


def held_out_images(smallest_share: float = SMALLEST_SHARE) -> list[Labelled]:
    """Each scan and each printed digit appears once, because the error bounds assume independent images."""
    sources, chance = glyphs.load_sources(held_out=True), Chance("held out")
    images: list[Labelled] = []

    def shown(glyph: Plane, printed: bool = False) -> NDArray[np.uint8]:
        return _composed(glyph, sources, chance, printed, smallest_share, blank=False).grey

    for scan in sources.swiss:
        grey = scan.grey if chance.happens(0.5) else shown(glyphs.handwritten(scan.grey, chance))
        images.append((grey, scan.digit))
    for font in (font for family in sources.families for font in family):
        for digit in range(10):
            if (glyph := glyphs.printed(font, str(digit), chance)) is not None:
                images.append((shown(glyph, printed=True), digit))
    for _ in range(round(len(images) * HELD_OUT_RUBBISH_SHARE)):
        images.append((shown(subjects.rubbish(sources, chance).glyph), RUBBISH_CLASS))
    return images


def framed_shard(images: Iterator[Labelled], frontend: FrontEndSession) -> Arrays:
    inks, labels = [], []
    for grey, label in images:
        ink, blank = frontend(decode(grey))
        if not blank:  # The network is never asked about those.
            inks.append((ink * 255).round().astype(np.uint8))
            labels.append(label)
    return {"ink": inks, "labels": labels}
