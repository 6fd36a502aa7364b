"""Takes one picture of each glyph that may be a digit, so that a reader can check what its font calls it."""

import numpy as np
from numpy.typing import NDArray

from lenet.images.printed.characters import Characters
from lenet.images.printed.frames import window_of
from lenet.images.printed.records import DIGIT_HEIGHT, NO_SHAPE, Shape
from lenet.images.printed.visibility import Pictures
from lenet.images.printed.words import Word

# In ems: the least and the most that a digit measures, and how far off the baseline it may end.
DIGIT_WIDTHS, DIGIT_HEIGHTS, OFF_BASELINE = (0.2, 0.62), (0.58, 0.8), 0.05
TALLEST_MARK = 0.35  # in ems: a point, a comma or a dash
FONT_UNITS = 1000  # to an em


def _shape_at(place: int, characters: Characters, pictures: Pictures) -> Shape:
    ink = pictures.ink_in(window_of(characters.boxes[place].tolist()))
    upright = np.rot90(ink, characters.turns[place] // 90).astype(np.float32)
    return Shape(
        font=int(characters.fonts[place]),
        character=characters.text[place],
        ink=upright / upright.max(initial=1),
        depth=float(characters.upright[place, 3] - characters.baselines[place]),
        digit_height=float(DIGIT_HEIGHT * characters.sizes[place]),
    )


def shapes_of(
    words: list[Word], characters: Characters, pictures: Pictures
) -> tuple[list[Shape], NDArray[np.intp]]:
    """The digits in these words, and the glyphs of words that look like numbers.

    Returns the distinct shapes, and for each of the page's characters its place among them.
    A font may call two glyphs by one name, so its glyphs are also told apart by their exact measures.
    """
    left, top, right, bottom = characters.upright.T
    measures = np.array([right - left, bottom - top, bottom - characters.baselines, left - characters.starts])
    measures /= characters.sizes
    widths, heights, depths, _ = measures
    looks_like_a_digit = (
        (widths.clip(*DIGIT_WIDTHS) == widths)
        & (heights.clip(*DIGIT_HEIGHTS) == heights)
        & (abs(depths) < OFF_BASELINE)
    )
    codes = np.array(list(map(ord, characters.text)))
    is_chosen = codes.clip(ord("0"), ord("9")) == codes
    could_be_in_a_number = (looks_like_a_digit | is_chosen | (heights < TALLEST_MARK)).tolist()
    is_in_a_word = np.zeros(len(codes), bool)
    for word in words:
        is_in_a_word[word.own] = True
        if all(could_be_in_a_number[word.own]):
            is_chosen[word.own] |= looks_like_a_digit[word.own]
    places = np.flatnonzero(is_in_a_word & is_chosen)
    places = places[np.argsort(-characters.sizes[places], kind="stable")]  # The largest is the clearest.

    keys = np.vstack([characters.fonts, codes, np.round(FONT_UNITS * measures)]).T[places]
    numbers: dict[tuple[float, ...], int] = {}
    shapes: list[Shape] = []
    shape_numbers = np.full(len(codes), NO_SHAPE, np.intp)
    for place, key in zip(places.tolist(), map(tuple, keys.tolist()), strict=True):
        if key not in numbers:
            numbers[key] = len(shapes)
            shapes.append(_shape_at(place, characters, pictures))
        shape_numbers[place] = numbers[key]
    return shapes, shape_numbers
