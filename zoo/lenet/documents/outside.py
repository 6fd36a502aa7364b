"""The numbers that no cell or field holds. Each gets an item, so that none vanishes in silence."""

from collections.abc import Iterable, Sequence
from functools import partial
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from lenet.documents.boxes import Item, Judge, ReadBox, judged
from lenet.documents.ink import bar
from lenet.documents.writing.pieces import Piece
from lenet.documents.writing.script import LONGEST_NUMBER, Script
from lenet.images.page import Box, Page
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.found import Found
from lenet.reading.pipeline import Pipeline
from lenet.reading.sideways import LONGEST_FRAGMENT, Sideways, Upright, sideways_numbers

SIZE_RATIO = 2.5  # A sideways number is at most so many times as large, or as small, as the upright writing.
SHORTEST_NUMBER = 1.3  # in its heights. One upright digit may be as tall for its width.
MOST_PATCHES = 40  # It bounds the time on a page of noise.


class Outside(NamedTuple):
    number: Piece | Sideways
    region: Box  # in the pixels of the user's file


def _may_be_a_fragment(piece: Piece, script: Script) -> bool:
    return (
        not piece.is_text and not script.is_prose(piece) and len(script.spelling(piece)) <= LONGEST_FRAGMENT
    )


def _standing_patches(ink: Image.Image, height: float) -> list[Box]:
    """The boxes of the ink that stands like a line on its end, on a page whose writing has this height.

    Turning all of a page's other ink would double its time, and find digits in every photo's clutter.
    """
    joined = cv2.morphologyEx(np.asarray(ink), cv2.MORPH_CLOSE, bar(height, 1))
    outlines, _ = cv2.findContours(joined, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    boxes = []
    for left, top, width, length in map(cv2.boundingRect, outlines):
        is_about_as_large = height / SIZE_RATIO < width < height * SIZE_RATIO
        if is_about_as_large and SHORTEST_NUMBER < length / width < LONGEST_NUMBER:
            boxes.append((left, top, left + width, top + length))
    return boxes[:MOST_PATCHES]


def with_sideways(
    left_over: Sequence[Piece],
    other_writing: Iterable[Piece],
    places: Sequence[Upright],
    page: Page,
    script: Script,
    pipeline: Pipeline,
    grammar: Transducer,
) -> list[Outside]:
    """The upright numbers that were `left_over`, and then those that lie on their side in the other ink.

    `places` are the tables or the fields, and `other_writing` is the rest of the page's pieces.
    """
    numbers = {
        piece: Upright(piece.box, piece.height, _may_be_a_fragment(piece, script)) for piece in left_over
    }
    words = [
        Upright(piece.box, piece.height) for piece in other_writing if not _may_be_a_fragment(piece, script)
    ]
    upright = [*places, *words, *numbers.values()]
    patches_in = partial(_standing_patches, height=median(place.height for place in places))
    sideways, fragments = sideways_numbers(page, upright, pipeline, grammar, patches_in)
    outside = [
        Outside(piece, page.in_original(piece.box)) for piece in left_over if numbers[piece] not in fragments
    ]
    # Turned, the corner of a frame or a word's first letters may pass for a digit or two.
    long_enough = [number for number in sideways if len(number.spelling) > LONGEST_FRAGMENT]
    return outside + [Outside(number, number.box_in_original) for number in long_enough]


def outside_items(
    numbers: Sequence[Outside],
    empty: Item,
    page: Page,
    script: Script,
    grammar: Transducer,
    judge: Judge[Item],
) -> list[Found[Item]]:
    """An item for each of these numbers of the page, rejected as `outside`.

    Each item is a copy of `empty`, which has only its source and page filled in.
    """
    boxes = {}
    for place, (number, region) in enumerate(numbers):
        if isinstance(number, Sideways):
            box = ReadBox(empty, region, grammar.facts, number.page, number.line)
        else:
            box = ReadBox(empty, region, grammar.facts, page)
            box = box.holding([number], script.read([number], grammar))
        boxes[place] = box._replace(reject="outside")
    return judged(boxes, sums=(), judge=judge, words=False)
