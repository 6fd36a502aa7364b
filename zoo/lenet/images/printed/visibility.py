"""Checks each word against the page's picture, so that only text which a viewer shows is trusted.

The page is drawn with its text and without. A word shows where the two differ. Whatever runs through it in
the second picture is not its own ink.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lenet.images.printed.characters import UNKNOWN, Characters
from lenet.images.printed.frames import turned, window_of
from lenet.images.printed.words import Word

Grey = NDArray[np.uint8]

FAINTEST = 24  # in grey levels; an eye passes over less
INKED = 0.25  # of a word's strongest ink; a thin stroke is only partly inked at this size
BOX_SLACK_PIXELS, BOX_SLACK_EMS = 2, 0.06  # by which a font's boxes and its drawn glyphs may differ
# A stroke through digits runs between these heights over the baseline, is no thicker than twice the reach,
# and is longer than a wall is thick. In ems.
STROKE_BAND, STROKE_REACH, SHORTEST_STROKE = (0.12, 0.56), 0.2, 0.35
BESIDE = 0.8  # in ems; a stroke this near to a number may be a part of it
FAINTEST_STROKE = 48  # in grey levels; the corners of a watermark are fainter
OVERLAP = 0.3  # of the smaller word's box; neighbours that are only kerned or tightly led share less
WATERMARK_SIZE = 2.5  # times the size of the words that it covers
LARGEST_MISMATCH = 0.12  # of a word's ink, between two drawings that differ only by rounding


def difference(first: Grey, second: Grey) -> Grey:
    larger = np.maximum(first, second)
    larger -= np.minimum(first, second)
    return larger


@dataclass(frozen=True)
class Pictures:
    shown: Grey  # what a viewer shows
    drawn: Grey  # the page that the text was taken from, which is `shown` unless it has annotations
    bare: Grey  # `drawn` without its text

    def ink_in(self, window: tuple[slice, slice]) -> Grey:
        """What the text adds there."""
        return difference(self.drawn[window], self.bare[window])


def slack_of(word: Word) -> float:
    return BOX_SLACK_PIXELS + BOX_SLACK_EMS * word.size


def _is_whole(word: Word, is_inked: NDArray[np.bool_], characters: Characters) -> bool:
    """Whether the ink in its box reaches all four sides, and each of its characters has some."""
    inked = np.rot90(is_inked, word.turn // 90) if word.turn else is_inked
    left, top, right, bottom = word.box
    width, height = (bottom - top, right - left) if word.turn % 180 else (right - left, bottom - top)
    rows, columns = (np.logical_or.reduce(inked, axis).nonzero()[0].tolist() for axis in (1, 0))
    slack = slack_of(word)
    if columns[-1] - columns[0] < width - slack or rows[-1] - rows[0] < height - slack:
        return False
    boxes = characters.upright[word.own].tolist()
    for own_left, _, own_right, _ in boxes:
        # It is sought around its middle: a point may be drawn beside its box, and a neighbour reach into it.
        middle = (own_left + own_right) / 2 - boxes[0][0]
        reach = max((own_right - own_left) / 4, BOX_SLACK_PIXELS)
        if bisect_left(columns, middle + reach) == bisect_left(columns, middle - reach):
            return False
    return True


def _stroke_length(word: Word, start: float, end: float, bare: Grey) -> float:
    """How far something thin that is no text runs between these places along the word's line, in ems."""
    reach = max(round(STROKE_REACH * word.size), 2)
    lowest, highest = (word.baseline - height * word.size for height in STROKE_BAND)
    band = start, highest - reach, end, lowest + reach
    around = bare[window_of(turned(np.array(band), -word.turn).tolist() if word.turn else band)]
    if not around.size or int(around.max()) - int(around.min()) < FAINTEST_STROKE:
        return 0
    levels = np.rot90(around, word.turn // 90).astype(np.int16)
    middle, above, below = levels[reach:-reach], levels[: -2 * reach], levels[2 * reach :]
    is_darker = np.minimum(above, below) - middle > FAINTEST_STROKE
    is_lighter = middle - np.maximum(above, below) > FAINTEST_STROKE
    return float((is_darker | is_lighter).any(0).sum() / word.size)


def _differs_from_viewer(window: tuple[slice, slice], ink: Grey, pictures: Pictures) -> bool:
    if pictures.drawn is pictures.shown:
        return False
    mismatch = difference(pictures.shown[window], pictures.drawn[window]) > ink.max() / 2
    return bool(mismatch.sum() > LARGEST_MISMATCH * np.count_nonzero(ink > ink.max() / 2))


def _shows(word: Word, pictures: Pictures, characters: Characters) -> bool:
    """Whether any of it shows. If so, this notes on the word how it does."""
    window = window_of(word.box)
    ink = pictures.ink_in(window)
    if not ink.size:
        return False
    strongest = divmod(int(ink.argmax()), ink.shape[1])
    if ink[strongest] < FAINTEST:
        return False
    word.is_light = bool(pictures.drawn[window][strongest] > pictures.bare[window][strongest])
    word.is_doubtful = UNKNOWN in word.text or _differs_from_viewer(window, ink, pictures)
    if word.has_digits and word.is_straight:
        word.is_doubtful |= not _is_whole(word, ink > INKED * ink[strongest], characters)
        # A minus may be drawn as a line, and a digit added by hand. Only the pixels show those.
        reach = BESIDE * word.size
        if _stroke_length(word, word.start - reach, word.end + reach, pictures.bare) > SHORTEST_STROKE:
            word.is_struck = _stroke_length(word, word.start, word.end, pictures.bare) > SHORTEST_STROKE
            word.is_doubtful |= not word.is_struck
    return True


def _overlapping(words: list[Word]) -> Iterator[tuple[Word, Word]]:
    """Each two words that lie on one another, the smaller first."""
    words = sorted(words, key=lambda word: word.box[1])
    boxes = np.array([word.box for word in words]).reshape(-1, 4)
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(1)
    upper = np.arange(len(words))
    for step in range(1, len(words)):  # Each word meets the next ones down, until they start below it.
        upper = upper[upper + step < len(words)]
        upper = upper[boxes[upper + step, 1] < boxes[upper, 3]]
        if not upper.size:
            return
        lower = upper + step
        sides = np.minimum(boxes[upper, 2:], boxes[lower, 2:]) - np.maximum(
            boxes[upper, :2], boxes[lower, :2]
        )
        is_shared = sides.clip(0).prod(1) > OVERLAP * np.minimum(areas[upper], areas[lower])
        for place in upper[is_shared].tolist():
            smaller, larger = sorted((words[place], words[place + step]), key=lambda word: word.size)
            yield smaller, larger


def shown_words(
    words: list[Word], pictures: Pictures, characters: Characters
) -> tuple[list[Word], list[Word]]:
    """The words that show: first the page's writing, then what is laid over it, as a watermark is."""
    shown = [word for word in words if _shows(word, pictures, characters)]
    laid_over = {word for word in shown if not word.is_straight}
    repeats = set()
    for smaller, larger in _overlapping([word for word in shown if word.is_straight]):
        if larger.size > WATERMARK_SIZE * smaller.size:
            laid_over.add(larger)
        elif larger.text == smaller.text and abs(larger.start - smaller.start) < slack_of(larger):
            repeats.add(larger)  # Bold type can be made by printing a word twice.
        elif larger.has_digits or smaller.has_digits:  # One was typed over the other, and may hide it.
            larger.is_doubtful = smaller.is_doubtful = True
    for word in laid_over:
        word.is_doubtful |= word.has_digits
    return [word for word in shown if word not in laid_over and word not in repeats], list(laid_over)
