"""Finds the images in a user's folder."""

import os
from collections.abc import Callable, Iterator

from PIL import Image

from lenet.images.formats import FORMATS, SUFFIXES


def is_hidden(name: str) -> bool:
    """Also the folders that macOS's zip files and Synology's drives add."""
    return name.startswith(".") or name in ("__MACOSX", "@eaDir")


def is_image(path: str) -> bool:
    """A file with an image's suffix always counts, so that a damaged one is reported and not passed over."""
    if os.path.exists(path) and not os.path.isfile(path):  # Opening a pipe would wait for ever.
        return False
    if path.lower().endswith(SUFFIXES):
        return True
    try:
        Image.open(path, formats=FORMATS).close()
    except Image.DecompressionBombError:
        return True
    except Exception:
        return False
    return True


def is_document(path: str) -> bool:
    return is_image(path) or (path.lower().endswith(".pdf") and os.path.isfile(path))


def images_under(
    folder: str, on_error: Callable[[OSError], None], is_wanted: Callable[[str], bool] = is_image
) -> Iterator[str]:
    """In name order, files before subfolders. Hidden names and links to folders are left out."""
    for parent, folders, files in os.walk(folder, onerror=on_error):
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        files.sort()
        # Joined as strings, because a Path would drop the "./" that the user typed.
        yield from filter(is_wanted, (os.path.join(parent, name) for name in files if not is_hidden(name)))
