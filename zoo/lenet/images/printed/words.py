"""Gathers a page's characters into words."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lenet.images.printed.characters import Characters
from lenet.images.printed.records import Edges

# In ems. A thin space is a sixth of one, and kerning moves a character back by less than a quarter.
NARROWEST_SPACE, DEEPEST_KERNING = 0.12, 0.25
SAME_STYLE = 0.05  # in ems: how far the baselines and the sizes of one word's characters may differ


@dataclass(slots=True, eq=False)
class Word:
    """Characters in one style, with no space between. `start`, `end` and `baseline` are in its own frame."""

    text: str
    own: slice  # its places among the page's characters
    box: Edges  # around its ink, in the picture
    turn: int
    start: float
    end: float
    baseline: float
    size: float
    is_straight: bool
    has_digits: bool
    # What the picture shows of it, which `visibility` fills in.
    is_doubtful: bool = False
    is_struck: bool = False
    is_light: bool = False


def words_of(characters: Characters) -> list[Word]:
    sizes = characters.sizes[1:]
    gaps = (characters.starts[1:] - characters.ends[:-1]) / sizes
    goes_on = (
        (gaps > -DEEPEST_KERNING)
        & (gaps < NARROWEST_SPACE)
        & (abs(np.diff(characters.baselines)) < SAME_STYLE * sizes)
    )
    # A ligature's letters share one box.
    goes_on |= (np.diff(characters.boxes, axis=0) == 0).all(1) & (np.diff(characters.runs) == 0)
    goes_on |= ~characters.is_straight[1:] & (np.diff(characters.runs) == 0)
    goes_on &= abs(np.diff(characters.sizes)) < SAME_STYLE * sizes
    goes_on &= (np.diff(characters.turns) == 0) & ~characters.follows_space[1:]
    firsts = np.flatnonzero(np.concatenate([[True], ~goes_on]))

    boxes = np.hstack(
        [
            np.minimum.reduceat(characters.boxes[:, :2], firsts),
            np.maximum.reduceat(characters.boxes[:, 2:], firsts),
        ]
    )
    ends = np.maximum.reduceat(characters.ends, firsts)
    measures = np.column_stack(
        [characters.starts[firsts], ends, characters.baselines[firsts], characters.sizes[firsts]]
    )
    spans = pairwise([*firsts.tolist(), len(characters.text)])
    turns, are_straight = characters.turns.tolist(), characters.is_straight.tolist()
    words = []
    for (first, after), box, (start, end, baseline, size) in zip(
        spans, boxes.tolist(), measures.tolist(), strict=True
    ):
        text = characters.text[first:after]
        word = Word(
            text=text,
            own=slice(first, after),
            box=tuple(box),
            turn=turns[first],
            start=start,
            end=end,
            baseline=baseline,
            size=size,
            is_straight=are_straight[first],
            has_digits=not text.isalpha() and any(map(str.isnumeric, text)),
        )
        words.append(word)
    return words
