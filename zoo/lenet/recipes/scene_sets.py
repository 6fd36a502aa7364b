"""The photo models' data: composed scenes and real pictures, and those as a front end frames them."""

from collections.abc import Iterable, Iterator
from string import digits

import numpy as np

from lenet.classifying.sessions import FrontEndSession
from lenet.images.decoding import decode
from lenet.inference.rejection import BLANK
from lenet.synthetic.chance import Chance
from lenet.synthetic.cuts import subjects
from lenet.synthetic.cuts.scenes import SMALLEST_SHARE, Scene, scenes_of
from lenet.synthetic.cuts.subjects import Subject
from lenet.synthetic.glyphs import characters
from lenet.synthetic.glyphs.sources import Sources, each_of
from lenet.synthetic.planes import Grey
from lenet.training.shards import Arrays

Labelled = tuple[Grey, int]

RUBBISH_CLASS = 10
RUBBISH_SHARE, BLANK_SHARE, HELD_OUT_RUBBISH_SHARE = 0.25, 0.03, 0.1
SHARDS, SCENES_PER_SHARD = 100, 3400
HELD_OUT = "held-out writers, fonts, meters and rubbish, half of them in composed scenes"


def class_of(text: str) -> int:
    return int(text) if text in set(digits) else RUBBISH_CLASS


def any_subject(sources: Sources, chance: Chance) -> Subject:
    subject = (subjects.rubbish if chance.happens(RUBBISH_SHARE) else subjects.digit)(sources, chance)
    return subject._replace(text="") if chance.happens(BLANK_SHARE) else subject


def real_pictures(sources: Sources) -> list[tuple[Grey, str]]:
    # The Swiss set is our only European handwriting, and bhmsds has very few writers.
    swiss, meters, few = (
        each_of(sources.swiss),
        [each[:2] for each in sources.meters],
        each_of(sources.bhmsds)[::5],
    )
    return each_of(sources.mnist) + swiss * 2 + few + each_of(sources.usps) + meters * 3


def training_scenes(sources: Sources, shard: int, seed: int) -> Iterator[Scene]:
    chance = Chance(f"{seed}/shard/{shard}")
    for grey, text in real_pictures(sources)[shard::SHARDS]:
        yield Scene(grey, np.ones(grey.shape, np.float32), text)
    yield from scenes_of((any_subject(sources, chance) for _ in range(SCENES_PER_SHARD)), chance)


def held_out_images(smallest_share: float = SMALLEST_SHARE) -> list[Labelled]:
    """Each scan and each printed digit appears once, because the error bounds assume independent images."""
    sources, chance = Sources.load(held_out=True), Chance("held out")
    plain, shown = [each[:2] for each in sources.meters], []
    for grey, text in each_of(sources.swiss) + each_of(sources.usps):
        if chance.happens(0.5):
            plain.append((grey, text))
        else:
            shown.append(Subject(characters.handwritten(grey, chance), text))
    for font in (font for family in sources.families for font in family):
        glyphs = ((characters.printed(font, text, chance), text) for text in digits)
        shown += [Subject(glyph, text, printed=True) for glyph, text in glyphs if glyph is not None]
    rubbish = round(len(plain + shown) * HELD_OUT_RUBBISH_SHARE)
    shown += [subjects.rubbish(sources, chance) for _ in range(rubbish)]
    chance.shuffle(shown)
    plain += [(scene.grey, scene.text) for scene in scenes_of(shown, chance, smallest_share)]
    return [(grey, class_of(text)) for grey, text in plain]


def framed_shard(images: Iterable[Labelled], frontend: FrontEndSession) -> Arrays:
    inks, labels = [], []
    for grey, label in images:
        ink, finding = frontend(decode(grey))
        if finding != BLANK:  # The network is never asked about those.
            inks.append((ink * 255).round().astype(np.uint8))
            labels.append(label)
    return {"ink": inks, "labels": labels}
