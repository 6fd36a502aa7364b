"""Tells another version of a form, whose boxes lie in the same places under other captions."""

import cv2
import numpy as np

from lenet.documents.forms.printing import WIDEST_STROKE, Print, holds
from lenet.documents.ink import Pixels, bar, darkness, window_of
from lenet.documents.writing.pieces import Piece
from lenet.images.page import Box

# In a caption's heights: how far it may lie off, and the width of each part that is compared.
SHIFT, PART = 0.4, 1.0
ALIKE, MOST_MISSING = 0.65, 0.1  # as a correlation; and of a part's strokes


def _captions_of(box: Box, words: list[Piece]) -> list[Piece]:
    """The phrase before it, or else the nearest above it."""
    left, top, right, bottom = box
    before = sorted(
        (each for each in words if top < each.y < bottom and each.x < left), key=lambda each: -each.x
    )
    phrase = before[:1] + [each for each in before[1:] if before[0].left - each.right < 1.5 * each.height]
    above = [
        each for each in words if 0 < top - each.y < bottom - top and each.left < right and each.right > left
    ]
    return phrase or sorted(above, key=lambda each: -each.y)[:1]


def _differs(word: Piece, form: Pixels, page: Pixels) -> bool:
    """Writing or a stamp may add ink to a caption, but only other letters take some away."""
    reach, width = max(round(SHIFT * word.height), 2), max(round(PART * word.height), 4)
    rows, columns = window_of(np.add(word.box, np.array([0, -1, 0, 1]) * word.height / 5))
    own = cv2.GaussianBlur(form[rows, columns], (0, 0), word.height / 20).astype(np.float32)
    near = np.pad(page, reach)[
        rows.start : rows.start + len(own) + 2 * reach,
        columns.start : columns.start + own.shape[1] + 2 * reach,
    ]
    near = cv2.GaussianBlur(near, (0, 0), word.height / 20).astype(np.float32)
    scores = cv2.matchTemplate(near, own, cv2.TM_CCOEFF_NORMED)
    top, left = np.clip(np.unravel_index(scores.argmax(), scores.shape), 1, 2 * reach - 1)
    seen = near[top - 1 : top + len(own) + 1, left - 1 : left + own.shape[1] + 1]
    strokes = own > 0.6 * own.max()
    missing = strokes & (cv2.dilate(seen, bar(3, 3))[1:-1, 1:-1] < 0.4 * np.quantile(seen, 0.95))
    for start in range(0, own.shape[1] - width // 2, width // 2):
        part = np.s_[:, start : start + width]
        is_missing = (
            strokes[part].sum() > word.height and missing[part].sum() > MOST_MISSING * strokes[part].sum()
        )
        beside = seen[:, start : start + width + 2]
        if is_missing and cv2.matchTemplate(beside, own[part], cv2.TM_CCOEFF_NORMED).max() < ALIKE:
            return True
    return False


def has_other_captions(printed: Print, grey: Pixels) -> bool:
    dark = darkness(grey, max(WIDEST_STROKE * printed.box_height, 7))
    # The form's image may be a filled one, with words in its boxes.
    words = [each for each in printed.words if not any(holds(box, each) for box in printed.boxes)]
    captions = {word for box in printed.boxes for word in _captions_of(box, words)}
    return any(_differs(word, printed.dark, dark) for word in captions)
