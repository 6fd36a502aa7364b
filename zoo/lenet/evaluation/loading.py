"""Streams labelled images through a model, and accounts for each one that it leaves out."""

import hashlib
import logging
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from tqdm import tqdm

from lenet.classifying.sessions import FrontEndSession
from lenet.data.labelled import Example, Labelled
from lenet.errors import DataError, ImageError
from lenet.files import sha256
from lenet.images.decoding import decode
from lenet.images.sources import Still
from lenet.inference.runtime import Floats
from lenet.inference.streaming import map_batches

T = TypeVar("T")
log = logging.getLogger("lenet")
LEFT_OUT = {
    "unreadable": "could not be read",
    "trained_on": "the model was trained on",
    "repeated": "repeat an earlier one",
}


@dataclass(frozen=True, slots=True)
class Loaded(Generic[T]):
    example: Example
    sha256: str
    content: T


class Framed(NamedTuple):
    example: Example
    sha256: str
    ink: Floats
    finding: int  # the front end's, as a `reject` code


def image_of(example: Example) -> Still:
    return example.source if example.pixels is None else example.pixels


def _hash_of(example: Example) -> str:
    if example.pixels is not None:
        return sha256(example.pixels.tobytes())
    with open(example.source, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _load(example: Example, process: Callable[[Still], T]) -> Loaded[T] | str:
    try:
        if example.pixels is None and os.path.exists(example.source) and not os.path.isfile(example.source):
            raise ImageError("it is a folder, a pipe or a device")
        content = process(image_of(example))
        return Loaded(example, _hash_of(example), content)
    except (ImageError, OSError) as error:
        return f"{example.source}{f' (line {example.line})' if example.line else ''}: {error}"


@dataclass
class Loader:
    trained_on: Collection[str] = ()
    # Copies of one image are one piece of evidence, so a guarantee must not count each.
    drop_repeats: bool = False
    threads: int | None = None
    left_out: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(LEFT_OUT, 0)))

    def load(self, data: Labelled, process: Callable[[Still], T]) -> Iterator[Loaded[T]]:
        trained_on, seen, kept = set(self.trained_on), set(), 0
        outcomes = map_batches(
            lambda batch: [_load(example, process) for example in batch], data.examples, self.threads
        )
        for loaded in tqdm(
            outcomes, total=len(data.examples), unit="image", delay=1, disable=None, leave=False
        ):
            if isinstance(loaded, str):
                log.error(loaded)
                self.left_out["unreadable"] += 1
            elif loaded.sha256 in trained_on:
                self.left_out["trained_on"] += 1
            elif loaded.sha256 in seen:
                self.left_out["repeated"] += 1
            else:
                if self.drop_repeats:
                    seen.add(loaded.sha256)
                kept += 1
                yield loaded
        reasons = [f"{count:,} images that {LEFT_OUT[why]}" for why, count in self.left_out.items() if count]
        if not kept:
            raise DataError(f"no image is left to use after leaving out {' and '.join(reasons)}")
        for reason in reasons:
            log.warning(f"left out {reason}")

    def frame(self, data: Labelled, frontend: FrontEndSession) -> Iterator[Framed]:
        for loaded in self.load(data, lambda image: frontend(decode(image))):
            yield Framed(loaded.example, loaded.sha256, *loaded.content)


def stacked(framed: list[Framed]) -> Floats:
    return np.stack([each.ink for each in framed])


def truth_of(examples: list[Example], labels: tuple[str, ...]) -> np.typing.NDArray[np.int64]:
    columns = {label: column for column, label in enumerate(labels)}
    return np.array([columns.get(example.label, len(labels)) for example in examples], np.int64)
