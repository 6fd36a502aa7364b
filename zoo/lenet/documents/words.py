"""A cell's words, from RapidOCR. They carry no promise, and never give a number."""

import threading
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
from PIL import Image

from lenet.documents.writing.pieces import Piece, hull_of, text_lines
from lenet.errors import extra_needed_for

ROOM = (0.25, 0.45)  # beside a line and above it, in its heights
MOST_LINES = 12
_LOADING = threading.Lock()


def require_words() -> bool:
    """Before any page is read, though the library is loaded only when one has words."""
    with extra_needed_for("reading words", "documents"):
        if not find_spec("rapidocr"):
            raise ModuleNotFoundError(name="rapidocr")
    return True


@cache
def _recogniser() -> Any:
    from rapidocr import RapidOCR

    # Each page has a thread of its own already.
    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    steps = {"Global.use_det": False, "Global.use_cls": False, "Global.log_level": "critical"}
    return RapidOCR(params=threads | steps)


def _picture_of(page: Image.Image, line: list[Piece]) -> np.typing.NDArray[np.uint8]:
    """With room for tails and accents, but not so much that a wall would pass for a letter."""
    room = max(each.height for each in line) * np.array([-ROOM[0], -ROOM[1], *ROOM])
    left, top, right, bottom = (hull_of(line) + room).clip(0, page.size * 2).round().tolist()
    grey = np.asarray(page.crop((left, top, right, bottom)))
    return 255 - grey if line[0].is_light else grey


def _looks_like_a_number(words: str) -> bool:
    """In a CSV, nothing would tell it from an accepted one."""
    try:
        float(words)
    except ValueError:
        return not any(map(str.isalpha, words))
    return True


def words_in(page: Image.Image, pieces: Sequence[Piece]) -> str | None:
    with _LOADING:
        recogniser = _recogniser()
    lines = text_lines([each for each in pieces if each.is_sure])[:MOST_LINES]
    read = (recogniser(_picture_of(page, line)).txts or () for line in lines)
    words = " ".join(word for texts in read for text in texts for word in text.split())
    return None if _looks_like_a_number(words) else words
