"""Labelled images of numbers that no reader was trained on."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lenet.data.mnist import load_mnist
from lenet.reading.decoding.grammars import build_grammar, settled
from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.symbols import BREAK, SPACE
from lenet.synthetic.camera.picture import Page
from lenet.synthetic.chance import Chance
from lenet.synthetic.cuts.lines import CLEAR_NOTE, CUT_SHARE, cells_of_a_table, cut_short, page_of
from lenet.synthetic.glyphs.sources import SCRIBBLE, Sources
from lenet.synthetic.lines.company import any_writing
from lenet.synthetic.lines.in_type import side_by_side
from lenet.synthetic.pages.notes import any_margins

HELD_OUT = "numbers of held-out notaries, and composed ones of held-out writers and fonts"
REAL_SHARE, TABLE_SHARE = 0.1, 0.05  # at most; and of the composed pages, each of which gives several cells
WORDY = f"[A-Za-z{SCRIBBLE}]"
MNIST_STRINGS = "five-digit strings of MNIST's test digits"
MNIST_GAPS = (-1, 4)


class Sample(NamedTuple):
    grey: NDArray[np.uint8]
    grammar: Transducer
    truth: str | None  # None if it should be rejected


def _crops(sources: Sources, chance: Chance, plain: bool) -> Iterator[tuple[Page, str]]:
    while True:
        if not plain and chance.happens(TABLE_SHARE):
            yield from ((page, each.text) for page, each in cells_of_a_table(sources, chance) if each)
            continue
        page = page_of(
            [any_writing(chance.log_uniform(18, 45), sources, chance, plain)], any_margins(chance), chance
        )
        if not plain and chance.happens(CUT_SHARE):
            page = cut_short(page, chance)
        if page.written[0].clarity > CLEAR_NOTE:
            yield page, page.written[0].text


def held_out_strings(count: int, labels: tuple[str, ...]) -> Iterator[Sample]:
    """Real crops, and composed ones. Each is to be read with the grammar that a user would choose for it."""
    sources, chance = Sources.load(held_out=True), Chance("held-out strings")
    strict = [build_grammar(name, None, False, labels) for name in ("digits", "amount", "decimal")]
    bare = build_grammar("digits", None, True, labels)
    real = chance.sample(sources.registers, min(int(REAL_SHARE * count), len(sources.registers)))
    yield from (Sample(scan.grey, bare, answer_to(scan.text, bare)) for scan in real)
    # An image has one label.
    crops = (
        each
        for each in _crops(replace(sources, registers=[]), chance, BREAK not in labels)
        if BREAK not in each[1]
    )
    for page, text in islice(crops, count - len(real)):
        words = [each for each in text.split(SPACE) if re.search(r"\d", each) or not re.search(WORDY, each)]

        def answer_by(grammar: Transducer, words: list[str] = words) -> str | None:
            return answer_to(
                (SPACE if SPACE in grammar.moves and BREAK in labels else "").join(words), grammar
            )

        fitting = (each for each in strict if (answer := answer_by(each)) and answer == settled(answer))
        grammar = bare if chance.happens(0.5) else next(fitting, bare)
        yield Sample(page.grey, grammar, answer_by(grammar))


def mnist_strings(known: tuple[str, ...]) -> Iterator[Sample]:
    """Every test digit appears once."""
    (images, labels), chance = load_mnist("test"), Chance("MNIST strings")
    digits = build_grammar("digits", None, False, known)
    for five in np.reshape(chance.sample(range(len(images)), len(images)), (-1, 5)):
        text, gaps = "".join(map(str, labels[five])), [chance.randint(*MNIST_GAPS) for _ in five]
        ink = side_by_side(text, list(255 - images[five]), gaps).ink
        yield Sample((255.5 - 255 * np.pad(ink, 2)).astype(np.uint8), digits, text)
