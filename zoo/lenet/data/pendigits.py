"""Pendigits: the path of the pen as 44 people wrote digits on a tablet."""

import re
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lenet.data.archives import members
from lenet.data.sources import ADVICE, find
from lenet.errors import DataError

ARCHIVE = "pendigits.tar.gz"
UPSTREAM = "https://archive.ics.uci.edu/dataset/81"
FILES = {"train": "pendigits/pendigits-orig.tra", "test": "pendigits/pendigits-orig.tes"}


class Trajectory(NamedTuple):
    digit: str
    strokes: list[NDArray[np.float64]]  # each [N, 2], with y pointing down


def load_pendigits(split: Literal["train", "test"]) -> list[Trajectory]:
    """The two splits have different writers."""
    if not (path := find(ARCHIVE)):
        raise DataError(
            f"{ARCHIVE} is missing; pack {' and '.join(FILES.values())} from {UPSTREAM} under LENET_DATA"
        )
    if not (text := b"".join(members(path, FILES[split]).values()).decode()):
        raise DataError(f"{path} lacks {FILES[split]}; {ADVICE}")
    return [
        Trajectory(
            segment.split('"')[1],
            [
                np.array(points.split(), float).reshape(-1, 2) * (1, -1)
                for points in re.findall(r"\.PEN_DOWN([^.]*\d[^.]*)\.PEN_UP", segment)
            ],
        )
        for segment in text.split(".SEGMENT")[1:]
    ]
