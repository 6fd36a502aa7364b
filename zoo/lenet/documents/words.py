"""A cell's words, from RapidOCR. They carry no promise, and never give a number."""

import threading
from functools import cache
from importlib.util import find_spec
from typing import Any

import cv2
import numpy as np
from PIL import Image

from lenet.documents.ink import bar, runs_of
from lenet.errors import extra_needed_for

INKED, DOT_GAP, MARGIN = 0.35, 0.2, 0.25  # of the darkest ink; and of the tallest line's height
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


def _lines_of(grey: np.typing.NDArray[np.uint8]) -> list[np.typing.NDArray[np.uint8]]:
    is_inked = ((255 - grey) > INKED * (255 - grey.min())).any(1).astype(np.uint8)
    tallest = int(np.diff(runs_of(is_inked)).max(initial=1))
    joined = cv2.morphologyEx(is_inked[:, None], cv2.MORPH_CLOSE, bar(DOT_GAP * tallest, DOT_GAP * tallest))
    room = ((round(MARGIN * tallest),) * 2, (0, 0))
    return [np.pad(grey[top:bottom], room, constant_values=255) for top, bottom in runs_of(joined[:, 0])]


def _looks_like_a_number(words: str) -> bool:
    """In a CSV, nothing would tell it from an accepted one."""
    try:
        float(words)
    except ValueError:
        return not any(map(str.isalpha, words))
    return True


def words_in(crop: Image.Image) -> str | None:
    with _LOADING:
        recogniser = _recogniser()
    read = (recogniser(line).txts or () for line in _lines_of(np.asarray(crop))[:MOST_LINES])
    words = " ".join(word for texts in read for text in texts for word in text.split())
    return None if _looks_like_a_number(words) else words
