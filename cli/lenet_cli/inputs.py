"""The INPUT of the commands that read images."""

import os
import sys
from collections.abc import Iterator
from functools import cache
from itertools import chain

from lenet import UsageError
from lenet_cli.console import complain

STANDARD_INPUT = "-"


def _expanded(name: str) -> list[str]:
    """Windows's shells leave wildcards to the program. Brackets are plain letters there."""
    if sys.platform != "win32" or not {"*", "?"} & set(name) or os.path.exists(name):
        return [name]
    import glob

    return sorted(glob.glob(name.replace("[", "[[]"))) or [name]


def gather(inputs: list[str], with_pdfs: bool = False) -> tuple[list[str], bool]:
    """Every file to read, and whether a folder was empty or could not be searched."""
    from lenet.data.folders import images_under, is_document, is_image

    if inputs.count(STANDARD_INPUT) > 1:
        raise UsageError("standard input can be read only once")
    if STANDARD_INPUT in inputs and sys.stdin is None:
        raise UsageError("standard input is closed")
    paths: list[str] = []
    problems: list[str] = []
    for name in chain.from_iterable(map(_expanded, inputs)):
        if name == STANDARD_INPUT or not os.path.isdir(name):
            paths.append(name)
            continue
        before = len(paths), len(problems)
        paths += images_under(
            name,
            lambda error: problems.append(f"{error.filename}: {error.strerror}"),
            is_document if with_pdfs else is_image,
        )
        if (len(paths), len(problems)) == before:
            problems.append(f"{name}: no image found in this folder")
    for problem in problems:
        complain(problem)
    return paths, bool(problems)


@cache
def _standard_input() -> bytes:
    return sys.stdin.buffer.read()


def images_at(paths: list[str]) -> Iterator[str | bytes]:
    return (_standard_input() if path == STANDARD_INPUT else path for path in paths)
