"""Labelled images of numbers that no reader was trained on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lenet.data.mnist import load_mnist
from lenet.reading.decoding.grammars import build_grammar, settled
from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.symbols import BREAK, SPACE
from lenet.synthetic.chance import Chance
from lenet.synthetic.cuts.lines import CUT_SHARE, cut_short, page_of
from lenet.synthetic.glyphs.sources import SCRIBBLE, Sources
from lenet.synthetic.lines.company import any_writing
from lenet.synthetic.lines.in_type import side_by_side
from lenet.synthetic.pages.notes import any_margins

COMPOSED = "composed strings of held-out writers and fonts"
MNIST_STRINGS = "five-digit strings of MNIST's test digits"
MNIST_GAPS = (-1, 4)


class Sample(NamedTuple):
    grey: NDArray[np.uint8]
    grammar: Transducer
    truth: str | None  # None if it should be rejected


def composed_strings(count: int, labels: tuple[str, ...]) -> Iterator[Sample]:
    """Each is to be read with the grammar that a user would choose for it."""
    sources, chance, plain = Sources.load(held_out=True), Chance("held-out strings"), BREAK not in labels
    strict = [build_grammar(name, None, False, labels) for name in ("digits", "amount", "decimal")]
    bare = build_grammar("digits", None, True, labels)
    while count:
        writing = any_writing(chance.log_uniform(18, 45), sources, chance, plain)
        if BREAK in writing.text:  # An image has one label.
            continue
        page = page_of([writing], any_margins(chance), chance)
        if not plain and chance.happens(CUT_SHARE):
            page = cut_short(page, chance)
        text = re.sub(f"^{SCRIBBLE}+{SPACE}|{SPACE}{SCRIBBLE}+$", "", page.written[0].text)
        fitting = (each for each in strict if (answer := answer_to(text, each)) and answer == settled(answer))
        grammar = bare if chance.happens(0.5) else next(fitting, bare)
        count -= 1
        yield Sample(page.grey, grammar, answer_to(text, grammar))


def mnist_strings(known: tuple[str, ...]) -> Iterator[Sample]:
    """Every test digit appears once."""
    (images, labels), chance = load_mnist("test"), Chance("MNIST strings")
    digits = build_grammar("digits", None, False, known)
    for five in np.reshape(chance.sample(range(len(images)), len(images)), (-1, 5)):
        text, gaps = "".join(map(str, labels[five])), [chance.randint(*MNIST_GAPS) for _ in five]
        ink = side_by_side(text, list(255 - images[five]), gaps).ink
        yield Sample((255.5 - 255 * np.pad(ink, 2)).astype(np.uint8), digits, text)
