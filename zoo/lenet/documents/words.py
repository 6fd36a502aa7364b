"""Reads the words in a cell or a field: from a PDF's own text, or else with RapidOCR.

No error rate is promised for them, and they never serve as the cell's number.
"""

import threading
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from lenet.documents.writing.pieces import Piece, hull_of, text_lines
from lenet.errors import LenetError, extra_needed_for

# In a line's heights: room for tails and accents, but not so much that a wall would pass for a letter.
ROOM_BESIDE, ROOM_ABOVE = 0.25, 0.45
LONGEST_PICTURE = 150  # in its own heights. A longer line is squeezed, as memory grows with its length.
MOST_LINES = 12  # of one cell. Each costs a run of the OCR.
_LOADING = threading.Lock()


class Words(NamedTuple):
    text: str
    confidence: float  # the OCR's own, from 0 to 1. A PDF's text has 1.


def require_words() -> bool:
    """Raises if RapidOCR is not installed, and else returns True.

    This lets a run fail at its start, though RapidOCR is loaded only once a page has words.
    """
    with extra_needed_for("reading words", "documents"):
        if not find_spec("rapidocr"):
            raise ModuleNotFoundError(name="rapidocr")
    return True


@cache
def _recogniser() -> Any:
    """Loads RapidOCR to recognise a cropped line, with its detection of text switched off."""
    from rapidocr import RapidOCR

    bundled = (str(path) for path in files("rapidocr").joinpath("models").iterdir())
    models = sorted(path for path in bundled if path.endswith(".onnx") and "_rec" in Path(path).name)
    if not models:
        raise LenetError("RapidOCR lacks its model for reading words; install it again")
    settings = {
        "Rec.model_path": models[-1],  # Without a path, it would download a model that fails its hash.
        "Global.use_det": False,
        "Global.use_cls": False,
        "Global.use_preprocess_img": False,  # That step shrinks a long, low line to no height at all.
        "Global.log_level": "critical",
        # Each page has a thread of its own already.
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        "EngineConfig.onnxruntime.inter_op_num_threads": 1,
    }
    return RapidOCR(params=settings)


def _picture_of(page: Image.Image, line: Sequence[Piece]) -> Image.Image:
    """The crop of a line for the OCR, as dark writing on light paper."""
    height = max(piece.height for piece in line)
    room = height * np.array([-ROOM_BESIDE, -ROOM_ABOVE, ROOM_BESIDE, ROOM_ABOVE])
    limits = (page.width, page.height, page.width, page.height)
    left, top, right, bottom = (hull_of(line) + room).clip(0, limits).round().tolist()
    picture = page.crop((left, top, max(right, left + 1), max(bottom, top + 1)))
    picture = picture.resize((min(picture.width, LONGEST_PICTURE * picture.height), picture.height))
    return ImageOps.invert(picture) if line[0].is_light else picture


def words_along(page: Image.Image, line: Sequence[Piece]) -> Words:
    """Reads the pieces of one line: from the PDF's text if all have one, and else with the OCR."""
    phrases = [piece.phrase for piece in line]
    if all(phrases):
        return Words(" ".join(phrase.text for phrase in phrases if phrase), 1.0)
    with _LOADING:
        recogniser = _recogniser()
    read = recogniser(np.asarray(_picture_of(page, line)))
    return Words(" ".join(read.txts or ()), min(read.scores or [0.0]))


def _would_pass_for_an_answer(words: str) -> bool:
    """Whether a program that reads our CSV would take the words for a number, as it does 1e5 and nan."""
    try:
        float(words)
    except ValueError:
        return not any(map(str.isalpha, words))
    return True


def words_in(page: Image.Image, pieces: Sequence[Piece]) -> str | None:
    """The words of a cell or field as one line. None if there are none, or they look like a number."""
    lines = text_lines([piece for piece in pieces if piece.is_sure])[:MOST_LINES]
    words = " ".join(word for line in lines for word in words_along(page, line).text.split())
    return None if _would_pass_for_an_answer(words) else words
