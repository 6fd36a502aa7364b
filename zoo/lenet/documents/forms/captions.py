"""Detects another version of a form: one whose boxes lie in the same places, but have other captions."""

import cv2
import numpy as np

from lenet.documents.forms.printing import FormPrint, form_darkness
from lenet.documents.geometry import holds
from lenet.documents.ink import Pixels, bar, window_of
from lenet.documents.writing.pieces import Piece
from lenet.images.page import Box

# In a caption's heights.
WIDEST_SPACE = 1.5  # between two words of one caption
TAILS = 0.2  # above and under it, for tall letters and tails
LARGEST_SHIFT = 0.4  # by which it may lie off on an aligned page
BLUR = 0.05  # the sigma of a Gaussian that evens out the grain of two scans

# As shares of the darkest ink in a caption. The gap between the two allows for a page that is only fainter.
STROKE_DARKNESS = 0.6  # A darker pixel of the form is part of a stroke.
MISSING_DARKNESS = 0.4  # Where the page is lighter, that stroke is missing.

MOST_MISSING = 0.1  # of a letter's strokes, which a poor copy may lose
LEAST_CORRELATION = 0.65  # of a letter with itself in another scan
DARKEST_QUANTILE = 0.95  # of a caption's pixels: its darkest ink, with specks left out
NARROWEST_LETTER, LEAST_SHIFT = 4, 2  # in pixels, for tiny print, since blur does not shrink with it


def _captions_of(box: Box, words: list[Piece]) -> list[Piece]:
    """The words of the caption on a box's left, or else the nearest word above it."""
    left, top, right, bottom = box
    before = [word for word in words if top < word.y < bottom and word.x < left]
    if before:
        nearest = max(before, key=lambda word: word.x)
        return [word for word in before if nearest.left - word.right < WIDEST_SPACE * word.height]
    above = [
        word for word in words if 0 < top - word.y < bottom - top and word.left < right and word.right > left
    ]
    return [max(above, key=lambda word: word.y)] if above else []


def _blurred(dark: Pixels, word: Piece) -> Pixels:
    return cv2.GaussianBlur(dark, (0, 0), BLUR * word.height).astype(np.float32)


def _best_match(printed: Pixels, search_area: Pixels) -> Pixels:
    """The part of `search_area` that is most like `printed`, with one more pixel on every side."""
    height, width = printed.shape
    scores = cv2.matchTemplate(search_area, printed, cv2.TM_CCOEFF_NORMED)
    best = np.unravel_index(scores.argmax(), scores.shape)
    top, left = np.clip(best, 1, len(scores) - 2)  # This leaves room for the extra pixel.
    return search_area[top - 1 : top + height + 1, left - 1 : left + width + 1]


def _has_another_letter(printed: Pixels, seen: Pixels, word_height: float) -> bool:
    """Whether a word as `seen` on the page differs in some letter from the word as `printed` on the form.

    A window of a letter's width slides along the word. A letter differs if the page lacks some of its
    strokes and also correlates poorly with it. `seen` has one more pixel on every side.
    """
    strokes = printed > STROKE_DARKNESS * printed.max()
    darkest_nearby = cv2.dilate(seen, bar(3, 3))[1:-1, 1:-1]
    darkest_ink = np.quantile(seen, DARKEST_QUANTILE)
    missing = strokes & (darkest_nearby < MISSING_DARKNESS * darkest_ink)

    width = max(round(word_height), NARROWEST_LETTER)
    for start in range(0, printed.shape[1] - width // 2, width // 2):
        letter = np.s_[:, start : start + width]
        stroke_pixels = strokes[letter].sum()
        is_only_a_space = stroke_pixels <= word_height
        if is_only_a_space or missing[letter].sum() <= MOST_MISSING * stroke_pixels:
            continue
        seen_letter = seen[:, start : start + width + 2]
        correlation = cv2.matchTemplate(seen_letter, printed[letter], cv2.TM_CCOEFF_NORMED).max()
        if correlation < LEAST_CORRELATION:
            return True
    return False


def _differs(word: Piece, form: Pixels, page: Pixels) -> bool:
    """Whether the page has other letters in a printed word's place. Both pictures are given as darkness.

    Only missing ink counts, since writing or a stamp may add ink but never takes any away.
    """
    left, top, right, bottom = word.box
    rows, columns = window_of((left, top - TAILS * word.height, right, bottom + TAILS * word.height))
    printed = _blurred(form[rows, columns], word)

    height, width = printed.shape
    reach = max(round(LARGEST_SHIFT * word.height), LEAST_SHIFT)
    padded = np.pad(page, reach)
    search_area = padded[
        rows.start : rows.start + height + 2 * reach, columns.start : columns.start + width + 2 * reach
    ]
    seen = _best_match(printed, _blurred(search_area, word))
    return _has_another_letter(printed, seen, word.height)


def has_other_captions(printed: FormPrint, grey: Pixels) -> bool:
    """Whether any field has another caption on this aligned part of a page than on the form."""
    dark = form_darkness(grey, printed.box_height)
    # The form's image may be a filled one, with words in its boxes.
    words = [word for word in printed.words if not any(holds(box, word) for box in printed.boxes)]
    captions = {word for box in printed.boxes for word in _captions_of(box, words)}
    return any(_differs(word, printed.dark, dark) for word in captions)
