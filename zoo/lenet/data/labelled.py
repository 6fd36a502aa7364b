"""What DATA names: a public data set, a folder with a subfolder per label, or a table of paths and labels."""

import logging
import os
import re
import unicodedata
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from lenet.data.emnist import load_emnist_letters
from lenet.data.folders import images_under, is_hidden, is_image
from lenet.data.mnist import load_mnist_ink
from lenet.data.picture_sets import PICTURE_SETS
from lenet.data.sources import Split
from lenet.data.tables import read_table
from lenet.data.usps import load_usps
from lenet.errors import DataError, UsageError
from lenet.models import credits
from lenet.models.record import RUBBISH, Credit, Framing

DataName = str | os.PathLike[str]
MAX_GROUPS = 3  # Links to folders are followed, and may form a loop.
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
log = logging.getLogger("lenet")


class Example(NamedTuple):
    source: str  # the file's path, or the image's place in a public set
    label: str
    pixels: NDArray[np.uint8] | None = None  # only of a public set
    line: int | None = None  # only of a table

    @property
    def place(self) -> str:
        return f"line {self.line} of the table" if self.line else self.source


@dataclass(frozen=True)
class Labelled:
    title: str  # goes into cards, so it holds no path
    examples: list[Example]
    credit: Credit | None = None
    ink: NDArray[np.float32] | None = None  # a public set's own framing
    framing: Framing | None = None  # of a public set of whole pictures
    order: tuple[str, ...] = ()  # of its classes

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """Rubbish comes last."""
        return self.order or tuple(
            sorted({each.label for each in self.examples}, key=lambda label: (label == RUBBISH, label))
        )


def _letters(split: Split) -> tuple[NDArray[np.float32], NDArray[np.str_]]:
    images, letters = load_emnist_letters(split)
    return np.divide(images[:, None], 255, dtype=np.float32), letters


CHARACTER_SETS: dict[
    str, tuple[str, Credit, Callable[[Split], tuple[NDArray[np.float32], NDArray[np.generic]]]]
] = {
    "mnist": ("MNIST", credits.MNIST, load_mnist_ink),
    "usps": ("USPS", credits.USPS, load_usps),
    "emnist-letters": ("EMNIST ByMerge letters", credits.EMNIST, _letters),
}


SET_NAMES = (*CHARACTER_SETS, *PICTURE_SETS)


def _examples(name: str, split: Split, images: NDArray[np.uint8], labels: Iterable[object]) -> list[Example]:
    return [
        Example(f"{name} {split} {number}", str(label), image)
        for number, (image, label) in enumerate(zip(images, labels, strict=True))
    ]


def public_set(name: str, split: Split) -> Labelled:
    part = "test set" if split == "test" else "training set"
    if kind := PICTURE_SETS.get(name):
        pictures = kind.load(split)
        examples = _examples(name, split, pictures.images(), np.array(kind.classes)[pictures.labels])
        return Labelled(
            kind.title_of(pictures, part), examples, kind.credit, framing=kind.framing, order=kind.classes
        )
    title, credit, load = CHARACTER_SETS[name]
    ink, labels = load(split)
    images = (ink[:, 0] * 255).round().astype(np.uint8)
    return Labelled(f"{title} {part}", _examples(name, split, images, labels), credit, ink)


def _tidy(label: str, known: Container[str]) -> str:
    """Undoes what spreadsheets and file systems do to a label: 7.0, 07, decomposed accents."""
    label = unicodedata.normalize("NFC", label.strip())
    if label in known:
        return label
    if whole := re.fullmatch(r"([0-9]+)[.,]0+", label):
        label = whole[1]
    if re.fullmatch("0[0-9]+", label) and (bare := label.lstrip("0") or "0") in known:
        return bare
    return RUBBISH if label.lower() == RUBBISH else label


def refuse_unreadable(error: OSError) -> NoReturn:
    raise DataError(f"cannot read {error.filename}: {error.strerror}") from error


def _entries(folder: str) -> tuple[list[str], list[str]]:
    """The names of a folder's subfolders, and the paths of its other files."""
    _, folders, files = next(os.walk(folder, onerror=refuse_unreadable))
    return (
        sorted(name for name in folders if not is_hidden(name)),
        [os.path.join(folder, name) for name in files if not is_hidden(name)],
    )


