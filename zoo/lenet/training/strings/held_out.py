"""Labelled images of numbers that no reader was trained on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lenet.data.mnist import load_mnist
from lenet.reading.decoding.grammars import answer_to, build_grammar
from lenet.reading.decoding.graphs import Transducer
from lenet.training.strings import pages
from lenet.training.strings.in_type import side_by_side
from lenet.training.strings.shapes import Shapes
from lenet.training.strings.texts import LABELS
from lenet.training.synthetic.chance import Chance

COMPOSED = "composed strings of held-out writers and fonts"
MNIST_STRINGS = "five-digit strings of MNIST's test digits"
MNIST_GAPS = (-1, 4)


class Sample(NamedTuple):
    grey: NDArray[np.uint8]
    grammar: Transducer
    truth: str | None  # None if it should be rejected


def composed_strings(count: int) -> Iterator[Sample]:
    """Each is to be read with the grammar that a user would choose for it."""
    shapes, chance = Shapes(held_out=True), Chance("held-out strings")
    digits, amount, bare = (
        build_grammar(name, None, ignore_marks, LABELS)
        for name, ignore_marks in (("digits", False), ("amount", False), ("digits", True))
    )
    for _ in range(count):
        writing = pages.any_writing(chance.log_uniform(18, 45), shapes, chance)
        grammar = next((each for each in (digits, amount) if answer_to(writing.text, each)), bare)
        grammar = bare if chance.happens(0.5) else grammar
        page = pages.compose([writing], pages.any_margins(chance), chance)
        yield Sample(page.grey, grammar, answer_to(writing.text, grammar))


def mnist_strings() -> Iterator[Sample]:
    """Every test digit appears once."""
    (images, labels), chance = load_mnist("test"), Chance("MNIST strings")
    digits = build_grammar("digits", None, False, LABELS)
    for five in np.reshape(chance.sample(range(len(images)), len(images)), (-1, 5)):
        text, gaps = "".join(map(str, labels[five])), [chance.randint(*MNIST_GAPS) for _ in five]
        ink = side_by_side(text, list(255 - images[five]), gaps).ink
        yield Sample((255.5 - 255 * np.pad(ink, 2)).astype(np.uint8), digits, text)
