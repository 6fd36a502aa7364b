"""Sets that come as an archive of files."""

import tarfile
from io import BytesIO
from pathlib import Path, PurePosixPath

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lenet.data.sources import ADVICE
from lenet.errors import DataError


def members(path: Path, suffix: str) -> dict[PurePosixPath, bytes]:
    """In the order of their names. Nothing is unpacked to disk."""
    try:
        with tarfile.open(path) as archive:
            files = {
                member.name: file.read()
                for member in archive
                if member.name.endswith(suffix) and (file := archive.extractfile(member))
            }
    except (OSError, EOFError, tarfile.TarError) as error:
        raise DataError(f"{path} is damaged; {ADVICE}") from error
    return {PurePosixPath(name): files[name] for name in sorted(files)}


def pixels(content: bytes, mode: str, archive: Path) -> NDArray[np.uint8]:
    try:
        return np.asarray(Image.open(BytesIO(content)).convert(mode))
    except OSError as error:
        raise DataError(f"{archive} is damaged; {ADVICE}") from error