def _is_a_label(folder: str, known: Container[str]) -> bool:
    """Or does it only group others, as in `train/7` or `anna/7`? Raises DataError where either may be."""
    name, (inner_names, files) = os.path.basename(folder), _entries(folder)
    inner_labels = [inner for inner in inner_names if _tidy(inner, known) in known]
    if _tidy(name, known) in known:
        rivals = inner_labels
    elif inner_labels or not any(map(is_image, files)):
        return False
    else:  # A new label with further images below it, or a group with a stray image?
        rivals = [
            inner
            for inner in inner_names
            if any(images_under(os.path.join(folder, inner), refuse_unreadable))
        ]
    if rivals:
        raise DataError(
            f"{os.path.join(folder, rivals[0])}: both '{name}' and '{rivals[0]}' could be the label; "
            "keep each image in the folder of its label alone"
        )
    return True


def _from_folder(folder: str, known: Container[str], depth: int = 0) -> Iterator[Example]:
    names, files = _entries(folder)
    if names and (loose := sum(map(is_image, files))):
        log.warning(f"left out {loose:,} images that lie in {folder} and not in a label's subfolder")
    for name in names:
        if _is_a_label(path := os.path.join(folder, name), known):
            label = _tidy(name, known)
            yield from (Example(image, label) for image in images_under(path, refuse_unreadable))
        elif depth < MAX_GROUPS:
            yield from _from_folder(path, known, depth + 1)
        elif _entries(path)[0]:
            log.warning(
                f"left out {path}, which lies below more than {MAX_GROUPS} folders that are no labels"
            )


def _from_table(table: Path, known: Container[str]) -> list[Example]:
    examples: dict[str, Example] = {}
    for path, label, line in read_table(table, of_numbers=isinstance(known, _AnyNumber)):
        example = Example(path, _tidy(label, known), line=line)
        if (earlier := examples.setdefault(os.path.normpath(path), example)).label != example.label:
            raise DataError(
                f"{table}, line {line}: this file is labelled '{example.label}' here "
                f"and '{earlier.label}' on line {earlier.line}"
            )
    return list(examples.values())


def open_data(data: DataName, split: Split, known: Collection[str]) -> Labelled:
    """`split` applies to a public set. The `known` labels help to tell a label's folder from any other."""
    return _open(os.fspath(data), split, {*known, RUBBISH})


class _AnyNumber:
    def __contains__(self, label: object) -> bool:
        text = str(label)
        return text == RUBBISH or (any(map(str.isdigit, text)) and not any(map(str.isalpha, text)))


def open_numbers(data: DataName) -> Labelled:
    """For a reader, whose labels stay as they are written: 007 is not 7."""
    return _open(os.fspath(data), "test", _AnyNumber())


def _open(name: str, split: Split, known: Container[str]) -> Labelled:
    is_folder = os.path.isdir(name)
    # A user's own folder called `mnist` wins, but not one that merely holds the downloaded files.
    if name in SET_NAMES and not (is_folder and _entries(name)[0]):
        return public_set(name, split)
    if not os.path.exists(name):
        raise UsageError(
            f"there is no folder or table at {name}, and the data sets are {', '.join(SET_NAMES)}"
        )
    if not is_folder and is_image(name):
        raise UsageError(f"{name} is one image; give a folder with a subfolder per label, or a table")
    examples = list(_from_folder(name, known)) if is_folder else _from_table(Path(name), known)
    if not examples:
        tables = sorted(path for path in _entries(name)[1] if path.lower().endswith(TABLE_SUFFIXES))
        hint = f"to use its table, give {tables[0]}" if tables else "it needs a subfolder for each label"
        raise DataError(f"{name} holds no labelled images; {hint}")
    return Labelled(f"the images of {Path(name).resolve().name}", examples)


def require_labels(data: Labelled, labels: Collection[str], model: str) -> None:
    for example in data.examples:
        if example.label not in labels and example.label != RUBBISH:
            raise DataError(
                f"{example.place}: '{example.label}' is not a label of {model}; call it {RUBBISH} if it "
                "should be rejected, or teach it with `lenet train finetune`"
            )
