"""Two public sets of digit pictures, dark on light: the Swiss numbers and bhmsds."""

import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lenet.data.sources import ADVICE, download, find, keep
from lenet.errors import DataError

SWISS_UPSTREAM = (
    "https://github.com/BSI-Business-Systems-Integration-AG/anagnostes/archive/"
    "fd24d4bf18dd042708ff928c30151f65678ddc34.tar.gz"
)
BHMSDS_UPSTREAM = (
    "https://github.com/wblachowski/bhmsds/archive/07d208e41923b061e338c241e59daacdd2752d53.tar.gz"
)


@dataclass(frozen=True)
class Scan:
    grey: NDArray[np.uint8]
    digit: int
    writer: str = ""


def _pictures(name: str, url: str) -> Iterator[tuple[PurePosixPath, NDArray[np.uint8]]]:
    """The archive's PNG files, in the order of their names. Nothing is unpacked to disk."""
    path = find(name) or keep(name, download(name, url))
    try:
        with tarfile.open(path) as archive:
            files = {
                member.name: file.read()
                for member in archive
                if member.name.endswith(".png") and (file := archive.extractfile(member))
            }
        for member_name in sorted(files):
            yield PurePosixPath(member_name), np.asarray(Image.open(BytesIO(files[member_name])).convert("L"))
    except (OSError, EOFError, tarfile.TarError) as error:
        raise DataError(f"{path} is damaged; {ADVICE}") from error


def load_swiss_numbers() -> list[Scan]:
    return [
        Scan(grey, int(path.parent.name), writer=path.parent.parent.name)
        for path, grey in _pictures("swiss-numbers.tar.gz", SWISS_UPSTREAM)
        if path.parent.name.isdigit()
    ]


def load_bhmsds() -> list[Scan]:
    # A file's name starts with its symbol, as in 7-0012.png or plus-0012.png.
    return [
        Scan(grey, int(path.name[0]))
        for path, grey in _pictures("bhmsds.tar.gz", BHMSDS_UPSTREAM)
        if path.name[0].isdigit() and path.name[1] == "-"
    ]
