"""Public sets of pictures: the Swiss numbers, bhmsds, the digits of meters and notaries' numbers."""

import csv
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lenet.data.archives import members, pixels
from lenet.data.sources import fetch, find
from lenet.errors import DataError

SWISS_UPSTREAM = (
    "https://github.com/BSI-Business-Systems-Integration-AG/anagnostes/archive/"
    "fd24d4bf18dd042708ff928c30151f65678ddc34.tar.gz"
)
BHMSDS_UPSTREAM = (
    "https://github.com/wblachowski/bhmsds/archive/07d208e41923b061e338c241e59daacdd2752d53.tar.gz"
)


class Scan(NamedTuple):
    grey: NDArray[np.uint8]
    text: str
    group: str = ""  # its writer, its register, or its kind of meter


def _pictures(name: str, url: str) -> Iterator[tuple[PurePosixPath, NDArray[np.uint8]]]:
    path = fetch(name, url)
    return ((name, pixels(file, "L", path)) for name, file in members(path, ".png").items())


def load_swiss_numbers() -> list[Scan]:
    pictures = _pictures("swiss-numbers.tar.gz", SWISS_UPSTREAM)
    return [Scan(grey, at.parent.name, at.parts[-3]) for at, grey in pictures if at.parent.name.isdigit()]


def load_bhmsds() -> list[Scan]:
    # A file's name starts with its symbol, as in 7-0012.png or plus-0012.png.
    pictures = _pictures("bhmsds.tar.gz", BHMSDS_UPSTREAM)
    return [Scan(grey, at.name[0]) for at, grey in pictures if at.name[0].isdigit() and at.name[1] == "-"]


def _gathered(name: str) -> list[Scan]:
    """A set that no single download holds."""
    if not (path := find(name)):
        raise DataError(f"{name} is missing; docs/guides/training.md says how to put it together")
    files = members(path, "")
    index = next(each for each in files if each.name == "labels.tsv")
    return [
        Scan(pixels(files[index.parent / row["file"]], "L", path), row["label"], row["group"])
        for row in csv.DictReader(files[index].decode().splitlines(), delimiter="\t")
    ]


def load_meter_digits() -> list[Scan]:
    """Photos of one drum or one LCD digit each."""
    return _gathered("meter-digits.tar.gz")


def load_lectaurep() -> list[Scan]:
    """Whole numbers from the registers of Paris notaries."""
    return _gathered("lectaurep.tar.gz")
