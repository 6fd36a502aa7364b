"""Labelled images of numbers that no reader was trained on."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lenet.data.mnist import load_mnist
from lenet.data.scans import Scan
from lenet.reading.decoding.grammars import build_grammar, settled
from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.symbols import BREAK, SPACE
from lenet.synthetic.camera.picture import Page
from lenet.synthetic.chance import Chance
from lenet.synthetic.cuts.lines import TINY_PRINT, Cut, cells_of_a_table, page_of, printed_figure
from lenet.synthetic.glyphs.sources import SCRIBBLE, Sources
from lenet.synthetic.lines.company import any_writing
from lenet.synthetic.lines.in_type import side_by_side
from lenet.synthetic.lines.texts import as_labelled
from lenet.synthetic.pages.notes import any_margins

HELD_OUT = "legible numbers of held-out notaries, and composed ones of held-out writers and fonts"
REAL_SHARE = 0.06  # at most
PAGE_SHARES = {"note": 80, "print": 15, "table": 5}  # of the composed pages; a table gives several cells
# As clarity. Training takes much worse pictures than people bring, and a threshold fitted on those would
# reject many numbers that are read right.
LEGIBLE = 0.85
# A register's crop with less width than this for each digit, in its heights, holds a second line.
LEAST_DIGIT_WIDTH = 0.28
MNIST_STRINGS = "five-digit strings of MNIST's test digits"
MNIST_GAPS = (-1, 4)


class Sample(NamedTuple):
    grey: NDArray[np.uint8]
    grammar: Transducer
    truth: str | None  # None if a real crop's text does not fit the grammar


def _composed(sources: Sources, chance: Chance, plain: bool) -> Iterator[Cut]:
    while True:
        kind = "note" if plain else chance.among(PAGE_SHARES)
        if kind == "table":
            yield from cells_of_a_table(sources, chance)
        elif kind == "print":
            page = printed_figure(sources, chance, chance.log_uniform(TINY_PRINT, 26))
            yield page, page.written[0]
        else:
            writing = any_writing(chance.log_uniform(18, 45), sources, chance, plain)
            page = page_of([writing], any_margins(chance), chance)
            yield page, page.written[0]


def _legible_crops(sources: Sources, chance: Chance, plain: bool) -> Iterator[tuple[Page, str]]:
    """Composed crops with their texts. An image has one label, so none holds two numbers."""
    for page, written in _composed(sources, chance, plain):
        if written and written.clarity > LEGIBLE and BREAK not in written.text:
            yield page, as_labelled(written.text)


def _holds_one_line(scan: Scan) -> bool:
    height, width = scan.grey.shape
    return bool(width > LEAST_DIGIT_WIDTH * height * len(scan.text))


def _is_a_word(part: str) -> bool:
    return bool(re.search(f"[A-Za-z{SCRIBBLE}]", part)) and not re.search(r"\d", part)


def _answer_to(text: str, grammar: Transducer, plain: bool) -> str | None:
    """The right answer to a line that says `text`. The words beside its number are no part of that."""
    parts = [part for part in text.split(SPACE) if not _is_a_word(part)]
    space = SPACE if SPACE in grammar.moves and not plain else ""
    return answer_to(space.join(parts), grammar)


def _first_fitting(text: str, grammars: list[Transducer], plain: bool) -> Transducer | None:
    """The first grammar that gives the text one sure meaning."""
    for grammar in grammars:
        answer = _answer_to(text, grammar, plain)
        if answer and answer == settled(answer):
            return grammar
    return None


def held_out_strings(count: int, labels: tuple[str, ...]) -> Iterator[Sample]:
    """Real crops, and composed ones. Each is to be read with the grammar that a user would choose for it."""
    sources = Sources.load(held_out=True)
    chance = Chance("held-out strings")
    plain = BREAK not in labels
    strict = [build_grammar(name, None, False, labels) for name in ("digits", "amount", "decimal")]
    bare = build_grammar("digits", None, True, labels)

    registers = list(filter(_holds_one_line, sources.registers))
    real = chance.sample(registers, min(int(REAL_SHARE * count), len(registers)))
    for scan in real:
        yield Sample(scan.grey, bare, answer_to(scan.text, bare))

    def composed() -> Iterator[Sample]:
        for page, text in _legible_crops(replace(sources, registers=[]), chance, plain):
            grammar = _first_fitting(text, strict, plain) if chance.happens(0.5) else None
            grammar = grammar or bare
            truth = _answer_to(text, grammar, plain)
            # What is no number is left out. Its label often rests on what nobody could see, as whether a
            # ring is an O, or how far a meter's drum has turned.
            if truth:
                yield Sample(page.grey, grammar, truth)

    yield from islice(composed(), count - len(real))


def mnist_strings(known: tuple[str, ...]) -> Iterator[Sample]:
    """Every test digit appears once."""
    (images, labels), chance = load_mnist("test"), Chance("MNIST strings")
    digits = build_grammar("digits", None, False, known)
    for five in np.reshape(chance.sample(range(len(images)), len(images)), (-1, 5)):
        text, gaps = "".join(map(str, labels[five])), [chance.randint(*MNIST_GAPS) for _ in five]
        ink = side_by_side(text, list(255 - images[five]), gaps).ink
        yield Sample((255.5 - 255 * np.pad(ink, 2)).astype(np.uint8), digits, text)
